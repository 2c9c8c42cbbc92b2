// For tests/stdlib/blur.c: a shot for each form of the radius, and one among other effects.

import std.render.post (Effect)
import std.render.region (frame_pixel, pixel_index)

param radius = (0.0, 0.0)
/// How much `radius` grows in a second, in the last shot.
param growth = 0.0
/// The pattern is lit from one of these pixels to the other, and is clear elsewhere.
param first = (0, 0)
param last = (0, 0)
param brightness = 1.0
/// The share of those pixels that are lit.
param density = 1.0

fn pattern(at: ivec2) {
    let is_lit = all(at >= first) && all(at <= last) && random(at.x, at.y) < density
    return is_lit ? vec4((1, 0.5, 0.25) * brightness, 0.75) : vec4(0)
}

paint = Effect("paint", pattern(frame_pixel(pixel_index)))
shift = effect(fn(frame) => sample(frame, pixel.uv + (0.02, time / 50)), reach: 60)
dot = shader(color(9, 5, 2), position: (20 + 1000 * time, 400), size: 60)

main = scene(
    shots: [
        shot(1s, post: [paint, blur(radius.x)]),
        shot(1s, post: [paint, blur(radius)]),
        shot(1s, dot, post: [blur(radius.x + growth * time), shift, blur(radius.y)]),
    ],
    fps: 10,
    tonemap: .none,
)

size = ivec2(45, 31)
sharp = image_of(map(size, pattern), premultiplied: true)

fn texels(image: Image) {
    return map(size, fn(at) => sample(image, (at + 0.5) / size, premultiplied: true))
}

_image = texels(blurred(sharp, radius.x * 1080 / size.y))

// Its blur widens with each step, and so goes from level to level.
spreading = state(texels(sharp), fn(before, step) {
    return texels(blurred(image_of(before, premultiplied: true), 2 * step * 1080 / size.y))
})
_spread = at_step(spreading, int(time)).now
