// One ramp of exposure that runs on across a cut, with bloom that follows it.

bulb = surface(
    mandelbulb(),
    color: palette([#ff5a1e, #ffb347, #fff1d6, #5fb4c9], by: 2.6 * (orbit_trap.w - 0.68)),
    gloss: 0.7,
)

sun = light(direction: (-0.55, -0.45, -0.5), color: (2.4, 2, 1.5), ambient: 0, shadow: 1)

main = scene(
    tonemap: .aces,
    exposure: keys(0s ease_in: 0.03, 5s ease_in_out: 1, 8s: 0.4),
    bloom: keys(0s: 0.2, 5s: 1, 8s: 0.4),
    vignette: 0.5,
    sky: gradient_sky(zenith: #3560a8, horizon: #3c4668, ground: #14121c),
    shots: [
        shot(
            duration: 4s,
            layers: [bulb, sun],
            camera: orbit(
                distance: keys(0s: 4, 4s: 3.4),
                azimuth: time * 8deg,
                elevation: 12deg,
            ),
        ),
        shot(
            duration: 4s,
            layers: [bulb, sun],
            camera: orbit(
                distance: 1.55,
                target: (0, 0.35, 0),
                azimuth: 20deg + time * 4deg,
                elevation: 18deg,
                focus: keys(0s: 0.62, 4s: 1.05, curve: .bezier),
                aperture: 0.012,
            ),
        ),
    ],
)
