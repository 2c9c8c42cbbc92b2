// A ball of sparks that plays a track: the kick swells it, the treble ruffles it, and a ring of
// spokes about it shows the spectrum.

/// How many sparks make the ball. The ring has half as many.
param count = 26_000 in 2..2_000_000

song = audio("assets/pulse.ogg")
bass = band(song, 30, 120, smoothing: 30ms)
treble = band(song, 3000, 16_000)
hit = onset(song, decay: 300ms)

// Each spark is on a spring to the surface, so the ball overshoots and rings.
outward = normalize(particle.position)
ripple = noise(vec4(outward * 2.2, time * 0.7))
surface = outward * (42 + 22 * bass + ripple * (5 + 24 * treble))

// The flow sweeps sparks into veins, and new ones fill the gaps.
core = simulate(
    from: emitter(
        count,
        .shell,
        size: 42,
        speed: 0,
        lifetime: 5s,
        lifetime_variance: 0.9,
    ),
    forces: [
        home_pull(stiffness: 170, target: surface),
        curl_flow(strength: 110 + 220 * loudness(song, smoothing: 400ms), frequency: 0.026),
        drag(amount: 11),
    ],
    warmup: 3s,
)

// Pitch runs from 50 Hz at the ring's front to 12 kHz at its back. Each spoke is half an octave.
spokes = 144
turn = (particle.id % spokes) / spokes
pitch = 1 - abs(2 * turn - 1)
low = 50 * pow(2, 7.4 * pitch)
station = fract(div(particle.id, spokes) * 0.618)
reach = 86 + station * (3 + 50 * band(song, low, 1.4 * low, smoothing: 30ms))

ring = simulate(
    from: emitter(div(count, 2), .point, speed: 0),
    forces: [
        home_pull(
            stiffness: 500,
            target: (sin(2 * pi * turn), 0, cos(2 * pi * turn)) * reach,
        ),
        drag(amount: 32),
    ],
    warmup: 1s,
)

heat = palette(
    [#2440ff, #8a3cff, #ff3d8b, #ffb347, #fff2d0],
    (length(particle.position) - 38) / 36,
)
shine = smoothstep(0s, 0.5s, particle.age) * smoothstep(1, 0.8, particle.life)
rainbow = palette([#ff9a4d, #ff4f9e, #a66bff, #3d8bff, #35e0ff], pitch)

camera = orbit(
    distance: keys(0s: 270, 10s: 235) - 6 * bass,
    azimuth: keys(0s: -30deg, 10s: 40deg),
    elevation: keys(0s: 18deg, 10s: 34deg),
    target: (0, -16, 0),
    roll: -10deg,
)

layers = [
    points(
        core,
        size: 100,
        softness: 1,
        color: heat,
        opacity: 0.008 + 0.014 * hit,
        blend: .add,
        where: fraction(0.012),
    ),
    points(
        core,
        size: 4 + 2 * hit,
        color: heat,
        opacity: 0.8 * shine,
        stretch: 12ms,
        blend: .add,
    ),
    points(ring, size: 5, color: rainbow, opacity: 0.5, blend: .add),
]

main = scene(
    background: #040309,
    shots: [shot(duration: 10s, camera: camera, layers: layers)],
)
