// Shapes, which are signed distance fields.

import std.core.axes (Axes, transform_direction, unit_axes)
import std.core.math (far_distance)
import std.core.substep (bind_source_time, change_in_step, rise_in_step, step_end, varies_in_time)
import std.core.vector (max_abs_component)
import std.geometry.outline (Outline, ball_outline)

/// The position at which a distance field is asked for its value.
///
/// Example: field(length(point) - 30)
point = signal(vec3(0), hint: "`point` has a value in distance fields")

/// One smooth part of a shape's surface, as expressions of `point`.
/// Past a corner a shape's distance is to the corner itself, but a particle must bounce off each of
/// the walls that meet there.
record Facet(
    distance: float, // signed, as a Shape's is
    normal: vec3, // of length 1, pointing out
)

/// A sphere that holds all of a shape. By default it is so large that it bounds nothing.
record BoundingSphere(center: vec3 = 0, radius: float = far_distance)

/// A solid, as a signed distance field. `field` makes one from a distance alone.
/// Its fields are expressions of `point`, but for `bound` and `outline`, and may vary with `time`.
record Shape(
    distance: float, // to its surface, negative inside
    normal: vec3, // the unit direction in which the distance grows
    wrapped: vec3 | none = none, // where what leaves it here comes back in, if it has such a rule
    wall: Facet = Facet(distance, normal), // the smooth part that what leaves it here has hit
    bound: BoundingSphere = BoundingSphere(), // holds all of it; by default, all of space
    trap: vec4 = 0, // what a surface's colour knows as `orbit_trap`
    const is_rough: bool = false, // its distance says too little inside it to lead anything out
    outline: Outline = Outline(), // what the preview draws of it; by default, its bound
    stride: float = field_stride(distance), // the farthest that it moves near here in a step
    slack: float = 0, // near its surface, the true distance is at least this share more
    carry: vec3 = 0, // how far its material here moves from `time` to `step_end`, for friction
    is_rigid: bool = !varies_in_time(distance), // whether no part of it can run into another
    spacing: float = 0, // if its distance is read from cells, about how far apart they lie
)

/// A shape's bounding sphere, from sizes that may depend on `point`, and then bound nothing.
fn bounding_sphere(center: vec3, radius: float) -> BoundingSphere {
    return used(point, [center, radius]) ? BoundingSphere() :
        BoundingSphere(center, min(radius, far_distance))
}

/// The smallest sphere that holds two others.
fn merge_bounds(a: BoundingSphere, b: BoundingSphere) -> BoundingSphere {
    let apart = distance(a.center, b.center)
    let radius = (apart + a.radius + b.radius) / 2
    if radius <= max(a.radius, b.radius) {
        return a.radius > b.radius ? a : b
    }
    return BoundingSphere(mix(a.center, b.center, (radius - a.radius) / apart), radius)
}

/// A shape with `point` bound to a position, so that its fields are its values there.
///
/// Example: shape.shape_at(box(size: 50), particle.position).normal
fn shape_at(shape: Shape, position: vec3) -> Shape => bind(shape, point, position)

/// The farthest that moving axes carry anything within `reach` of their origin, in a step.
fn axes_stride(axes: Axes, reach: float) -> float {
    let moves = [for axis in unit_axes: change_in_step(transform_direction(axes, axis))]
    let turn = 1.25 * max(moves[0], max(moves[1], moves[2]))
    return change_in_step(axes.origin) + (surely(turn == 0) ? 0 : turn * reach)
}

/// How far moving axes carry what is at `local` in their own space, from `time` to `step_end`.
fn axes_carry(axes: Axes, local: vec3) -> vec3 {
    let turn = Axes(rise_in_step(axes.x), rise_in_step(axes.y), rise_in_step(axes.z))
    return rise_in_step(axes.origin) +
        (varies_in_time(turn) ? transform_direction(turn, local) : 0)
}

/// A shape of your own: all the points at which `distance`, an expression of `point`, is negative.
///
/// Example: surface(field(length(point.xz) - 20 - 3 * sin(point.y / 5)))
fn field(
    distance: float, // signed; it must not overstate how far the surface is
    epsilon: float = 0.01 in 0..unbounded, // the normal comes from its values this far to each side
    radius: float = unbounded in 0..unbounded, // a bound about the origin, which speeds up drawing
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

/// How much `at(fraction)` would change in a step, at the faster of its rates at the two ends.
/// The plain difference would miss a thin surface that passes by, and leaves a distance as it was.
fn fastest_change(
    at: function, // fn(fraction of the step) => a float
) -> float {
    return 64 * max(abs(at(1 / 64) - at(0.0)), abs(at(1.0) - at(63 / 64)))
}

/// How far the surface of a distance field moves near `point` in a simulation's step.
/// It is estimated from how `distance` changes with `time`, and is 0 for a field that does not. A
/// Shape that knows a cheaper bound gives that as its `stride`.
fn field_stride(distance: float) -> float {
    let at = fn(fraction) => bind_source_time(distance, mix(time, step_end, fraction))
    return varies_in_time(distance) ? fastest_change(at) : 0.0
}

/// All that is not in a shape.
///
/// Example: obstacle(shape.complement(sphere(radius: 120)))
fn complement(shape: Shape) -> Shape {
    let wall = Facet(-shape.wall.distance, -shape.wall.normal)
    return Shape(
        -shape.distance,
        -shape.normal,
        wall: wall,
        trap: shape.trap,
        is_rough: shape.is_rough,
        outline: outline_of(shape),
        stride: shape.stride,
        carry: shape.carry,
        is_rigid: shape.is_rigid,
        spacing: shape.spacing,
    )
}

/// All that is within `radius` of a shape. Its edges are rounded.
///
/// Example: obstacle(shape.inflate(box(size: 40), 5))
fn inflate(shape: Shape, radius: float in 0..unbounded) -> Shape {
    if surely(radius == 0) {
        return shape
    }
    return with(
        shape,
        distance: shape.distance - radius,
        wall: Facet(shape.distance - radius, shape.normal),
        bound: bounding_sphere(shape.bound.center, shape.bound.radius + radius),
        stride: shape.stride + change_in_step(radius),
    )
}

/// The greatest `stride` in a list of one or more shapes, or of other records with that field.
fn farthest_stride(shapes: list) -> float {
    var stride = shapes[0].stride
    for i in 1..len(shapes) {
        stride = max(stride, shapes[i].stride)
    }
    return stride
}

/// The greatest `spacing` in a list of shapes, or of other records with that field.
/// It is surely 0 if none of them is read from cells.
fn widest_spacing(shapes: list) -> float {
    var spacing = 0.0
    for shape in shapes {
        spacing = surely(shape.spacing == 0) ? spacing : max(spacing, shape.spacing)
    }
    return spacing
}

/// A shape's outline, or if it has none, that of its bounding sphere, if that bounds anything.
fn outline_of(shape: Shape) -> Outline {
    if !surely(shape.outline.strands == 0) || surely(shape.bound.radius >= far_distance) {
        return shape.outline
    }
    let ball = ball_outline(shape.bound.center, shape.bound.radius)
    return with(ball, strands: shape.bound.radius < far_distance ? 3 : 0)
}
