// Damped motions. Each particle of a simulation has forces of its own, in the order of `Kind` in
// damping.c.

fn only(kind: int, forces: [Force]) => [for each in forces: where(each, particle.id == kind)]

fn damped(const rate: float) {
    return simulate(
        from: emitter(6, .point, center: (0, 1, 0), speed: particle.id < 5 ? 100 : 0, spread: 0),
        forces: [
            only(0, drag(10)),
            only(1, [drag(3), drag(7), force((0, -50, 0))]),
            only(2, cruise(25, 8)),
            only(3, [cruise(25, 8), drag(2)]),
            only(4, [home_pull(16), drag(0.5)]),
            only(5, [force((0, -10, 0)), boundary(plane((0, -1, 0)), .reflect)]),
        ],
        rate: rate,
    )
}

fn pair(const rate: float) {
    return simulate(
        from: emitter(2, .point, heading: (particle.id == 0 ? 1 : -1, 0, 0), speed: 1, spread: 0),
        forces: flock(cohesion: 0, alignment: 3, separation: 0, fov: 360deg),
        rate: rate,
    )
}

limited = simulate(emitter(1, .point, speed: 1000, spread: 0), drag(0.1), max_speed: 10)

damped_30 = damped(30)
damped_60 = damped(60)
damped_240 = damped(240)
pair_30 = pair(30)
pair_60 = pair(60)
pair_240 = pair(240)

main = scene(shots: [shot(duration: 1s)])
