// What became of a simulation's particles between two of its steps, for another that reads it.
//
// A particle may have two lives in that time: the old one that it began with, and a new one.

import std.core.math (reciprocal)
import std.core.substep (step_end)
import std.sim.attribute (interpolate_attributes)
import std.sim.life_cycle (time_past_due)
import std.sim.lineage (bequest)
import std.sim.particle (Particle)
import std.sim.playback (interpolate_steps, neighbor_counts, reading_at)
import std.sim.response (Impact)
import std.sim.simulate (Particles)
import std.sim.state (
    ParticleState, SimulationSetup, SimulationState, carried_keys, index_by_id, life_cycle_of,
    living, setup_at, to_particle,
)

/// A simulation on either side of one step, or of several.
record Transition(
    setup: SimulationSetup, // as the first of the steps had it, with the `dt` of them all
    before: SimulationState,
    ends: function, // of an id; it gives that particle's Ends
)

/// A particle on either side of a Transition.
record Ends(
    before: ParticleState,
    now: ParticleState,
    neighbors: ivec2, // before and now
)

/// The Transition over step `first` of a simulation, or from that to step `until`.
fn transition(sim: Particles, first: int, until: int | none = none) -> Transition {
    let last = until == none ? first : until
    let stepped = setup_at(reading_at(sim.setup, step_end), first - 1)
    let setup = until == none ? stepped : with(stepped, dt: stepped.dt * (last - first + 1))
    let before = at_step(sim.state, first).before
    let sides = [before.particles, at_step(sim.state, last).now.particles]
    let finders = [for bodies in sides: index_by_id(setup, bodies)]
    let counts = setup.search == none ? none : [
        neighbor_counts(setup, sides[0], first - 1),
        neighbor_counts(setup, sides[1], last),
    ]
    let ends = fn(id) {
        let bodies = [for k in 0..2: with(sides[k][finders[k](id)], id: id)]
        return Ends(
            bodies[0],
            bodies[1],
            counts == none ? 0 : (counts[0][id], counts[1][id]),
        )
    }
    return Transition(setup, before, ends)
}

/// The part of a Transition that one life takes, in fractions of it.
record Stint(
    exists: bool,
    from: float,
    to: float,
    goes_on: bool, // whether it is alive at the end
    expires: bool, // whether its lifetime ends at `to`
)

/// The life that a particle had before a Transition. One that is killed counts until the end.
fn old_life(setup: SimulationSetup, own: Ends) -> Stint {
    if !setup.has_life_cycle {
        return Stint(true, 0, 1, true, false)
    }
    let was = life_cycle_of(own.before)
    let exists = was.status == living
    let is_same = own.now.life_cycle.generation == was.generation
    let goes_on = exists && is_same && life_cycle_of(own.now).status == living
    let past_due = time_past_due(setup, own.before)
    let expires = exists && !goes_on && past_due >= 0
    let to = expires ? max(1 - past_due * reciprocal(setup.dt), 0) : 1
    return Stint(exists, 0, to, goes_on, expires)
}

/// The life that a particle began within a Transition, if it is alive at the end.
fn new_life(setup: SimulationSetup, own: Ends) -> Stint {
    let now = life_cycle_of(own.now)
    let exists = now.status == living && now.generation != life_cycle_of(own.before).generation
    return Stint(exists, max(1 - own.now.age * reciprocal(setup.dt), 0), 1, exists, false)
}

/// A stored particle as a Particle that is alive.
fn living_particle(setup: SimulationSetup, body: ParticleState, neighbors: int) -> Particle {
    return with(to_particle(setup, body), alive: true, neighbors: neighbors)
}

/// A particle at a fraction of a Transition, in its old life or its new one, as a layer sees it.
/// But what cannot be interpolated, such as whether it is stuck, changes only at the end.
fn particle_within(setup: SimulationSetup, own: Ends, fraction: float, is_new: bool) -> Particle {
    var now = own.now
    var back = 1 - fraction
    if setup.has_life_cycle {
        // Where the lives overlap, if only by rounding, the age tells `interpolate_steps` which.
        let is_hidden = !is_new && now.life_cycle.generation != own.before.life_cycle.generation
        now.age = is_hidden ? -1 : is_new ? max(now.age, back * setup.dt) : now.age
    }
    var body = interpolate_steps(setup, now, own.before, back)
    if !is_new && fraction < 1 {
        body.attributes = interpolate_attributes(own.before.attributes, body.attributes, 1)
        if body.touch != none {
            body.touch = own.before.touch
        }
    }
    return living_particle(setup, body, is_new ? own.neighbors.y : own.neighbors.x)
}

/// The dictionary that a child inherits from one of a simulation's particles.
fn bequest_of(setup: SimulationSetup, own: Particle, hit: Impact = Impact()) -> uint {
    return bequest(own, carried_keys(setup), hit)
}
