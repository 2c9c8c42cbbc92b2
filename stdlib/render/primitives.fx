// What layers draw: batches of primitives, each of which knows how it covers a pixel.

import std.core.srgb (decode_srgb_level, srgb_level)
import std.render.aov (Aov)
import std.render.view (resolution, showing)

/// The place being drawn, in pixels from the whole picture's top left: a centre, or a sample.
pixel = signal(vec2(0))

/// `pixel` again, as the centre of its pixel and the offset from that, which is the same for all.
pixel_center = signal(vec2(0))
sample_offset = signal(vec2(0))

/// Half the size of a block of pixels about `pixel`, for asking whether a primitive touches it.
pixel_reach = signal(vec2(0))

/// The number of the primitive being drawn, within its batch.
primitive_index = signal(0)

/// The pixels that a primitive may touch: the first column or row in the low half of a word, and
/// one past the last in the high half. Blended primitives are drawn in order of `depth`.
record Footprint(columns: int = 0, rows: int = 0, depth: float = 0)

fn first_pixel(box: Footprint) => ivec2(box.columns, box.rows) & 65535

fn last_pixel(box: Footprint) => (ivec2(box.columns, box.rows) >> 16) - 1

/// The pixels whose centres are in a box, if they are in the picture.
fn footprint_between(low: vec2, high: vec2, depth: float, is_drawn: bool) {
    let from = max(ivec2(ceil(low - 0.5)), 0)
    let to = min(ivec2(floor(high + 0.5)), resolution)
    let spans = showing && is_drawn && all(from < to) ? from | (to << 16) : 0
    return Footprint(spans.x, spans.y, depth)
}

fn footprint(center: vec2, reach: vec2, depth: float, is_drawn: bool) {
    return footprint_between(center - reach, center + reach, depth, is_drawn)
}

/// `count` blended primitives. Each field is an expression of `primitive_index`, and all but the
/// footprint of `pixel` too. Outside its footprint a primitive must leave no mark.
record BlendedPrimitives(
    const count: int,
    footprint: Footprint,
    fragment: vec4, // premultiplied; light that only adds has no alpha
    inverse_depth: float, // 1 / depth, to be tested against what is opaque
    touches: bool = true, // false for a block of `pixel_reach` in which it surely leaves no mark
    const tiles: float = 4, // room in the tile lists for each primitive, on average
    aov: Aov = Aov(), // but for its inverse depth
)

/// `count` opaque primitives, likewise. `inverse_depth` is taken at each of a pixel's samples, and
/// is not positive where the primitive is not. `color` is taken at its centre, which may lie
/// outside.
record OpaquePrimitives(
    const count: int,
    footprint: Footprint,
    color: vec3,
    inverse_depth: float,
    touches: bool = true,
    const tiles: float = 4,
    flat: int = 0, // from `pack_color` for one that is too small to shade by the pixel, or 0
    resolved: list = [], // for `point_splats`, which need no tiles: the nearest at each sample
    aov: Aov = Aov(),
)

/// Ten bits a channel, in an int that is under -1. Up to white they are halves of sRGB levels, so
/// that a colour keeps its bytes, and from there to 4 they follow its root.
fn pack_color(color: vec3) {
    let beyond = sqrt(clamp(color, 1, 4)) - 1
    let bits = ivec3(2 * srgb_level(color) + 512 * beyond + 0.5)
    return int(0x80000000) | bits.x | (bits.y << 10) | (bits.z << 20)
}

private packed_color_table = map(1024, fn(bits) {
    let root = 1 + (bits - 510) / 512
    return bits < 510 ? decode_srgb_level(bits / 2) : root * root
})

fn unpack_color(flat: int) {
    let bits = ivec3(flat, flat >> 10, flat >> 20) & 1023
    return (packed_color_table[bits.x], packed_color_table[bits.y], packed_color_table[bits.z])
}

/// An opaque picture with a depth at each of a pixel's samples, as expressions of `pixel_index`.
record DepthLayer(inverse_depth: vec4, color: vec3, aov: Aov)

/// A group that is drawn apart, and then blended. It is an expression of `pixel_index`.
record OffscreenGroup(light: vec4, blend: .normal | .add | .multiply | .screen, aov: Aov)
