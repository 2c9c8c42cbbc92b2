import std.sim.force (moved)

param size = 100.0
param speed = 20.0
param radius = 90.0
param amount = 0.7
param gust = 0.0
param wander = 0.0
param is_on = true

at = (10, -20, 5)

fn pushed(by: vec3) -> Force => force(by)

// Each acts on its own share of the particles, in the order of `Kind` in forces.c.
kinds = [
    attractor(at, 20, radius),
    attractor(at, -20, radius, .none),
    attractor(at, 20, radius, .linear),
    attractor(at, 20, radius, .inverse),
    vortex(at, (0, 3, 4), 30, radius, 0.3),
    home_pull(0.6),
    home_pull(0.5, (1, 2, 3)),
    drag(amount),
    cruise(25, 2),
    wind((0, 0, 2), 10, gust),
    pushed((1, 2, 3), enabled: is_on),
    pushed((1, 2, 3), enabled: false),
    pushed((0, 5, 0), where: inside(sphere(60, at)) != (particle.velocity.x > 0)),
]

tried = simulate(
    from: emitter(count: 100 * len(kinds), center: at, size: size, speed: speed),
    forces: [for i in 0..len(kinds): where(kinds[i], particle.id % len(kinds) == i)],
    rate: 10,
)

gathered = simulate(
    from: [for i in 0..3: emitter(count: 20, group: i - 1, size: size)],
    forces: [
        clusters(
            4,
            center: at,
            spread: 50,
            wander: wander,
            strength: 30,
            radius: radius / 3,
            where: particle.id < 20,
        ),
        clusters(3, .group, at, 50, wander, 30, radius / 3, where: particle.id >= 20),
        drag(2),
    ],
    rate: 10,
)

fn bouncy_floor(restitution: float) -> Force {
    let mirror = (1, -restitution, 1)
    let bounced = with(moved, position: moved.position * mirror, velocity: moved.velocity * mirror)
    return Force(motion: moved.position.y < 0 ? bounced : moved)
}

fn deadly_wall(x: float) -> Force {
    let part = (x - moved.start.x) / (moved.position.x - moved.start.x)
    let killed = with(moved, killed_at: min(moved.killed_at, mix(moved.began, 1, part)))
    return Force(motion: moved.position.x > x ? killed : moved)
}

// The last particle flies straight at the wall, and is born again there and then.
thrown = simulate(
    from: [
        emitter(
            count: 200,
            center: (0, 2, 0),
            size: 0.5,
            speed: 8,
            respawn: false,
        ),
        emitter(
            count: 1,
            shape: .point,
            speed: 4,
            heading: (1, 0, 0),
            spread: 0,
        ),
    ],
    forces: [bouncy_floor(0.5), deadly_wall(1)],
    rate: 10,
)

chosen = map(4000, fn(id) {
    return bind(record(few: fraction(0.1), many: fraction(0.5)), particle.id, id)
})

main = scene(shots: [shot(duration: 1s)])
