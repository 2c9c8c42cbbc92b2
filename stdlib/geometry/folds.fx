// Fractals made by folding space and magnifying it, over and over.

import std.core.axes (axes_from_euler, transform_direction)
import std.core.vector (max_abs_component)
import std.geometry.fractal (estimated_shape, finish_trap, update_trap)
import std.geometry.shape (Shape, point)

private fn cube_distance(z: vec3, half: float) => max_abs_component(z) - half

/// The Mandelbox fractal.
/// Each iteration folds a point back into a cube, inverts it in the unit sphere, multiplies it by
/// `scale` and adds its start. It fills a cube of half-side 2 fold if `scale` is negative, and
/// otherwise 2 fold (scale + 1) / (scale - 1), which is 6 by default.
///
/// Example: surface(place(mandelbox(scale: -1.5), scale: 40))
fn mandelbox(
    scale: float = 2 in -8..8,
    min_radius: float = 0.5 in 0.01..1, // the inversion magnifies no more than it does here
    fold: float = 1 in 0.1..4, // the half-side of the cube that points are folded into
    const iterations: int = 16 in 1..2000,
) -> Shape {
    let half = 2 * fold * (scale > 0 ? (scale + 1) / max(scale - 1, 0.1) : 1)
    let radius = half * sqrt(3)
    var z = point
    var growth = 1.0
    var trap = vec4(1e18)
    for iteration in range(0, iterations) {
        let folded = clamp(z, -fold, fold) * 2 - z
        let square = dot(folded, folded)
        let factor = scale / clamp(square, min_radius * min_radius, 1)
        trap = update_trap(trap, folded, square)
        z = folded * factor + point
        growth = min(growth * abs(factor) + 1, 1e30)
        if square > 1e4 * radius * radius {
            break
        }
    }
    let distance = max((length(z) - radius) / growth, cube_distance(point, 1.02 * half))
    return estimated_shape(distance, finish_trap(trap), radius)
}

// Mirrors into the corner of a cube in which x >= y >= z >= 0.
private fn fold_cube(z: vec3) {
    let a = abs(z)
    let low = min(a.x, a.y)
    let high = max(a.x, a.y)
    return (max(high, a.z), clamp(a.z, low, high), min(low, a.z))
}

// Mirrors toward the corner of a tetrahedron that is at (1, 1, 1).
private fn fold_tetrahedron(z: vec3) {
    let a = (max(z.x, -z.y), max(z.y, -z.x), z.z)
    let b = (max(a.x, -a.z), a.y, max(a.z, -a.x))
    return (b.x, max(b.y, -b.z), max(b.z, -b.y))
}

private fn tetra_distance(z: vec3) {
    return (max(abs(z.x + z.y) - z.z, abs(z.x - z.y) + z.z) - 1) * sqrt(1 / 3)
}

/// A kaleidoscopic IFS fractal, such as the Menger sponge or the Sierpinski tetrahedron.
/// Each iteration mirrors a point into one corner of a solid, rotates it, and magnifies it about
/// `offset`. By default it gives those two, in the cube from -1 to 1. A few degrees of rotation, or
/// another offset, make something quite different of either.
///
/// Example: surface(place(kifs(.menger, rotation: (0, 4deg, 0)), scale: 60))
fn kifs(
    fold: .menger | .sierpinski, // the solid: a cube, or a tetrahedron
    const iterations: int = fold == .menger ? 5 : 8 in 0..40,
    scale: float = fold == .menger ? 3 : 2 in 1.1..4, // the magnification of each iteration
    offset: vec3 = 1 in -4..4,
    rotation: vec3 = 0, // angles about X, then Y, then Z, in each iteration
) -> Shape {
    let axes = axes_from_euler(rotation, 0)
    let shift = offset * (scale - 1)
    var z = point
    var trap = vec4(1e18)
    for iteration in range(0, iterations) {
        let folded = fold == .menger ? fold_cube(z) : fold_tetrahedron(z)
        trap = update_trap(trap, z, dot(z, z))
        z = transform_direction(axes, folded) * scale - shift
        if fold == .menger {
            z.z = z.z < -0.5 * shift.z ? z.z + shift.z : z.z
        }
    }
    let last = fold == .menger ? cube_distance(z, 1) : tetra_distance(z)
    let radius = max(length(offset), sqrt(3))
    return estimated_shape(
        last * pow(scale, -iterations),
        iterations > 0 ? finish_trap(trap) : 0,
        radius,
    )
}

/// A pseudo-Kleinian fractal: a hall of arches within arches.
/// It is the limit set of the group that mirrors space in the walls of a box and in the unit
/// sphere. It has a floor at Y = 0, and headroom about Y = 0.9.
///
/// Example: surface(place(kleinian(), scale: 100))
fn kleinian(
    cell: vec3 = (0.92436, 0.92436, 0.90756) in 0.5..2, // half the box's size
    girth: float = 0.92784 in 0..2, // how much of each floor is left
    const iterations: int = 14 in 1..60, // how deep the arches nest
    radius: float = 12 in 0.001..1000, // it is cut off this far from the origin
) -> Shape {
    var z = point
    var growth = 1.0
    var trap = vec4(1e18)
    for iteration in range(0, iterations) {
        let folded = clamp(z, -cell, cell) * 2 - z
        let square = dot(folded, folded)
        let factor = 1 / clamp(square, 1e-6, 1)
        trap = update_trap(trap, folded, square)
        z = folded * factor
        growth = min(growth * factor, 1e30)
    }
    // The distance to a disc, held down where the magnification at this point says little.
    let above = abs(z.y) * inversesqrt(1 + 4 * z.y * z.y)
    let estimate = 0.7 * max(length(z.xz) - girth, above) / growth
    let distance = max(estimate - 1e-4, length(point) - radius)
    return estimated_shape(distance, finish_trap(trap), radius, 0.002)
}
