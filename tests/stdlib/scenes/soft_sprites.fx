// One sprite at the origin, and a black wall that slopes through it: at x, its z is x + lift.

param size = 600.0
param thickness = 0.5
param lift = 0.0

wall = group(mesh(quad, 400, #000000, lit: false), (0, 0, lift), (0, -45deg, 0))
white = image_of(map((2, 2), fn(at) => 1.0))

fn seen(layer: Layer, transition = .cut) =>
    shot(1s, [wall, layer], orbit(5000, fov: 2 * atan(50 / 5000)), transition: transition)

main = scene(
    fps: 1,
    shots: [
        seen(points([vec3(0)], 80, .world, .square, thickness: thickness)),
        seen(group(points([vec3(0)], size, image: white), opacity: 0.5)),
        seen(points([vec3(0)], 10)),
        seen(points([vec3(0)], 1190), .morph),
        seen(points([vec3(0)], 600)),
    ],
)
