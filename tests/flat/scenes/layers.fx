// Played at 108 rows, where ten screen pixels are one.

param exposure = 1.0
param on = true

paint = (0.8, 0.4, 0.0)

fn tile(x: float, y: float, color: color) => rect((x, y), 100, color)

fn pair(x: float, blend: enum) {
    return group([tile(0, 0, paint), tile(50, 0, paint)], (x, 0, 0), opacity: 0.5, blend: blend)
}

shapes = shot(1s, background: 0.5, layers: [
    pair(0, .normal), pair(200, .add), pair(400, .multiply), pair(600, .screen),
    group(pair(800, .normal), opacity: 0.5, enabled: on, name: "faded"),
    rect((102.5, 205), (55, 2), 1),
    rect((400, 300), (100, 60), 1, anchor: .bottom_right),
    rect((700, 300), 200, 1, anchor: .center, radius: 100, stroke: 30),
    group(rect(0, (100, 20), 1), (200, 500, 0), (0, 0, 90deg), scale: (2, 1, 1)),
    group(rect(0, 100, 1, anchor: .center), (500, 600, 0), (0, 0, 30deg)),
    clip(tile(700 + 100 * time, 500, 1), start: 1s, speed: 2),
])

dot = simulate(emitter(count: 1, shape: .point, speed: 0))

order = shot(1s, tonemap: .reinhard, layers: [
    rect(0, (540, 900), (0, 0, 3)),
    points(dot, 400, shape: .square, color: (1, 0, 0)),
    tile(500, 500, #40c080),
])

fn card(x: float, text: string, transition: enum) {
    return shot(1s, [tile(x, 0, 1), label(text, (0, 500), 400)], transition: transition)
}

main = scene(
    shots: [shapes, order, card(0, "a", .cut), card(800, "a", .morph), card(0, "b", .morph)],
    fps: 1,
    exposure: exposure,
    bloom: 1,
    bloom_threshold: 100,
    overlay: tile(100 * time, 950, #ff8000),
)
