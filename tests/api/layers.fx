// For hosts: a named layer that is blended, in a named group one that is opaque, and a flat one in
// the overlay. With `-D named=false` it is the same scene with no names.
param named = true
param wind = 0.0 in -100..100
param backdrop = #000000
param steps = 2 in 0..10

fn called(layer: Layer, name: string) => constant(named) ? group(layer, name: name) : layer

swarm = simulate(
    from: emitter(count: 3, shape: .point, speed: 0, jitter: 0),
    forces: force((wind, 0, 0)),
)

dots = called(points(swarm, size: 300, color: (0.8, 0.6, 0.4), shape: .square), "dots")
block = points(swarm, size: 400, color: (0.5, 0.5, 0.5), shape: .square, blend: .opaque)

main = scene(
    size: (96, 54),
    background: backdrop,
    overlay: called(rect((0, 0), (200, 100), color: (0, 0, 0.8)), "badge"),
    shots: shot(duration: 2s + steps, camera: orbit(distance: 100, fov: 90deg), layers: [
        group(dots, position: (-80, 0, 0)),
        called(group(called(block, "block"), position: (80, 0, 0)), "holder"),
    ]),
)
