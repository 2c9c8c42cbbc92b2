// Shapes, which are distance fields.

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
    bound: Ball = Ball(),
    trap: vec4 = 0,
    const is_rough: bool = false,
    outline: Outline = Outline(),
    stride: float = field_stride(distance),
)

// A length beyond any shape's, whose square a float can still hold.
private endless = 1e18

private record Ball(center: vec3 = 0, radius: float = endless)

// A ball about a shape whose sizes may themselves depend on `point`, and then bound nothing.
private fn bound_of(center: vec3, radius: float) {
    return used(point, [center, radius]) ? Ball() : Ball(center, min(radius, endless))
}

// The least ball that holds two others.
private fn enclosing(a: Ball, b: Ball) {
    let apart = distance(a.center, b.center)
    let radius = (apart + a.radius + b.radius) / 2
    if radius <= max(a.radius, b.radius) {
        return a.radius > b.radius ? a : b
    }
    return Ball(mix(a.center, b.center, (radius - a.radius) / apart), radius)
}

// One smooth part of a surface. Past a corner the distance is to the corner itself, but a particle
// must bounce off each of the walls that meet there.
private record Facet(distance: float, normal: vec3)

private fn shape_at(shape: Shape, position: vec3) => bind(shape, point, position)

// All within `radius` of `core`. The shape that this makes is symmetric about `center`, and what
// leaves it comes back in opposite.
private fn rounded(core: vec3, radius: float, center: vec3) {
    let offset = point - core
    let from_core = length(offset)
    let normal = from_core > 0 ? offset * (1 / from_core) : (0, 1, 0)
    let overshoot = clamp(from_core - radius, 0, radius)
    let opposite = center + (center - core) - normal * (radius - overshoot)
    return Shape(from_core - radius, normal, opposite, stride: 0)
}

/// A ball of `radius` about `center`.
fn sphere(radius: float = 1 in 0..unbounded, center: vec3 = 0) -> Shape {
    let stride = change_in_step(center) + change_in_step(radius)
    return with(rounded(center, radius, center), bound: bound_of(center, radius), stride: stride)
}

/// A rod with round ends: all within `radius` of the line `from` one point `to` another.
fn capsule(
    from: vec3 = (0, -1, 0),
    to: vec3 = (0, 1, 0),
    radius: float = 1 in 0..unbounded,
) -> Shape {
    let span = to - from
    let part = clamp(dot(point - from, span * (1 / max(dot(span, span), 1e-18))))
    let bound = bound_of((from + to) / 2, length(span) / 2 + radius)
    let rod = rounded(from + span * part, radius, (from + to) / 2)
    let end = dot(on_ball, span) > 0 ? to : from
    let stride = max(change_in_step(from), change_in_step(to)) + change_in_step(radius)
    return with(rod, bound: bound, outline: ball_outline(end, radius), stride: stride)
}

// The farthest that some axes carry anything within `reach` of their origin, in a step.
private fn axes_stride(axes: Axes, reach: float) {
    let turns = [for axis in unit_axes: change_in_step(direction_from(axes, axis))]
    let turn = 1.25 * max(turns[0], max(turns[1], turns[2]))
    return change_in_step(axes.origin) + (surely(turn == 0) ? 0 : turn * reach)
}

/// A box about `center`, turned by `rotation`. `size` is its full extent.
fn box(
    size: vec3 = 1 in 0..unbounded,
    center: vec3 = 0,
    rotation: vec3 = 0,
) -> Shape {
    let axes = axes_of(rotation, center)
    let local = position_into(axes, point)
    let past = abs(local) - size / 2
    let nearest = max(past.x, max(past.y, past.z))
    let outside = max(past, 0)
    let sides = 1 - 2 * vec3(local < 0)
    let face = past.x == nearest ? (1, 0, 0) :
        past.y == nearest ? (0, 1, 0) :
        (0, 0, 1)
    let laps = floor(local * (1 / max(size, 1e-20)) + 0.5)
    return Shape(
        length(outside) + min(nearest, 0),
        direction_from(axes, (nearest > 0 ? normalize(outside) : face) * sides),
        point - direction_from(axes, laps * size),
        Facet(nearest, direction_from(axes, face * sides)),
        bound_of(center, length(size) / 2),
        outline: Outline(1, center + direction_from(axes, on_cube * size)),
        stride: axes_stride(axes, length(size) / 2) + change_in_step(size) / 2,
    )
}

/// All that is behind the plane through `center` that faces `normal`. By default it is the ground.
fn plane(normal: vec3 = (0, 1, 0), center: vec3 = 0) -> Shape {
    let up = dot(normal, normal) > 0 ? normalize(normal) : (0, 1, 0)
    let rings = with(ring_outline(center, up, 40 * (strand + 1)), strands: 3)
    let distance = dot(point - center, up)
    return Shape(distance, up, outline: rings, stride: change_in_step(distance))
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
    let reach = max(epsilon, 1e-4 * largest_part(point))
    var slope = vec3(0)
    for axis in range(0, 3) {
        let way = unit_axes[axis]
        let ahead = bind(distance, point, point + way * reach)
        slope += way * (ahead - bind(distance, point, point - way * reach))
    }
    let normal = dot(slope, slope) > 0 ? normalize(slope) : (0, 1, 0)
    return Shape(distance, normal, bound: bound_of(0, radius))
}

// How fast `at(fraction)` changes at either end of a step. A thin surface that passes by may leave
// a distance as it found it.
private fn fastest_change(at: function) {
    return 64 * max(abs(at(1 / 64) - at(0.0)), abs(at(1.0) - at(63 / 64)))
}

private fn field_stride(distance: float) {
    let at = fn(fraction) => at_source_time(distance, mix(time, step_end, fraction))
    return varies_in_time(distance) ? fastest_change(at) : 0.0
}

// All that is not in a shape.
private fn inverted(shape: Shape) {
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

private fn any_rough(shapes: list) => len([for shape in shapes if shape.is_rough: shape]) > 0

private fn farthest_stride(shapes: list) {
    var stride = shapes[0].stride
    for i in 1..len(shapes) {
        stride = max(stride, shapes[i].stride)
    }
    return stride
}

/// All that is in any of the shapes. Those within `smooth` of each other melt together.
fn union(shapes: [Shape], smooth: float = 0 in 0..unbounded) -> Shape {
    require(len(shapes) > 0, "`union` needs at least one shape")
    var distance = shapes[0].distance
    var slope = shapes[0].normal
    var trap = shapes[0].trap
    var bound = shapes[0].bound
    var outline = outline_of(shapes[0])
    for i in 1..len(shapes) {
        let next = shapes[i]
        let gap = next.distance - distance
        let melt = max(1 - abs(gap) * per(smooth), 0)
        distance = min(distance, next.distance) - melt * melt * (smooth / 4)
        let share = gap < 0 ? 1 - melt / 2 : melt / 2
        slope = mix(slope, next.normal, share)
        trap = mix(trap, next.trap, share)
        bound = enclosing(bound, next.bound)
        outline = both_outlines(outline, outline_of(next))
    }
    // A field that understates distance melts from farther off.
    let swollen = bound_of(bound.center, bound.radius + smooth * (len(shapes) - 1))
    return Shape(
        distance,
        normalize(slope),
        bound: swollen,
        trap: trap,
        is_rough: any_rough(shapes),
        outline: outline,
        stride: farthest_stride(shapes),
    )
}

/// All that is in every one of the shapes.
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
            is_rough: any_rough(shapes),
            outline: both_outlines(outline_of(common), outline_of(next)),
            stride: max(common.stride, next.stride),
        )
    }
    return common
}

/// All that is in `a` and not in `b`.
fn subtract(a: Shape, b: Shape) -> Shape => intersect([a, inverted(b)])

private fn placed_bound(bound: Ball, axes: Axes, size: float) {
    let center = axes.origin + direction_from(axes, bound.center * size)
    return bound_of(center, bound.radius < endless ? bound.radius * size : endless)
}

/// A shape grown by `scale` and turned by `rotation` about the origin, then moved by `position`.
fn place(
    shape: Shape,
    position: vec3 = 0,
    rotation: vec3 = 0,
    scale: float = 1 in 0..unbounded,
) -> Shape {
    let axes = axes_of(rotation, position)
    let size = max(scale, 1e-9)
    let inner = position_into(axes, point) * (1 / size)
    let local = shape_at(shape, inner)
    let reach = min(length(shape.bound.center) + shape.bound.radius, 2 * length(inner))
    return Shape(
        local.distance * size,
        direction_from(axes, local.normal),
        local.wrapped == none ? none : position + direction_from(axes, local.wrapped * size),
        Facet(local.wall.distance * size, direction_from(axes, local.wall.normal)),
        placed_bound(shape.bound, axes, size),
        local.trap,
        shape.is_rough,
        with(shape.outline, at: position + direction_from(axes, shape.outline.at * size)),
        local.stride * size + axes_stride(axes, reach * size) + change_in_step(size) * reach,
    )
}
