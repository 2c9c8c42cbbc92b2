// Outlines, which the preview draws to show where emitters, forces, paths and obstacles are.
//
// An outline is a single expression, which a tool runs on the host for each point that it wants. So
// it builds no kernel, and every shape and force has the same fields, whatever its outline.

import std.core.axes (perpendicular)

/// Which curve of an outline is asked for, counted from 0.
strand = signal(0, .time)

/// How far along a strand of an outline a point is asked for, from 0 to 1.
strand_fraction = signal(0.0, .time)

/// The `role` of an emitter's outline.
emitter_role = 0

/// The `role` of a force's outline.
force_role = 1

/// The `role` of a path's outline.
path_role = 2

/// The `role` of the outline of an obstacle or a boundary.
obstacle_role = 3

/// Curves in space, which the preview draws as a guide. By default there are none.
record Outline(
    strands: int = 0, // how many curves
    at: vec3 = 0, // a point on one, as an expression of `strand` and `strand_fraction`
    role: int = force_role, // what it stands for
)

private on_circle = (cos(2 * pi * strand_fraction), sin(2 * pi * strand_fraction))

/// A point on one of three great circles of the unit sphere, by `strand` and `strand_fraction`.
on_ball = strand == 0 ? vec3(on_circle.x, 0, on_circle.y) :
    strand == 1 ? vec3(on_circle, 0) :
    vec3(0, on_circle)

// A walk of 16 edges that takes in all 12 of a cube's. A tool asks for a multiple of 16 pieces.
private fn cube_walk() {
    let leg = min(int(strand_fraction * 16), 15)
    let corner = fn(nth) {
        let number = int((nth < 8 ? 0x15402310 : 0x46267375) >> uint(4 * (nth & 7)))
        return vec3(ivec3(number, number >> 1, number >> 2) & 1) - 0.5
    }
    return mix(corner(leg), corner(min(leg + 1, 15)), strand_fraction * 16 - leg)
}

/// A point on the edges of a cube of side 1 about the origin, by `strand_fraction`.
on_cube = cube_walk()

/// The outline of a sphere or an ellipsoid: three rings.
///
/// Example: outline.ball_outline(center: (0, 20, 0), radius: 50)
fn ball_outline(center: vec3, radius: vec3) -> Outline =>
    Outline(3, center + on_ball * radius)

/// The edges of an axis-aligned box whose full extent is `size`.
fn box_outline(center: vec3, size: vec3) -> Outline => Outline(1, center + on_cube * size)

/// An outline that is one straight line.
fn line_outline(from: vec3, to: vec3) -> Outline => Outline(1, mix(from, to, strand_fraction))

/// An outline that is one circle, about a unit `axis`.
fn ring_outline(center: vec3, axis: vec3, radius: float) -> Outline {
    let side = perpendicular(axis)
    return Outline(
        1,
        center + (side * on_circle.x + cross(axis, side) * on_circle.y) * radius,
    )
}

/// The strands of two outlines as one, with the default role.
fn join_outlines(a: Outline, b: Outline) -> Outline {
    let later = bind(b.at, strand, strand - a.strands)
    return Outline(a.strands + b.strands, strand < a.strands ? a.at : later)
}
