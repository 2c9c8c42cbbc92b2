// A simulation's particles at any time, between its steps too.

import std.core.vector (clamp_length)
import std.sim.attribute (interpolate_attributes)
import std.sim.collision (clearance_at, stride_near)
import std.sim.particle (particle)
import std.sim.state (
    ParticleState, SimulationSetup, dead, life_cycle_of, living, setup_at, to_particle,
)
import std.sim.step (index_neighbors, is_reordered)

/// A function from an id to that particle's index in `bodies`.
fn index_by_id(setup: SimulationSetup, bodies: array) {
    if !is_reordered(setup) {
        return fn(id) => id
    }
    let slots = invert(bodies.id)
    return fn(id) => slots[id]
}

/// The first step at or after `time`, and how far `time` is back toward the one before. A time that
/// is a step's, but for rounding, is exactly that step.
fn shown_step(setup: SimulationSetup) {
    let exact = clamp(time * setup.rate, 0, 1e9)
    let whole = ceil(exact - 1e-6)
    let back = whole - exact > 1e-6 ? whole - exact : 0
    return record(step: int(whole) + setup.first_step, back: back)
}

// As much of a shift as cannot take a body into a solid.
private fn clear_of_solids(setup: SimulationSetup, body: ParticleState, shift: vec3) {
    if len(setup.colliders) == 0 {
        return shift
    }
    let clearance = clearance_at(setup.colliders, body.position, 0) -
        stride_near(setup.colliders, body.position)
    return clamp_length(shift, max(bind(clearance, particle, to_particle(setup, body)), 0))
}

// A particle `back` of the way from a step toward the one before. No step tells where it was just
// after its birth or before its death, so there it goes by its velocity.
private fn interpolate_steps(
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
        let is_free = setup.solving == none && (has_expired || !setup.can_kill)
        let onward = before.velocity * (is_free ? setup.dt - earlier : 0)
        body = with(before, id: now.id, age: before.age + (setup.dt - earlier))
        body.position += clear_of_solids(setup, body, onward)
        if setup.has_life_cycle && was.status == living && was.lifetime > 0 &&
                body.age >= was.lifetime {
            body.life_cycle.status = dead
        }
    } else if was.jumps == life_cycle_of(now).jumps {
        body.position += (before.position - now.position) * back
        body.velocity += (before.velocity - now.velocity) * back
        body.forward = normalize(now.forward + (before.forward - now.forward) * back)
        body.age += (before.age - now.age) * back
        body.attributes = interpolate_attributes(now.attributes, before.attributes, back)
    }
    return body
}

fn shown_particles(timeless: SimulationSetup, simulation: state) {
    let at = shown_step(timeless)
    let setup = setup_at(timeless, at.step)
    let steps = at_step(simulation, at.step)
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
    let searched = index_neighbors(
        setup,
        fn(i) => to_particle(setup, steps.now[i]),
        steps.now.id,
        at.step,
    ).particles
    let slots = invert(searched.id)
    return with(shown, neighbors: map(setup.count, fn(id) => searched.neighbors[slots[id]]))
}
