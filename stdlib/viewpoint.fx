// Cameras that ride with what they look at, and flights between cameras.

private record Viewpoint(name: string, camera: Camera)

/// A named camera among some layers. It draws nothing, and moves with the groups and frames that
/// hold it; `camera_at` gives it to a shot.
fn viewpoint(name: string, camera: Camera = orbit()) -> Layer {
    let scale = placement_scale()
    let origin = far_plus(anchor, direction_from(placement, camera.origin.high))
    let forward = world_direction(camera.forward)
    let right = normalize(cross(forward, world_direction(camera.up)))
    return Layer(
        viewpoints: Viewpoint(name, Camera(
            origin: far_plus(origin, direction_from(placement, camera.origin.low)),
            eye: direction_from(placement, camera.eye),
            right: right,
            up: cross(right, forward),
            forward: forward,
            focal: camera.focal,
            distance: camera.distance * scale,
            focus: camera.focus * scale,
            aperture: camera.aperture * scale,
        )),
    )
}

/// The camera of the viewpoint with this name in some layers, where they now have it.
fn camera_at(layers: [Layer], name: string) -> Camera {
    let known = joined(layers).viewpoints
    let found = [for place in known if place.name == name: place.camera]
    require(
        len(found) > 0,
        "these layers have no viewpoint \"",
        name,
        "\"",
        help: "add `viewpoint(\"name\", orbit(...))` to them",
    )
    require(
        len(found) == 1,
        "these layers have ",
        len(found),
        " viewpoints named \"",
        name,
        "\"",
        help: "give each a name of its own",
    )
    return bind(found[0], [placement, anchor], [Axes(), Far()])
}

// Exactly a at 0.
private fn geometric(a: float, b: float, u: float) => a * exp(u * (log(b) - log(a)))

// Turns the line of sight the short way, and rolls by what is left.
private fn turned_toward(a: Camera, b: Camera, u: float) {
    let normal = cross(a.forward, b.forward)
    let axis = length(normal) > 1e-12 ? normalize(normal) : a.up
    let angle = atan(length(normal), dot(a.forward, b.forward))
    let arrived = swung(a, axis, angle)
    let roll = atan(dot(cross(arrived.up, b.up), b.forward), dot(arrived.up, b.up))
    let turned = swung(a, axis, angle * u)
    return swung(turned, turned.forward, roll * u)
}

private fn target_of(camera: Camera) => far_plus(eye_of(camera), camera.forward * camera.distance)

// Half the height of the frame at what a camera looks at.
private fn field_of(camera: Camera) => max(camera.distance / camera.focal, 1e-30)

private fn focus_share(camera: Camera) => camera.focus / max(camera.distance, 1e-30)

// The target's distance from each end grows by a steady factor, and the camera draws back enough to
// keep that end in sight. It is measured from the nearer end, so that both ends are exact.
private fn between_cameras(a: Camera, b: Camera, u: float) {
    let gap = far_minus(target_of(b), target_of(a))
    let span = largest_part(gap)
    let leaving = min(log(field_of(a)) - log(max(span, 1e-30)), -0.7)
    let arriving = min(log(field_of(b)) - log(max(span, 1e-30)), -0.7)
    let gone = exp(leaving - (leaving + arriving) * u) - exp(leaving)
    let left = 1 - exp((leaving + arriving) * (1 - u))
    let done = gone / (gone + left)
    let to_do = left / (gone + left)
    let focal = geometric(a.focal, b.focal, u)
    let distance = (geometric(field_of(a), field_of(b), u) + 2.5 * span * done * to_do) * focal
    let turned = turned_toward(a, b, u)
    return with(
        turned,
        origin: done < 0.5 ? far_plus(target_of(a), gap * done) :
            far_plus(target_of(b), -gap * to_do),
        eye: -turned.forward * distance,
        focal: focal,
        distance: distance,
        focus: distance * mix(focus_share(a), focus_share(b), u),
        aperture: mix(a.aperture, b.aperture, u),
    )
}

/// A camera that is each of some cameras at its time, written `time: camera`, and flies between
/// them, starting and ending at rest. It zooms out and in by a steady factor a second, so a flight
/// across the universe is as smooth at both ends as one across a room. The same camera twice
/// running is a stay there.
fn flight(stops: timed, uniform at: float = time) -> Camera {
    require(
        len(stops) > 0,
        "`flight` needs at least one camera",
        help: "write `flight(0s: a, 4s: b)`",
    )
    for i in 0..len(stops) {
        require(
            type_of(stops[i].value) == "Camera",
            "a flight stops at cameras, but this has ",
            stops[i].value,
        )
        require(i == 0 || stops[i - 1].time <= stops[i].time, "the stops are not in order of time")
    }
    let cameras = [for stop in stops: stop.value]
    let numbered = [
        for i in 0..len(stops): record(time: stops[i].time, ease: stops[i].ease, value: i)
    ]
    let place = keys_through(numbered, .bezier, at)
    let from = clamp(int(place), 0, len(stops) - 1)
    let u = place - from
    let to = min(from + 1, len(stops) - 1)
    return u > 0 ? between_cameras(cameras[from], cameras[to], u) : cameras[from]
}
