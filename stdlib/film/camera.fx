// Cameras.

import std.core.precise (PrecisePoint)
import std.render.camera (Camera, rotate_camera)

private fn aim_camera(eye: vec3, forward: vec3, right: vec3, fov: float, roll: float) {
    let level =
        Camera(PrecisePoint(), eye, right, cross(right, forward), forward, 1 / tan(fov / 2))
    return rotate_camera(level, forward, roll)
}

/// A camera that looks at `target` from `distance` away. At `azimuth` 0 it is toward +Z, and it
/// goes round toward +X; `elevation` raises it. `fov` is the vertical angle of view, and `roll`
/// turns the camera clockwise about its line of sight. Its positions count from `origin`, as those
/// in a `coordinate_frame` do. What is `focus` away is sharp, and the rest is blurred as by a lens
/// of radius `aperture`.
fn orbit(
    uniform distance: float = 240 in 0..1e300,
    uniform azimuth: float = 0,
    uniform elevation: float = 0,
    uniform target: vec3 = 0,
    uniform fov: float = 45deg in 0.00001deg..179deg,
    uniform roll: float = 0,
    uniform origin: vec3 = 0,
    uniform focus: float = distance in 0..1e300,
    uniform aperture: float = 0 in 0..unbounded,
) -> Camera {
    let back = (cos(elevation) * sin(azimuth), sin(elevation), cos(elevation) * cos(azimuth))
    let right = (cos(azimuth), 0, -sin(azimuth))
    let camera = aim_camera(target + back * distance, -back, right, fov, roll)
    return with(
        camera,
        origin: PrecisePoint(origin),
        distance: distance,
        focus: focus,
        aperture: aperture,
    )
}

/// A camera at `from` that looks at `at`, with `up` as near the top of the frame as it can be. The
/// rest is as for `orbit`.
fn look(
    uniform from: vec3,
    uniform at: vec3 = 0,
    uniform up: vec3 = (0, 1, 0),
    uniform fov: float = 45deg in 0.00001deg..179deg,
    uniform roll: float = 0,
    uniform origin: vec3 = 0,
    uniform focus: float = length(at - from) in 0..1e300,
    uniform aperture: float = 0 in 0..unbounded,
) -> Camera {
    let distance = length(at - from)
    let forward = distance > 0 ? (at - from) / distance : (0, 0, -1)
    let side = cross(forward, up)
    let spare = cross(forward, abs(forward.y) > 0.5 ? (0, 0, forward.y) : (0, 1, 0))
    let camera =
        aim_camera(from, forward, normalize(dot(side, side) > 1e-24 ? side : spare), fov, roll)
    return with(
        camera,
        origin: PrecisePoint(origin),
        distance: distance,
        focus: focus,
        aperture: aperture,
    )
}
