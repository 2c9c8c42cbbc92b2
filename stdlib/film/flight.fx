// Flights between cameras.

import std.core.keys (interpolate_keys)
import std.core.precise (precise_add, precise_difference)
import std.core.vector (max_abs_component)
import std.render.camera (Camera, eye_position, rotate_camera)

// Interpolates by a steady factor. It is exactly a at u = 0.
private fn geometric_mix(a: float, b: float, u: float) => a * exp(u * (log(b) - log(a)))

// Turns the line of sight the short way, and rolls by what is left.
private fn slerp_camera(a: Camera, b: Camera, u: float) {
    let normal = cross(a.forward, b.forward)
    let axis = length(normal) > 1e-12 ? normalize(normal) : a.up
    let angle = atan(length(normal), dot(a.forward, b.forward))
    let arrived = rotate_camera(a, axis, angle)
    let roll = atan(dot(cross(arrived.up, b.up), b.forward), dot(arrived.up, b.up))
    let turned = rotate_camera(a, axis, angle * u)
    return rotate_camera(turned, turned.forward, roll * u)
}

private fn target_of(camera: Camera) =>
    precise_add(eye_position(camera), camera.forward * camera.distance)

// Half the height of the frame at what a camera looks at.
private fn half_height_at_target(camera: Camera) => max(camera.distance / camera.focal, 1e-30)

private fn focus_share(camera: Camera) => camera.focus / max(camera.distance, 1e-30)

/// The camera that is `u` of the way along a flight from `a` to `b`, for u from 0 to 1.
///
/// The target's distance from each end grows by a steady factor, and the camera draws back enough
/// to keep that end in sight. It is measured from the nearer end, so that both ends are exact.
fn interpolate_cameras(a: Camera, b: Camera, u: float) -> Camera {
    let gap = precise_difference(target_of(b), target_of(a))
    let span = max_abs_component(gap)
    let leaving = min(log(half_height_at_target(a)) - log(max(span, 1e-30)), -0.7)
    let arriving = min(log(half_height_at_target(b)) - log(max(span, 1e-30)), -0.7)
    let gone = exp(leaving - (leaving + arriving) * u) - exp(leaving)
    let left = 1 - exp((leaving + arriving) * (1 - u))
    let done = gone / (gone + left)
    let to_do = left / (gone + left)
    let focal = geometric_mix(a.focal, b.focal, u)
    let distance = (
        geometric_mix(half_height_at_target(a), half_height_at_target(b), u) +
            2.5 * span * done * to_do
    ) * focal
    let turned = slerp_camera(a, b, u)
    return with(
        turned,
        origin: done < 0.5 ? precise_add(target_of(a), gap * done) :
            precise_add(target_of(b), -gap * to_do),
        eye: -turned.forward * distance,
        focal: focal,
        distance: distance,
        focus: distance * mix(focus_share(a), focus_share(b), u),
        aperture: mix(a.aperture, b.aperture, u),
    )
}

/// A camera that flies from one camera to the next, reaching each at its time.
///
/// Each leg starts and ends at rest. It zooms out and in by a steady factor a second, so a flight
/// across the universe is as smooth at both ends as one across a room. The same camera twice
/// running is a stay there.
///
/// Example: flight(0s: orbit(distance: 2000), 6s: orbit(distance: 20, target: (80, 0, 0)))
fn flight(
    stops: timed, // each is written `time: camera`, in order of time
    uniform at: float = time, // the clock that those times are on, in seconds
) -> Camera {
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
    let place = interpolate_keys(numbered, .bezier, at)
    let from = clamp(int(place), 0, len(stops) - 1)
    let u = place - from
    let to = min(from + 1, len(stops) - 1)
    return u > 0 ? interpolate_cameras(cameras[from], cameras[to], u) : cameras[from]
}
