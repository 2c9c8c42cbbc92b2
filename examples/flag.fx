// A flag flies from a pole in a gusty wind.

/// The wind's speed.
param breeze = 380.0 in 0..1500
/// Particles along the flag.
param cells = 80 in 8..256
param preroll = 2s in 0s..10s

pole = capsule((0, -400, 0), (0, 54, 0), 1.8)

flag = cloth(
    size: (150, 100),
    resolution: cells,
    pins: .left,
    center: (76.5, 0, 0),
    forces: [
        force((0, -400, 0)),
        wind(direction: (1, 0.08, -0.1), strength: breeze, gust: 0.4),
        turbulence(strength: 0.16 * breeze, frequency: 0.015, evolution: 2.5),
        obstacle(pole),
    ],
    stiffness: 0.018,
    warmup: preroll,
)

// Its design is a sun over the sea. `sample(image("flag.png"), particle.uv)` would print a picture.
at = particle.uv * (150, 100)
depth = at.y - 60 + 2.5 * sin(at.x / 4.8)
sea = depth < 18 && fract(depth / 12) < 0.4 ? #fff8ec : #1658a8
design =
    at.x < 4 ? #fff8ec : depth > 0 ? sea : distance(at, (66, 46)) < 26 ? #ffc030 : #d83420

layers = [
    light((0.72, -0.45, -0.53), #fff2dc, ambient: 0.02, shadow: 0.85),
    mesh(flag, color: design, gloss: 0.03),
    surface(pole, #c8ccd0, gloss: 0.8, occlusion: false),
    group(mesh(ball, 9, #ffc040, gloss: 1.5), (0, 58, 0)),
]
camera = orbit(290, (time - 6) * 2deg, -12deg, (66, -8, 0), 32deg)

main = scene(shot(10s, layers, camera), sky: gradient_sky(#1850b0, #90c0f0, #607078))
