// A Mandelbulb morphs from one power to another, and then fades into a Mandelbox.

sun = light(direction: (-0.5, -0.6, -0.55), color: (1.5, 1.35, 1.15), ambient: 0, shadow: 1)

fn bulb(power: float, tint: color, azimuth: float, transition: enum) -> Shot {
    let color = palette([tint, tint, #fff1d6, #3f9fc0], by: 2.4 * (orbit_trap.w - 0.64))
    return shot(
        duration: 4s,
        layers: [surface(mandelbulb(power), color: color, gloss: 0.5), sun],
        camera: orbit(distance: 3.6, azimuth: azimuth + time * 10deg, elevation: 20deg),
        transition: transition,
        transition_time: 3s,
        outgoing: .live,
    )
}

box = shot(
    duration: 5s,
    layers: [
        surface(
            mandelbox(),
            color: palette([#0f4a68, #7fb4c8, #e07a2a], by: orbit_trap.w),
            gloss: 0.4,
        ),
        sun,
    ],
    camera: orbit(
        distance: keys(0s: 33, 5s: 29),
        azimuth: 15deg + time * 8deg,
        elevation: 22deg,
    ),
    transition: .crossfade,
    transition_time: 1.5s,
    outgoing: .live,
)

main = scene(
    tonemap: .aces,
    exposure: 0.65,
    bloom: 0.3,
    vignette: 0.4,
    sky: gradient_sky(zenith: #3a5a90, horizon: #56607a, ground: #1a1c28),
    shots: [bulb(4, #c02a60, 0deg, .cut), bulb(8, #ff6a1e, 40deg, .morph), box],
)
