// Where particles have been.
//
// A trail's knots are its particle as it is shown, and then its samples, newest first.

import std.core.intrinsics (OnDemand, as_data)
import std.core.random (hash_combine)
import std.core.time (track_clock)
import std.sim.attribute (of)
import std.sim.particle (Particle, particle)
import std.sim.playback (shown_step)
import std.sim.selection (fraction)
import std.sim.simulate (Particles)
import std.sim.state (
    LifeCycle, ParticleState, index_by_id, life_cycle_of, living, setup_at, stored_inheritance,
    to_particle, unbroken_run,
)
import std.layers.particle_set (ParticleSet, particle_set)

/// The recent past of some particles, for `curves` and `glyphs`.
record Trails(
    heads: ParticleSet, // each trail's particle, as it is shown
    latest: array, // the Knot of each of those
    past: array, // a row of Knots for each trail, newest first
    const samples: int,
    lead: float, // the age of the newest sample, in intervals
    particle_at: function, // of a trail's head and a Knot of it: the Particle there
)

/// What a trail keeps of its particle at one moment.
record Knot(
    position: vec3 = 0,
    velocity: vec3 = 0,
    age: float = 0,
    generation: int = 0,
    lifetime: float = 0,
    run: int = -1, // knots are joined if this is the same, and not negative
    attributes: list = [], // the value of each, as in a ParticleState
    inherited: OnDemand = OnDemand(), // likewise
)

// A knot that is joined to none.
private fn no_knot(like: Knot) => Knot(attributes: like.attributes, inherited: like.inherited)

// The indices that `fraction(part)` selects as ids, and then `count`, which is no one's. There is
// room for four standard deviations more than are expected.
private fn traced_indices(const count: int, const part: float) {
    let expected = count * part
    let capacity = min(int(ceil(expected + 4 * sqrt(expected * (1 - part)))) + 2, count)
    return expand(map(count, fn(id) => bind(fraction(part), particle.id, id)), capacity).owners
}

// A row for each of the `fresh` knots, with one more than is drawn, for the tangent at the tail.
private fn first_rows(fresh: array, const samples: int) {
    return map(
        (samples + 1, len(fresh)),
        fn(at) => at.x == 0 ? fresh[at.y] : no_knot(fresh[at.y]),
    )
}

private fn shifted_rows(before: array, fresh: array, shift: int) {
    return map(extent(before), fn(at) => at.x < shift ? fresh[at.y] : before[at.x - shift, at.y])
}

private fn stored_knot(body: ParticleState) {
    let life_cycle = life_cycle_of(body)
    return Knot(
        position: body.position,
        velocity: body.velocity,
        age: body.age,
        generation: life_cycle.generation,
        lifetime: life_cycle.lifetime,
        run: life_cycle.status == living ? unbroken_run(life_cycle) : -1,
        attributes: body.attributes,
        inherited: body.inherited,
    )
}

// Each traced particle of a simulation at one step.
private fn stored_knots(particles: Particles, ids: array, stored: record) {
    let bodies = stored.particles
    let find = index_by_id(particles.setup, bodies)
    return map(len(ids), fn(i) {
        let knot = stored_knot(bodies[find(ids[i])])
        return ids[i] < particles.count ? knot : no_knot(knot)
    })
}

private fn simulated_trails(
    particles: Particles,
    ids: array,
    heads: ParticleSet,
    const samples: int,
    const interval: int,
) {
    let knots = fn(stored) => stored_knots(particles, ids, stored)
    let past = history(
        particles.state,
        fn(now) => first_rows(knots(now), samples),
        fn(before, now, step) => shifted_rows(before, knots(now), int(step % interval == 0)),
        memory: (samples + 1) * interval,
    )
    // A frame lies after the step before its own, so that step's samples are all behind the head.
    let at = shown_step(particles.setup)
    let newest = div(max(at.step - 1, 0), interval) * interval
    let setup = setup_at(particles.setup, at.step)
    let stepped = knots(at_step(particles.state, at.step).now)
    let latest = map(len(ids), fn(i) {
        let head = heads.shown[i]
        return with(
            stepped[i],
            position: head.position,
            velocity: head.velocity,
            age: head.age,
            attributes: [for change in setup.updates: of(head, change.value)],
            inherited: stored_inheritance(setup, head.attributes),
        )
    })
    let particle_at = fn(head, knot) {
        let body = ParticleState(
            position: knot.position,
            velocity: knot.velocity,
            forward: normalize(knot.velocity),
            age: knot.age,
            id: head.id,
            life_cycle: LifeCycle(lifetime: knot.lifetime, generation: knot.generation),
            attributes: knot.attributes,
            inherited: knot.inherited,
        )
        let own = with(to_particle(setup, body), neighbors: head.neighbors)
        return setup.keeps_birthplaces ? with(own, home: head.home, uv: head.uv) : own
    }
    let lead = (at.step - at.back - newest) / interval
    return Trails(heads, latest, at_step(past, at.step).before, samples, lead, particle_at)
}

// A trail breaks where its element becomes another particle, or begins another life.
private fn element_knot(own: Particle) {
    let run =
        own.alive ? int(hash_combine(hash_combine(0, own.id), own.generation) >> 1) : -1
    return Knot(own.position, own.velocity, own.age, own.generation, own.lifetime, run)
}

private fn element_at(head: Particle, knot: Knot) {
    let speed = length(knot.velocity)
    return with(
        head,
        position: knot.position,
        velocity: knot.velocity,
        forward: speed > 0 ? knot.velocity / speed : head.forward,
        speed: speed > 0 ? speed : head.speed,
        age: knot.age,
        life: knot.lifetime > 0 ? clamp(knot.age / knot.lifetime) : head.life,
        lifetime: knot.lifetime,
        generation: knot.generation,
    )
}

// An array has no steps, so a state of its own samples it, as often as a simulation of 60 would be.
private fn array_trails(heads: ParticleSet, const samples: int, const interval: int) {
    let rate = 60 / interval
    let latest = map(heads.count, fn(i) => element_knot(heads.shown[i]))
    let sampled = fn(moment) => bind(latest, [time, track_clock], [moment, moment])
    let past = state(
        first_rows(sampled(0), samples),
        fn(before, step) => shifted_rows(before, sampled(step * interval / 60), 1),
        rate: rate,
    )
    let exact = clamp(time * rate, 0, 1e9)
    let newest = max(ceil(exact - 1e-6) - 1, 0)
    let lead = min(exact - newest, 1)
    return Trails(heads, latest, at_step(past, int(newest)).now, samples, lead, element_at)
}

/// Remembers where some of the particles have been, for `curves` and `glyphs` to draw. It draws
/// nothing itself. A trail lasts (samples - 1) * interval steps: by default about a second, at 60
/// steps a second. All the trails together hold at most 16,777,216 samples.
///
/// An array counts as making 60 steps a second of `time`, from time 0 on. Like a simulation, it
/// then cannot use `scene_time`.
///
/// Example: curves(trails(swarm, fraction: 0.2, samples: 64))
fn trails(
    particles: Particles | array | list, // a simulation, or any positions or Particles that move
    const fraction: float = 0.1 in 0..1, // the share of the particles, as `fraction` selects them
    const samples: int = 32 in 2..1024, // the places that each trail keeps
    const interval: int = 2 in 1..1024, // steps of the simulation from one to the next
) -> Trails {
    let set = particle_set(particles)
    let traced = traced_indices(set.count, as_data(fraction))
    let size = float(len(traced)) * samples
    require(
        size <= 16_777_216,
        "trails hold at most 16777216 samples, but these have ",
        size,
        help: "lower `fraction` or `samples`",
    )
    let heads = with(
        set,
        count: len(traced),
        shown: map(len(traced), fn(i) => set.shown[traced[i]]),
    )
    return type_of(particles) == "Particles" ?
            simulated_trails(particles, traced, heads, as_data(samples), interval) :
        array_trails(heads, as_data(samples), interval)
}
