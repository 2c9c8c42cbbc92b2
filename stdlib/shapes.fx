// Shapes, which are distance fields.

/// The place at which a distance field is asked for its value.
point = signal(vec3(0), hint: "`point` has a value in distance fields")

/// A shape, as expressions of `point`: the distance to its surface, negative inside; the direction
/// in which that grows; and where something that leaves it there comes back in.
record Shape(distance: float, normal: vec3, wrapped: vec3)

private fn shape_at(shape: Shape, position: vec3) => bind(shape, point, position)

// Turns a vector by angles about X, then Y, then Z.
private fn rotated(v: vec3, angles: vec3) {
    let c = cos(angles)
    let s = sin(angles)
    let a = (v.x, c.x * v.y - s.x * v.z, s.x * v.y + c.x * v.z)
    let b = (c.y * a.x + s.y * a.z, a.y, c.y * a.z - s.y * a.x)
    return (c.z * b.x - s.z * b.y, s.z * b.x + c.z * b.y, b.z)
}

// Three axes and an origin. With angles that vary at most with time, the host works the axes out.
private record Axes(x: vec3 = (1, 0, 0), y: vec3 = (0, 1, 0), z: vec3 = (0, 0, 1), origin: vec3 = 0)

private fn axes_of(rotation: vec3, origin: vec3) {
    return Axes(rotated((1, 0, 0), rotation), rotated((0, 1, 0), rotation), rotated((0, 0, 1), rotation), origin)
}

private fn direction_from(axes: Axes, v: vec3) => axes.x * v.x + axes.y * v.y + axes.z * v.z

private fn position_into(axes: Axes, position: vec3) {
    let offset = position - axes.origin
    return (dot(offset, axes.x), dot(offset, axes.y), dot(offset, axes.z))
}

/// A ball.
fn sphere(radius: float = 1 in 0..unbounded, center: vec3 = 0) -> Shape {
    let offset = point - center
    let from_center = length(offset)
    let normal = from_center > 0 ? offset * (1 / from_center) : (0, 1, 0)
    let overshoot = clamp(from_center - radius, 0, radius)
    return Shape(from_center - radius, normal, center - normal * (radius - overshoot))
}

/// A box. `size` is its full extent.
fn box(size: vec3 = 1 in 0..unbounded, center: vec3 = 0, rotation: vec3 = 0) -> Shape {
    let axes = axes_of(rotation, center)
    let local = position_into(axes, point)
    let past = abs(local) - size / 2
    let nearest = max(past.x, max(past.y, past.z))
    let outside = max(past, 0)
    let face = past.x == nearest ? (1, 0, 0) : past.y == nearest ? (0, 1, 0) : (0, 0, 1)
    let outward = (nearest > 0 ? normalize(outside) : face) * (1 - 2 * vec3(local < 0))
    let laps = floor(local / max(size, 1e-20) + 0.5)
    return Shape(
        length(outside) + min(nearest, 0),
        direction_from(axes, outward),
        point - direction_from(axes, laps * size),
    )
}
