// Shapes made of other shapes: constructive solid geometry, and transforms.

import std.core.axes (Axes, axes_from_euler, inverse_transform_point, transform_direction)
import std.core.math (far_distance, reciprocal)
import std.core.substep (bind_source_time, change_in_step, step_end, varies_in_time)
import std.geometry.outline (join_outlines)
import std.geometry.shape (
    BoundingSphere, Facet, Shape, axes_carry, axes_stride, bounding_sphere, complement,
    farthest_stride, merge_bounds, outline_of, point, shape_at, widest_spacing,
)

private fn any_is_rough(shapes: list) =>
    len([for shape in shapes if shape.is_rough: shape]) > 0

/// All that is in any of the shapes. Those within `smooth` of each other melt together.
///
/// Example: surface(union([sphere(20), sphere(15, center: (25, 0, 0))], smooth: 10))
fn union(shapes: [Shape], smooth: float = 0 in 0..unbounded) -> Shape {
    require(len(shapes) > 0, "`union` needs at least one shape")
    var distance = shapes[0].distance
    var slope = shapes[0].normal
    var trap = shapes[0].trap
    var carry = shapes[0].carry
    var bound = shapes[0].bound
    var outline = outline_of(shapes[0])
    for i in 1..len(shapes) {
        let next = shapes[i]
        let gap = next.distance - distance
        let melt = max(1 - abs(gap) * reciprocal(smooth), 0)
        distance = min(distance, next.distance) - melt * melt * (smooth / 4)
        let share = gap < 0 ? 1 - melt / 2 : melt / 2
        slope = mix(slope, next.normal, share)
        trap = mix(trap, next.trap, share)
        carry = mix(carry, next.carry, share)
        bound = merge_bounds(bound, next.bound)
        outline = join_outlines(outline, outline_of(next))
    }
    // A field that understates distance melts from farther off.
    let swollen = bounding_sphere(bound.center, bound.radius + smooth * (len(shapes) - 1))
    return Shape(
        distance,
        normalize(slope),
        bound: swollen,
        trap: trap,
        is_rough: any_is_rough(shapes),
        outline: outline,
        stride: farthest_stride(shapes),
        carry: varies_in_time(carry) ? carry : 0,
        spacing: widest_spacing(shapes),
    )
}

/// All that is in every one of the shapes.
///
/// Example: surface(intersect([box(size: 40), sphere(26)]))
fn intersect(shapes: [Shape]) -> Shape {
    require(len(shapes) > 0, "`intersect` needs at least one shape")
    var common = shapes[0]
    for i in 1..len(shapes) {
        let next = shapes[i]
        common = Shape(
            max(common.distance, next.distance),
            next.distance > common.distance ? next.normal : common.normal,
            wall: next.wall.distance > common.wall.distance ? next.wall : common.wall,
            bound: next.bound.radius < common.bound.radius ? next.bound : common.bound,
            trap: max(common.trap, next.trap),
            is_rough: any_is_rough(shapes),
            outline: join_outlines(outline_of(common), outline_of(next)),
            stride: max(common.stride, next.stride),
            carry: next.distance > common.distance ? next.carry : common.carry,
            spacing: widest_spacing(shapes),
        )
    }
    return common
}

/// All that is in `a` and not in `b`.
///
/// Example: surface(subtract(box(size: 40), sphere(26)))
fn subtract(a: Shape, b: Shape) -> Shape => intersect([a, complement(b)])

private fn transform_bound(bound: BoundingSphere, axes: Axes, size: float) {
    let center = axes.origin + transform_direction(axes, bound.center * size)
    return bounding_sphere(center, bound.radius < far_distance ? bound.radius * size : far_distance)
}

/// A shape that is scaled and rotated about the origin, and then moved.
///
/// Example: surface(place(mandelbulb(), position: (0, 20, 0), scale: 60))
fn place(
    shape: Shape,
    position: vec3 = 0, // where its origin goes
    rotation: vec3 = 0, // angles about X, then Y, then Z
    scale: float = 1 in 0..unbounded,
) -> Shape {
    let axes = axes_from_euler(rotation, position)
    let size = max(scale, 1e-9)
    let inner = inverse_transform_point(axes, point) * (1 / size)
    let local = shape_at(shape, inner)
    let reach = min(length(shape.bound.center) + shape.bound.radius, 2 * length(inner))
    let scaled = Axes(axes.x * size, axes.y * size, axes.z * size, position)
    let inner_carry = varies_in_time(local.carry) ?
            transform_direction(bind_source_time(scaled, step_end), local.carry) :
        0
    return Shape(
        local.distance * size,
        transform_direction(axes, local.normal),
        local.wrapped == none ? none : position + transform_direction(axes, local.wrapped * size),
        Facet(local.wall.distance * size, transform_direction(axes, local.wall.normal)),
        transform_bound(shape.bound, axes, size),
        local.trap,
        shape.is_rough,
        with(shape.outline, at: position + transform_direction(axes, shape.outline.at * size)),
        local.stride * size + axes_stride(axes, reach * size) + change_in_step(size) * reach,
        used(point, [axes, size]) ? 0 : shape.slack,
        axes_carry(scaled, inner) + inner_carry,
        shape.is_rigid && !used(point, scaled),
        surely(shape.spacing == 0) ? 0 : shape.spacing * size,
    )
}
