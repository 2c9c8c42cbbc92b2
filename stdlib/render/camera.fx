// What a camera is, and how the preview steers one.

import std.core.axes (rotate_about)
import std.core.intrinsics (input)
import std.core.precise (PrecisePoint, precise_add)

/// An eye, at `eye` from `origin`, with three unit axes. `focal` is the distance at which the frame
/// is 2 high, `distance` that of what it looks at, and `focus` that of what is sharp.
record Camera(
    origin: PrecisePoint = PrecisePoint(),
    eye: vec3 = 0,
    right: vec3 = 0,
    up: vec3 = 0,
    forward: vec3 = 0,
    focal: float = 0,
    distance: float = 0,
    focus: float = 0,
    aperture: float = 0,
)

fn eye_position(camera: Camera) => precise_add(camera.origin, camera.eye)

fn rotate_camera(camera: Camera, axis: vec3, angle: float) {
    return with(
        camera,
        right: rotate_about(camera.right, axis, angle),
        up: rotate_about(camera.up, axis, angle),
        forward: rotate_about(camera.forward, axis, angle),
    )
}

/// The preview's mouse moves the camera about what it looks at, through these inputs. Untouched,
/// they change no bit.
fn steer_camera(camera: Camera) {
    let raised = rotate_camera(camera, camera.right, -input("view_elevation", 0))
    let turned = rotate_camera(raised, (0, 1, 0), input("view_azimuth", 0))
    let zoom = input("view_zoom", 1)
    let distance = camera.distance * zoom
    let shift = camera.forward * camera.distance - turned.forward * distance
    return with(turned, eye: camera.eye + shift, distance: distance, focus: camera.focus * zoom)
}
