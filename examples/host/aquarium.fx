// The scene that host.c plays. It finds "school" by name, and animates `current`.

/// How hard the water turns.
param current = 4.0 in 0..100

swarm = simulate(
    from: emitter(count: 1500, size: 60),
    forces: [flock(), vortex(strength: current), boundary(sphere(radius: 90))],
    min_speed: 15,
    max_speed: 50,
    warmup: 1s,
)

fish = points(swarm, size: 9, stretch: 120ms, blend: .add, color: #9fdcff)
glow = points(swarm, size: 60, opacity: 0.05, blend: .add, color: #3070b0)

main = scene(
    size: (640, 360),
    background: #030a18,
    shots: shot(
        duration: 4s,
        camera: orbit(distance: 230, elevation: 18deg),
        layers: group([glow, fish], name: "school"),
    ),
)
