param late = 0.0 // is added to the emitters' clock
param lifetime = 0.0
param floor_height = -1e9
param first_part = 0.0
param far = 10_000.0

born_at = attribute(time)
lived = attribute(0.0)

// In the order of `Route` in births.c.
clock = time + late
routes = [
    (600 * (clock - late) - 300, 0, 0),
    50 * (cos(2 * pi * clock), sin(2 * pi * clock), 0),
    keys(0s: (0, 0, 0), 0.505s: (100, 0, 0), curve: .hold),
]

streams = simulate(
    from: [
        for route in routes: emitter(
            6000,
            .point,
            center: route,
            birth: .stagger,
            stagger: 1s,
            lifetime: lifetime,
            lifetime_variance: 0,
            speed: 10,
            spread: 0,
        )
    ],
    forces: [
        force((0, 0, -4)),
        update(born_at),
        update(lived, lived + dt),
        boundary(plane((0, 0, 1), (0, 0, -floor_height)), .kill),
    ],
)

switched = simulate([
    emitter(1000, birth: .stagger, stagger: 1s, lifetime: 1s, active: time > 2s ? 1 : first_part),
    emitter(1000, birth: .stagger, stagger: 1s, enabled: time < 0.5s || time >= 2.01s),
    emitter(1000, enabled: time >= 2.005s),
    emitter(1000, birth: .stagger, stagger: 1s, lifetime: 0.5s, respawn: time >= 2s),
])

latch = attribute(0.0)
kicked = simulate(emitter(100, birth: .stagger, stagger: 0.11s, speed: 0), [
    force(particle.age == 0 ? (10 / dt, 0, 0) : 0),
    update(latch, particle.age == 0 ? 1 : latch),
])

// A first step of nearly a day, and then ordinary ones.
old = simulate(emitter(1, .point, speed: 0), pace: time < 0.01 ? 86_390 * 60 : 1)

drifting = simulate(emitter(100, center: (far, 0, 0), size: 5, speed: 1.5, heading: (1, 0, 0), spread: 0))

// What follows the clock, for particles that are close together.
gusts = map(64, fn(i) {
    let near = with(particle, position: (0.01 * i, 0, 0), id: i)
    let still = bind(near, particle, Particle())
    return record(
        wind: of(still, wind(gust: 1).acceleration.x),
        anchor: of(with(still, position: 0), clusters(64, strength: 1000, radius: 1000, wander: 1).acceleration.x),
        chance: random(1, i, time),
    )
})

main = scene(shots: [shot(duration: 1s)])
