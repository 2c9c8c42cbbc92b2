// For color.c.

import std.film.tonemap (tone_curve)

param level = (0.18, 0.18, 0.18)

// The table keeps the curves off the host.
lights = table([level])
curved = map(
    4,
    fn(i) =>
        [for each in [.none, .aces, .agx, .neutral]: tone_curve(lights[0], each)][i],
)

param exposure = 1.0
param temperature = 6500.0
param tint = 0.0
param contrast = 1.0
param saturation = 1.0
param lift = (0.0, 0.0, 0.0)
param gain = (1.0, 1.0, 1.0)
param gamma = (1.0, 1.0, 1.0)

param amount = 0.2
param size = 30.0
param grain_saturation = 0.0

// As it is on the right, and at its default on the left.
fn sided(value, default) => pixel.uv.x > 0.5 ? value : default

graded = grade(
    sided(exposure, 1),
    sided(temperature, 6500),
    sided(tint, 0),
    sided(contrast, 1),
    sided(saturation, 1),
    sided(lift, 0),
    sided(gain, 1),
    sided(gamma, 1),
)

main = scene(
    size: (64, 36),
    fps: 10,
    background: level,
    shots: [
        shot(
            1s,
            post: grade(exposure, temperature, tint, contrast, saturation, lift, gain, gamma),
        ),
        shot(1s, post: graded),
        shot(1s, post: grain(amount, size, grain_saturation)),
    ],
)
