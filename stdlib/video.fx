// Moving pictures from files.

/// The frames of a video, each of `size` pixels, and the one that is shown at `time`. It lasts for
/// `duration`.
record Video(size: ivec2, duration: float, frame: int, ends: array, shades: array)

/// The video in a file that FFmpeg decodes, such as an MP4, MOV, WebM or GIF, for `picture`. It is
/// looked for beside the scene and then in each -I folder. It plays by `time`, so `clip` retimes
/// and loops it, and it holds its first and last frames. Its sound is left out.
///
/// The pack holds every frame from `start` for `duration`, at a byte a pixel and at most `height`
/// rows. Frames are reduced further until all of them fit 128 MiB.
fn video(
    file: string,
    const start: float = 0s in 0..unbounded,
    const duration: float = unbounded in 0.001..unbounded,
    const height: int = 4096 in 1..4096,
) -> Video {
    let read = read_video(file, start, duration, height)
    // A frame's time is rounded to a float, and in some files to a millisecond.
    let frame = last_not_after(read.times, time + 0.0006)
    return Video(ivec2(read.size), read.duration, frame, read.ends, read.shades)
}

// See compiler/assets/video.h.
private fn video_texel(video: Video, at: ivec2) {
    let blocks = (video.size + 3) >> 2
    let block = (at.x >> 2) + ((at.y >> 2) + video.frame * blocks.y) * blocks.x
    let within = (at.x & 3) + 4 * (at.y & 3)
    let shade = (video.shades[2 * block + (within >> 3)] >> (4 * (within & 7))) & 15
    let ends = video.ends[block]
    let fifteenths = bytes_of(ends.x) * (15 - shade) + bytes_of(ends.y) * shade
    return light_of_bytes((fifteenths * 4370 + 32_768) >> 16, byte_lights)
}

// The frame that is shown.
private fn video_image(video: Video) -> Image {
    return image_of_light(video.size, fn(at) => video_texel(video, at))
}
