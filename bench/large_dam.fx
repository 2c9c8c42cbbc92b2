// The dam of dam.fx on 256 cells an axis, with 4,194,304 particles: eight in each cell of a block.

water = simulate(
    from: emitter(
        count: 4_194_304,
        shape: .box,
        center: (-1.37, -1.37, -1.37),
        size: 1.26,
        speed: 0,
    ),
    forces: [liquid(size: 4, cell: 0.015625, gravity: (0, -9.81, 0))],
    rate: 120,
)

main = scene(
    size: (960, 540),
    fps: 120,
    shots: [
        shot(
            duration: 1s,
            camera: orbit(distance: 9, azimuth: 30deg, elevation: 20deg),
            layers: [points(water, size: 1, color: #1450a0)],
        ),
    ],
)
