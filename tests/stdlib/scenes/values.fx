// In the order of `Curve` in values.c.
fn curves(at: float) {
    return [
        for curve in [.linear, .bezier, .catmull_rom, .hold]: keys(
            1s: 2,
            2s ease_in: 6,
            2.5s ease_out: -1,
            4s ease_in_out: 3,
            5s: 0.5,
            curve: curve,
            at: at,
        )
    ]
}

keyed = vec4(curves(time)[0], curves(time)[1], curves(time)[2], curves(time)[3])
keyed_by_row = map(49, fn(i) => curves(i / 8))
lone = keys(3s: 7)
jump = keys(0s: 0, 1s: 1, 1s: 5, 2s: 7)
turning = keys(0s: 0deg, 2s: 720deg)
fading = keys(0s: #ff000000, 1s: #0000ff)

waves = map(64, fn(i) {
    let shapes = [.sine, .triangle, .square, .saw]
    return [for shape in shapes: oscillator(0.5, 3, 10, 90deg, shape, at: (i - 15.5) / 8)]
})
swinging = oscillator(2, (1, 2, 3))

blend = palette([#ff0000, #00ff0000, #0000ff], time)
plain = palette(#ffffff, time)

travelled = integral(keys(0s: 1, 1.3s: 3, 2.07s: 0))
counted_up = integral(keys(0s: 1, 0.777s: 4, 1.01s: -2, curve: .hold))
circled = integral((cos(40 * time), scene_time))
scattered = integral(random(0, 0, time))

noises = map(20_000, fn(i) {
    let at = (random(1, i), random(2, i), random(3, i), random(4, i)) * 200 - 100
    return record(
        by_width: [noise(at.x * 10), noise(at.xy), noise(at.xyz), noise(at)],
        near: noise(at.xyz + 0.01),
        far: noise(at.xyz + (2, 0, 0)),
        reseeded: noise(at.xyz, 1),
        drawn: random(5, i),
        next_drawn: random(5, i + 1),
        parts: noise3(at.xyz),
        near_part: noise3(at.xyz + 0.01).x,
    )
})

main = scene(shots: [shot(duration: 1s)])
