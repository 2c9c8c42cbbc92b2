// Water under rough use. Most of it is in a tank of 2 x 2 x 1 with cells of 0.125.

param depth = 1.0
param stirring = false
param shaking = 0.0
param thickness = 0.01

tank = liquid(size: (2, 2, 1), cell: 0.125, gravity: (0, -9.81, 0))

fn solid(shape: Shape) => obstacle(shape, strength: 0)

// A ball stirs for 8 s and is lifted out. Shaking lasts 30 s, and drag then calms the pool.
stirrer = sphere(0.35, (0.6 * sin(3 * time), -0.6 + 3 * smoothstep(8, 10, time), 0))
pool = simulate(
    from: emitter(8192, .box, center: (0, depth / 2 - 1, 0), size: (2, depth, 1), speed: 0),
    forces: [
        tank,
        obstacle(stirrer, strength: 0, enabled: stirring),
        force(shaking * (sin(4 * time), sin(7 * time), 0), enabled: time < 30s),
        drag(3, enabled: time >= 30s),
    ],
)

// 8 particles for each of the 512 cells in the lowest quarter of the tank.
poured = simulate(
    from: emitter(
        4096,
        .disc,
        center: (0.3, 0.8, 0),
        size: 0.2,
        birth: .stagger,
        stagger: 2s,
        speed: 2,
        heading: (0, -1, 0),
        spread: 0,
    ),
    forces: [tank, drag(3, enabled: time >= 3s)],
)

// 16 particles a cell, which come late and are born again.
renewed = simulate(
    from: emitter(4096, .box, (0, -0.875, 0), (2, 0.25, 1), speed: 0, lifetime: 0.6s, active: time > 0.1s ? 1 : 0),
    forces: [tank, drag(3)],
)

// A closed cup of 1 x 1.5 x 1, two thirds full, is shaken for 2 s. Its walls lie across cells.
cup = place(
    subtract(box((1, 1.5, 1) + 2 * thickness), box((1, 1.5, 1))),
    position: (0.03 + 0.25 * sin(5 * time) * smoothstep(2, 1.5, time), -0.02, 0.02),
)
in_cup = simulate(
    from: emitter(4096, .box, center: (0.03, -0.27, 0.02), size: 1, speed: 0),
    forces: [
        liquid(size: (2, 2, 1.5), cell: 0.125, gravity: (0, -9.81, 0)),
        solid(cup),
        drag(3, enabled: time >= 2s),
    ],
)

// It lands at nearly 2 cells a step.
on_shelf = simulate(
    from: emitter(1500, .box, center: (0, 120, 0), size: (36, 24, 36), speed: 0),
    forces: [
        liquid(size: (60, 300, 60), gravity: (0, -981, 0)),
        solid(box((200, thickness, 200), (0, -100, 0))),
    ],
)

main = scene(shots: [shot(duration: 1s)])
