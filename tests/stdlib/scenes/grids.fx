import std.core.grid
import std.core.staggered

/// How far beyond the box the points lie, as a multiple of its size.
param spread = 1.4
param heavy = 1.0

box = grid.regular((5, 4, 3), corner: (-1, 2, 0.5), spacing: (0.5, 0.25, 2))
sheet = grid.covering(size: (2.5, 1), cell: 0.3, center: (0.25, 2.5, 99))
slab = grid.regular((5, 1, 3), corner: (-1, 2, 0.5), spacing: (0.5, 1, 2))

fn noise_at(i: int, salt: int) => random(hash(i * 16 + salt)) - 0.5

points = map(300, fn(i) {
    let offset = (noise_at(i, 0), noise_at(i, 1), noise_at(i, 2))
    return (0.25, 2.5, 3.5) + offset * (2.5, 1, 6) * spread
})

// Linear along each axis, so interpolation is exact.
fn cubic(p: vec3) => 3 + dot((2, -5, 0.5), p) + p.x * p.y * p.z
fn linear(p: vec3) => (p.x + 2 * p.y, 3 * p.y - p.z, p.x - 7 * p.z)

sampled = map(len(points), fn(i) {
    let p = points[i]
    let values = grid.fill(box, cubic)
    let vectors = grid.fill(box, linear)
    let flat = grid.fill(sheet, fn(at) => cubic((at.x, at.y, 1)))
    return record(
        value: grid.sample(box, values, p),
        slope: grid.gradient(box, values, p),
        vector: grid.sample(box, vectors, p),
        along_y: grid.gradient(box, vectors, p)[1],
        whole: grid.sample(box, map(box.cells, fn(at) => at.x), p),
        red: grid.sample(box, map(box.cells, fn(at) => color(at.x, 0, 0)), p).r,
        cell: grid.cell_at(box, p),
        flat: grid.sample(sheet, flat, p),
        flat_slope: grid.gradient(sheet, flat, p),
        thin: grid.gradient(slab, grid.fill(slab, cubic), p).y,
    )
})

// A neighbouring row that is read with no weight would still overflow.
at_last_center = map(1, fn(i) {
    let values = map(box.cells, fn(at) => at.x == 0 ? -3e38 : 3e38)
    let p = grid.center_of(box, (4, 1, 1))
    return (grid.sample(box, values, p), grid.gradient(box, values, p).x)
})

amounts = map(len(points), fn(i) => (noise_at(i, 3) * heavy, i == 0 ? 1e4 : 1e-3))
splatted = grid.splat(box, points, amounts)
counts = grid.splat(sheet, map(100_000, fn(i) => points[i % 300].xy))
nothing = grid.splat(sheet, map(0, fn(i) => vec2(0)))

flow = staggered.fill(box, linear)
flow_at = map(len(points), fn(i) => staggered.sample(box, flow, points[i]))
outflow = staggered.divergence(box, flow)
slopes = staggered.gradient(box, grid.fill(box, fn(p) => p.x + 4 * p.y))[1]
masses = map(len(points), fn(i) => float(i % 3))
carried =
    staggered.splat(box, points, map(len(points), fn(i) => linear(points[i])), masses)[1]

main = scene(shots: [shot(duration: 1s)])
