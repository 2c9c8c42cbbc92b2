// Shapes, which are signed distance fields.

import std.core.axes (Axes, transform_direction, unit_axes)
import std.core.math (far_distance)
import std.core.substep (bind_source_time, change_in_step, step_end, varies_in_time)
import std.core.vector (max_abs_component)
import std.geometry.outline (Outline, ball_outline)

/// The place at which a distance field is asked for its value.
point = signal(vec3(0), hint: "`point` has a value in distance fields")

/// A shape, as expressions of `point`: the distance to its surface, negative inside, and the
/// direction in which that grows. `wrapped` is where something that leaves it there comes back in,
/// if it has a rule for that. `wall` is what something that leaves it there has hit.
/// All of it is within `bound`, and `trap` is what a surface's colour knows as `orbit_trap`.
/// One that `is_rough` has a distance that says too little inside it to lead anything out. No part
/// of it near `point` moves farther than `stride` in a simulation's step.
record Shape(
    distance: float,
    normal: vec3,
    wrapped: vec3 | none = none,
    wall: Facet = Facet(distance, normal),
    bound: BoundingSphere = BoundingSphere(),
    trap: vec4 = 0,
    const is_rough: bool = false,
    outline: Outline = Outline(),
    stride: float = field_stride(distance),
)

record BoundingSphere(center: vec3 = 0, radius: float = far_distance)

/// A ball about a shape whose sizes may themselves depend on `point`, and then bound nothing.
fn bounding_sphere(center: vec3, radius: float) {
    return used(point, [center, radius]) ? BoundingSphere() :
        BoundingSphere(center, min(radius, far_distance))
}

/// The least ball that holds two others.
fn merge_bounds(a: BoundingSphere, b: BoundingSphere) {
    let apart = distance(a.center, b.center)
    let radius = (apart + a.radius + b.radius) / 2
    if radius <= max(a.radius, b.radius) {
        return a.radius > b.radius ? a : b
    }
    return BoundingSphere(mix(a.center, b.center, (radius - a.radius) / apart), radius)
}

/// One smooth part of a surface. Past a corner the distance is to the corner itself, but a particle
/// must bounce off each of the walls that meet there.
record Facet(distance: float, normal: vec3)

fn shape_at(shape: Shape, position: vec3) => bind(shape, point, position)

/// The farthest that some axes carry anything within `reach` of their origin, in a step.
fn axes_stride(axes: Axes, reach: float) {
    let turns = [for axis in unit_axes: change_in_step(transform_direction(axes, axis))]
    let turn = 1.25 * max(turns[0], max(turns[1], turns[2]))
    return change_in_step(axes.origin) + (surely(turn == 0) ? 0 : turn * reach)
}

/// The shape in which `distance`, an expression of `point`, is negative. It must not overstate how
/// far the surface is. Its normal comes from its values `epsilon` to each side. If all of it is
/// within some `radius` of the origin, it is drawn faster for saying so.
fn field(
    distance: float,
    epsilon: float = 0.01 in 0..unbounded,
    radius: float = unbounded in 0..unbounded,
) -> Shape {
    // Far from the origin a float cannot take so small a step.
    let reach = max(epsilon, 1e-4 * max_abs_component(point))
    var slope = vec3(0)
    for axis in range(0, 3) {
        let way = unit_axes[axis]
        let ahead = bind(distance, point, point + way * reach)
        slope += way * (ahead - bind(distance, point, point - way * reach))
    }
    let normal = dot(slope, slope) > 0 ? normalize(slope) : (0, 1, 0)
    return Shape(distance, normal, bound: bounding_sphere(0, radius))
}

/// How fast `at(fraction)` changes at either end of a step. A thin surface that passes by may leave
/// a distance as it found it.
fn fastest_change(at: function) {
    return 64 * max(abs(at(1 / 64) - at(0.0)), abs(at(1.0) - at(63 / 64)))
}

fn field_stride(distance: float) {
    let at = fn(fraction) => bind_source_time(distance, mix(time, step_end, fraction))
    return varies_in_time(distance) ? fastest_change(at) : 0.0
}

/// All that is not in a shape.
fn complement(shape: Shape) {
    let wall = Facet(-shape.wall.distance, -shape.wall.normal)
    return Shape(
        -shape.distance,
        -shape.normal,
        wall: wall,
        trap: shape.trap,
        is_rough: shape.is_rough,
        outline: outline_of(shape),
        stride: shape.stride,
    )
}

fn farthest_stride(shapes: list) {
    var stride = shapes[0].stride
    for i in 1..len(shapes) {
        stride = max(stride, shapes[i].stride)
    }
    return stride
}

/// A shape with no outline of its own has that of the ball that holds it, if one does.
fn outline_of(shape: Shape) {
    if !surely(shape.outline.strands == 0) || surely(shape.bound.radius >= far_distance) {
        return shape.outline
    }
    let ball = ball_outline(shape.bound.center, shape.bound.radius)
    return with(ball, strands: shape.bound.radius < far_distance ? 3 : 0)
}
