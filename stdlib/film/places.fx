// Where each shot has its cameras, groups and simulations, for `fxplay --record`.
//
// The host works it all out, and none of it is hashed.

import std.core.axes (Axes)
import std.core.intrinsics (is_on_host)
import std.core.morph (bind_scene_time)
import std.core.precise (PrecisePoint)
import std.render.camera (Camera, eye_position)
import std.render.view (anchor, placement, showing)
import std.layers.placing (Placing, named_place)
import std.film.shot (Shot, Take, viewpoints_of)
import std.film.timeline (Cue)

/// What one shot or morph offers to a recording.
///
/// Each item is a record whose one field is a Placing, under the name that the scene gave it.
record Places(
    camera: [record], // the shot's camera, then its viewpoints
    group: [record], // its groups and coordinate frames
    simulation: [record], // the simulations that its layers show
)

private fn camera_place(name: string, camera: Camera) {
    let lens = (2 * atan(1 / camera.focal), camera.focus, camera.aperture)
    let eye = eye_position(camera)
    let axes = Axes(camera.right, camera.up, -camera.forward, eye.high)
    return named_place(name, Placing(showing, axes, time, eye.low, lens))
}

private fn shot_places(shot: Shot, is_shown: bool, now: float, start: float) {
    let viewpoints = [for place in viewpoints_of(shot): camera_place(place.name, place.camera)]
    let places = Places(
        camera: flatten([camera_place("camera", shot.camera), viewpoints]),
        group: flatten([for layer in shot.layers: layer.groups.items]),
        simulation: flatten([for layer in shot.layers: [for each in layer.sources: each.place]]),
    )
    let placed = bind(places, [showing, placement, anchor], [is_shown, Axes(), PrecisePoint()])
    return bind_scene_time(placed, now, start)
}

/// The Places of a morph, which has only a camera.
///
/// The first place that is shown counts, so these go before the shots' own.
fn morph_places(take: Take, is_shown: bool) -> Places {
    let camera = bind(camera_place("camera", take.camera), showing, is_shown)
    return Places(camera: [camera], group: [], simulation: [])
}

/// The Places of each shot at a cue. `starts` are as `shot_starts` gives them.
fn places_of(shots: [Shot], starts: [float], cue: Cue) -> [Places] {
    return [for i in 0..len(shots): shot_places(shots[i], cue.shot == i, cue.now, starts[i])]
}

/// Leaves out of each shot's Places those that the host cannot work out.
fn places_on_host(shots: [Places]) -> [Places] {
    let kept = fn(places) => [for place in places if is_on_host(place): place]
    return [
        for shot in shots: Places(
            camera: kept(shot.camera),
            group: kept(shot.group),
            simulation: kept(shot.simulation),
        )
    ]
}
