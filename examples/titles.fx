// A title sequence: a logo disperses to music, fades into a flight through a fractal, and credits
// roll.

/// How many particles draw the logo.
param count = 60_000 in 1..4_194_304

song = audio("assets/titles.ogg", fade_out: 2s)
beat = band(song, 30, 110, smoothing: 40ms)
middle = frame_size / 2

// The logo shivers at each beat of the drum, until the third tears it loose from left to right.
logo = image("assets/logo.png")
freedom = smoothstep(2.9s, 3.6s, time - 1.2s * particle.uv.x - 0.4s * particle.random)

dust = simulate(
    from: emitter(count, center: (0, 14, 0), size: 190, speed: 0, mask: logo),
    forces: [
        curl_flow(strength: 70 * freedom + beat * (40 + 420 * freedom), frequency: 0.017),
        wind(direction: (0.15, 0.1, 1), strength: 110 * freedom, gust: 0),
        home_pull(stiffness: 60 * (1 - freedom)),
        drag(amount: mix(12, 2.5, freedom)),
    ],
)

// Fades in from one time, and out until another.
fn shown(from: float, to: float) {
    return smoothstep(from, from + 0.8s, time) * smoothstep(to, to - 0.8s, time)
}

opening = shot(
    duration: 6s,
    camera: orbit(
        distance: 240 - 5 * time,
        azimuth: keys(2s: 0deg, 8s: 16deg, curve: .bezier),
    ),
    layers: [
        points(dust, size: 4.5, color: pigment(logo).rgb * (0.8 + beat), blend: .add),
        label(
            "THE SAME BITS ON EVERY DEVICE",
            middle + (0, 260),
            size: 34,
            color: #c8d4f0,
            anchor: .center,
            tracking: 0.35,
            opacity: shown(0.6s, 4.4s),
        ),
    ],
)

hall = [
    surface(
        kleinian(),
        palette([#14585e, #3d2a1c, #c58a3e, #f6e3bb], remap(orbit_trap.w, -0.3, 0.8)),
        shadows: false,
        fog: 0.42,
        fog_color: #101830,
    ),
    light(direction: (0.55, -0.7, -0.45), color: (1.7, 1.45, 1.1), ambient: 0.06),
    light(direction: (-0.8, -0.05, 0.35), color: (0.35, 0.55, 1) * (0.8 + beat), ambient: 0),
]

credits = [
    ["PARTICLES", "emitter, simulate\ncurl_flow, points"],
    ["THE HALL", "kleinian, surface"],
    ["LETTERING", "label, in Roboto"],
    ["MUSIC", "Six sine waves"],
    ["EVERY PIXEL", "The same on a CPU\nand on Vulkan"],
]

fn credit(row: int) {
    return group(
        position: (0, 260 * row, 0),
        layers: [
            label(credits[row][0], (0, 0), size: 26, color: #ffc978, tracking: 0.3),
            label(credits[row][1], (0, 44), size: 50),
        ],
    )
}

// The credits roll up a pane that slides in from the right, so the hall stays lit beside them.
pane = group(
    position: (frame_size.x - 660 * smoothstep(3s, 4.2s, time), 0, 0),
    layers: [
        rect(size: (660, 1080), color: #04060ef6),
        rect(size: (3, 1080), color: #ffc978),
        group(
            [for row in 0..len(credits): credit(row)],
            position: (90, keys(3.4s: 1080, 14s: -620), 0),
        ),
    ],
)

eye = (keys(0s: 0.1, 9s: 0.75, curve: .bezier), 0.9, 1.3 - 0.2 * time)

flight = shot(
    duration: 14s,
    camera: look(eye, at: eye + (0.1 + 0.012 * time, -0.04, -1), fov: 58deg, roll: 0.6deg * time),
    layers: [hall, pane],
    transition: .crossfade,
    transition_time: 2s,
    outgoing: .live,
)

main = scene(
    shots: [opening, flight],
    background: #070914,
    audio: song,
    overlay: rect(color: #000000, opacity: smoothstep(18.5s, 20s, time)),
    tonemap: .aces,
    bloom: 0.25,
    vignette: 0.35,
)
