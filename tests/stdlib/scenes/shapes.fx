ball = sphere(30, (5, 0, 0))
crate = box((60, 40, 20), (0, 10, 0), (0, 90deg, 0))

// In the order of `Kind` in shapes.c.
shapes = [
    ball,
    crate,
    capsule((-20, 0, 0), (10, 40, 0), 12),
    plane((0, 3, 4), (0, 5, 0)),
    field(length((length(point.xz) - 30, point.y)) - 10),
    union([ball, crate]),
    union([ball, crate], smooth: 15),
    intersect([ball, crate]),
    subtract(ball, crate),
    place(crate, (1, 2, 3), (0, 0, 90deg), 1.5),
]

probes = map(300 * len(shapes), fn(i) {
    let at = ((random(1, i), random(2, i), random(3, i)) - 0.5) * 100
    let seen = [
        for shape in shapes: record(
            at: at,
            distance: shape.distance,
            normal: shape.normal,
            inside: inside(shape),
        )
    ]
    return bind(seen[i % len(shapes)], [point, particle.position], [at, at])
})

room = box((40, 30, 20))
rod = capsule((-10, 0, 0), (10, 0, 0), 15)
globe = field(length(point) - 20)

// Each acts on its own 64 particles, in the order of `Rule` in shapes.c.
rules = [
    boundary(room, .reflect),
    boundary(intersect([box((30, 500, 500)), box((500, 30, 30))]), .reflect),
    boundary(room, .wrap),
    boundary(rod, .wrap),
    boundary(globe, .wrap),
    boundary(plane((0, -1, 0), (0, -15, 0)), .wrap),
    boundary(room, .kill),
    boundary(room, .contain, softness: 12, strength: 40),
    boundary(globe, .reflect),
    obstacle(sphere(20, (0, 31, 0)), margin: 15, strength: 60),
]

bounded = simulate(
    from: emitter(count: 64 * len(rules), size: 9, speed: 60, respawn: false),
    forces: [for i in 0..len(rules): where(rules[i], div(particle.id, 64) == i)],
    rate: 10,
)

main = scene(shots: [shot(duration: 1s)])
