import std.core.rows (rolled)
import std.sim.state (setup_at, to_particle)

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

// Each takes the heat of the hottest, which a loop finds and keeps as a whole Particle.
fn hottest() {
    var best = particle
    for other in neighbors(1000) {
        best = of(other, heat) > of(best, heat) ? other : best
    }
    return best
}

copying = simulate(
    from: emitter(count: 8, size: 50),
    forces: [update(birthplace), update(heat, of(hottest(), heat) + 100)],
    rate: 10,
)

// Particles of two simulations, and of none, in one array. Only the first four carry `heat`.
mixed = map(
    12,
    fn(i) => i < 4 ? copying.shown[i] : i < 8 ? mortal.shown[i] : Particle(id: i),
)
unmixed = map(12, fn(i) => record(heat: of(mixed[i], heat), steps: of(mixed[i], steps)))

// The same from arrays that are joined end to end.
joined = map(2, fn(row) => of(rolled([mortal.shown[3], copying.shown[3]], row), heat))

// An attribute stays with its Particle in arrays that are carried from one iteration to the next.
turned = repeat(3, record(all: copying.shown, stop: map(1, fn(i) => false)), fn(before) {
    return with(before, all: map(8, fn(i) => before.all[(i + 1) % 8]))
})
turned_heat = map(8, fn(i) => of(turned.all[i], heat))

// And from one step to the next: this is each particle as it was a step ago.
private fn described(now: record) =>
    map(8, fn(i) => to_particle(setup_at(mortal.setup, 0), now.particles[i]))

lagging = history(
    mortal.state,
    fn(now) => [described(now), described(now)],
    fn(before, now, step) => [described(now), before[0]],
)
lagging_steps = map(8, fn(i) {
    let at = at_step(lagging, int(time * 10 + 0.5))
    return record(now: of(at.now[1][i], steps), before: of(at.before[1][i], steps))
})

lone = simulate(
    from: emitter(count: 1, shape: .point, speed: 0),
    forces: [update(tint, #0000ff, where: time > 0.25)],
    rate: 10,
)

main = scene(shots: [
    shot(duration: 1s, layers: points(lone, 2000, shape: .square, color: tint)),
])
