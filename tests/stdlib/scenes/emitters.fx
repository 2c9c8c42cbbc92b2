param jitter = 0.6
param spread = 1.0

center = (10, 20, 30)

// In the order of `Kind` in emitters.c.
shapes = [.sphere, .shell, .box, .disc, .point, .line, .grid]

fn source(i: int) {
    return emitter(1800, shapes[i], center, (40, 20, 10), group: 10 + i, speed: 7,
        heading: (0, 3, 4), spread: spread, jitter: jitter)
}

every = simulate(from: [for i in 0..len(shapes): source(i)])
born = map(every.count, fn(id) {
    let p = every.shown[id]
    return record(home: p.home - center, uv: p.uv, random: p.random, forward: p.forward)
})

twin = emitter(count: 50)
pair = simulate(from: [twin, twin])
more = simulate(from: [emitter(count: 50, enabled: false), twin, twin])
reseeded = simulate(from: emitter(count: 50, seed: 2))

main = scene(shots: [shot(duration: 1s)])
