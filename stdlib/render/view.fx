// The view that a shot gives its layers: from their own space, through the world, to the picture.
//
// The world here is centred on the eye, and the host works that out in more than double precision.
// So floats are at their finest where things look largest, wherever in the universe that is.

import std.core.axes (Axes, determinant, longest_axis, transform_direction)
import std.core.precise (PrecisePoint, precise_negate, to_float_range)
import std.render.camera (Camera, eye_position, steer_camera)

/// False in a layer that is turned off for now.
showing = signal(true, .time)

/// The camera of the shot that a layer is in.
view = signal(Camera(), .time, "only a layer knows the camera that shows it")

/// The size of the whole picture being made, in its own pixels.
resolution = signal(ivec2(0), .fixed)

/// The size of the frame in screen pixels, in which it is always 1080 high.
frame_size = signal(vec2(0), .fixed, "a simulation does not know what shows it")

/// Picture pixels to a screen pixel.
fn pixel_scale() => resolution.y / 1080

/// Nothing nearer than this is drawn.
near_plane = 1e-3

/// From a layer's own space to the world, through the groups that hold it.
placement = signal(Axes(), .time)

/// Where `placement.origin` is, before it is rounded.
anchor = signal(PrecisePoint(), .time)

/// How much those groups enlarge it.
fn placement_scale() => pow(abs(determinant(placement)), 1 / 3)

fn in_world(position: vec3) => placement.origin + transform_direction(placement, position)

fn world_direction(direction: vec3) => normalize(transform_direction(placement, direction))

/// A direction of the world in the layer's own space.
fn direction_in_layer(v: vec3) {
    let p = placement
    let volume = determinant(p)
    let turned = (dot(v, cross(p.y, p.z)), dot(v, cross(p.z, p.x)), dot(v, cross(p.x, p.y)))
    return volume == 0 ? vec3(0) : turned / volume
}

/// At right angles to what the normal was at right angles to, even under an uneven scale.
fn normal_in_world(normal: vec3) {
    let p = placement
    let axes = Axes(cross(p.y, p.z), cross(p.z, p.x), cross(p.x, p.y))
    // The host takes the scale out, whose fourth power a float might not hold.
    let factor = (determinant(p) < 0 ? -1 : 1) / max(longest_axis(axes), 1e-300)
    return normalize(
        transform_direction(Axes(axes.x * factor, axes.y * factor, axes.z * factor), normal),
    )
}

/// The pixels that one unit covers at depth 1.
fn focal_pixels() => view.focal * resolution.y / 2

// A direction of the world in view space: z is depth, and x / z and y / z are picture pixels right
// of and below the picture's centre. Straight lines stay straight in that space, so clip there.
private fn world_to_view(v: vec3) {
    let focal = focal_pixels()
    return (dot(v, view.right * focal), dot(v, -view.up * focal), dot(v, view.forward))
}

/// A direction and a point of the layer's, in view space.
fn direction_in_view(v: vec3) {
    return world_to_view(placement.x) * v.x + world_to_view(placement.y) * v.y +
        world_to_view(placement.z) * v.z
}

fn in_view(position: vec3) {
    return world_to_view(placement.origin - view.eye) + direction_in_view(position)
}

/// The point of the world that is seen at a place in the picture, at some depth.
fn unproject(at: vec2, depth: float) {
    let across = (at - resolution / 2) * (1 / focal_pixels())
    return view.eye + (view.forward + view.right * across.x - view.up * across.y) * depth
}

/// Where a point of the layer's falls, in picture pixels from the top left; its depth; 1 / depth;
/// and how many pixels one of the layer's units covers there.
fn project(position: vec3) {
    let seen = in_view(position)
    let inverse_depth = 1 / seen.z
    let scale = focal_pixels() * placement_scale() * inverse_depth
    let at = resolution / 2 + seen.xy * inverse_depth
    return record(at: at, depth: seen.z, inverse_depth: inverse_depth, scale: scale)
}

/// How far in front of the shot's camera a position is, for colours and sizes in a layer.
fn depth_of(position: vec3) -> float => in_view(position).z

/// Gives `record(subject, camera)`: something as a camera sees it, and that camera in its world.
fn bind_camera(subject, given: Camera) {
    let camera = steer_camera(given)
    let origin = precise_negate(eye_position(camera))
    // A pinhole is made code, so that layers drop all that a lens needs.
    let aperture = surely(camera.aperture == 0) ? 0 : camera.aperture
    let centred = with(camera, origin: PrecisePoint(), eye: 0, aperture: aperture)
    let signals = [view, placement, anchor]
    let values = [centred, Axes(origin: to_float_range(origin)), origin]
    return record(subject: bind(subject, signals, values), camera: centred)
}
