// Simulations with so many like emitters and forces that they are the rows of tables.

import std.sim.force (moved)
import std.sim.response (Response)

// Of three kinds in turn, with some that are empty.
fn source(k: int) {
    let center = (100 * k, k % 3 == 1 ? k * time : 0, 0)
    let shape = k % 3 == 2 ? .shell : .point
    return emitter(
        k % 5,
        shape,
        center,
        k,
        k,
        speed: 0,
        lifetime: 1 + k / 8,
        lifetime_variance: 0,
    )
}

born = simulate([for k in 0..24: source(k)], rate: 8)

fn dots(count: int) => emitter(count, .point, (0, 10 * particle.id, 0), speed: 0)

heat = attribute(0.0)

pushed = simulate(dots(4), [
    for k in 1..9: [
        attractor((1e6, particle.position.y, 0), k, falloff: .none),
        force((0, 0, k * k), where: particle.id < k),
        drag(k / 36),
        update(heat, k, where: particle.id < 6 - k),
    ]
])

// Each doubles the X that it finds and adds its own number, or takes that from Z.
fn stamp(k: int) {
    let at = moved.position
    let next = k % 2 == 0 ? (2 * at.x + k, at.y, at.z) : (at.x, at.y, at.x - k)
    return Force(motion: with(moved, position: next))
}

stamped = simulate(dots(1), [for k in 0..10: stamp(k)], rate: 1)

// A particle in each lane meets a still ball, or a box that comes toward it at 4 units a second.
fn block(k: int) {
    let shape = k % 2 == 0 ? sphere(2, (10 + k, 10 * k, 0)) :
        box(4, (10 + k - 4 * time, 10 * k, 0))
    return obstacle(shape, strength: 0, response: Response(k / 10))
}

thrown = simulate(
    emitter(
        10,
        .point,
        (0, 10 * particle.id, 0),
        speed: 20,
        heading: (1, 0, 0),
        spread: 0,
    ),
    [for k in 0..10: block(k)],
)

fn count_near(radius: float) {
    var count = 0.0
    for other in neighbors(radius) {
        count += 1
    }
    return count
}

counting = simulate(
    dots(9),
    [for k in 1..7: force((count_near(10 * k + 5), 0, 0))],
    rate: 1,
)

main = scene(shots: shot(1s))
