// The cameras that a scene places by hand.

import std.core.precise (PrecisePoint)
import std.render.camera (Camera, rotate_camera)

private fn aim_camera(eye: vec3, forward: vec3, right: vec3, fov: float, roll: float) {
    let level =
        Camera(PrecisePoint(), eye, right, cross(right, forward), forward, 1 / tan(fov / 2))
    return rotate_camera(level, forward, roll)
}

/// A camera that looks at a target from a distance and two angles.
///
/// At an `azimuth` of 0 it is on the +Z side of the target, and at 90deg on the +X side. With an
/// `aperture`, what is nearer or farther than `focus` is blurred. Every parameter may vary with
/// `time`. For a scene that is far from the origin, give the camera and its `coordinate_frame` the
/// same `origin`.
///
/// Example: orbit(distance: 300, azimuth: time * 10deg, elevation: 20deg)
fn orbit(
    uniform distance: float = 240 in 0..1e300, // from the camera to the target
    uniform azimuth: float = 0, // the angle around the target's Y axis
    uniform elevation: float = 0, // the angle above the target's level
    uniform target: vec3 = 0, // the point in the middle of the frame
    uniform fov: float = 45deg in 0.00001deg..179deg, // the vertical angle of view
    uniform roll: float = 0, // the angle that it is turned clockwise about its line of sight
    uniform origin: vec3 = 0, // what `target` counts from
    uniform focus: float = distance in 0..1e300, // the distance that is sharp
    uniform aperture: float = 0 in 0..unbounded, // the lens's radius, in units; at 0 all is sharp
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

/// A camera at one point that looks at another.
///
/// With an `aperture`, what is nearer or farther than `focus` is blurred. Every parameter may vary
/// with `time`. For a scene that is far from the origin, give the camera and its `coordinate_frame`
/// the same `origin`.
///
/// Example: look(from: keys(0s: (0, 40, 300), 8s: (120, 10, 60)), at: (0, 0, 0))
fn look(
    uniform from: vec3, // where the camera is
    uniform at: vec3 = 0, // the point in the middle of the frame
    uniform up: vec3 = (0, 1, 0), // the direction to keep as near the frame's top as it can be
    uniform fov: float = 45deg in 0.00001deg..179deg, // the vertical angle of view
    uniform roll: float = 0, // the angle that it is turned clockwise about its line of sight
    uniform origin: vec3 = 0, // what `from` and `at` count from
    uniform focus: float = length(at - from) in 0..1e300, // the distance that is sharp
    uniform aperture: float = 0 in 0..unbounded, // the lens's radius, in units; at 0 all is sharp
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
