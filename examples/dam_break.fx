// A wall of water is let go, and breaks on two pillars. Lengths are in metres.

/// Cells along the tank. The water has 8 particles for each cell that it fills.
param cells = 96 in 24..224

tank = (6, 3, 2.5)
dam = (1.75, 2, 2.5)
cell = tank.x / cells

pillars = union([
    capsule((0.4, -1.6, -0.45), (0.4, 0.1, -0.45), radius: 0.24),
    capsule((1.3, -1.6, 0.5), (1.3, -0.3, 0.5), radius: 0.3),
])

water = simulate(
    from: emitter(
        count: int(8 * dam.x * dam.y * dam.z / (cell * cell * cell)),
        shape: .box,
        center: (dam - tank) / 2,
        size: dam,
        speed: 0,
    ),
    forces: [
        liquid(size: tank, cell: cell, gravity: (0, -9.81, 0)),
        obstacle(pillars, strength: 0),
    ],
    pace: 0.5,
)

foam = palette([#0b3f7a, #1680bd, #6cc8e6, #ffffff], particle.speed / 7 + 0.1 * particle.random)
drops = points(water, size: 0.55 * cell, space: .world, color: foam, blend: .opaque, lit: true)

main = scene(
    background: #10151c,
    shots: [
        shot(
            duration: 10s,
            camera: orbit(
                distance: 8.4,
                azimuth: keys(0s: -12deg, 10s: 14deg),
                elevation: 14deg,
                target: (0, -0.3, 0),
                fov: 32deg,
            ),
            layers: [
                light(direction: (0.4, -0.75, -0.5), ambient: 0.3),
                room(size: tank + 0.04, color: #c9ced6),
                surface(intersect([pillars, box(size: tank)]), color: #d9763a),
                drops,
            ],
        ),
    ],
)
