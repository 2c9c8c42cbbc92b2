// The tone maps that keep a hue.

main = scene(
    size: (64, 36),
    fps: 1,
    sky: vec3(1, 0.3, 0.1 + abs(sky_direction.y)) * exp2(12 * sky_direction.x),
    shots: [shot(1s, tonemap: .agx), shot(1s, tonemap: .neutral)],
)
