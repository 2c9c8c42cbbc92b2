// Where a layer's own space is, as `fxplay --record` is told of it.

import std.core.axes (Axes)
import std.core.intrinsics (extended)
import std.render.view (anchor, placement, showing)

/// Where a camera, a group or a simulation is in the scene, for a recording.
record Placing(
    is_shown: bool,
    axes: Axes, // in the scene's space; a camera looks along -z
    time: float, // its own `time`
    residue: vec3, // what a double loses of its origin
    lens: vec3 = 0, // a camera's vertical angle of view, focus and aperture
)

/// A record whose one field holds `place` under a name from the scene. That name then shows in the
/// fields of the pack's output.
fn named_place(name: string, place: Placing) => extended(record(), name, place)

/// The `named_place` of the layer that this is put in, through the groups that hold it.
fn own_place(name: string) {
    let axes = with(placement, origin: anchor.high)
    return named_place(name, Placing(showing, axes, time, anchor.low))
}
