param pace = 1.0
param min_speed = 0.0
param max_speed = 1000.0
param max_acceleration = 1000.0
param turn_rate = 6.0

param stagger = 0.0
param lifetime = 0.0
param variance = 0.0
param respawn = true
param active = 1.0
param spread = 1.0

fn seen(particles: Particles) {
    return map(particles.count, fn(id) {
        let p = particles.shown[id]
        return record(at: p.position, v: p.velocity, forward: p.forward, speed: p.speed, age: p.age,
            life: p.life, lifetime: p.lifetime, random: p.random, live: p.alive)
    })
}

flying = seen(simulate(
    from: emitter(count: 16),
    forces: [force((0, -30, 0)), force((40 * time, 0, 0))],
    rate: 10,
    pace: pace,
    min_speed: min_speed,
    max_speed: max_speed,
    max_acceleration: max_acceleration,
    turn_rate: turn_rate,
))

turning = seen(simulate(
    from: emitter(count: 16, heading: (1, 0, 0), spread: 0, speed: 0),
    forces: [
        time < 0.05 ? force((0, 10, 0)) : force((0, 20, 0), where: particle.id < 8),
        time < 1 ? obstacle(sphere(center: 999)) : obstacle(plane()),
    ],
    rate: 10,
    turn_rate: particle.id,
))

warmed = simulate(from: emitter(count: 16), forces: force((40 * time, 0, 0)), rate: 10, warmup: 1s)

lives = seen(simulate(
    from: emitter(count: 200, birth: .stagger, stagger: stagger, lifetime: lifetime,
        lifetime_variance: variance, respawn: respawn, active: keys(1s: 1, 2s: active, 3s: 1)),
    rate: 10,
))

fn flat(plane: enum) {
    let source = emitter(count: 16, center: 5, spread: spread)
    return seen(simulate(from: source, forces: force((1, 2, 3)), rate: 10, plane: plane))
}

flat_xy = flat(.xy)
flat_xz = flat(.xz)
flat_yz = flat(.yz)

main = scene(shots: [shot(duration: 1s)])
