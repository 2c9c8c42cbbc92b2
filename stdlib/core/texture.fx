// Textures: the stored form of an Image, and how its texels are read and filtered.

import std.core.interpolation (bilinear)
import std.core.list (branch_by_range)
import std.core.math (all, ceil, clamp, floatBitsToUint, floor, max, min, uintBitsToFloat)
import std.core.srgb (decode_srgb_byte_fast, decode_srgb_bytes, srgb_decode_table, unpack_bytes)

/// The SVG file that a texture was rasterised from.
record Drawing(
    file: string,
    const follows_film: bool, // whether it is rasterised again, as large as the film shows it
    size: ivec2, // in pixels, as the file states it
)

/// The texels of a picture as they are stored. `texture_of` gives that of an Image.
/// They run in rows from the top left, and on from one page to the next. Mipmaps follow the
/// picture, down to one texel.
///
/// A .bytes texel is a uint of sRGB bytes from red up, with straight alpha. A .shorts texel is a
/// uvec2 of 16-bit linear channels, with straight alpha. A .halves texel is a uvec2 of
/// premultiplied 16-bit floats. See compiler/assets/image/texture.h.
record Texture(
    encoding: .bytes | .shorts | .halves,
    size: ivec2, // in texels
    pages: [array], // of texels: 2^25 in each but the last
    const has_mipmaps: bool = false,
    drawing: Drawing | none = none,
    is_read: bool = true, // while it is not, the passes that make its pages are skipped
)

/// The encodings of a texture, by the numbers that the compiler gives them.
encodings = [.bytes, .shorts, .halves]

// The longest column that every Vulkan device can bind.
private page_length = 1 << 25

// No light is negative, so a half's sign is a sixth bit of exponent: it runs from 2^-31 to 2^33.
private componentwise fn decode_half(half: uint) {
    return uintBitsToFloat((half << 13) + 0x30000000) - 1 / 2_147_483_648.0
}

/// Linear light as the 16 bits of a .halves channel: an unsigned float from 2^-31 to 2^33.
componentwise fn encode_half(light: float) {
    return (floatBitsToUint(clamp(light, 0, 8.58e9) + 1 / 2_147_483_648.0) - 0x2ffff000) >> 13
}

private fn unpack_shorts(words: uvec2) =>
    uvec4(words.x, words.x >> 16, words.y, words.y >> 16) & 65_535

/// Four 16-bit channels in two words, low half first.
fn pack_shorts(shorts: uvec4) -> uvec2 => shorts.xz | (shorts.yw << 16)

/// The linear light of a stored texel.
/// It is premultiplied, so that a clear texel lends no colour to its neighbours.
fn decode_texel(encoding: .bytes | .shorts | .halves, words: uvec2) -> vec4 {
    if encoding == .bytes {
        return decode_srgb_bytes(unpack_bytes(int(words.x)), srgb_decode_table)
    }
    if encoding == .halves {
        return decode_half(unpack_shorts(words))
    }
    let channels = vec4(ivec4(unpack_shorts(words)))
    let alpha = channels.w * (1 / 65_535)
    return vec4(channels.xyz * (1 / 65_535) * alpha, alpha)
}

/// The premultiplied linear light of a stored texel that is to be blended with others.
/// It is faster than `decode_texel`, and within 0.004 of an sRGB level.
fn decode_texel_fast(encoding: .bytes | .shorts | .halves, words: uvec2) -> vec4 {
    if encoding != .bytes {
        return decode_texel(encoding, words)
    }
    let bytes = vec4(unpack_bytes(int(words.x)))
    return vec4(decode_srgb_byte_fast(bytes.rgb), 1) * (bytes.a * (1 / 255))
}

/// The stored words of the texel at an index, counted through all of a texture's pages.
fn texel_words(texture: Texture, index: int) -> uvec2 {
    let lengths = [for page in texture.pages: page_length]
    let words =
        uvec2(branch_by_range(lengths, index, fn(page, within) => texture.pages[page][within]))
    return texture.is_read ? words : uvec2(0)
}

/// One level of a texture.
record Mipmap(
    start: int, // the index of its first texel
    size: ivec2, // in texels
    weight: float = 1, // its share of a filtered colour
)

/// The index of a texel of a level, for `texel_words`.
fn texel_index(level: Mipmap, at: ivec2) -> int => level.start + at.x + at.y * level.size.x

/// The premultiplied linear light of one texel, which must be inside the picture.
fn fetch_texel(texture: Texture, at: ivec2) -> vec4 {
    return decode_texel(texture.encoding, texel_words(texture, at.x + at.y * texture.size.x))
}

/// The premultiplied linear light of one texel. Outside the picture, its edges extend outward.
fn fetch_texel_clamped(texture: Texture, at: ivec2) -> vec4 {
    return fetch_texel(texture, clamp(at, 0, texture.size - 1))
}

private fn next_mipmap(level: Mipmap) {
    return Mipmap(level.start + level.size.x * level.size.y, max(level.size >> 1, 1))
}

// A box that is wider than this many texels skips some of them.
private max_taps = 64

/// The two levels to blend for a box that is `width` texels in size, with their weights.
/// A level serves while the box's shorter side covers from 1 to 2 of its texels, and gives way to
/// the next from 1.6 on.
fn choose_mipmaps(texture: Texture, width: vec2) -> [Mipmap] {
    var level = Mipmap(0, texture.size)
    if !texture.has_mipmaps {
        return [level, with(level, weight: 0)]
    }
    var span = max(min(width.x, width.y), max(width.x, width.y) * (2 / max_taps))
    for step in range(0, 14) {
        if span < 2 || level.size == 1 {
            break
        }
        level = next_mipmap(level)
        span *= 0.5
    }
    let blend = level.size == 1 ? 0 : clamp(2.5 * span - 4)
    return [with(level, weight: 1 - blend), with(next_mipmap(level), weight: blend)]
}

/// The mean of `texel(at)` over a box. One that is smaller than a texel blends the nearest four.
/// It takes at most 65 taps along each side, and so skips texels in a wider box.
fn box_filter(
    center: vec2, // in texels
    size: vec2, // in texels
    texel: function, // fn(at: ivec2) => a vec4; `at` may be outside the picture
) -> vec4 {
    let width = max(size, 1)
    let stride = ceil(width * (1 / max_taps))
    let span = width / stride
    let low = (center - width * 0.5) * (1 / stride)
    let taps = ivec2(ceil(span)) + 1
    var light = vec4(0)
    let weight = fn(cell, axis) =>
        min(cell + 1 - low[axis], span[axis]) - max(cell - low[axis], 0)
    let place = fn(cell, axis) => int(floor((cell + 0.5) * stride[axis]))
    for row in range(0, taps.y) {
        let y = floor(low.y) + row
        if weight(y, 1) > 0 {
            for column in range(0, taps.x) {
                let x = floor(low.x) + column
                if weight(x, 0) > 0 {
                    light += texel(ivec2(place(x, 0), place(y, 1))) *
                        (weight(x, 0) * weight(y, 1))
                }
            }
        }
    }
    return light * (1 / (span.x * span.y))
}

/// The filtered, premultiplied linear light of a texture over a box, such as a pixel's footprint.
/// It is bilinear for a box of up to one texel, and otherwise a box filter over one or two mipmaps.
fn sample_texture(
    texture: Texture,
    center: vec2, // in texels from the top left corner
    width: vec2, // the box's size, in texels
    const wraps: bool = false, // whether the left edge meets the right
) -> vec4 {
    let reader = fn(level) {
        let columns = level.size.x
        let column = fn(x) => !wraps ? x : x < 0 ? x + columns : x >= columns ? x - columns : x
        return fn(at) {
            let index = texel_index(level, clamp((column(at.x), at.y), 0, level.size - 1))
            return decode_texel_fast(texture.encoding, texel_words(texture, index))
        }
    }
    if all(width <= 1.0001) {
        return bilinear(reader(Mipmap(0, texture.size)), center - 0.5)
    }
    let levels = choose_mipmaps(texture, width)
    var light = vec4(0)
    for k in range(0, levels[1].weight > 0 ? 2 : 1) {
        let level = k == 0 ? levels[0] : levels[1]
        let scale = vec2(level.size) / vec2(texture.size)
        light += box_filter(center * scale, width * scale, reader(level)) * level.weight
    }
    return light
}
