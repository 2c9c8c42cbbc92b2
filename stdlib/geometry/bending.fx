// How a mesh bends as it swims.

import std.geometry.mesh (Mesh, face_normal, triangle_corners)

// `u` runs from 0 at the head to 1 at the tail.
private fn swim_wave(u: float, stroke: vec2) {
    return stroke.x * (1 - 2 * u * u * (3 - 2 * u)) - stroke.y * (4 * u * (1 - u))
}

/// Where a point of a mesh is in a `stroke`. A wave runs from the head to the tail, growing.
fn swim_position(
    mesh: Mesh,
    position: vec3,
    stroke: vec2, // the sine and cosine of its phase, times how far it bends
) -> vec3 {
    let u = clamp(0.5 - position.z)
    return position + mesh.sway * (swim_wave(u, stroke) * (0.15 + 0.85 * u * u))
}

// The normal that a smooth surface has at `position` in a stroke.
private fn swim_normal(mesh: Mesh, position: vec3, normal: vec3, stroke: vec2) {
    let u = clamp(0.5 - position.z)
    let wave_rate = -stroke.x * (12 * u * (1 - u)) - stroke.y * (4 - 8 * u)
    let rate = wave_rate * (0.15 + 0.85 * u * u) + swim_wave(u, stroke) * (1.7 * u)
    let slope = abs(position.z) <= 0.5 ? -rate : 0
    return normal * (1 + slope * mesh.sway.z) - (0, 0, slope * dot(normal, mesh.sway))
}

// The normal of a face that stays flat as its corners go from `rest` to `bent`.
private fn tilted_normal(normal: vec3, rest: list, bent: list) {
    let before = face_normal(rest)
    return normal + (face_normal(bent) - before) * dot(normal, before)
}

/// The normal of a point on a face of a mesh, in a `stroke`.
fn normal_in_stroke(
    mesh: Mesh,
    face: int,
    surface: record, // record(position, normal, is_flat) of that point at rest
    stroke: vec2, // as for `swim_position`
) -> vec3 {
    if all(mesh.sway == 0) || all(stroke == 0) {
        return surface.normal
    }
    if surface.is_flat {
        let rest = triangle_corners(mesh, face)
        return tilted_normal(
            surface.normal,
            rest,
            [for at in rest: swim_position(mesh, at, stroke)],
        )
    }
    return swim_normal(mesh, surface.position, surface.normal, stroke)
}
