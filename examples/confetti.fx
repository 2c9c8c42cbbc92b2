// Confetti flutters down, tumbling and glinting, and settles flat on a trophy and the floor.

trophy = model("assets/trophy.obj")
cup = place(solid(trophy, 100), (0, 50, 0))
drops = [
    for r in [90, 220]: emitter(3100, .disc, (-15, 180, 45), r, rate: 500, stop: 4s)
]

// A piece tumbles in the air. Where it lands it stops, and turns to face as the surface does.
turned = attribute(0.0)
settled = attribute(0.0)
facing = attribute(vec3(0, 1, 0))
is_falling = !particle.touching
swing = 20 * particle.random + particle.age * (3 + 3 * particle.random)

confetti = simulate(
    from: drops,
    forces: [
        force((0, -120, 0)),
        drag(2.2 + 1.6 * random(1, particle.id)),
        force(90 * (sin(swing) + 0.1, 0, cos(0.7 * swing) - 0.3), where: is_falling),
        turbulence(strength: 45, frequency: 0.012, where: is_falling),
        obstacle(plane(), friction: 1.5),
        obstacle(cup, friction: 1.5, stick: fraction(0.6)),
        update(turned, turned + 11 * dt, where: is_falling),
        update(settled, clamp(settled + (is_falling ? -3 : 7) * dt)),
        update(facing, mix(facing, particle.contact_normal, 15 * dt), where: !is_falling),
    ],
    radius: 0.1 + 0.3 * particle.random, // so that pieces lie over each other
    warmup: 2s,
)

layers = [
    light((0.5, -0.75, -0.5), #fff4e4, ambient: 0.08, shadow: 0.7),
    point_light((110, 90, -70), #a0b8ff, 0.7),
    group(mesh(quad, 4000, #262c50), rotation: (-90deg, 0, 0)),
    group(mesh(trophy, 100, #ffe8c0, gloss: 1.5), (0, 50, 0)),
    instances(
        confetti,
        quad,
        size: 3.4,
        color: [#ff2d6f, #ffc21a, #18c4ff, #ffffff, #8a4dff][particle.id % 5],
        gloss: 3,
        rotation: tumble(turned) * (1 - settled, 1 - settled, 1),
        scale: (1, 0.6, 1),
        forward: facing,
    ),
]
camera = orbit(262 - 2 * time, (time - 8) * 4deg, 28deg, (0, 47, 0), 32deg, aperture: 1)

main = scene(shot(10s, layers, camera), sky: gradient_sky(#505890, #202440), bloom: 0.3)
