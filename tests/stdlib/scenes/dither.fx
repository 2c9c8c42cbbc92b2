// Slow, dark gradients of every kind, a second each, and then colours that bytes hold. The frame is
// 256 by 108.

param ground = (0.0, 0.0, 0.0)
param tint = #080c14
param level = (0.0, 0.0, 0.0)
param aperture = 0.0

one = simulate(emitter(1, .point, speed: 0))
two = simulate(emitter(2, .point, center: (particle.id * 80 - 40, 0, 0), speed: 0))

halo = points(one, size: 900 + 300 * time, softness: 1, color: tint, blend: .add)
dim = light(color: 0.02, ambient: 0.004, shadow: 0)

// Column x has the bytes x, 255 - x and 7 x, as a file would give them.
chart = map((256, 8), fn(at) {
    let bytes = vec3(ivec3(at.x, 255 - at.x, 7 * at.x) & 255) / 255
    let linear = [
        for k in 0..3: bytes[k] <= 0.04045 ? bytes[k] / 12.92 : pow((bytes[k] + 0.055) / 1.055, 2.4)
    ]
    let halves = uvec3(ivec3(vec3(linear[0], linear[1], linear[2]) * 65_535 + 0.5))
    return uvec2(halves.x | (halves.y << 16), halves.z | 0xffff0000)
})
chart_image = Image((256, 8), chart, map(1, fn(i) => 0))

main = scene(
    size: (256, 108),
    fps: 2,
    background: ground,
    shots: [
        shot(1s, halo),
        shot(
            1s,
            [
                room(),
                mesh(ball, size: 60),
                surface(
                    sphere(40, (70, 0, 0)),
                    shadows: false,
                    fog: 0.004,
                    antialias: .none,
                ),
                dim,
            ],
            orbit(distance: 120, focus: 60, aperture: aperture),
            transition: .crossfade,
            transition_time: 0.5s,
        ),
        shot(
            1s,
            picture(chart_image, opacity: 0.013),
            transition: .light_sweep,
            transition_time: 0.5s,
        ),
        shot(
            1s,
            camera: orbit(distance: 54, fov: 90deg),
            layers: [
                points(one, size: 200, shape: .square, color: tint, blend: .opaque),
                instances(two, cube, size: 12, color: tint, swim: 0, lit: false),
                picture(chart_image, size: (2560, 80)),
                rect((0, 100), (300, 200), tint),
                rect((0, 760), (2560, 320), level),
            ],
        ),
    ],
)
