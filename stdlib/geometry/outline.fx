// Outlines, which the preview draws to show where emitters, forces, paths and obstacles are.
//
// One is a single expression, which a tool runs on the host for each point that it wants. So it
// builds no kernel, and every shape and force has the same fields, whatever its outline.

import std.core.axes (perpendicular)

/// Which curve of an outline is asked for, from 0, and how far along it, from 0 to 1.
strand = signal(0, .time)
strand_fraction = signal(0.0, .time)

/// What an outline stands for.
emitter_role = 0
force_role = 1
path_role = 2
obstacle_role = 3

record Outline(strands: int = 0, at: vec3 = 0, role: int = force_role)

private on_circle = (cos(2 * pi * strand_fraction), sin(2 * pi * strand_fraction))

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

on_cube = cube_walk()

fn ball_outline(center: vec3, radius: vec3) => Outline(3, center + on_ball * radius)

fn box_outline(center: vec3, size: vec3) => Outline(1, center + on_cube * size)

fn line_outline(from: vec3, to: vec3) => Outline(1, mix(from, to, strand_fraction))

/// `axis` has length 1.
fn ring_outline(center: vec3, axis: vec3, radius: float) {
    let side = perpendicular(axis)
    return Outline(
        1,
        center + (side * on_circle.x + cross(axis, side) * on_circle.y) * radius,
    )
}

fn join_outlines(a: Outline, b: Outline) {
    let later = bind(b.at, strand, strand - a.strands)
    return Outline(a.strands + b.strands, strand < a.strands ? a.at : later)
}
