// Rotations, and affine transforms given by their axes.

import std.core.math (abs, max)
import std.core.trigonometry (cos, sin)
import std.core.vector (cross, dot, length, normalize)

/// Rotates a vector by Euler angles: about X, then Y, then Z.
///
/// Example: axes.rotate_euler((1, 0, 0), (0, 0, 90deg)) // is (0, 1, 0)
fn rotate_euler(v: vec3, angles: vec3) -> vec3 {
    let c = cos(angles)
    let s = sin(angles)
    let a = (v.x, c.x * v.y - s.x * v.z, s.x * v.y + c.x * v.z)
    let b = (c.y * a.x + s.y * a.z, a.y, c.y * a.z - s.y * a.x)
    return (c.z * b.x - s.z * b.y, s.z * b.x + c.z * b.y, b.z)
}

/// An affine transform: the images of the three unit axes, and of the origin.
record Axes(
    x: vec3 = (1, 0, 0),
    y: vec3 = (0, 1, 0),
    z: vec3 = (0, 0, 1),
    origin: vec3 = 0,
)

/// The unit vectors along X, Y and Z, as a list.
unit_axes = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]

/// Axes that are rotated by Euler angles, about X, then Y, then Z, and moved to `origin`.
/// For angles that vary at most with time the host computes them, so a kernel needs no sines.
///
/// Example: axes.axes_from_euler((0, 90deg, 0), origin: 0).z // is (1, 0, 0)
fn axes_from_euler(rotation: vec3, origin: vec3) -> Axes {
    let rotated = [for axis in unit_axes: rotate_euler(axis, rotation)]
    return Axes(rotated[0], rotated[1], rotated[2], origin)
}

/// Takes a direction from the axes' own space to the space around them. The origin plays no part.
fn transform_direction(axes: Axes, v: vec3) -> vec3 => axes.x * v.x + axes.y * v.y + axes.z * v.z

/// Takes a position into the axes' own space. They must have length 1, and be at right angles.
fn inverse_transform_point(axes: Axes, position: vec3) -> vec3 {
    let offset = position - axes.origin
    return (dot(offset, axes.x), dot(offset, axes.y), dot(offset, axes.z))
}

/// The length of the longest of the three axes.
fn longest_axis(axes: Axes) -> float => max(length(axes.x), max(length(axes.y), length(axes.z)))

/// The signed volume of the box that the axes span. It is negative if they mirror.
fn determinant(axes: Axes) -> float => dot(axes.x, cross(axes.y, axes.z))

/// Some unit vector at right angles to a unit `axis`.
fn perpendicular(axis: vec3) -> vec3 =>
    normalize(cross(axis, abs(axis.y) < 0.9 ? (0, 1, 0) : (1, 0, 0)))

/// Rotates a vector about a unit `axis`, by the right-hand rule.
///
/// Example: axes.rotate_about((1, 0, 0), (0, 1, 0), 90deg) // is (0, 0, -1)
fn rotate_about(v: vec3, axis: vec3, angle: float) -> vec3 {
    return v * cos(angle) + cross(axis, v) * sin(angle) +
        axis * (dot(axis, v) * (1 - cos(angle)))
}
