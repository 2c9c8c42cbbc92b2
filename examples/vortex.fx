// A shell of sparks drawn into a whirl: coloured by speed, with strokes along their velocity.

/// How many sparks there are.
param count = 6_000 in 1..4_194_304

/// How hard the whirl turns them.
param swirl = 400.0 in 0..1000

// The funnel that they settle on.
floor_height = -120 * exp(-length(particle.position.xz) / 34)

sparks = simulate(
    from: emitter(
        count: count,
        shape: .shell,
        size: (175, 24, 175),
        speed: 0,
        birth: .stagger,
        stagger: 6s,
        lifetime: 6s,
        lifetime_variance: 0.5,
    ),
    forces: [
        vortex(strength: swirl, radius: 130, inward: 0.42, falloff: .inverse),
        attractor(strength: 30, falloff: .none),
        force((0, 7 * (floor_height - particle.position.y), 0)),
        curl_flow(strength: 40, frequency: 0.018),
        drag(amount: 5 + 1.5 * particle.random),
    ],
    warmup: 8s,
)

tint = palette(
    [#1440e0, #6a30f0, #f03090, #ff7428, #ffd890],
    by: remap(particle.speed, 25, 74),
)

// A spark appears as it settles, and goes out before it is born again.
settled = smoothstep(0.6s, 1.4s, particle.age)
presence = settled * smoothstep(0, 0.2, 1 - particle.life)

// What is near is larger.
near = 230 / depth_of(particle.position)

main = scene(
    background: #05030c,
    shots: [
        shot(
            duration: 10s,
            camera: orbit(
                distance: keys(0s: 240, 10s: 215),
                azimuth: keys(0s: 0deg, 10s: -30deg),
                elevation: keys(0s: 32deg, 10s: 46deg),
                target: (0, -22, 0),
                roll: 12deg,
            ),
            layers: [
                vectors(
                    sparks,
                    scale: -0.18s,
                    width: 1.6 * near,
                    taper: 0.6,
                    fade: 1,
                    color: tint,
                    opacity: presence * (0.25 + 0.65 * random(2, particle.id)),
                    blend: .add,
                ),
                points(
                    sparks,
                    size: (3 + 5 * pow(random(1, particle.id), 10)) * near,
                    softness: 0.3,
                    color: tint.rgb * 1.8 + 0.06,
                    opacity: presence,
                    opacity_variance: 0.6,
                    blend: .add,
                ),
            ],
        ),
    ],
)
