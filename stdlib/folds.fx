// Fractals made by folding space and magnifying it, over and over.

private fn cube_distance(z: vec3, half: float) => largest_part(z) - half

/// The Mandelbox. Each of `iterations` turns folds a point back into the cube of half-side `fold`,
/// turns it inside out about the unit sphere, but no further than for `min_radius`, multiplies it
/// by `scale` and adds its start. It fills a cube of half-side 2 `fold` if `scale` is negative, and
/// else of (`scale` + 1) / (`scale` - 1) times that: 6 by default.
fn mandelbox(
    scale: float = 2 in -8..8,
    min_radius: float = 0.5 in 0.01..1,
    fold: float = 1 in 0.1..4,
    const iterations: int = 16 in 1..2000,
) -> Shape {
    let half = 2 * fold * (scale > 0 ? (scale + 1) / max(scale - 1, 0.1) : 1)
    let radius = half * sqrt(3)
    var z = point
    var growth = 1.0
    var trap = vec4(1e18)
    for turn in range(0, iterations) {
        let folded = clamp(z, -fold, fold) * 2 - z
        let square = dot(folded, folded)
        let factor = scale / clamp(square, min_radius * min_radius, 1)
        trap = trapped(trap, folded, square)
        z = folded * factor + point
        growth = min(growth * abs(factor) + 1, 1e30)
        if square > 1e4 * radius * radius {
            break
        }
    }
    let distance = max((length(z) - radius) / growth, cube_distance(point, half))
    return with(field(distance, 0.002 * radius, radius), trap: trap_of(trap))
}
