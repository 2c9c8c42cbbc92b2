// Rays through a distance field.
//
// Rays are cast in the shape's own space, from a plane that faces the camera just before the
// shape's bound. The host finds that plane, so floats only ever hold lengths of about the shape's
// size, however far away it is. "Depth" here is in the shape's units, and counts from that plane.

import std.core.math (far_distance)
import std.core.vector (max_abs_component)
import std.geometry.shape (BoundingSphere, Shape, point)
import std.render.view (
    direction_in_layer, focal_pixels, in_view, near_plane, placement, resolution, showing, view,
)

/// How the camera's rays cross a shape's space.
record Frustum(
    base: vec3, // where the middle ray leaves the plane
    forward: vec3,
    right: vec3, // how the next pixel's ray differs, for each unit of depth
    down: vec3,
    standoff: float, // of the plane from the eye
    unit: float, // the depth of one unit of the world
    spread: float, // a pixel's width, for each unit from the eye
    horizon: float, // the depth past which nothing is drawn
    bound: BoundingSphere,
)

/// The `Frustum` of the shot's camera, for a shape within `bound`, up to the depth `reach`.
fn frustum_for(bound: BoundingSphere, reach: float) -> Frustum {
    let ahead = direction_in_layer(view.forward)
    let unit = dot(ahead, ahead) > 0 ? length(ahead) : 1.0
    let right = direction_in_layer(view.right) / (unit * focal_pixels())
    let down = direction_in_layer(-view.up) / (unit * focal_pixels())
    let spread = max(length(right), length(down))
    let middle = in_view(bound.center).z * unit
    let axes = [placement.x, placement.y, placement.z]
    let deepening = [for axis in axes: dot(axis, view.forward) * unit]
    let radius = bound.radius + 4 * spread * max(middle + bound.radius, 0)
    let half = radius * length((deepening[0], deepening[1], deepening[2]))
    let standoff = max(middle - half, near_plane * unit)
    let base = direction_in_layer(view.eye - placement.origin + view.forward * (standoff / unit))
    let is_drawn = showing && dot(ahead, ahead) > 0 && radius > 0 && standoff * spread < 1e17
    let horizon = is_drawn ? min(middle + half, reach) - standoff : -1.0
    let padded = BoundingSphere(bound.center, min(radius, far_distance))
    return Frustum(base, ahead / unit, right, down, standoff, unit, spread, horizon, padded)
}

/// A ray with a thickness: the points origin + direction * t.
record Ray(
    origin: vec3,
    direction: vec3,
    stretch: float, // one unit of length, in t
    width: float, // its thickness at t = 0
    widening: float, // and what that gains for each unit of t
)

/// The point of a ray at `t`.
fn ray_point(ray: Ray, t: float) -> vec3 => ray.origin + ray.direction * t

/// How thick a ray is at `t`.
fn ray_width(ray: Ray, t: float) -> float => ray.width + ray.widening * t

/// The ray through a place in the picture, `pixels` thick. It is never thinner than floats can
/// tell.
fn ray_through(frustum: Frustum, at: vec2, pixels: float) -> Ray {
    let across = at - resolution / 2
    let slant = frustum.right * across.x + frustum.down * across.y
    let direction = frustum.forward + slant
    let widening = frustum.spread * pixels
    return Ray(
        frustum.base + slant * frustum.standoff,
        direction,
        inversesqrt(dot(direction, direction)),
        max(widening * frustum.standoff, 3e-7 * max_abs_component(frustum.base)),
        max(widening, 3e-7),
    )
}

/// The part of a ray that is in a ball and before `horizon`, as `record(from, to)`. There is none
/// if `from` is past `to`.
fn ray_span(ray: Ray, ball: BoundingSphere, horizon: float) {
    let offset = ball.center - ray.origin
    let nearest = dot(offset, ray.direction) * (ray.stretch * ray.stretch)
    let aside = offset - ray.direction * nearest
    let square = ball.radius * ball.radius - dot(aside, aside)
    let half = sqrt(square) * ray.stretch
    let to = square > 0 ? min(nearest + half, horizon) : -1.0
    return record(from: max(nearest - half, 0), to: to)
}

/// The value at `position` of a distance field, which is an expression of `point`.
fn distance_at(distance: float, position: vec3) -> float => bind(distance, point, position)

/// The last state of a ray. A state is a record with `is_done`.
fn march(
    first,
    const steps: int, // the most that it takes
    advance: function, // fn(state): the next
) {
    var state = first
    if !first.is_done {
        for iteration in range(0, steps) {
            state = advance(state)
            if state.is_done {
                break
            }
        }
    }
    return state
}

/// A ray hits where the distance is under this many pixels.
hit_pixels = 0.5

/// How far a ray can go in any direction from where a shape's field is `gap` more than at a hit.
fn clearance(shape: Shape, gap: float) -> float {
    return surely(shape.slack == 0) ? gap :
        gap + min(gap * shape.slack, shape.bound.radius / 20)
}

/// The state of a ray from the eye, as it is marched.
record PrimaryRay(
    t: float, // where it looks next
    is_done: bool,
    gap: float = far_distance, // how far it was from a hit where it last looked
    step: float = 0, // from there to `t`
    pace: float = 0, // how far it went for each unit of gap that it closed, or 0 if it closed none
)

/// A ray from the eye after one more step of sphere tracing. It is done at a hit, or past `end`.
fn step_primary_ray(state: PrimaryRay, shape: Shape, ray: Ray, end: float) -> PrimaryRay {
    let width = ray_width(ray, state.t)
    let here = distance_at(shape.distance, ray_point(ray, state.t))
    let gap = here - width
    let is_closing = gap < state.gap
    let pace = is_closing ? state.step / (state.gap - gap) : 0
    // A thick ray cannot pass through anything in a step that is its own width too long. It stops
    // sooner if that is just past where it expects to hit, since `hit_depth` is then more exact.
    let longest = (clearance(shape, gap) + 2 * width) * ray.stretch
    let expected = max(gap * pace + 0.5 * width, here * ray.stretch)
    let step = is_closing ? min(expected, longest) : longest
    let t = state.t + step
    return PrimaryRay(t, gap <= 0 || t > end, gap, step, pace)
}

/// The depth of a ray's hit, or -1. It is read from the last two gaps, so that it does not show
/// how many steps there were. A ray that is out of steps hits if it was still closing in.
fn hit_depth(state: PrimaryRay, end: float) -> float {
    let t = clamp(state.t - state.step + state.gap * state.pace, 0, end)
    if state.is_done {
        return state.gap <= 0 ? t : -1.0
    }
    return counted(state.pace > 0 ? t : -1.0, "rays out of steps", true)
}

/// The state of a ray toward a light, as it is marched.
record ShadowRay(
    t: float,
    is_done: bool,
    share: float = 1, // the least of the light that it has seen past the shape
)

/// A ray toward a light after one more step. It is done in full shadow, or past `end`.
fn step_shadow_ray(state: ShadowRay, distance: float, ray: Ray, end: float) -> ShadowRay {
    let here = distance_at(distance, ray_point(ray, state.t))
    let width = ray_width(ray, state.t)
    let share = min(state.share, here / width)
    let t = state.t + max(here + min(0.5 * here, width), 0.35 * width)
    return ShadowRay(t, share < 0.08 || t > end, share)
}
