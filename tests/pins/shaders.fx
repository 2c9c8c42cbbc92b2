// Shaders, images that a scene makes, feedback, and post effects of its own.

logo = image("../../examples/assets/logo.png")
dust = simulate(emitter(count: 60, size: 50), turbulence())

ring = abs(length(pixel.centered) - 0.6) - 0.1
checks = image_of(map((4, 3), fn(at) => vec3(vec2(at) / 3, (at.x + at.y) % 2)))

smear = feedback(
    (32, 18),
    rate: 4,
    next: fn(before) => [
        shader(sample(before, (pixel.uv - 0.5) * 0.9 + 0.5, wrap: .clamp) * 0.8),
        points(dust, size: 60),
    ],
)

fn wave(frame) => sample(frame, pixel.uv + sin(pixel.uv.yx * 9 + time) / 30, filter: .linear)

main = scene(
    size: (64, 36),
    fps: 1,
    post: effect(fn(frame) => sample(frame, pixel.uv).gbr, stage: .display),
    shots: [
        shot(1s, [
            shader(
                sample(checks, pixel.uv, filter: .cubic) +
                    texel(logo, pixel.index * 9, .mirror),
            ),
            shader(color(pixel.uv, clamp(0.5 - ring / fwidth(ring))), opacity: 0.7),
            shader(sample(logo, pixel.uv * 2, wrap: .mirror), size: (900, 500), radius: 90),
            shader(
                sample(checks, pixel.uv * 2, wrap: .repeat, filter: .nearest),
                (1200, 600),
                400,
            ),
        ]),
        shot(
            2s,
            [picture(render(points(dust, size: 90), size: (20, 10))), picture(smear)],
            post: effect(wave, reach: 70, stage: .linear),
        ),
        shot(2s, picture(blurred(checks, 216)), post: blur(keys(0s: 100, 1s: 400))),
    ],
)
