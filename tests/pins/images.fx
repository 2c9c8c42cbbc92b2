// Images that a scene makes or chooses, as sprites, masks, pigments and a sky.

logo = image("../../examples/assets/logo.png")
sheet = image_of(map((30, 12), fn(at) => color(vec2(at) / 12, div(at.x, 10) % 2, at.y % 6 / 4)))
bar = feedback((16, 9), fn(before) => [picture(before, opacity: 0.5), rect(time * 400, 500)], 4)
either = time < 0.5 ? sheet : bar

dust = simulate(emitter(count: 40, size: 200, lifetime: 0.6s, mask: either), rate: 4)

main = scene(
    size: (64, 36),
    fps: 1,
    sky: either,
    shots: shot(
        2s,
        [
            points(
                dust,
                size: 400 * particle.random,
                color: pigment(bar) + 0.5,
                softness: 0.2,
                stretch: 0.3s,
                image: sheet,
                frames: (3, 2),
                frame: particle.age * 9,
                rotation: particle.id,
            ),
            points(dust, size: 300, blend: .opaque, lit: true, image: logo, where: fraction(0.3)),
        ],
        orbit(focus: 200, aperture: 9),
    ),
)
