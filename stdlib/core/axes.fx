// Rotations, and spaces with axes of their own.

import std.core.math (abs, max)
import std.core.trigonometry (cos, sin)
import std.core.vector (cross, dot, length, normalize)

/// Turns a vector by angles about X, then Y, then Z.
fn rotate_euler(v: vec3, angles: vec3) {
    let c = cos(angles)
    let s = sin(angles)
    let a = (v.x, c.x * v.y - s.x * v.z, s.x * v.y + c.x * v.z)
    let b = (c.y * a.x + s.y * a.z, a.y, c.y * a.z - s.y * a.x)
    return (c.z * b.x - s.z * b.y, s.z * b.x + c.z * b.y, b.z)
}

/// Three axes and an origin. With angles that vary at most with time, the host works the axes out.
record Axes(
    x: vec3 = (1, 0, 0),
    y: vec3 = (0, 1, 0),
    z: vec3 = (0, 0, 1),
    origin: vec3 = 0,
)

unit_axes = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]

fn axes_from_euler(rotation: vec3, origin: vec3) {
    let turned = [for axis in unit_axes: rotate_euler(axis, rotation)]
    return Axes(turned[0], turned[1], turned[2], origin)
}

fn transform_direction(axes: Axes, v: vec3) => axes.x * v.x + axes.y * v.y + axes.z * v.z

fn inverse_transform_point(axes: Axes, position: vec3) {
    let offset = position - axes.origin
    return (dot(offset, axes.x), dot(offset, axes.y), dot(offset, axes.z))
}

fn longest_axis(axes: Axes) => max(length(axes.x), max(length(axes.y), length(axes.z)))

/// Of the box that three axes span. It is negative if they mirror.
fn determinant(axes: Axes) => dot(axes.x, cross(axes.y, axes.z))

/// Some direction at right angles to an axis of length 1.
fn perpendicular(axis: vec3) =>
    normalize(cross(axis, abs(axis.y) < 0.9 ? (0, 1, 0) : (1, 0, 0)))

/// Turns a vector about an axis of length 1.
fn rotate_about(v: vec3, axis: vec3, angle: float) {
    return v * cos(angle) + cross(axis, v) * sin(angle) +
        axis * (dot(axis, v) * (1 - cos(angle)))
}
