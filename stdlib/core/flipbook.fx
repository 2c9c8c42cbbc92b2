// Flipbooks: an image cut into frames, each of which is filtered by itself at any size.
//
// Each frame has mipmaps of its own, so none bleeds into the next, and a read takes a few taps
// however small it is drawn. They are made on the device, but for a file that is one frame.

import std.core.image (Image, largest_size, texture_of)
import std.core.interpolation (Footprint, corner_share, footprint, unit_corners)
import std.core.list (sum)
import std.core.math (clamp, div, floor, max, mod)
import std.core.texture (
    Mipmap, Texture, box_filter, choose_mipmaps, decode_texel_fast, encode_half, next_mipmap,
    pack_shorts, read_texel, texel_words, weighted_texel,
)

/// An image as frames, in rows from the top left. `flipbook` makes one.
record Flipbook(
    sheet: Texture,
    const frames: ivec2, // columns and rows
    mipmaps: array | none = none, // of .halves: each frame's from level 1, or none for the sheet's
)

private max_level = 14

// Mipmaps are stored in rows, since the player keeps such an array while it does not change.
private row_length = 256

private fn frame_texels(book: Flipbook) => max(div(book.sheet.size, book.frames), 1)

private fn level_of(size: ivec2, const number: int) {
    var level = Mipmap(0, size)
    for step in [for k in 0..number: k] {
        level = next_mipmap(level)
    }
    return level
}

// The texels in all the levels of a frame but its first.
private fn mipmap_length(size: ivec2) => level_of(max(size >> 1, 1), max_level).start

// Where a frame begins in the sheet, and what to add to a level's `start` to find it in `mipmaps`.
private fn frame_starts(book: Flipbook, frame: int) {
    if book.frames == 1 && book.mipmaps == none {
        return ivec2(0)
    }
    let cell = ivec2(frame % book.frames.x, div(frame, book.frames.x))
    let corner = div(cell * book.sheet.size, book.frames)
    let size = frame_texels(book)
    return (corner.x + corner.y * book.sheet.size.x, frame * mipmap_length(size) - size.x * size.y)
}

// What `filter(texture, first, stride)` gives, for where one level of a frame is stored: its first
// texel's index in that texture, and the texels from one of its rows to the next.
private fn filter_level(book: Flipbook, starts: ivec2, level: Mipmap, filter: function) {
    if book.mipmaps != none && level.start > 0 {
        let smaller = Texture(.halves, level.size, book.mipmaps)
        return filter(smaller, starts.y + level.start, level.size.x)
    }
    let stride = book.frames == 1 ? level.size.x : book.sheet.size.x
    return filter(book.sheet, starts.x + level.start, stride)
}

// The flipbook with the levels after `from` up to `to`, each averaged from level `from`.
private fn add_levels(book: Flipbook, capacity: int, const from: int, const to: int) {
    let size = frame_texels(book)
    let length = mipmap_length(size)
    let source = level_of(size, from)
    let mipmaps = map((row_length, div(capacity + row_length - 1, row_length)), fn(at) {
        let i = at.x + at.y * row_length
        let frame = div(i, length)
        let index = i - frame * length + size.x * size.y
        var level = level_of(size, 1)
        var number = 1
        for step in range(1, max_level) {
            if index < next_mipmap(level).start {
                break
            }
            level = next_mipmap(level)
            number += 1
        }
        if from > 0 && number <= from {
            return book.mipmaps[i]
        }
        if number > to {
            return uvec2(0)
        }
        let within = index - level.start
        let center = vec2(within % level.size.x, div(within, level.size.x)) + 0.5
        let grain = vec2(source.size) / vec2(level.size)
        let average = fn(texture, first, stride) => box_filter(center * grain, grain, fn(texel) {
            let inside = clamp(texel, 0, source.size - 1)
            return read_texel(texture, first + inside.y * stride + inside.x, decode_texel_fast)
        })
        let starts = frame_starts(book, frame)
        return pack_shorts(encode_half(filter_level(book, starts, source, average)))
    })
    return with(book, mipmaps: mipmaps)
}

/// An Image as columns by rows of frames. Unless it is one frame of a file, that costs three passes
/// over a third as many texels as it has, of 8 bytes each, whenever it changes.
fn flipbook(image: Image, const frames: ivec2) -> Flipbook {
    let book = Flipbook(texture_of(image), frames)
    if book.sheet.has_mipmaps && frames == 1 {
        return book
    }
    let capacity =
        frames.x * frames.y * mipmap_length(max(div(largest_size(image), frames), 1))
    let nearest = add_levels(book, capacity, 0, 2)
    return add_levels(add_levels(nearest, capacity, 2, 7), capacity, 7, max_level)
}

/// Which two levels of which two frames are blended, to show a flipbook at some size.
record FlipbookPage(
    levels: [Mipmap],
    starts: [ivec2], // of each frame
    onward: float, // the second frame's share
)

// A level serves alone from 0.8 to 1.28 of its texels a pixel, where four taps are nearly a box.
private level_bias = 1.25

/// What `sample_flipbook` needs that is the same all over one drawing of it.
fn flipbook_page(
    book: Flipbook,
    frame: float, // a fraction blends two, and after the last comes the first
    width: vec2, // of a pixel, as a share of a frame's width and height
) -> FlipbookPage {
    let count = book.frames.x * book.frames.y
    let first = count == 1 ? 0 : clamp(int(mod(floor(frame), count)), 0, count - 1)
    let size = frame_texels(book)
    let mipmapped = with(book.sheet, size: size, has_mipmaps: true)
    return FlipbookPage(
        choose_mipmaps(mipmapped, width * size * level_bias),
        [for shown in [first, (first + 1) % count]: frame_starts(book, shown)],
        count == 1 ? 0 : frame - floor(frame),
    )
}

// A texel past a frame's edge has no weight, so it is read as it comes, and the two of a row are
// one gather.
private fn blend_texels(texture: Texture, first: int, stride: int, about: Footprint, share: float) {
    let upper = first + about.first.y * stride + about.first.x
    let lower = upper + stride
    let words = [
        for index in [upper, upper + 1, lower, lower + 1]: texel_words(texture, index)
    ]
    let corners = unit_corners(2)
    return sum([
        for k in 0..4:
            weighted_texel(texture.encoding, words[k], corner_share(about, corners[k], share))
    ])
}

/// The premultiplied light of a page at a place, from (0, 0) at its top left corner to (1, 1).
/// It takes four taps for each level and frame that has a share.
fn sample_flipbook(book: Flipbook, page: FlipbookPage, uv: vec2) -> vec4 {
    let has_frames = book.frames != 1
    let second_level = int(page.levels[1].weight > 0)
    var light = vec4(0)
    for k in range(0, (has_frames && page.onward > 0 ? 2 : 1) << second_level) {
        let level = (k & second_level) == 0 ? page.levels[0] : page.levels[1]
        let is_next = has_frames && (k >> second_level) == 1
        let share = !has_frames ? 1 : is_next ? page.onward : 1 - page.onward
        let about = footprint(uv * level.size - 0.5, level.size)
        let blend = fn(texture, first, stride) =>
            blend_texels(texture, first, stride, about, level.weight * share)
        light += filter_level(book, is_next ? page.starts[1] : page.starts[0], level, blend)
    }
    return light
}
