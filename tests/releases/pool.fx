// A liquid that falls about a raymarched ball.

ball = sphere(radius: 16, center: (10, -20, 0))
water = simulate(
    from: emitter(
        count: 300,
        shape: .box,
        center: (-20, 0, 0),
        size: (30, 50, 30),
        speed: 0,
    ),
    forces: [liquid(size: (80, 60, 40), cell: 10), obstacle(ball, strength: 0)],
    rate: 10,
    pace: 0.4,
)

main = scene(
    size: (96, 54),
    fps: 2,
    shots: shot(
        2s,
        [surface(ball, #ff8040), points(water, size: 40)],
        orbit(distance: 110),
    ),
)
