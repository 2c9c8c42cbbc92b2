// Textures: the stored form of an Image, and how its texels are read and filtered.

import std.core.interpolation (bilinear)
import std.core.list (branch_by_range, sum)
import std.core.math (abs, all, ceil, clamp, floatBitsToUint, floor, max, min, mix, uintBitsToFloat)
import std.core.srgb (decode_srgb_byte_fast, decode_srgb_bytes, srgb_decode_table, unpack_bytes)

/// The SVG file that a texture was rasterised from.
record Drawing(
    file: string,
    const follows_film: bool, // whether it is rasterised again, as large as the film shows it
    size: ivec2, // in pixels, as the file states it
)

/// Texels that only an expression can give, as those of the frame are to a post effect.
record TexelSource(
    read: function, // fn(at) => the premultiplied light of a texel inside the picture
    own_uv: vec2, // the centre of one texel, whose light is at hand
    own_light: vec4,
)

/// The texels of a picture as they are stored. `texture_of` gives that of an Image.
/// They run in rows from the top left, and on from one page to the next. Mipmaps follow the
/// picture, down to one texel.
///
/// A .bytes texel is a uint of sRGB bytes from red up, with straight alpha. A .shorts texel is a
/// uvec2 of 16-bit linear channels, with straight alpha. A .halves texel is a uvec2 of
/// premultiplied 16-bit floats. See compiler/assets/image/texture.h. A .floats texel is a
/// premultiplied vec4.
record Texture(
    encoding: .bytes | .shorts | .halves | .floats,
    size: ivec2, // in texels
    pages: [array], // of texels: 2^25 in each but the last
    const has_mipmaps: bool = false,
    drawing: Drawing | none = none,
    is_read: bool = true, // while it is not, the passes that make its pages are skipped
    source: TexelSource | none = none, // in place of the pages
)

/// The encodings of a texture, by the numbers that the compiler gives them.
encodings = [.bytes, .shorts, .halves, .floats]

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
fn decode_texel(encoding: enum, words: uvec4) -> vec4 {
    if encoding == .floats {
        return uintBitsToFloat(words)
    }
    if encoding == .bytes {
        return decode_srgb_bytes(unpack_bytes(int(words.x)), srgb_decode_table)
    }
    if encoding == .halves {
        return decode_half(unpack_shorts(words.xy))
    }
    let channels = vec4(ivec4(unpack_shorts(words.xy)))
    let alpha = channels.w * (1 / 65_535)
    return vec4(channels.xyz * (1 / 65_535) * alpha, alpha)
}

/// The premultiplied linear light of a stored texel that is to be blended with others.
/// It is faster than `decode_texel`, and within 0.004 of an sRGB level.
fn decode_texel_fast(encoding: enum, words: uvec4) -> vec4 =>
    weighted_texel(encoding, words, 1)

/// `decode_texel_fast` times a weight, which for bytes costs no more.
fn weighted_texel(encoding: enum, words: uvec4, weight: float) -> vec4 {
    if encoding != .bytes {
        return decode_texel(encoding, words) * weight
    }
    let bytes = vec4(unpack_bytes(int(words.x)))
    return vec4(decode_srgb_byte_fast(bytes.rgb), 1) * (bytes.a * (1 / 255) * weight)
}

/// The stored words of the texel at an index, counted through all of a texture's pages.
fn texel_words(texture: Texture, index: int) -> uvec4 {
    let lengths = [for page in texture.pages: page_length]
    let kept = branch_by_range(lengths, index, fn(page, within) => texture.pages[page][within])
    let words =
        texture.encoding == .floats ? floatBitsToUint(kept) : uvec4(uvec2(kept), uvec2(0))
    return texture.is_read ? words : uvec4(0)
}

/// The light of the texel at an index. `decode` is `decode_texel` or `decode_texel_fast`. Floats
/// need none, and would pay to become words.
fn read_texel(texture: Texture, index: int, decode: function) -> vec4 {
    if texture.encoding == .floats {
        return texture.is_read ? vec4(texture.pages[0][index]) : vec4(0)
    }
    return decode(texture.encoding, texel_words(texture, index))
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
    if texture.source != none {
        return texture.source.read(at)
    }
    return read_texel(texture, at.x + at.y * texture.size.x, decode_texel)
}

/// The premultiplied linear light of one texel. Outside the picture, its edges extend outward.
fn fetch_texel_clamped(texture: Texture, at: ivec2) -> vec4 {
    return fetch_texel(texture, clamp(at, 0, texture.size - 1))
}

/// The level after one, which is half as large.
fn next_mipmap(level: Mipmap) -> Mipmap {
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

// An index that is at most `count` outside a line, brought into it.
private fn wrap_index(index: int, count: int, wrap: enum) {
    let wrapped = wrap == .clamp ? index :
        index < 0 ? (wrap == .repeat ? index + count : -1 - index) :
        index >= count ? (wrap == .repeat ? index - count : 2 * count - 1 - index) :
        index
    return clamp(wrapped, 0, count - 1)
}

// As `bilinear`, but a place that is a texel's centre but for rounding is that texel alone. So what
// is fed back does not blur, and it takes one read.
private fn snapped_bilinear(read: function, place: vec2, size: ivec2) {
    let nearest = floor(place + 0.5)
    let is_snapped = abs(place - nearest) <= vec2(size) * (1 / 2_097_152)
    let settled = (is_snapped.x ? nearest.x : place.x, is_snapped.y ? nearest.y : place.y)
    let low = ivec2(floor(settled))
    let part = settled - floor(settled)
    let first = read(low)
    if all(is_snapped) {
        return first
    }
    let high = low + 1 - ivec2(is_snapped)
    let top = mix(first, read((high.x, low.y)), part.x)
    return mix(top, mix(read((low.x, high.y)), read(high), part.x), part.y)
}

// A function that gives the light of a texel of one level, or of what lies beyond its edges.
private fn level_reader(texture: Texture, level: Mipmap, wraps: list) {
    return fn(at) {
        let inside = ivec2(
            wrap_index(at.x, level.size.x, wraps[0]),
            wrap_index(at.y, level.size.y, wraps[1]),
        )
        if texture.source != none {
            return texture.source.read(inside)
        }
        return read_texel(texture, texel_index(level, inside), decode_texel_fast)
    }
}

/// The premultiplied linear light of a texture by Catmull and Rom's spline, from 16 texels.
/// It passes through each texel with no crease, and may overshoot beside an edge.
fn cubic_texture(
    texture: Texture,
    center: vec2, // in texels from the top left corner
    wraps: [enum], // as for `sample_texture`
) -> vec4 {
    let read = level_reader(texture, Mipmap(0, texture.size), wraps)
    let corner = floor(center - 0.5)
    let t = center - 0.5 - corner
    let u = 1 - t
    let inner = fn(near, far) => far * (1 + near * (1 - 1.5 * near))
    let weights = [-0.5 * t * u * u, inner(t, u), inner(u, t), -0.5 * u * t * t]
    var light = vec4(0)
    for row in range(0, 4) {
        let along = [for k in 0..4: read(ivec2(corner) + (k - 1, row - 1)) * weights[k].x]
        light += sum(along) * weights[row].y
    }
    return vec4(light.rgb, clamp(light.a))
}

/// The filtered, premultiplied linear light of a texture over a box, such as a pixel's footprint.
/// It is bilinear for a box of up to one texel, and otherwise a box filter over one or two mipmaps.
fn sample_texture(
    texture: Texture,
    center: vec2, // in texels from the top left corner
    width: vec2, // the box's size, in texels
    wraps: [enum] = [.clamp, .clamp], // or .repeat or .mirror: across, and down
) -> vec4 {
    let reader = fn(level) => level_reader(texture, level, wraps)
    if all(width <= 1.0001) {
        let read = reader(Mipmap(0, texture.size))
        return texture.encoding == .floats ? snapped_bilinear(read, center - 0.5, texture.size) :
            bilinear(read, center - 0.5)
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
