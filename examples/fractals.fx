// The eight fractals, one shot each.

lamps = [
    light(direction: (0.55, -0.7, -0.45), color: (1.5, 1.3, 1), ambient: 0.05, shadow: 0.95),
    light(direction: (-0.8, -0.05, 0.35), color: (0.35, 0.55, 1), ambient: 0),
]

fn portrait(
    subject: Layer,
    distance: float,
    azimuth = 25deg,
    elevation = 22deg,
    target: vec3 = 0,
) {
    let camera = orbit(distance, azimuth + time * 6deg, elevation, target, fov: 38deg)
    return shot(duration: 4s, layers: [subject, lamps], camera: camera)
}

fn by_trap(colors: [color], low: float, high: float) {
    return palette(colors, remap(orbit_trap.w, low, high))
}

lagoon = [#0c2450, #157a8c, #e8d2a0, #e8701c, #ffe2b0]
bronze = [#14585e, #3d2a1c, #c58a3e, #f6e3bb]
orchid = [#2b1464, #a3247c, #ff8a5c, #fff0d2]
glacier = [#0c2a66, #2f86c9, #c9f1f2, #ffffff]

// A power that is keyed makes the lobes divide.
bulb = surface(
    mandelbulb(power: keys(0s: 8, 4s: 9)),
    by_trap(lagoon, 0.68, 1.1),
    gloss: 0.5,
)

temple = surface(
    mandelbox(scale: 2.6, min_radius: 0.4),
    by_trap(bronze, 0.1, 1.3),
    gloss: 0.6,
)

sponge = surface(
    kifs(.menger, rotation: keys(0s: (0, 0, 0), 4s: (6deg, 0, 14deg), curve: .bezier)),
    palette([#ff5a1f, #f0a050, #d8d2c8], remap(length(point), 0.7, 1.35)),
)

// A cut shows the Julia set of the complex plane inside.
julia = surface(
    intersect([
        quaternion_julia(c: (-0.75, 0.22, 0.03 * time, 0.15), iterations: 14),
        plane(normal: (0, 0, 1), center: (0, 0, 0.25)),
    ]),
    by_trap(orchid, 0, 0.9),
    gloss: 0.8,
)

spindle = surface(
    subtract(
        quaternion_mandelbrot(iterations: 20),
        box(size: (6, 2, 2), center: (0, 1, 1)),
    ),
    by_trap(lagoon, 0, 0.7),
    occlusion: false,
    gloss: 0.8,
)

hall = surface(
    kleinian(),
    by_trap(bronze, -0.3, 0.8),
    shadows: false,
    fog: 0.3,
    fog_color: #1a2238,
)

crystal = surface(bicomplex(), by_trap(glacier, 0.1, 0.7), gloss: 0.8)

// Mirroring before each power is what makes the Burning Ship of the Mandelbrot set.
fn burning(z: vec3, c: vec3) => bulb_power(abs(z), 5, .latitude) + c

ember = surface(user_bulb(burning, power: 5), by_trap(orchid, 0.55, 1.2), gloss: 0.5)

main = scene(
    sky: gradient_sky(zenith: #51709f, horizon: #1c2438, ground: #0b0c14),
    tonemap: .aces,
    bloom: 0.15,
    vignette: 0.35,
    shots: [
        portrait(bulb, 3.7),
        portrait(temple, 23, target: (0, -0.6, 0)),
        portrait(sponge, 5.2, target: (0, -0.1, 0)),
        portrait(julia, 3.5, azimuth: 30deg, elevation: 32deg),
        portrait(spindle, 3.8, azimuth: -30deg, elevation: 30deg, target: (-0.55, 0, 0)),
        portrait(hall, 1.3, azimuth: 5deg, elevation: 2deg, target: (0, 0.85, 0)),
        portrait(crystal, 3.8, azimuth: -40deg, target: (-0.5, 0, 0)),
        portrait(ember, 3.8),
    ],
)
