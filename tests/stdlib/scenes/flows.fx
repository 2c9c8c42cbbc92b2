param radius = 0.0
param reach = 1000.0
param detail = 0.35
param offset = 0.0
param seed = 0

center = (30, -10, 20)

// Rows come in sevens: a place, and then a quarter to each side of it along X, Y and Z.
fn probe(row: int) {
    let nth = div(row, 7)
    let side = row % 7 - 1
    let nudge = [(1, 0, 0), (0, 1, 0), (0, 0, 1)][side >> 1] * (side % 2 == 0 ? 0.25 : -0.25)
    let u = (random(1, nth), random(2, nth), random(3, nth))
    return center + floor((2 * u - 1) * reach) + nudge
}

flows = map(7 * 1000, fn(row) {
    let curl = curl_flow(40, 0.01, 0.2, detail, offset, center, radius)
    let felt = record(
        at: particle.position - center,
        curl: curl.acceleration,
        turbulence: turbulence(40, 0.01, 0.2, seed).acceleration,
    )
    return bind(felt, particle.position, probe(row))
})

main = scene(shots: [shot(duration: 1s)])
