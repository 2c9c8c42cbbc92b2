// Rotations, and spaces with axes of their own.

// Turns a vector by angles about X, then Y, then Z.
private fn rotated(v: vec3, angles: vec3) {
    let c = cos(angles)
    let s = sin(angles)
    let a = (v.x, c.x * v.y - s.x * v.z, s.x * v.y + c.x * v.z)
    let b = (c.y * a.x + s.y * a.z, a.y, c.y * a.z - s.y * a.x)
    return (c.z * b.x - s.z * b.y, s.z * b.x + c.z * b.y, b.z)
}

// Three axes and an origin. With angles that vary at most with time, the host works the axes out.
private record Axes(
    x: vec3 = (1, 0, 0),
    y: vec3 = (0, 1, 0),
    z: vec3 = (0, 0, 1),
    origin: vec3 = 0,
)

private unit_axes = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]

private fn axes_of(rotation: vec3, origin: vec3) {
    let turned = [for axis in unit_axes: rotated(axis, rotation)]
    return Axes(turned[0], turned[1], turned[2], origin)
}

private fn direction_from(axes: Axes, v: vec3) => axes.x * v.x + axes.y * v.y + axes.z * v.z

private fn position_into(axes: Axes, position: vec3) {
    let offset = position - axes.origin
    return (dot(offset, axes.x), dot(offset, axes.y), dot(offset, axes.z))
}

private fn longest_axis(axes: Axes) => max(length(axes.x), max(length(axes.y), length(axes.z)))

// Of the box that three axes span. It is negative if they mirror.
private fn volume_of(axes: Axes) => dot(axes.x, cross(axes.y, axes.z))

// Some direction at right angles to an axis of length 1.
private fn side_of(axis: vec3) =>
    normalize(cross(axis, abs(axis.y) < 0.9 ? (0, 1, 0) : (1, 0, 0)))

// Turns a vector about an axis of length 1.
private fn turned_about(v: vec3, axis: vec3, angle: float) {
    return v * cos(angle) + cross(axis, v) * sin(angle) +
        axis * (dot(axis, v) * (1 - cos(angle)))
}
