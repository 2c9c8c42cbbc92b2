// The tone maps that keep a hue, a grade, a LUT and grain.

graded = grade(
    1.2,
    5000 + 4000 * pixel.uv.y,
    0.2,
    1.1,
    0.8,
    lift: 0.01,
    gain: #ffeedd,
    gamma: 1.2,
)

main = scene(
    size: (64, 36),
    fps: 1,
    sky: vec3(1, 0.3, 0.1 + abs(sky_direction.y)) * exp2(12 * sky_direction.x),
    shots: [
        shot(1s, tonemap: .agx, post: [graded, lut("assets/warm.cube", pixel.uv.x)]),
        shot(2s, tonemap: .neutral, post: grain(0.3, size: 50, saturation: 0.5)),
    ],
)
