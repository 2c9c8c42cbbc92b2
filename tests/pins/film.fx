// Every transition, tone map and part of the look, over values that are keyed in each way.

wobble = oscillator(shape: .square) + oscillator(shape: .saw) + integral(time)
position = (
    keys(0s ease_in: -1, 1s ease_out: 1, 2s: 0, curve: .linear),
    keys(0s: 0, 0.4s: 0.5, 2s: -0.5, curve: .catmull_rom),
    keys(0s: 0, 0.4s: 0.5, curve: .hold),
)

fn block(size: float) -> Layer {
    let glow = keys(
        0s handles(0.2, 0, 0.4, 1): 1,
        1s ease_in_out: 4,
        2s: 2,
        curve: .bezier,
    )
    return group(mesh(cube, size, (glow, 1.5, 0.5)), position, rotation: (0.4, wobble, 0))
}

lens = orbit(distance: 6, elevation: 10deg, focus: 4, aperture: 0.2)

main = scene(
    size: (64, 36),
    fps: 1,
    background: #102030,
    sky: gradient_sky(),
    sky_rotation: (0.3, 0, 0.2),
    tonemap: .aces,
    exposure: keys(0s: 0.8, 5s: 1.4),
    bloom: 0.6,
    bloom_threshold: 0.8,
    vignette: 0.4,
    aberration: 2,
    shots: [
        shot(1s, block(2), lens, transition: .cut),
        shot(1s, block(3), lens, transition: .morph, outgoing: .live),
        shot(1s, block(2), lens, .crossfade, outgoing: .frozen, tonemap: .reinhard),
        shot(1s, block(2), lens, .light_sweep, tonemap: .reinhard_extended, background: #402010),
        shot(1s, block(2), lens, tonemap: .none),
    ],
)
