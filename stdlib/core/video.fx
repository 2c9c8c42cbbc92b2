// Video from files.

import std.core.image (Image, image_of_bytes, image_of_light)
import std.core.interpolation (bilinear)
import std.core.list (binary_search)
import std.core.math (clamp, max, min, mix)
import std.core.srgb (unpack_bytes)
import std.core.time (time)
import std.core.vector (dot)
import std.core.video_light (VideoColor, decode_video_color, video_transfers)

// `record(size, duration, times, streams, layout, color)`: see compiler/assets/video/video.h.
private fn read_video(file: string, const start: float, const duration: float, const height: int)

// The words of a frame of one of those streams, whose number is in an array of one int.
private fn decoded_frame(stream: array, number: array)

/// Where the samples of a video's decoded frame lie, and how the frame is set upright.
record FrameLayout(
    size: ivec2, // in pixels, as it is stored
    samples: [ivec4], // (start, step across, step down, mask), in bytes; a fourth is alpha's
    is_subsampled: bool, // whether pixels share their chroma
    chroma_shift: ivec2, // log2 of how many do, across and down
    swaps: bool, // whether its axes are swapped
    flips: ivec2, // 1 for each axis that is then reversed
)

/// A video's compressed frames, and all that is needed to turn them into linear light.
record Footage(
    streams: [array], // of ints: the picture's, and then the alpha's if that is apart
    layout: FrameLayout,
    color: VideoColor,
    highlights: .keep | .soften,
)

/// A video for `picture`, as `video` gives it.
record Video(
    size: ivec2, // in pixels
    duration: float, // in seconds
    frame: int, // the one that is shown at `time`, counted from 0
    footage: Footage, // how it is stored
)

/// The video in a file, such as an MP4, MOV, WebM, MKV, GIF or animated WebP, for `picture`.
/// It plays by `time`, so `clip` retimes and loops it, and it holds its first and last frames. Its
/// sound is left out. The pack holds it compressed.
///
/// Only HEVC tells whether its colours were multiplied by its alpha; if another file's were, say
/// `premultiplied`. In HLG and PQ, white is 1 and highlights are brighter.
///
/// Example: picture(video("clip.mp4", height: 720))
fn video(
    file: string, // looked for beside the scene, and then in each -I folder
    const start: float = 0s in 0..unbounded, // where in the file the part that is kept begins
    const duration: float = unbounded in 0.001..unbounded, // of that part, in seconds
    const height: int = 16_384 in 1..16_384, // it is reduced if it has more rows than this
    const premultiplied: bool = false,
    highlights: .keep | .soften, // .soften rolls off those of HLG and PQ below 1
) -> Video {
    let read = read_video(file, start, duration, height)
    // In some files a frame's time is rounded to a millisecond.
    let frame = binary_search(read.times, time + 0.0006)
    let stored = read.layout
    let layout = FrameLayout(
        stored.size,
        stored.samples,
        stored.is_subsampled,
        stored.chroma_shift,
        stored.swaps,
        stored.flips,
    )
    let coded = read.color
    let color = VideoColor(
        coded.matrix,
        coded.gamut,
        coded.alpha,
        coded.transfer,
        coded.siting,
        coded.is_wide,
        coded.is_deep,
        premultiplied || coded.is_premultiplied,
    )
    return Video(read.size, read.duration, frame, Footage(read.streams, layout, color, highlights))
}

/// The frame of a video that is shown, as an Image.
/// The player decodes it, and a pass converts it, into 4 bytes a pixel for 8-bit sRGB and otherwise
/// 8. Subsampled chroma takes one more pass.
///
/// Example: video.video_image(video("clip.mp4")).size
fn video_image(video: Video) -> Image {
    let footage = video.footage
    let layout = footage.layout
    let number = map(1, fn(i) => video.frame)
    let frames = [for stream in footage.streams: decoded_frame(stream, number)]
    let chroma = chroma_reader(frames[0], layout, footage.color)
    let size = layout.swaps ? layout.size.yx : layout.size
    let coded = fn(upright) {
        let flipped = upright + layout.flips * (size - 1 - 2 * upright)
        let at = layout.swaps ? flipped.yx : flipped
        let samples = vec4(stored_sample(frames[0], layout.samples[0], at), chroma(at), 1)
        let rows = footage.color.matrix
        let rgb = (dot(rows[0], samples), dot(rows[1], samples), dot(rows[2], samples))
        if len(layout.samples) < 4 {
            return clamp(vec4(rgb, 1))
        }
        let stored = stored_sample(frames[len(frames) - 1], layout.samples[3], at)
        let alpha = clamp(stored * footage.color.alpha.x + footage.color.alpha.y)
        let is_divided = footage.color.is_premultiplied && alpha > 0
        return clamp(vec4(is_divided ? rgb / alpha : rgb, alpha))
    }
    if video_transfers[footage.color.transfer] == .srgb && !footage.color.is_wide &&
            !footage.color.is_deep {
        return image_of_bytes(map(size, fn(at) {
            let bytes = ivec4(coded(at) * 255 + 0.5)
            return bytes.x | (bytes.y << 8) | (bytes.z << 16) | (bytes.w << 24)
        }))
    }
    return image_of_light(size, fn(at) {
        let pixel = coded(at)
        return vec4(
            decode_video_color(pixel.rgb, footage.color, footage.highlights) * pixel.a,
            pixel.a,
        )
    })
}

/// An Image as it is, or the frame of a video that is shown.
fn as_image(source: Image | Video) -> Image {
    return type_of(source) == "Video" ? video_image(source) : source
}

// `samples` is one of a `FrameLayout`'s.
private fn stored_sample(frame: array, samples: ivec4, at: ivec2) {
    let byte = samples.x + at.x * samples.y + at.y * samples.z
    return (frame[byte >> 2] >> ((byte & 3) << 3)) & samples.w
}

// A function that gives the second and third samples at a pixel.
private fn chroma_reader(frame: array, layout: FrameLayout, color: VideoColor) {
    let pair = fn(at) => ivec2(
        stored_sample(frame, layout.samples[1], at),
        stored_sample(frame, layout.samples[2], at),
    )
    if !layout.is_subsampled {
        return fn(at) => vec2(pair(at))
    }
    let shared_by = 1 << layout.chroma_shift
    let size = (layout.size + shared_by - 1) >> layout.chroma_shift
    let scale = 1 / vec2(shared_by)
    let place = fn(at) => vec2(at) * scale - color.siting * (1 - scale)
    // Each pair is read for many pixels, so it is put in one word.
    if color.is_deep {
        let words = map(size, fn(at) => pair(at).x | (pair(at).y << 16))
        let read = fn(at) {
            let word = words[clamp(at, 0, size - 1)]
            return vec2(ivec2(word, word >> 16) & 65_535)
        }
        return fn(at) => bilinear(read, place(at))
    }
    // With bytes, the next pair across fits there too.
    let words = map(size, fn(at) {
        let next = pair(min(at + (1, 0), size - 1))
        return pair(at).x | (pair(at).y << 8) | (next.x << 16) | (next.y << 24)
    })
    return fn(at) {
        let inside = max(place(at), 0)
        let corner = ivec2(inside)
        let part = inside - vec2(corner)
        let rows = [
            for down in 0..2:
                vec4(unpack_bytes(words[corner.x, min(corner.y + down, size.y - 1)]))
        ]
        let both = mix(rows[0], rows[1], part.y)
        return mix(both.xy, both.zw, part.x)
    }
}
