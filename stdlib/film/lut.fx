// Colour lookup tables, from .cube files.

import std.core.srgb (decode_srgb_level, encode_srgb)
import std.render.post (Effect)
import std.film.effect (effect)

// `record(curves, lattice)`, a 1D and a 3D table. Each is `record(colors, size, low, high)`, or
// none: an array of vec3, its entries along an axis, and the inputs of the first and the last.
private fn read_cube(file: string)

// The entry below some levels along each axis, and how far they are toward the next.
private fn locate(entries: record, levels: vec3) {
    let last = entries.size - 1
    let held = clamp(levels, entries.low, entries.high)
    let at = min((held - entries.low) * (last / (entries.high - entries.low)), last)
    let first = min(ivec3(at), last - 1)
    return record(first: first, part: at - vec3(first))
}

private fn through_curves(curves: record, levels: vec3) {
    let at = locate(curves, levels)
    let read = fn(i) => vec3(curves.colors[i.r].r, curves.colors[i.g].g, curves.colors[i.b].b)
    return mix(read(at.first), read(at.first + 1), at.part)
}

// Tetrahedral interpolation: a walk across the cell, along the axes in the order of their parts.
// Where two parts are equal, the corner that their order decides has no weight.
private fn through_lattice(lattice: record, levels: vec3) {
    let at = locate(lattice, levels)
    let part = at.part
    let strides = ivec3(1, lattice.size, lattice.size * lattice.size)
    let stride_of = fn(own) => own == part.r ? strides.r : own == part.g ? strides.g : strides.b
    let most = max(max(part.r, part.g), part.b)
    let middle = clamp(part.b, min(part.r, part.g), max(part.r, part.g))
    let least = min(min(part.r, part.g), part.b)
    let near = at.first.r + at.first.g * strides.g + at.first.b * strides.b
    let far = near + (strides.r + strides.g + strides.b)
    return lattice.colors[near] * (1 - most) +
        lattice.colors[near + stride_of(most)] * (most - middle) +
        lattice.colors[far - stride_of(least)] * (middle - least) + lattice.colors[far] * least
}

/// What a .cube file makes of three numbers, with no encoding before it or after.
///
/// Example: lut.look_up("warm.cube", (0.8, 0.5, 0.2))
fn look_up(file: string, levels: vec3) -> vec3 {
    let tables = read_cube(file)
    var result = levels
    if tables.curves != none {
        result = through_curves(tables.curves, result)
    }
    if tables.lattice != none {
        result = through_lattice(tables.lattice, result)
    }
    return result
}

/// A colour lookup table, as a post effect. It acts after the tone map, on sRGB levels from 0 to 1.
///
/// The file is a .cube with a 3D table, a 1D one, or both, as Resolve and Photoshop save them.
///
/// Example: shot(5s, points(swarm), post: lut("warm.cube", amount: 0.7))
fn lut(
    file: string,
    amount: float = 1 in 0..1, // how far the levels move to the table's; it may use `pixel`
) -> Effect {
    let apply = fn(frame) {
        let levels = encode_srgb(clamp(sample(frame, pixel.uv).rgb))
        let mixed = 255 * mix(levels, clamp(look_up(file, levels)), clamp(amount))
        return (decode_srgb_level(mixed.r), decode_srgb_level(mixed.g), decode_srgb_level(mixed.b))
    }
    return with(effect(apply, stage: .display), name: "lut")
}
