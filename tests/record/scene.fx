// A few particles that come and go, in a moving group, through two cameras.

param count = 12
param spin = 40deg in 0..6
param zoom = 10deg

level = keys(0s: 1, 2s: 3)

swarm = simulate(
    from: emitter(count: count, size: 70, birth: .stagger, stagger: 500ms, lifetime: 800ms),
    forces: [turbulence(strength: 18)],
)

dots = points(swarm, size: 14, shape: .dot)
rig = group(dots, position: (10 * level, 5, 0), rotation: (0, spin * time, 0), scale: (1, 0.5, 1))

main = scene(
    size: (96, 54),
    fps: 10,
    shots: [
        shot(duration: 1s, layers: [dots], camera: orbit(azimuth: 150deg * time, elevation: 20deg)),
        shot(
            duration: 1s,
            layers: [clip(rig, start: 1s, speed: -1), viewpoint("top", look(from: (0, 300, 0)))],
            camera: orbit(distance: 260, azimuth: 90deg, roll: 10deg, fov: 45deg + zoom * time),
        ),
    ],
)
