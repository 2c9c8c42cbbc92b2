// A school that streams round a figure of eight, with tapered trails.

/// How many fish swim.
param count = 4_500 in 1..4_194_304

/// Their cruising speed.
param speed = 46.0 in 0..200

/// How far they may stray from the path.
param tube = 20.0 in 0..60

eight = path(shape: .figure8, radius: 135, height: 46, rotation: (58deg, 0, 9deg))

// Each starts somewhere on the path, already heading along it.
start = along(eight, particle.random)
ahead = along(eight, particle.random + 0.01) - start

school = simulate(
    from: emitter(
        count: count,
        center: start,
        size: 14,
        heading: ahead,
        spread: 0.1,
        speed: speed,
    ),
    forces: [
        follow_path(
            eight,
            strength: 130,
            tube: tube * (0.6 + 1.2 * pow(random(9, particle.id), 5)),
        ),
        flock(
            cohesion: 0.3,
            alignment: 0.3,
            separation: 30,
            radius: 4,
            separation_radius: 2.5,
        ),
        curl_flow(strength: 30, frequency: 0.03, evolution: 0.25),
        cruise(speed: speed * (0.8 + 0.4 * random(3, particle.id)), strength: 4),
    ],
    rate: 30,
    neighbor_limit: 12,
    warmup: 4s,
)

// Warm on one loop and cold on the other.
tint = palette(
    [#1450ff, #10b4f0, #7cf4e0, #ffd890, #ff8a30, #ff3c50],
    by: 0.5 + particle.position.x / 300 + 0.3 * (random(5, particle.id) - 0.5),
)

// What is near is larger and brighter.
near = 250 / depth_of(particle.position)

wakes = trails(school, fraction: 0.12, samples: 10, interval: 3)

// Specks that hang in the water all round, for a sense of depth.
specks = simulate(
    emitter(count: 500, shape: .box, size: (520, 300, 380), speed: 1.5),
    rate: 1,
)

main = scene(
    background: #02060f,
    shots: [
        shot(
            duration: 10s,
            camera: orbit(
                distance: keys(0s: 275, 10s: 255),
                azimuth: keys(0s: -20deg, 10s: 20deg),
                elevation: keys(0s: 12deg, 10s: -4deg),
                target: (0, -8, 0),
            ),
            layers: [
                points(
                    specks,
                    size: 0.9,
                    space: .world,
                    color: #3878b8,
                    opacity_variance: 0.9,
                    fade: 0.8,
                ),
                curves(
                    wakes,
                    width: 2 * near,
                    taper: 0.9,
                    color: tint,
                    opacity: 0.5 * near * near,
                    blend: .add,
                ),
                points(
                    school,
                    size: (3 + 5 * pow(random(7, particle.id), 6)) * near,
                    color: (tint.rgb * 1.6 + 0.15) * near * near,
                    softness: 0.25,
                    stretch: 12ms,
                    opacity_variance: 0.7,
                    blend: .add,
                ),
            ],
        ),
    ],
)
