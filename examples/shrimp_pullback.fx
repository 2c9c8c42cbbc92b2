// One animal fills the frame, and the camera draws back until it is one of 24,000.

/// How many swim around the hero.
param count = 24_000 in 1..200_000

// The hero swims along X at a steady pace, so that the camera can stay with it.
pace = 5
hero_at = (pace * (time - 10s), 0, 0)
is_hero = particle.group == 1

swarm = simulate(
    from: [
        emitter(
            count: 1,
            shape: .point,
            center: hero_at,
            group: 1,
            speed: pace,
            heading: (1, 0, 0),
            spread: 0,
        ),
        emitter(
            count: count,
            size: (210, 70, 130),
            speed: 12,
            heading: (1, 0, 0),
            spread: 0.3,
        ),
    ],
    forces: [
        flock(
            cohesion: 0.3,
            alignment: 2.2,
            separation: 30,
            radius: 8,
            separation_radius: 4,
            where: !is_hero,
        ),
        curl_flow(strength: 15, frequency: 0.007, evolution: 0.05, where: !is_hero),
        vortex(
            axis: (0.15, 1, 0.25),
            strength: 7,
            radius: 420,
            inward: 0.55,
            where: !is_hero,
        ),
        cruise(speed: 14, strength: 1, where: !is_hero),
        obstacle(
            sphere(13, hero_at + (0, 0, 8)),
            margin: 12,
            strength: 50,
            where: !is_hero,
        ),
        boundary(box(size: (520, 190, 340)), softness: 60, strength: 14, where: !is_hero),
    ],
    rate: 30,
    max_speed: 24,
    warmup: 5s,
)

// The distance grows by a steady factor, which is what looks like a steady pull.
reach = 15 * pow(22, keys(1s: 0, 9.5s: 1, curve: .bezier))
far = smoothstep(0.9 * reach, 1.3 * reach + 170, depth_of(particle.position))
tint = mix(palette([#ff6f4a, #ffa77f, #ffdcc0], particle.random), #0a3a4c, 0.95 * far)
followed = trails(swarm, fraction: 0.02, samples: 24, interval: 3)

main = scene(
    sky: gradient_sky(zenith: #0e5068, horizon: #05202d, ground: #01070b),
    vignette: 0.45,
    shots: [
        shot(
            duration: 10s,
            camera: orbit(
                distance: reach,
                target: hero_at + (0.8, -0.4, 0),
                azimuth: keys(0s: 24deg, 10s: -18deg),
                elevation: keys(0s: 6deg, 10s: 24deg, curve: .bezier),
            ),
            layers: [
                light(
                    direction: (-0.3, -1, -0.6),
                    color: 1.2,
                    ambient: (0.2, 0.27, 0.33),
                    shadow: 0,
                ),
                light(direction: (0.6, 0.2, 0.8), color: (0.1, 0.55, 0.8), ambient: 0),
                instances(
                    swarm,
                    model: krill,
                    size: is_hero ? 12 : 2.6 + 1.4 * particle.random,
                    color: is_hero ? #ff9468 : tint,
                    swim: is_hero ? 0.1 : 0.2,
                    swim_rate: is_hero ? 0.9 : 2,
                    gloss: 0.6,
                ),
                links(
                    swarm,
                    radius: 7,
                    per_particle: 2,
                    color: #58c8e8,
                    opacity: 0.2 * (1 - far),
                    where: !is_hero,
                ),
                curves(
                    followed,
                    width: 1.3,
                    color: #7fe3ff,
                    opacity: 0.6 * (1 - far),
                    blend: .add,
                    where: !is_hero,
                ),
                glyphs(
                    swarm,
                    glyph: .ring,
                    size: 6,
                    space: .world,
                    color: #bff4ff,
                    opacity: 0.8 * (1 - far),
                    where: fraction(0.006) && !is_hero,
                ),
            ],
        ),
    ],
)
