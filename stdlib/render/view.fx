// The view that a shot gives its layers: from their own space, through the world, to the picture.
//
// A layer's space is the one that a scene writes positions in, inside any groups.
//
// The world is the scene's space, moved so that the eye is at its origin. Lights and shading are in
// it. The host works that out in more than double precision, so floats are at their finest where
// things look largest.
//
// In view space z is depth, and x / z and y / z are picture pixels right of and below the picture's
// centre. Straight lines stay straight in it, so clip there.
//
// Picture pixels are those of the picture being made, from its top left. Screen pixels are those of
// a frame 1080 high, in which a scene gives sizes.

import std.core.axes (Axes, determinant, longest_axis, transform_direction)
import std.core.precise (PrecisePoint, precise_negate, to_float_range)
import std.render.camera (Camera, eye_position, steer_camera)
import std.render.offscreen (is_offscreen)

/// False in a layer that is turned off for now. Footprints heed it, so most layers need not.
showing = signal(true, .time, hint: "only a layer is shown or hidden")

/// The `Camera` of the shot that a layer is in, in the world.
view = signal(Camera(), .time, "only a layer knows the camera that shows it")

/// The size of the whole picture being made, in picture pixels.
resolution = signal(
    ivec2(0),
    .fixed,
    "only a layer knows the frame's size; elsewhere, give `render` a `size`",
)

/// The frame's width and height in screen pixels, in which it is always 1080 high. A 16:9 frame is
/// (1920, 1080) at any resolution.
///
/// Example: label("fxc", position: frame_size - 40, anchor: .bottom_right)
frame_size = signal(vec2(0), .fixed, "a simulation does not know what shows it")

/// The `frame_size` of a picture of some size in pixels.
fn screen_size(size: ivec2) -> vec2 => (size.x / size.y * 1080, 1080)

/// The picture pixels in a screen pixel. Scenes give sizes in screen pixels, so multiply those by
/// this.
fn pixel_scale() -> float => resolution.y / 1080

/// The least depth at which anything is drawn.
near_plane = 1e-3

/// The `Axes` that take a layer's own space to the world, through the groups that hold it.
placement = signal(Axes(), .time, hint: "only a layer knows the camera that shows it")

/// The origin of a layer's own space in the world, before it is rounded to `placement.origin`.
anchor = signal(PrecisePoint(), .time, hint: "only a layer knows the camera that shows it")

/// How much the groups that hold a layer enlarge it: the cube root of their change in volume.
fn placement_scale() -> float => pow(abs(determinant(placement)), 1 / 3)

/// A point of the layer's space, in the world. The world is the scene's space, moved so that the
/// eye is at its origin. Lights and `shade` work in it.
///
/// Example: view.in_world(particle.position)
fn in_world(position: vec3) -> vec3 => placement.origin + transform_direction(placement, position)

/// A direction of the layer's space, in the world and of length 1.
fn world_direction(direction: vec3) -> vec3 => normalize(transform_direction(placement, direction))

/// A vector of the world, in the layer's own space.
fn direction_in_layer(v: vec3) -> vec3 {
    let p = placement
    let volume = determinant(p)
    let turned = (dot(v, cross(p.y, p.z)), dot(v, cross(p.z, p.x)), dot(v, cross(p.x, p.y)))
    return volume == 0 ? vec3(0) : turned / volume
}

/// A normal of the layer's space, in the world and of length 1. It stays at right angles to its
/// surface, even under an uneven scale.
fn normal_in_world(normal: vec3) -> vec3 {
    let p = placement
    let axes = Axes(cross(p.y, p.z), cross(p.z, p.x), cross(p.x, p.y))
    // The host takes the scale out, whose fourth power a float might not hold.
    let factor = (determinant(p) < 0 ? -1 : 1) / max(longest_axis(axes), 1e-300)
    return normalize(
        transform_direction(Axes(axes.x * factor, axes.y * factor, axes.z * factor), normal),
    )
}

/// The picture pixels that one unit of the world covers at depth 1.
fn focal_pixels() -> float => view.focal * resolution.y / 2

/// A vector of the world, in view space: see `in_view`.
fn world_to_view(v: vec3) -> vec3 {
    let focal = focal_pixels()
    return (dot(v, view.right * focal), dot(v, -view.up * focal), dot(v, view.forward))
}

/// A vector of the layer's space, in view space: see `in_view`.
fn direction_in_view(v: vec3) -> vec3 {
    return world_to_view(placement.x) * v.x + world_to_view(placement.y) * v.y +
        world_to_view(placement.z) * v.z
}

/// A point of the layer's space, in view space. There z is depth, and x / z and y / z are picture
/// pixels right of and below the picture's centre.
///
/// Example: view.in_view(particle.position)
fn in_view(position: vec3) -> vec3 {
    return world_to_view(placement.origin - view.eye) + direction_in_view(position)
}

/// The point of the world that is seen at `at`, in picture pixels, at some depth.
fn unproject(at: vec2, depth: float) -> vec3 {
    let across = (at - resolution / 2) * (1 / focal_pixels())
    return view.eye + (view.forward + view.right * across.x - view.up * across.y) * depth
}

/// Where a point falls in the picture, as `project` gives it. Draw it only if its depth is over
/// `near_plane`: behind the eye it is mirrored, and at depth 0 it is not finite.
record Projection(
    at: vec2, // in picture pixels, from the top left
    depth: float, // along the camera's axis, in the world
    inverse_depth: float, // 1 / depth
    scale: float, // the picture pixels that one of the layer's units covers there
)

/// Where a point of the layer's space falls in the picture, through its groups and the camera.
///
/// Example: view.project(particle.position).at
fn project(position: vec3) -> Projection {
    let seen = in_view(position)
    let inverse_depth = 1 / seen.z
    let scale = focal_pixels() * placement_scale() * inverse_depth
    let at = resolution / 2 + seen.xy * inverse_depth
    return Projection(at, seen.z, inverse_depth, scale)
}

/// How far in front of the shot's camera a position is, for colours and sizes in a layer. It is in
/// units, along the camera's axis.
///
/// Example: points(swarm, color: mix(#ffffff, #203060, clamp(depth_of(particle.position) / 400)))
fn depth_of(position: vec3) -> float => in_view(position).z

/// What a camera gives to the signals of a layer, as `record(camera, signals, values)`.
/// Those are `view`, `placement`, `anchor` and `showing`, and the camera is as it is in that world.
fn camera_bindings(given: Camera) {
    let camera = is_offscreen ? given : steer_camera(given)
    let origin = precise_negate(eye_position(camera))
    // A pinhole is made code, so that layers drop all that a lens needs.
    let aperture = surely(given.aperture == 0) ? 0 : camera.aperture
    let centred = with(camera, origin: PrecisePoint(), eye: 0, aperture: aperture)
    return record(
        camera: centred,
        signals: [view, placement, anchor, showing],
        values: [centred, Axes(origin: to_float_range(origin)), origin, true],
    )
}

/// Something as a camera sees it: with its `camera_bindings`.
fn bind_camera(subject, camera: Camera) {
    let seen = camera_bindings(camera)
    return bind(subject, seen.signals, seen.values)
}
