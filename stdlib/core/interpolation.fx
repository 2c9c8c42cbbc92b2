// Linear interpolation between samples at whole coordinates, however they are stored.
//
// std.core.grid puts these together for a plain array with a place in the world.

import std.core.math (abs, clamp, floor, mix)

/// The offsets of the 4 corners of a unit square, or the 8 of a cube. X changes fastest.
fn unit_corners(const dimensions: int in 2..3) -> list {
    let cube = [for k in 0..1 << dimensions: ivec3(k & 1, (k >> 1) & 1, k >> 2)]
    return [for corner in cube: dimensions == 2 ? corner.xy : corner]
}

/// The square or cube of samples about a point, and where the point is in it.
record Footprint(
    first: ivec3 | ivec2, // the coordinates of its lowest corner
    part: vec3 | vec2, // how far the point is from there toward the highest, from 0 up to 1
    varies: vec3 | vec2, // 1, or 0 along an axis on which the point was clamped
)

/// The Footprint of a point among samples at the whole coordinates from 0 to `counts - 1`.
/// A point outside them is clamped. On the last sample of an axis `part` is 0, so the corners that
/// lie past it have no weight.
fn footprint(at: vec3 | vec2, counts: vec3 | vec2) -> Footprint {
    let held = clamp(at, 0, counts - 1)
    let is_inside = abs(held - at) <= 0
    return len(at) == 2 ? Footprint(ivec2(held), held - floor(held), vec2(is_inside)) :
        Footprint(ivec3(held), held - floor(held), vec3(is_inside))
}

/// The share of `amount` that goes to one of a Footprint's `unit_corners`. The shares sum to it.
fn corner_share(about: Footprint, corner: ivec3 | ivec2, amount: number) {
    var share = amount
    for axis in 0..len(corner) {
        share *= corner[axis] == 1 ? about.part[axis] : 1 - about.part[axis]
    }
    return share
}

/// An interpolated value and its derivatives.
record Interpolated(
    value: number,
    slopes: list, // for each axis, the change in the value over the distance between two samples
)

/// Interpolates `read(corner)`, a float, vector or colour at each of a Footprint's `unit_corners`.
fn interpolate(about: Footprint, read: function) -> Interpolated {
    let dimensions = len(about.part)
    // Each item is a value, and then its slope along each axis that has been blended.
    var items = [for corner in unit_corners(dimensions): [read(corner)]]
    for axis in 0..len(about.part) {
        let blend = fn(low, high) => flatten([
            [for k in 0..len(low): low[k] + (high[k] - low[k]) * about.part[axis]],
            high[0] - low[0],
        ])
        items = [for k in 0..len(items) >> 1: blend(items[2 * k], items[2 * k + 1])]
    }
    let slopes = [for axis in 0..dimensions: items[0][axis + 1] * about.varies[axis]]
    return Interpolated(items[0][0], slopes)
}

/// Blends `read(pixel)` over the four pixels about `place`, with no edges and no slopes.
/// Pixels are at whole coordinates, and `read` says what lies outside its image.
fn bilinear(read: function, place: vec2) {
    let corner = ivec2(floor(place))
    let part = place - floor(place)
    let rows = [
        for down in 0..2: mix(read(corner + (0, down)), read(corner + (1, down)), part.x)
    ]
    return mix(rows[0], rows[1], part.y)
}
