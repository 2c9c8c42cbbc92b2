// Where a layer's own space is, as `fxplay --record` is told of it.

import std.core.axes (Axes)
import std.core.intrinsics (extended)
import std.render.view (anchor, placement, showing)

/// A space in the scene's own, and the `time` in it. A camera looks along -z, and its `lens` is its
/// vertical angle of view, focus and aperture. The `residue` is what a double loses of its origin.
record Placing(is_shown: bool, axes: Axes, time: float, residue: vec3, lens: vec3 = 0)

/// A record whose one field has a name from the scene, which then shows in the output's fields.
fn named_place(name: string, place: Placing) => extended(record(), name, place)

/// The space of the layer that this is put in.
fn own_place(name: string) {
    let axes = with(placement, origin: anchor.high)
    return named_place(name, Placing(showing, axes, time, anchor.low))
}
