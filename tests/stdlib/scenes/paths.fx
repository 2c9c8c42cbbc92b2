param reverse = false

circle = path(.circle, (5, 6, 7), 50, rotation: (90deg, 0, 0))
eight = path(.figure8)
stops = [(-90, 0, 0), (-70, 20, 0), (0, 40, 30), (90, 0, 0)]

fn points_at(u: float) {
    return record(
        circle: along(circle, u),
        eight: along(eight, u),
        helix: along(path(.helix, radius: 30, height: 60, turns: 2.5), u),
        line: along(path(.line, (0, 1, 0), 40), u),
        spline: along(path(.spline, points: stops), u),
        ring: along(path(.spline, points: stops, closed: true), u),
    )
}

// Rows 100 to 500 are from 0 to 1.
samples = map(601, fn(i) => points_at((i - 100) / 400))
now = along(eight, time)

school = simulate(
    from: emitter(count: 64),
    forces: [
        follow_path(circle, tube: 10, reverse: reverse, where: particle.id < 32),
        follow_path(path(.figure8, height: 0), tube: 8, where: particle.id >= 32),
    ],
    rate: 20,
    max_speed: 25,
)

rings = simulate(
    from: emitter(count: 4),
    forces: follow_path(path(radius: 40 + 20 * particle.id), tube: 0),
    rate: 20,
    max_speed: 25,
)

main = scene(shots: [shot(duration: 1s)])
