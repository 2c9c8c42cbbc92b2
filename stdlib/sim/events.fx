// Events: what happens to a simulation's particles, for another's emitters to be `on`.
//
// They are worked out by the simulation that reads them, from two steps of the one that they happen
// in. That one stores nothing for them, so no reader changes it or its checkpoints.

import std.core.math (reciprocal)
import std.core.substep (
    bind_source_time, first_fraction, interpolate_over_step, step_end, step_fraction,
)
import std.core.time (track_clock)
import std.sim.particle (Particle, particle)
import std.sim.playback (reading_at)
import std.sim.response (Impact)
import std.sim.simulate (Particles)
import std.sim.stage (Step, at_slot, bind_view, slot_finder)
import std.sim.state (
    SimulationSetup, index_by_id, is_reordered, life_cycle_of, living, source_time, waiting,
)
import std.sim.step (run_stages, settle_births)
import std.sim.transition (
    Ends, Stint, Transition, bequest_of, living_particle, new_life, old_life, particle_within,
    transition,
)

/// The number of the step that Events are asked about, from 1.
event_step = signal(0, .time, "it has a value in Events")

/// What happens to one particle in a step.
record Event(
    at: float = 2, // when, as a fraction of the step; over 1 if nothing does
    inherited: uint = 0, // the dictionary for its children
)

/// Things that happen to a simulation's particles, for `emitter(on: ...)`.
record Events(
    setup: SimulationSetup, // of that simulation
    lists: [array], // each has an Event for every id, in step `event_step`
)

/// An Event that happens to a particle at a fraction of the step, or none at all.
fn event(
    setup: SimulationSetup,
    happens: bool,
    at: float,
    own: Particle, // as it then is
    hit: Impact = Impact(),
) -> Event {
    return happens ? Event(clamp(at), bequest_of(setup, own, hit)) : Event()
}

// A record for each id, from one for each slot of a step that is made again.
private fn by_id(step: Step, own: record) {
    let slotted = map(step.setup.count, fn(i) => at_slot(bind_view(step, own), i))
    let find = slot_finder(step)
    return is_reordered(step.setup) ? map(step.setup.count, fn(id) => slotted[find(id)]) : slotted
}

// The particle in `slot` at a moment of its move.
private fn moving_particle(step: Step, at: float, position: vec3, velocity: vec3) {
    let start = step.own.start
    let age = start.age + (at - step.own.motion.began) * step.setup.dt
    let body = with(start, position: position, velocity: velocity, age: age)
    return living_particle(step.setup, body, step.view.particle.neighbors)
}

private fn is_moving(step: Step) => life_cycle_of(step.own.start).status == living

/// The births in a simulation, each at its own moment and place, rebirths too.
///
/// Example: emitter(on: births(swarm), each: 5, lifetime: 0.5s)
fn births(sim: Particles) -> Events {
    let change = transition(sim, event_step)
    let setup = change.setup
    let step = settle_births(setup, change.before, event_step)
    let find = index_by_id(setup, change.before.particles)
    let start_of = fn(id) => at_slot(record(body: step.own.start, span: step.own.span), find(id))
    let born = map(setup.count, fn(id) {
        let before = change.ends(id).before
        let start = start_of(id)
        let is_first = event_step == 1 && life_cycle_of(before).status == living
        let begun = life_cycle_of(start.body)
        let is_new = begun.status == living && begun.generation != life_cycle_of(before).generation
        let at = is_first ? 0 : 1 - start.span * reciprocal(setup.dt)
        let own = living_particle(setup, is_first ? before : start.body, 0)
        return event(setup, is_first || is_new, at, own)
    })
    if !setup.can_kill {
        return Events(sim.setup, born)
    }
    // One that is killed is born again at once, and waits at its birthplace until the step ends.
    let reborn = map(setup.count, fn(id) {
        let now = change.ends(id).now
        let is_new = now.life_cycle.generation != start_of(id).body.life_cycle.generation
        let at = 1 - now.age_residue * reciprocal(setup.dt)
        return event(setup, is_new, at, living_particle(setup, now, 0))
    })
    return Events(sim.setup, [born, reborn])
}

// The move in which a force kills a particle.
private record Kill(
    life: Stint, // which `exists` only if one does
    first: Particle, // as the move begins
    last: Particle, // and as it is killed
    contact: Impact,
)

// A solid stops the move that it kills. A boundary only notes when it was crossed.
private fn kill_of(step: Step) {
    let motion = step.own.motion
    let hit = step.own.hit
    let is_hit = hit != none && hit.at <= motion.killed_at
    let part = (motion.killed_at - motion.began) * reciprocal(1 - motion.began)
    let last = moving_particle(
        step,
        motion.killed_at,
        is_hit ? motion.position : mix(motion.start, motion.position, part),
        hit != none && is_hit ? hit.velocity : motion.velocity,
    )
    let happens = is_moving(step) && motion.killed_at <= 1
    return Kill(
        Stint(happens, max(motion.began, 0), motion.killed_at, false, false),
        moving_particle(step, motion.began, motion.start, step.own.start.velocity),
        last,
        hit != none && is_hit ? hit.impact : Impact(),
    )
}

/// The deaths in a simulation: when a lifetime ends, a force kills, or an emitter is turned off.
///
/// If a force can kill, the reader makes each step of `sim` again to learn where.
///
/// Example: emitter(on: deaths(swarm), each: 200, speed: 40, inherit: 0.5, lifetime: 2s)
fn deaths(sim: Particles) -> Events {
    let change = transition(sim, event_step)
    let setup = change.setup
    if !setup.has_life_cycle {
        return Events(sim.setup, map(1, fn(id) => Event()))
    }
    let step = setup.can_kill ? run_stages(setup, change.before, event_step) : none
    let kill_event = fn(own) => event(setup, own.life.exists, own.life.to, own.last, own.contact)
    let killed = step == none ? none : by_id(step, kill_event(kill_of(step)))
    let ended = map(setup.count, fn(id) {
        let own = change.ends(id)
        let life = old_life(setup, own)
        let is_retired = life.exists && own.now.life_cycle.status == waiting &&
            (killed == none || killed[id].at > 1)
        let last = life.expires ? particle_within(setup, own, life.to, false) :
            living_particle(setup, own.now, own.neighbors.x)
        return event(setup, life.expires || is_retired, life.to, last)
    })
    return Events(sim.setup, killed == none ? ended : [ended, killed])
}

/// The collisions of a simulation's particles with its obstacles and boundaries.
///
/// A particle has at most one in a step, and none while it rests or slides. The `parent` is at the
/// surface, with the velocity that it arrived with. `impact` has the surface's `normal` and the
/// `speed` of the blow. The reader makes each step of `sim` again to find them.
///
/// Example: emitter(on: collisions(simulate(emitter(), obstacle(plane()))), heading: impact.normal)
fn collisions(sim: Particles) -> Events {
    require(
        sim.setup.solids != none,
        "this simulation has no collisions",
        help:
            "they take an `obstacle`; use `deaths` for a boundary that kills, and `when` for cloth",
    )
    let change = transition(sim, event_step)
    let step = run_stages(change.setup, change.before, event_step)
    let hit = step.own.hit
    let happens = is_moving(step) && hit.at <= min(step.own.motion.killed_at, 1)
    let own = moving_particle(step, hit.at, hit.impact.position, hit.velocity)
    return Events(sim.setup, by_id(step, event(step.setup, happens, hit.at, own, hit.impact)))
}

// A condition at the start of the step, at its end, and at `step_fraction`. The first two are the
// very same from step to step, so that no change is missed or found twice.
private fn condition_in_step(setup: SimulationSetup, condition: bool) {
    let ends = [source_time(setup, event_step - 1), source_time(setup, event_step)]
    let paced = bind(condition, dt, setup.dt)
    let fitted = interpolate_over_step(reading_at(paced, step_end), jumps: true)
    return record(
        before: bind_source_time(reading_at(paced, time), ends[0]),
        now: bind_source_time(reading_at(paced, time), ends[1]),
        within: bind(fitted, [time, track_clock, step_end], [ends[0], ends[0], ends[1]]),
    )
}

// The Event, if any, in one life. `seen` gives its Particle a part of the way through the Stint.
private fn onset(setup: SimulationSetup, test: record, own: Ends, life: Stint, is_new, seen) {
    let moment = fn(part) => mix(life.from, life.to, part)
    let holds = fn(part) => bind(test.within, [particle, step_fraction], [seen(part), moment(part)])
    let held =
        !is_new && bind(test.before, particle, living_particle(setup, own.before, own.neighbors.x))
    let last = life.goes_on ?
            bind(test.now, particle, living_particle(setup, own.now, own.neighbors.y)) :
        holds(1)
    let is_born_so = is_new ? holds(0) : event_step == 1 && held
    if !life.exists || !is_born_so && (held || !last) {
        return Event()
    }
    let part = is_born_so ? 0 : first_fraction(holds(step_fraction))
    return event(setup, true, moment(part), seen(part))
}

private fn is_killed_newborn(own: Ends, kill: Kill) =>
    kill.first.generation != own.before.life_cycle.generation

private fn onsets(change: Transition, test: record, kills: array | none, const is_new: bool) {
    let setup = change.setup
    return map(setup.count, fn(id) {
        let own = change.ends(id)
        var life = is_new ? new_life(setup, own) : old_life(setup, own)
        if !is_new && kills != none && kills[id].life.exists {
            life.exists = life.exists && is_killed_newborn(own, kills[id])
        }
        let seen = fn(part) => particle_within(setup, own, mix(life.from, life.to, part), is_new)
        return onset(setup, test, own, life, is_new, seen)
    })
}

// No step keeps the end of a move that kills, so those have a list of their own.
private fn last_onsets(change: Transition, test: record, kills: array) {
    return map(change.setup.count, fn(id) {
        let kill = kills[id]
        let seen = fn(part) {
            let velocity = mix(kill.first.velocity, kill.last.velocity, part)
            return with(
                kill.last,
                position: mix(kill.first.position, kill.last.position, part),
                velocity: velocity,
                speed: length(velocity),
                age: mix(kill.first.age, kill.last.age, part),
                life: mix(kill.first.life, kill.last.life, part),
            )
        }
        let own = change.ends(id)
        return onset(change.setup, test, own, kill.life, is_killed_newborn(own, kill), seen)
    })
}

/// The moments at which a condition becomes true of a simulation's particles.
///
/// Each is found within its step, as is the `parent`'s place. A particle that is born with the
/// condition true has one then. It has no other until the condition has been false at a step.
/// If a force can kill, the reader makes each step of `sim` again to learn where.
///
/// Example: emitter(on: when(swarm, particle.velocity.y < 0), each: 50)
fn when(
    sim: Particles,
    condition: bool, // an expression of `particle`, its attributes and `time`
) -> Events {
    let change = transition(sim, event_step)
    let test = condition_in_step(change.setup, condition)
    let step = change.setup.can_kill ? run_stages(change.setup, change.before, event_step) : none
    let kills = step == none ? none : by_id(step, kill_of(step))
    let lives = change.setup.has_life_cycle ? [false, true] : [false]
    let lists = [for is_new in lives: onsets(change, test, kills, is_new)]
    return Events(sim.setup, kills == none ? lists : [lists, last_onsets(change, test, kills)])
}
