// A ball and a wall as one surface. A second ball, two cubes and a point wait behind the camera.
// The camera looks down -Z, and its frame is as high as it is far.

param distance = 8.0
param radius = 1.0
param growth = 0.0
param position = (0.0, 0.0, 0.0)
param scale = (1.0, 1.0, 1.0)
param wall = 0.0
param sun = 0.0
param sun_direction = (0.0, 0.0, -1.0)
param ambient = 1.0
param shadows = false
param occlusion = false
param gloss = 0.0
param fog = 0.0
param stripe = 0.0
param trapped = 0.0
param deep = 0.0
param shown = true
param pebble = (0.0, 0.0, 100.0)
param cube_at = (0.0, 0.0, 100.0)
param screen_at = (0.0, 0.0, 1000.0)
param spark_at = (0.0, 0.0, 100.0)

ball = sphere(radius + growth * time)
backing = box(size: wall < 0 ? (6, 6, 0.5) : 0, center: (0, 0, wall < 0 ? wall - 0.25 : 0))
both = with(union([ball, backing]), trap: vec4(0, 0.5, 0, point.z))
paint = (1, stripe * step(0, point.x), stripe * step(0, surface_normal.y)) +
    trapped * vec3(0, orbit_trap.yw)

spark = simulate(from: emitter(count: 1, shape: .point, center: spark_at, speed: 0))

main = scene(shots: [
    shot(
        duration: 2s,
        camera: orbit(distance, fov: 2 * atan(0.5)),
        layers: [
            group(
                surface(
                    both,
                    paint,
                    shadows,
                    occlusion,
                    gloss,
                    fog,
                    fog_color: (0, 0, 1),
                    shadow_softness: 1deg,
                    occlusion_size: 0.1,
                    enabled: shown,
                ),
                position: position,
                scale: scale,
            ),
            surface(sphere(0.2, pebble), (0, 0, 1), false, false, gloss: 0, antialias: .none),
            group(mesh(cube, color: (0, 1, 0), lit: false), position: cube_at),
            group(mesh(cube, size: 8, color: (0, 1, 0)), position: screen_at),
            points(spark, size: 60, shape: .square, color: (0, 1, deep * depth_of(particle.position))),
            light(sun_direction, color: sun, ambient: ambient, shadow: 1),
        ],
    ),
])
