// A flock with trails, coloured from a picture, under a label and with bloom.

param speed = 60.0 in 0..200

photo = image("photo.png")
birds = simulate(
    from: emitter(count: 64, size: 40, lifetime: 2s),
    forces: [flock(radius: 25), boundary(sphere(radius: 80))],
    rate: 20,
    max_speed: speed,
)

main = scene(
    size: (96, 54),
    fps: 5,
    bloom: 0.8,
    shots: shot(
        duration: 3s,
        camera: orbit(distance: 160, azimuth: time * 20deg),
        layers: [
            curves(
                trails(birds, fraction: 0.5, samples: 6),
                width: 24,
                color: pigment(photo).rgb * 4,
            ),
            label("Kept", (60, 40), size: 260),
        ],
    ),
)
