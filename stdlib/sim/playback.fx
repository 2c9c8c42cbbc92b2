// A simulation's particles at any time, between its steps too, for a layer or another simulation.

import std.core.substep (step_end)
import std.core.time (is_read_by_simulation, sees_warmups, track_clock)
import std.core.vector (clamp_length)
import std.sim.attribute (interpolate_attributes)
import std.sim.collision (clearance_at, stride_near)
import std.sim.particle (particle)
import std.sim.state (
    ParticleState, SimulationSetup, dead, index_by_id, life_cycle_of, living, source_time,
    to_particle, unbroken_run,
)
import std.sim.step (index_neighbors)

// `bind`, only within and only outside the readings: the arrays that come of an `at_step` whose
// step depends on the first of the signals.
private fn bind_readings(subject, signals, values)

private fn bind_around_readings(subject, signals, values)

/// What a simulation is given, such as its setup, as it sees other simulations at a moment.
fn reading_at(subject, moment: float) {
    let moved = bind_readings(subject, [time, track_clock], [moment, moment])
    return bind(moved, [is_read_by_simulation, sees_warmups], [true, true])
}

// As `setup_at`, but other simulations stay as they are shown. A copy of them at each step's own
// time would double with every simulation that is reached in two ways.
private fn shown_setup(timeless: SimulationSetup, step: int) {
    let now = source_time(timeless, step)
    return bind_around_readings(
        bind_readings(timeless, step_end, time),
        [time, track_clock, step_end],
        [now, now, source_time(timeless, step + 1)],
    )
}

/// A moment between two steps of a simulation.
record ShownStep(
    step: int, // the later of the two
    back: float, // how far the moment is toward the earlier, from 0 up to 1
)

/// The step that shows a simulation at `time`: the first at or after it.
///
/// A time that is a step's, but for rounding, is exactly that step. Only another simulation sees
/// the warm-up.
fn shown_step(setup: SimulationSetup) -> ShownStep {
    let earliest = setup.first_step > 0 && sees_warmups ? -setup.first_step : 0
    let exact = clamp(time * setup.rate, earliest, 1e9)
    let whole = ceil(exact - 1e-6)
    let back = whole - exact > 1e-6 ? whole - exact : 0
    return ShownStep(int(whole) + setup.first_step, back)
}

// As much of a shift as cannot take a particle into a solid.
private fn clear_of_solids(setup: SimulationSetup, body: ParticleState, shift: vec3) {
    if setup.solids == none {
        return shift
    }
    let clearance = clearance_at(setup.solids, body.position, 0) -
        stride_near(setup.solids, body.position)
    return clamp_length(shift, max(bind(clearance, particle, to_particle(setup, body)), 0))
}

/// A particle `back` of the way from a step toward the one before.
/// No step tells where it was just after its birth or before its death, so there it goes by its
/// velocity.
fn interpolate_steps(
    setup: SimulationSetup,
    now: ParticleState,
    before: ParticleState,
    back: float,
) {
    var body = now
    let earlier = back * setup.dt
    let was = life_cycle_of(before)
    let is_newborn = life_cycle_of(now).generation != was.generation
    if is_newborn && now.age >= earlier {
        body.position += clear_of_solids(setup, now, now.velocity * -earlier)
        body.age -= earlier
    } else if is_newborn || was.status == living && life_cycle_of(now).status != living {
        let has_expired = was.lifetime > 0 && before.age + 1.001 * setup.dt >= was.lifetime
        let is_free = len(setup.solvers) == 0 && (has_expired || !setup.can_kill)
        let onward = before.velocity * (is_free ? setup.dt - earlier : 0)
        body = with(before, id: now.id, age: before.age + (setup.dt - earlier))
        body.position += clear_of_solids(setup, body, onward)
        if setup.has_life_cycle && was.status == living && was.lifetime > 0 &&
                body.age >= was.lifetime {
            body.life_cycle.status = dead
        }
    } else if unbroken_run(was) == unbroken_run(life_cycle_of(now)) {
        body.position += (before.position - now.position) * back
        body.velocity += (before.velocity - now.velocity) * back
        body.forward = normalize(now.forward + (before.forward - now.forward) * back)
        body.age += (before.age - now.age) * back
        body.attributes = interpolate_attributes(now.attributes, before.attributes, back)
    }
    return body
}

/// The `neighbors` of each particle by id, among a step's ParticleStates. It takes a search.
fn neighbor_counts(setup: SimulationSetup, bodies: array, step: int) -> array {
    let describe = fn(i) => to_particle(setup, bodies[i])
    let searched = index_neighbors(setup, describe, bodies.id, step).particles
    let slots = invert(searched.id)
    return map(setup.count, fn(id) => searched.neighbors[slots[id]])
}

/// An array of a simulation's Particles by id, interpolated to `time`.
///
/// It takes one pass over the particles, and those of `index_by_id`. Reading their `neighbors`
/// takes a search as well.
fn shown_particles(
    timeless: SimulationSetup, // before `setup_at` has bound its `time`
    simulation: state, // of a SimulationState
) -> array {
    let at = shown_step(timeless)
    let setup = shown_setup(timeless, at.step)
    let both = at_step(simulation, at.step)
    let steps = record(now: both.now.particles, before: both.before.particles)
    let find_now = index_by_id(setup, steps.now)
    let find_before = index_by_id(setup, steps.before)
    let shown = map(setup.count, fn(id) {
        let now = with(steps.now[find_now(id)], id: id)
        let before = steps.before[find_before(id)]
        return to_particle(
            setup,
            at.back > 0 ? interpolate_steps(setup, now, before, at.back) : now,
        )
    })
    if setup.search == none {
        return shown
    }
    return with(shown, neighbors: neighbor_counts(setup, steps.now, at.step))
}
