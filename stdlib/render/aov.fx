// AOVs: what is nearest in a pixel, for the depth, normal and id passes.
//
// They come from the kernels that draw the picture, in a run of their own whose colours are thrown
// away. In that run nothing takes a short cut that would lose a primitive's number.

import std.render.request (Plane, Setting, has_passes)

/// What the depth, normal and id passes say of a pixel. Where there is nothing, all are 0. A layer
/// gives only `normal` and `item`, and the renderer fills in the rest.
record Aov(
    inverse_depth: float = 0, // 1 / depth
    normal: vec3 = 0, // in the world
    layer: int = 0, // counts a shot's layers from 1
    item: int = 0, // a particle's id
)

/// The least opacity, or added light, at which a blended primitive counts in the AOVs.
aov_threshold = 0.05

/// Whether a premultiplied fragment reaches `aov_threshold`.
fn counts_in_aovs(fragment: vec4) -> bool {
    return max(max(fragment.r, fragment.g), max(fragment.b, fragment.a)) >= aov_threshold
}

/// The nearer of two AOVs, or `old` in a tie.
fn nearer_aov(old: Aov, new: Aov) -> Aov => new.inverse_depth > old.inverse_depth ? new : old

/// An AOV as it is stored, which takes no time or memory unless the passes are wanted.
fn stored_aov(aov: Aov) -> Aov => has_passes() ? aov : Aov()

/// The AOVs of a pixel, as the player reads them.
record Passes(depth: float = 0, normal: vec3 = 0, layer: int = 0, item: int = 0)

/// The planes by which it asks for those.
aov_planes = [
    Plane("depth", "passes.depth", Setting("passes", 1), own_run: 1),
    Plane("normal", "passes.normal", Setting("passes", 1), own_run: 1),
    Plane("id", ["passes.layer", "passes.item"], Setting("passes", 1), own_run: 1),
]

/// An AOV as the player reads it, or zeros if the passes are not wanted.
fn aov_passes(aov: Aov) -> Passes {
    let depth = aov.inverse_depth > 0 ? 1 / aov.inverse_depth : unbounded
    return has_passes() ? Passes(depth, aov.normal, aov.layer, aov.item) : Passes()
}
