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

// Some drivers stop a kernel after 65,535 turns of its loops. A pass marches for at most this many,
// which leaves it as many again for shading.
private max_march_iterations = 30_000

/// A field may take this many turns, so that a dozen of its values can shade a pixel.
max_field_iterations = 2500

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

fn frustum_for(bound: BoundingSphere, reach: float) {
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
    let room = BoundingSphere(bound.center, min(radius, far_distance))
    return Frustum(base, ahead / unit, right, down, standoff, unit, spread, horizon, room)
}

/// The points `origin + direction * t`. One unit of length is `stretch` in t, and the ray is
/// `width + widening * t` thick.
record Ray(origin: vec3, direction: vec3, stretch: float, width: float, widening: float)

fn ray_point(ray: Ray, t: float) => ray.origin + ray.direction * t

fn ray_width(ray: Ray, t: float) => ray.width + ray.widening * t

/// The ray through a place in the picture, `pixels` thick, but never thinner than floats can tell.
fn ray_through(frustum: Frustum, at: vec2, pixels: float) {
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

/// `record(from, to)`: the part of a ray that is in a ball and before `horizon`. There is none if
/// `from` is past `to`.
fn ray_span(ray: Ray, ball: BoundingSphere, horizon: float) {
    let offset = ball.center - ray.origin
    let nearest = dot(offset, ray.direction) * (ray.stretch * ray.stretch)
    let aside = offset - ray.direction * nearest
    let square = ball.radius * ball.radius - dot(aside, aside)
    let half = sqrt(square) * ray.stretch
    let to = square > 0 ? min(nearest + half, horizon) : -1.0
    return record(from: max(nearest - half, 0), to: to)
}

fn distance_at(distance: float, position: vec3) => bind(distance, point, position)

/// Gives `fn(at, k)`: how ray k of `rays` for an element of a grid ends, after at most `steps`
/// turns of `advance(state, at, k)` from `start(at, k)`. A state is a record with `is_done`. If
/// that many values of `distance` might be too long for one kernel, the rays are resumed in as many
/// passes as they turn out to need. Otherwise a ray is marched where it is asked for.
fn march_rays(
    size: ivec2,
    const rays: int,
    const steps: int,
    distance: float,
    start: function,
    advance: function,
) {
    let most = constant(max(div(max_march_iterations, most_turns(distance) + 1), 1))
    let stride = fn(first, at, k, count) {
        var state = first
        if !first.is_done {
            for iteration in range(0, count) {
                state = advance(state, at, k)
                if state.is_done {
                    break
                }
            }
        }
        return state
    }
    if steps * rays <= most {
        return fn(at, k) => stride(start(at, k), at, k, steps)
    }
    let passes = div(steps + most - 1, most)
    let each = div(steps + passes - 1, passes)
    let grid = ivec3(size, rays)
    let first = map(grid, fn(at) => start(at.xy, at.z))
    let ends = repeat(
        passes,
        record(states: first, stop: map(1, fn(i) => false)),
        fn(before) {
            let states = map(grid, fn(at) => stride(before.states[at], at.xy, at.z, each))
            let busy = scatter(1, .max, len(states), fn(i) {
                return record(at: states[i].is_done ? -1 : 0, value: 1)
            })
            return record(states: states, stop: map(1, fn(i) => busy[0] < 1))
        },
    )
    return fn(at, k) => ends.states[ivec3(at, k)]
}

/// A ray hits where the distance is this much of a pixel.
hit_pixels = 0.5

// The rays of one pixel stay this near to that of its first sample, with their thickness.
private pixel_cone = 1.4

/// The depth up to which the rays of each square of pixels surely hit nothing. It starts from that
/// of larger squares, and stops where it stops gaining, so a few steps do.
/// `start` and the function that this gives take a square's place in the whole frame.
fn cone_march(frustum: Frustum, distance: float, const bits: int, start: function) {
    let side = 1 << bits
    let pixels = (side - 1) * 0.7072 + 0.4 + hit_pixels
    let farthest = frustum.standoff + frustum.horizon
    let room = BoundingSphere(
        frustum.bound.center,
        frustum.bound.radius + farthest * frustum.spread * pixels,
    )
    let steps = constant(min(div(max_march_iterations, most_turns(distance) + 1), 48))
    let cells = region_cells(side)
    let depths = map(cells.size, fn(cell) {
        let at = cells.first + cell
        let ray = ray_through(frustum, (at + 0.5) * side, pixels)
        let span = ray_span(ray, room, frustum.horizon)
        let pace = ray.stretch * (1 / (1 + ray.widening))
        var t = max(start(at), span.from)
        if t <= span.to {
            for iteration in range(0, steps) {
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

/// A ray from the eye. `gap` is how far it last was from a hit, which is `gain` less than one
/// `step` before. No ray of its pixel hits before `clear`.
record PrimaryRay(
    t: float,
    is_done: bool,
    clear: float = t,
    gap: float = 0,
    step: float = 0,
    gain: float = 0,
    is_hit: bool = false,
)

fn step_primary_ray(sight: PrimaryRay, distance: float, ray: Ray, end: float) {
    let width = ray_width(ray, sight.t)
    let here = distance_at(distance, ray_point(ray, sight.t))
    let gap = here - width
    let spare = here - width * (pixel_cone / hit_pixels)
    // A thick ray cannot pass through anything in a step that is its own width too long.
    let is_glancing = sight.gap - gap < 0.6 * sight.step && sight.step > 0
    let step = (is_glancing ? here + width : here) * ray.stretch
    let is_unbroken = sight.clear >= sight.t - 0.5 * sight.step - 3 * width
    let is_hit = gap <= 0
    let t = is_hit ? sight.t : sight.t + step
    return PrimaryRay(
        t,
        is_hit || t > end,
        spare > 0 && is_unbroken ? sight.t + spare * ray.stretch : sight.clear,
        gap,
        is_hit ? sight.step : step,
        sight.gap - gap,
        is_hit,
    )
}

/// The depth of a ray's hit, or -1. It is read from the last two steps, so that it does not show
/// how many there were. A ray that is out of steps hits if it was still closing in.
fn hit_depth(sight: PrimaryRay, end: float) {
    let beyond = sight.gain > 0 ? sight.gap * sight.step / sight.gain : 0
    if sight.is_done {
        return sight.is_hit ? max(sight.t + beyond, 0) : -1.0
    }
    let guess = sight.gain > 0 ? min(sight.t - sight.step + beyond, end) : -1.0
    return counted(guess, "rays out of steps", true)
}

/// A ray toward a light, and the least share of the light that it has seen past the shape.
record ShadowRay(t: float, is_done: bool, share: float = 1)

fn step_shadow_ray(glimpse: ShadowRay, distance: float, ray: Ray, end: float) {
    let here = distance_at(distance, ray_point(ray, glimpse.t))
    let width = ray_width(ray, glimpse.t)
    let share = min(glimpse.share, here / width)
    let t = glimpse.t + max(here + min(0.5 * here, width), 0.35 * width)
    return ShadowRay(t, share < 0.08 || t > end, share)
}
