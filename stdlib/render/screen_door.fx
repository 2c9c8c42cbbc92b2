// Screen-door transparency: opaque things and shadows fade by leaving out samples.

import std.core.random (r2_sequence)
import std.render.instance (MeshCopy, is_mesh_copy)
import std.render.layer (Layer)
import std.render.primitives (OpaquePrimitives, pixel_center, sample_offset)
import std.render.region (pixel_index)

/// An inverse depth, or 0 at the samples that an `opacity` leaves out. A pixel's four samples are a
/// quarter of the phase apart, as are four pixels together. Within a quarter they spread evenly.
fn screen_door(
    inverse_depth: float,
    opacity: float,
    at: ivec2, // the pixel
    phase: float, // which of its samples: 0, 1/4, 1/2 or 3/4
) -> float {
    let quarter = uint(int(phase * 4) + (at.x & 1) * 2 + (at.y & 1) * 3)
    let spread = (r2_sequence(at) >> 2) + (quarter << 30)
    return float(int(spread >> 8)) < opacity * 16_777_216 ? inverse_depth : 0
}

/// Opaque primitives, or a mesh, with only `opacity` of their samples.
fn screen_door_solid(
    solid: OpaquePrimitives | MeshCopy,
    opacity: float,
    at: ivec2, // the pixel that `pixel_index` stands for
) {
    if is_mesh_copy(solid) {
        return with(solid, finish: with(solid.finish, opacity: min(solid.finish.opacity, opacity)))
    }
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

/// A layer whose shadows have only `opacity` of their texels.
fn screen_door_shadows(layer: Layer, opacity: float) -> Layer {
    return with(
        layer,
        casters: [for solid in layer.casters: screen_door_solid(solid, opacity, pixel_index)],
        marched_casters: [
            for shade in layer.marched_casters: screen_door(shade, opacity, pixel_index, 0)
        ],
    )
}
