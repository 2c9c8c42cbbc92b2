// One calm turn about a Mandelbulb, which loops without a seam.

length_of_turn = 12s

// It rises and falls once a turn, so that the move reads as a flight and not as a spin.
swell = 0.5 - 0.5 * cos(2 * pi * time / length_of_turn)

bulb = surface(
    mandelbulb(),
    color: palette(
        [#0c2450, #157a8c, #e8d2a0, #e8701c, #ffe2b0],
        remap(orbit_trap.w, 0.68, 1.1),
    ),
    gloss: 0.5,
)

main = scene(
    sky: gradient_sky(zenith: #51709f, horizon: #1c2438, ground: #0b0c14),
    tonemap: .aces,
    bloom: 0.15,
    vignette: 0.35,
    shots: [
        shot(
            duration: length_of_turn,
            camera: orbit(
                distance: 3.3 - 0.8 * swell,
                azimuth: keys(0s: 0deg, (length_of_turn): 360deg),
                elevation: 14deg + 26deg * swell,
            ),
            layers: [
                bulb,
                light((0.6, -0.65, -0.45), color: (1.5, 1.25, 0.95), ambient: 0.04, shadow: 0.95),
                light((-0.6, -0.1, 0.75), color: (0.5, 0.8, 1.4), ambient: 0),
            ],
        ),
    ],
)
