// Spheres, capsules, boxes and planes.

import std.core.axes (axes_from_euler, inverse_transform_point, transform_direction)
import std.core.math (reciprocal)
import std.core.substep (bind_source_time, change_in_step, rise_in_step, step_end, varies_in_time)
import std.geometry.outline (Outline, ball_outline, on_ball, on_cube, ring_outline, strand)
import std.geometry.shape (Facet, Shape, axes_carry, axes_stride, bounding_sphere, point)

// All within `radius` of `core`. The shape that this makes is symmetric about `center`, and what
// leaves it comes back in on the opposite side.
private fn round_shape(core: vec3, radius: float, center: vec3) {
    let offset = point - core
    let from_core = length(offset)
    let normal = from_core > 0 ? offset * (1 / from_core) : (0, 1, 0)
    let overshoot = clamp(from_core - radius, 0, radius)
    let opposite = center + (center - core) - normal * (radius - overshoot)
    return Shape(from_core - radius, normal, opposite, stride: 0, is_rigid: true)
}

// How far what is at `offset` from a core moves in a step, as the core's `size` changes.
private fn swell(offset: vec3, size: number) {
    return varies_in_time(size) ? offset * (rise_in_step(size) / max(size, 1e-9)) : 0
}

// How far the least rotation that follows a direction through a step moves `offset`.
private fn swing(offset: vec3, direction: vec3) {
    if !varies_in_time(direction) {
        return vec3(0)
    }
    let first = normalize(direction)
    let last = bind_source_time(first, step_end)
    let axis = cross(first, last)
    return cross(axis, offset + cross(axis, offset) * reciprocal(1 + dot(first, last)))
}

/// A solid sphere of `radius` about `center`.
///
/// Example: obstacle(sphere(radius: 30, center: (0, 20, 0)))
fn sphere(radius: float = 1 in 0..unbounded, center: vec3 = 0) -> Shape {
    let stride = change_in_step(center) + change_in_step(radius)
    return with(
        round_shape(center, radius, center),
        bound: bounding_sphere(center, radius),
        stride: stride,
        carry: rise_in_step(center) + swell(point - center, radius),
    )
}

/// A rod with round ends: all within `radius` of the segment between `from` and `to`.
///
/// Example: obstacle(capsule(from: (-40, 0, 0), to: (40, 0, 0), radius: 10))
fn capsule(
    from: vec3 = (0, -1, 0),
    to: vec3 = (0, 1, 0),
    radius: float = 1 in 0..unbounded,
) -> Shape {
    let span = to - from
    let part = clamp(dot(point - from, span * (1 / max(dot(span, span), 1e-18))))
    let bound = bounding_sphere((from + to) / 2, length(span) / 2 + radius)
    let rod = round_shape(from + span * part, radius, (from + to) / 2)
    let end = dot(on_ball, span) > 0 ? to : from
    let stride = max(change_in_step(from), change_in_step(to)) + change_in_step(radius)
    let offset = point - from - span * part
    let grown = swell(offset, radius)
    let stretch = varies_in_time(span) ? rise_in_step(span) * part : 0
    let carry = rise_in_step(from) + stretch + grown + swing(offset + grown, span)
    return with(rod, bound: bound, outline: ball_outline(end, radius), stride: stride, carry: carry)
}

/// A solid box about `center`.
///
/// Example: obstacle(box(size: (80, 10, 80), rotation: (0, 0, 20deg)))
fn box(
    size: vec3 = 1 in 0..unbounded, // its full extent along each axis
    center: vec3 = 0,
    rotation: vec3 = 0, // angles about X, then Y, then Z
) -> Shape {
    let axes = axes_from_euler(rotation, center)
    let local = inverse_transform_point(axes, point)
    let past = abs(local) - size / 2
    let nearest = max(past.x, max(past.y, past.z))
    let outside = max(past, 0)
    let sides = 1 - 2 * vec3(local < 0)
    let face = past.x == nearest ? (1, 0, 0) :
        past.y == nearest ? (0, 1, 0) :
        (0, 0, 1)
    let laps = floor(local * (1 / max(size, 1e-20)) + 0.5)
    let grown = varies_in_time(size) ?
            transform_direction(bind_source_time(axes, step_end), swell(local, size)) :
        0
    return Shape(
        length(outside) + min(nearest, 0),
        transform_direction(axes, (nearest > 0 ? normalize(outside) : face) * sides),
        point - transform_direction(axes, laps * size),
        Facet(nearest, transform_direction(axes, face * sides)),
        bounding_sphere(center, length(size) / 2),
        outline: Outline(1, center + transform_direction(axes, on_cube * size)),
        stride: axes_stride(axes, length(size) / 2) + change_in_step(size) / 2,
        carry: axes_carry(axes, local) + grown,
        is_rigid: true,
    )
}

/// A half-space: all that is behind the plane through `center` that faces `normal`.
/// By default it is the ground.
///
/// Example: obstacle(plane(center: (0, -50, 0)))
fn plane(normal: vec3 = (0, 1, 0), center: vec3 = 0) -> Shape {
    let up = dot(normal, normal) > 0 ? normalize(normal) : (0, 1, 0)
    let rings = with(ring_outline(center, up, 40 * (strand + 1)), strands: 3)
    let distance = dot(point - center, up)
    return Shape(
        distance,
        up,
        outline: rings,
        stride: change_in_step(distance),
        carry: rise_in_step(center) + swing(point - center, up),
        is_rigid: true,
    )
}
