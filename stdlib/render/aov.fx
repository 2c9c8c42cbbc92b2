// Probes: what is nearest in a pixel, for the depth, normal and id passes.
//
// They come from the kernels that draw the picture, in a run of their own whose colours are thrown
// away. In that run nothing takes a short cut that would lose a primitive's number.

import std.render.request (has_passes)

/// `normal` is in the world. `layer` counts a shot's layers from 1, and `item` is a particle's id.
/// Where there is nothing, all are 0.
record Aov(
    inverse_depth: float = 0,
    normal: vec3 = 0,
    layer: int = 0,
    item: int = 0,
)

/// A blended mark counts where its opacity, or the light that it adds, is at least this.
aov_threshold = 0.05

fn counts_in_aovs(fragment: vec4) {
    return max(max(fragment.r, fragment.g), max(fragment.b, fragment.a)) >= aov_threshold
}

fn nearer_aov(old: Aov, new: Aov) => new.inverse_depth > old.inverse_depth ? new : old

/// Stored like this, it takes no time or memory unless the passes are wanted.
fn stored_aov(aov: Aov) => has_passes() ? aov : Aov()

/// A probe as the player reads it.
record Passes(depth: float = 0, normal: vec3 = 0, layer: int = 0, item: int = 0)

fn aov_passes(aov: Aov) {
    let depth = aov.inverse_depth > 0 ? 1 / aov.inverse_depth : unbounded
    return has_passes() ? Passes(depth, aov.normal, aov.layer, aov.item) : Passes()
}
