// What a camera is, and how the preview steers one.

import std.core.axes (rotate_about)
import std.core.intrinsics (input)
import std.core.precise (PrecisePoint, precise_add)

/// Where a shot is seen from, and through what lens. `orbit` and `look` make one.
record Camera(
    origin: PrecisePoint = PrecisePoint(), // 0, unless `orbit` or `look` was given one
    eye: vec3 = 0, // its position, counted from `origin`
    right: vec3 = 0, // these three axes have length 1
    up: vec3 = 0,
    forward: vec3 = 0,
    focal: float = 0, // the distance at which the frame is 2 high
    distance: float = 0, // to what it looks at
    focus: float = 0, // the distance to what is sharp
    aperture: float = 0, // the lens's radius, in units; 0 is a pinhole
)

/// Where a camera's eye is, at full precision.
fn eye_position(camera: Camera) -> PrecisePoint => precise_add(camera.origin, camera.eye)

/// A camera turned in place by `angle`, about an axis of length 1.
fn rotate_camera(camera: Camera, axis: vec3, angle: float) -> Camera {
    return with(
        camera,
        right: rotate_about(camera.right, axis, angle),
        up: rotate_about(camera.up, axis, angle),
        forward: rotate_about(camera.forward, axis, angle),
    )
}

/// A camera as the preview's mouse has moved it about what it looks at. It does so through inputs,
/// which change no bit while they are untouched.
fn steer_camera(camera: Camera) -> Camera {
    let raised = rotate_camera(camera, camera.right, -input("view_elevation", 0))
    let turned = rotate_camera(raised, (0, 1, 0), input("view_azimuth", 0))
    let zoom = input("view_zoom", 1)
    let distance = camera.distance * zoom
    let shift = camera.forward * camera.distance - turned.forward * distance
    return with(turned, eye: camera.eye + shift, distance: distance, focus: camera.focus * zoom)
}
