// At 108 rows, a unit of the plane Z = 0 is a pixel, and the lens blurs that plane by a disc of
// radius `aperture`.

param show = 0
param at = (0.0, 0, 0)
param size = 8.0
param rotation = 0.0
param frame = 0.0
param aperture = 0.0

// Its left column is clear, and its top row a quarter opaque.
ramp = image_of(map((8, 4), fn(at) {
    return color(at.x / 2, at.y / 4, 1, at.x == 0 ? 0 : at.y == 0 ? 0.25 : 1)
}))

// Frames of 44 by 22 texels. Each is black in every other texel, and its number's bits in the rest.
sheet = image_of(map((132, 44), fn(at) {
    let number = div(at.x, 44) + 3 * div(at.y, 22) + 1
    return vec3(ivec3(number, number >> 1, number >> 2) & 1) * (2 * ((at.x + at.y) & 1))
}))

fn one(case: int, blend: enum, image, frames = (1, 1)) {
    return points(
        [at], size, .world, .square, color(1, 0.5, 2), 0.5, blend, image: image, frames: frames,
        frame: frame, rotation: rotation, enabled: show == case,
    )
}

main = scene(size: (160, 108), shots: shot(
    1s,
    [
        one(0, .alpha, ramp),
        one(1, .add, ramp),
        one(2, .opaque, ramp),
        one(3, .alpha, sheet, (3, 2)),
        one(4, .alpha, none),
    ],
    orbit(distance: 54, fov: 90deg, focus: 27, aperture: aperture),
))
