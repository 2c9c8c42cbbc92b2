// Opaque things and shadows cannot be blended, so they fade by leaving out samples.

import std.core.random (r2_sequence)
import std.render.layer (Layer)
import std.render.primitives (OpaquePrimitives, pixel_center, sample_offset)
import std.render.region (pixel_index)

/// A pixel's four samples are a quarter of a `turn` apart, as are four pixels together. Within a
/// quarter they spread evenly.
fn screen_door(inverse_depth: float, opacity: float, at: ivec2, turn: float) {
    let quarter = uint(int(turn * 4) + (at.x & 1) * 2 + (at.y & 1) * 3)
    let spread = (r2_sequence(at) >> 2) + (quarter << 30)
    return float(int(spread >> 8)) < opacity * 16_777_216 ? inverse_depth : 0
}

/// `at` is the place of `pixel_index`.
fn screen_door_solid(solid: OpaquePrimitives, opacity: float, at: ivec2) {
    let thin = fn(own, k) =>
        with(own, inverse_depth: screen_door(own.inverse_depth, opacity, at, k / 4))
    return with(
        solid,
        inverse_depth: screen_door(
            solid.inverse_depth,
            opacity,
            ivec2(pixel_center),
            sample_offset.x + 0.375,
        ),
        resolved: [for k in 0..len(solid.resolved): thin(solid.resolved[k], k)],
    )
}

fn screen_door_shadows(layer: Layer, opacity: float) {
    return with(
        layer,
        casters: [for solid in layer.casters: screen_door_solid(solid, opacity, pixel_index)],
        shades: [for shade in layer.shades: screen_door(shade, opacity, pixel_index, 0)],
    )
}
