// Schools of krill drift through deep water, each turning as one.

/// How many swim.
param count = 4_000 in 1..200_000

schools = simulate(
    from: emitter(
        count: count,
        size: (120, 50, 70),
        speed: 14,
        heading: (1, 0, 0),
        spread: 0.4,
    ),
    forces: [
        flock(
            cohesion: 0.25,
            alignment: 2.6,
            separation: 46,
            radius: 11,
            separation_radius: 5.5,
        ),
        clusters(count: 5, spread: 95, wander: 0.07, strength: 15, radius: 70),
        curl_flow(strength: 9, frequency: 0.011),
        cruise(speed: 19, strength: 1.2),
        boundary(box(size: (330, 170, 260)), softness: 50, strength: 30),
    ],
    min_speed: 9,
    max_speed: 30,
    rate: 30,
    max_acceleration: 60,
    turn_rate: 5,
    warmup: 5s,
)

// Red light is the first that water takes.
far = smoothstep(130, 340, depth_of(particle.position))
tint = mix(palette([#ff7a55, #ffb08a, #ffe2c8], particle.random), #0f4a5e, 0.92 * far)

main = scene(
    background: #04202d,
    shots: [
        shot(
            duration: 10s,
            camera: orbit(
                distance: keys(0s: 235, 10s: 200),
                azimuth: keys(0s: -14deg, 10s: 16deg),
                elevation: 4deg,
            ),
            layers: [
                light(
                    direction: (0.3, -1, -0.45),
                    color: 1.25,
                    ambient: (0.2, 0.3, 0.37),
                    shadow: 0,
                ),
                instances(schools, model: krill, size: 3 + 1.6 * particle.random, color: tint),
                links(
                    schools,
                    radius: 8,
                    per_particle: 2,
                    limit: 1_000,
                    color: #7fdcf0,
                    opacity: 0.3,
                    where: fraction(0.25),
                ),
            ],
        ),
    ],
)
