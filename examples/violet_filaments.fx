// Violet clouds that draw out long curved filaments, with wire cubes at some of their heads and
// dots at their tails.

/// How many particles there are.
param count = 20_000 in 1..4_194_304

/// How hard the flow stirs them.
param flow = 44.0 in 0..200

cloud = simulate(
    from: emitter(count: count, size: (130, 60, 70), speed: 6),
    forces: [
        clusters(count: 7, spread: 85, wander: 0.08, strength: 46, radius: 70),
        curl_flow(strength: flow, frequency: 0.013, evolution: 0.12, detail: 0.4),
        // Each wanders a little on its own, or the clouds would shrink to threads.
        force(noise3((particle.random * 900, time * 0.25)) * 4),
        force(particle.position * (-0.03, -0.3, -0.15)),
        drag(amount: 1.5),
    ],
    rate: 30,
    warmup: 8s,
)

filaments = trails(cloud, fraction: 0.04, samples: 22, interval: 5)

hue = palette(
    [#3c34f0, #7034f8, #a848ff, #e858e8, #ffb0e0],
    by: 0.45 + 0.7 * noise(particle.position * 0.013),
)

// What is near is brighter.
tint = hue.rgb * min(pow(260 / depth_of(particle.position), 2), 2.5)

main = scene(
    background: #06020f,
    shots: [
        shot(
            duration: 10s,
            camera: orbit(
                distance: keys(0s: 255, 10s: 240),
                azimuth: keys(0s: -20deg, 10s: 20deg),
                elevation: 10deg,
                target: (0, 10, 0),
            ),
            layers: [
                points(
                    cloud,
                    size: 40,
                    softness: 1,
                    color: tint,
                    opacity: 0.022,
                    blend: .add,
                    where: fraction(0.006),
                ),
                points(
                    cloud,
                    size: 2.6 + 4 * pow(particle.random, 20),
                    color: tint + 0.04,
                    opacity_variance: 0.7,
                    blend: .add,
                ),
                curves(
                    filaments,
                    taper: 0.3,
                    fade: 0.85,
                    color: tint,
                    opacity: 0.45,
                    blend: .add,
                ),
                glyphs(
                    filaments,
                    glyph: .cube,
                    space: .world,
                    size: 3,
                    rotation: particle.random * 40 + time * 0.4,
                    color: #f0dcff,
                    fade: 0.8,
                    blend: .add,
                    where: fraction(0.005),
                ),
                glyphs(
                    filaments,
                    at: .tail,
                    size: 3,
                    color: #e0b0ff,
                    fade: 0.8,
                    blend: .add,
                ),
            ],
        ),
    ],
)
