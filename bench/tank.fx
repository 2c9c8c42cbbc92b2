// Water 8 cells deep sloshes in a tank of 64 x 64 cells, and never reaches its lid. So the tank's
// height changes only the number of dry cells.

param height = 12 // in cells

cell = 1 / 16

water = simulate(
    from: emitter(
        count: 8 * 64 * 8 * 64,
        shape: .box,
        center: (0, 4 * cell, 0),
        size: (4, 8 * cell, 4),
        speed: 0,
    ),
    forces: [
        liquid(
            center: (0, height * cell / 2, 0),
            size: (4, height * cell, 4),
            cell: cell,
            gravity: (0.3, -9.81, 0.1),
            separation: 0,
        ),
    ],
    rate: 120,
)

main = scene(shots: [
    shot(
        duration: 4s,
        camera: orbit(distance: 9, azimuth: 30deg, elevation: 20deg),
        layers: [points(water, size: 3, color: #1450a0)],
    ),
])
