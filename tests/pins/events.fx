// Rates, each kind of event, and three generations.

heat = attribute(particle.random)

rockets = simulate(
    emitter(20, .disc, size: 20, rate: 15, stop: 0.8s, speed: 90, lifetime: 0.4s),
    [force((0, -200, 0)), obstacle(plane(center: (0, -10, 0))), update(heat, heat + dt)],
    rate: 20,
)

sparks = simulate(
    [
        emitter(
            60,
            on: [births(rockets), deaths(rockets)],
            each: 2.5,
            inherit: 0.5,
            lifetime: 0.3s,
        ),
        emitter(
            20,
            on: collisions(rockets),
            heading: impact.normal,
            spread: 0.2,
            speed: impact.speed,
        ),
        emitter(20, on: when(rockets, heat > 0.6), size: 3),
    ],
    rate: 20,
)

glitter = simulate(
    emitter(300, on: sparks, rate: 12, speed: 5, lifetime: 0.3s),
    rate: 15,
)

main = scene(
    size: (96, 54),
    fps: 3,
    shots: shot(1s, points(glitter, size: 20 + 20 * of(parent, of(parent, heat)))),
)
