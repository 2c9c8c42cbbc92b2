// Everything that looks beyond its own pixel, in two shots with a sweep between them.

param glow = 0.8
param fringe = 3.0
param lens = 2.5
param shade = 0.4
param stripe = 0.5

swarm = simulate(from: emitter(count: 300, size: 70, speed: 90))

solid = shot(
    duration: 1s,
    camera: orbit(distance: 200, focus: 160, aperture: lens),
    layers: [
        surface(sphere(30, (-45, 0, -20)), color: #ff9040, shadows: false, occlusion: false),
        group(mesh(cube, size: 35, color: #60c0ff), position: (50, -10, 40)),
        points(swarm, size: 2, blend: .opaque),
    ],
)

sparks = shot(
    duration: 1s,
    transition: .light_sweep,
    transition_time: 500ms,
    background: (0.01, 0.02, 0.06),
    layers: [
        points(swarm, size: 70, color: (3, 1.5, 0.4), blend: .add),
        rect(position: (300 * time, 100), size: (60, 800), color: color(1, 1, 1, stripe)),
    ],
)

main = scene(
    shots: [solid, sparks],
    size: (101, 75),
    fps: 10,
    sky: gradient_sky(),
    bloom: glow,
    bloom_threshold: 0.4,
    aberration: fringe,
    vignette: shade,
)
