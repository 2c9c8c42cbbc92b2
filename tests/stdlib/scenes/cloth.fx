// Sheets and a model, whose params tests/stdlib/cloth.c sets for each case.

param pull = (0.0, -980.0, 0.0)
param damping = 0.0
param air = 0.0
param breeze = 0.0
param stretch = 0.02
param shear = 0.1
param stiffness = 0.06
param turn = (0.0, 0.0, 0.0)
/// The share of it that is pinned, from the top, the bottom and the left.
param held = (-1.0, -1.0, -1.0)
/// How fast the bottom's pins turn about Y, and rise.
param wring = (0.0, 0.0)
param ground = -1000.0
param belt = 0.0
param block = (0.0, -2000.0, 0.0)

fn wrung() {
    var place = particle.home + (0, wring.y * time, 0)
    place.xz *= rotation2d(wring.x * time)
    return particle.uv.y > 0.5 ? place : particle.home
}

fn sheet_of(model, const resolution, const self_collision, const rate = 30) => cloth(
    model,
    resolution,
    pins: particle.uv.y <= held.x || 1 - particle.uv.y <= held.y || particle.uv.x <= held.z,
    forces: [
        force(pull),
        drag(damping),
        wind(strength: breeze, gust: 0),
        obstacle(place(plane(), (belt * time, ground, 0))),
        obstacle(box(40, block)),
    ],
    rotation: turn,
    pinned_at: wrung(),
    stretch: stretch,
    shear: shear,
    stiffness: stiffness,
    air_drag: air,
    self_collision: self_collision,
    rate: rate,
)

sheet = sheet_of(100, 16, true)
ghost = sheet_of(100, 16, false)
coarse = sheet_of(100, 9, false, 60)

// Equilateral triangles in 12 rows, none of which shares a vertex.
fn corner_of(i: int) {
    let cell = div(i, 6)
    let row = div(cell, 8)
    let at = (cell % 8, row) +
        [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)][i % 6]
    let x = (row & 1) == 0 ? at.x : 8 - at.x
    let place = ((x + 0.5 * (at.y & 1) - 4) / (6 * sqrt(3)), 0.5 - at.y / 12, 0)
    return record(position: place, normal: (0.0, 0.0, 1.0), color: vec3(1))
}

lattice = Mesh(map(576, corner_of), map(192, fn(i) => 3 * i + (0, 1, 2)))
patch = sheet_of(lattice, none, false)

main = scene(shot(
    9s,
    [
        light((0, 0, -1), #ffffff, 0),
        mesh(ghost, color: (particle.uv.x, particle.uv.y, 1)),
    ],
    orbit(200, 0, 0),
))
