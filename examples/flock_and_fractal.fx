// A flock that circles a Mandelbulb. One shape is both drawn and avoided.

param count = 6000

/// How hard the birds steer away from the bulb.
param wariness = 220.0 in 0..1000

island = place(mandelbulb(), scale: 60)
stone = palette([#0c1f40, #145a70, #2f8f9a, #b8d8d4], remap(orbit_trap.w, 0.65, 1.1))

birds = simulate(
    from: emitter(count, shape: .shell, size: 90, speed: 10),
    forces: [
        flock(cohesion: 1.2, radius: 9, separation_radius: 3),
        vortex(strength: 14, radius: 400, inward: 0.5),
        attractor(strength: 22, radius: 1000, falloff: .none),
        turbulence(strength: 14),
        cruise(speed: 36),
        obstacle(island, margin: 9, strength: wariness),
    ],
    max_speed: 55,
    warmup: 3s,
)

main = scene(
    sky: gradient_sky(zenith: #51709f, horizon: #1c2438, ground: #0b0c14),
    tonemap: .aces,
    bloom: 0.3,
    vignette: 0.35,
    shots: [
        shot(
            duration: 12s,
            camera: orbit(distance: 220, azimuth: 20deg + time * 3deg, elevation: 18deg),
            layers: [
                surface(island, color: stone),
                points(birds, size: 4, color: (3, 1.3, 0.35), stretch: 60ms),
                light((0.6, -0.65, -0.45), color: (1.4, 1.25, 1), ambient: 0.04, shadow: 0.95),
            ],
        ),
    ],
)
