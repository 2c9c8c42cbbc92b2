// Where each shot has its cameras, groups and simulations, for `fxplay --record`. The host works it
// all out, and none of it is hashed.

// A space in the scene's own, and the `time` in it. A camera looks along -z, and its `lens` is its
// vertical angle of view, focus and aperture. The `residue` is what a double loses of its origin.
private record Placing(
    is_shown: bool,
    axes: Axes,
    time: float,
    residue: vec3,
    lens: vec3 = 0,
)

// A record whose one field has a name from the scene, which then shows in the output's fields.
private fn named_place(name: string, place: Placing) => extended(record(), name, place)

// The space of the layer that this is put in.
private fn own_place(name: string) {
    let axes = with(placement, origin: anchor.high)
    return named_place(name, Placing(showing, axes, time, anchor.low))
}

private fn camera_place(name: string, camera: Camera) {
    let lens = (2 * atan(1 / camera.focal), camera.focus, camera.aperture)
    let eye = eye_of(camera)
    let axes = Axes(camera.right, camera.up, -camera.forward, eye.high)
    return named_place(name, Placing(showing, axes, time, eye.low, lens))
}

private fn shot_places(shot: Shot, is_shown: bool, now: float, start: float) {
    let viewpoints = [for place in viewpoints_of(shot): camera_place(place.name, place.camera)]
    let places = record(
        camera: flatten([camera_place("camera", shot.camera), viewpoints]),
        group: flatten([for layer in shot.layers: layer.groups.items]),
        simulation: flatten([for layer in shot.layers: [for each in layer.sources: each.place]]),
    )
    let placed = bind(places, [showing, placement, anchor], [is_shown, Axes(), Far()])
    return at_scene_time(placed, now, start)
}

// The first place that is shown counts, so a morph's camera goes before the shots' own.
private fn morph_places(take: Take, is_shown: bool) {
    let camera = bind(camera_place("camera", take.camera), showing, is_shown)
    return record(camera: [camera], group: [], simulation: [])
}

private fn places_of(shots: list, starts: list, cue: Cue) {
    return [for i in 0..len(shots): shot_places(shots[i], cue.shot == i, cue.now, starts[i])]
}

private fn places_on_host(shots: list) {
    let kept = fn(places) => [for place in places if is_on_host(place): place]
    return [
        for shot in shots: record(
            camera: kept(shot.camera),
            group: kept(shot.group),
            simulation: kept(shot.simulation),
        )
    ]
}
