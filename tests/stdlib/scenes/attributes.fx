heat = attribute(float(particle.id))
birthplace = attribute(particle.position)
steps = attribute(16_777_217)
is_old = attribute(false)
tint = attribute(#ff0000)
age = attribute(2 * heat)

// Heat spreads among particles that are all neighbours.
fn inflow() {
    var total = 0.0
    for other in neighbors(1000) {
        total += of(other, heat) - heat
    }
    return total
}

spreading = simulate(
    from: emitter(count: 8, size: 50),
    forces: [update(heat, heat + 0.5 * inflow() * dt), force((heat, 0, 0))],
    rate: 10,
)

mortal = simulate(
    from: emitter(count: 8, lifetime: 1s, lifetime_variance: 0),
    forces: [
        update(birthplace),
        update(steps, steps + 1),
        update(steps, -1, where: particle.id == 7),
        update(is_old, particle.age > 0.25),
        update(tint, #0000ff, where: is_old),
        update(age, 0, enabled: false),
    ],
    rate: 10,
)

// `mortal` does not carry `heat`.
uncarried = map(8, fn(id) => of(mortal.shown[id], heat))

lone = simulate(
    from: emitter(count: 1, shape: .point, speed: 0),
    forces: [update(tint, #0000ff, where: time > 0.25)],
    rate: 10,
)

main = scene(shots: [shot(duration: 1s, layers: points(lone, 2000, shape: .square, color: tint))])
