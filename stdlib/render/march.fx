// Rays through a distance field.
//
// Rays are cast in the shape's own space, from a plane that faces the camera just before the
// shape's bound. The host finds that plane, so floats only ever hold lengths of about the shape's
// size, however far away it is. "Depth" here is in the shape's units, and counts from that plane.

import std.core.math (far_distance)
import std.core.vector (max_abs_component)
import std.geometry.shape (BoundingSphere, point)
import std.render.region (region_cells)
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

// The rays of one pixel stay this near to that of its first sample, with their thickness.
private pixel_cone = 1.4

/// Gives `fn(square)`: the depth before which no ray of a square of pixels hits anything. A square
/// is named by its place in the whole frame. It costs one pass over the squares, of at most 48
/// steps, since a cone stops where it stops gaining.
fn cone_march(
    frustum: Frustum,
    distance: float, // an expression of `point`
    const bits: int, // a square is 1 << bits pixels wide
    start: function, // fn(square): a depth that is known to be clear
) {
    let side = 1 << bits
    let pixels = (side - 1) * 0.7072 + 0.4 + hit_pixels
    let farthest = frustum.standoff + frustum.horizon
    let padded = BoundingSphere(
        frustum.bound.center,
        frustum.bound.radius + farthest * frustum.spread * pixels,
    )
    let cells = region_cells(side)
    let depths = map(cells.size, fn(cell) {
        let at = cells.first + cell
        let ray = ray_through(frustum, (at + 0.5) * side, pixels)
        let span = ray_span(ray, padded, frustum.horizon)
        let pace = ray.stretch * (1 / (1 + ray.widening))
        var t = max(start(at), span.from)
        if t <= span.to {
            for iteration in range(0, 48) {
                let gap = distance_at(distance, ray_point(ray, t)) - ray_width(ray, t)
                t += max(gap, 0) * pace
                if gap < 0.3 * ray_width(ray, t) || t > span.to {
                    break
                }
            }
        }
        return t > span.to ? far_distance : t
    })
    return fn(at) => depths[at - cells.first]
}

/// The state of a ray from the eye, as it is marched.
record PrimaryRay(
    t: float,
    is_done: bool,
    clear: float = t, // no ray of its pixel hits before this
    gap: float = 0, // how far it last was from a hit
    step: float = 0, // its last
    gain: float = 0, // how much that step took from the gap
    is_hit: bool = false,
)

/// A ray from the eye after one more step of sphere tracing. It is done at a hit, or past `end`.
fn step_primary_ray(state: PrimaryRay, distance: float, ray: Ray, end: float) -> PrimaryRay {
    let width = ray_width(ray, state.t)
    let here = distance_at(distance, ray_point(ray, state.t))
    let gap = here - width
    let spare = here - width * (pixel_cone / hit_pixels)
    // A thick ray cannot pass through anything in a step that is its own width too long.
    let is_glancing = state.gap - gap < 0.6 * state.step && state.step > 0
    let step = (is_glancing ? here + width : here) * ray.stretch
    let is_unbroken = state.clear >= state.t - 0.5 * state.step - 3 * width
    let is_hit = gap <= 0
    let t = is_hit ? state.t : state.t + step
    return PrimaryRay(
        t,
        is_hit || t > end,
        spare > 0 && is_unbroken ? state.t + spare * ray.stretch : state.clear,
        gap,
        is_hit ? state.step : step,
        state.gap - gap,
        is_hit,
    )
}

/// The depth of a ray's hit, or -1. It is read from the last two steps, so that it does not show
/// how many there were. A ray that is out of steps hits if it was still closing in.
fn hit_depth(state: PrimaryRay, end: float) -> float {
    let beyond = state.gain > 0 ? state.gap * state.step / state.gain : 0
    if state.is_done {
        return state.is_hit ? max(state.t + beyond, 0) : -1.0
    }
    let guess = state.gain > 0 ? min(state.t - state.step + beyond, end) : -1.0
    return counted(guess, "rays out of steps", true)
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
