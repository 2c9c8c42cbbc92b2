// One simulation's events and living particles, as occasions for births in another.
//
// The two share a clock, but not their steps. So a step of the reader takes in part of one step of
// the other, or several.

import std.core.math (reciprocal)
import std.core.substep (step_fraction)
import std.sim.events (Events, event_step)
import std.sim.lineage (bequest_keys)
import std.sim.simulate (Particles)
import std.sim.state (SimulationSetup, carried_keys)
import std.sim.supply (Occasions, occasion, supplied_step)
import std.sim.transition (bequest_of, new_life, old_life, particle_within, transition)

// The reader's step, in steps of the other: step k runs from k - 1 to k.
private record Window(
    from: float,
    to: float,
    first: int, // the steps that it takes in
    last: int,
)

private fn is_whole(x: float) => abs(x - round(x)) < 1e-6

// The most steps of a simulation that one of a reader's takes in.
private fn steps_taken_in(setup: SimulationSetup, const rate: float) {
    let ratio = constant(setup.rate) / rate
    return is_whole(ratio) && ratio > 0.5 ? int(round(ratio)) :
        is_whole(1 / ratio) && ratio < 1 ? 1 :
        int(ceil(ratio)) + 1
}

private fn window_on(setup: SimulationSetup, const rate: float) {
    let place = fn(moment) {
        let exact = moment * setup.rate + setup.first_step
        return is_whole(exact) ? round(exact) : exact
    }
    let from = place(supplied_step.from)
    let to = place(supplied_step.to)
    let first = int(floor(from)) + 1
    let is_one = steps_taken_in(setup, rate) == 1
    return Window(from, to, first, is_one ? first : max(int(ceil(to)), first))
}

// Each step that is taken in has its own passes, and the player keeps its state.
private most_steps = 16

/// The Occasions of some events, for a simulation that makes `rate` steps a second.
fn event_occasions(events: Events, const rate: float) -> [Occasions] {
    let steps = steps_taken_in(events.setup, rate)
    require(
        steps <= most_steps,
        "a step can take in the events of at most 16 steps of another simulation, but this has ",
        steps,
        help: "raise this simulation's `rate`, best to a whole fraction of the other's",
    )
    let window = window_on(events.setup, rate)
    let keys = bequest_keys(carried_keys(events.setup))
    let in_step = fn(nth, list) {
        let step = min(window.first + nth, window.last)
        let own = bind(list, event_step, max(step, 1))[occasion]
        let from = window.from - (step - 1)
        let to = window.to - (step - 1)
        let happens = window.first + nth <= window.last && step >= 1 &&
            own.at > (from > 0 ? from : -1) && own.at <= min(to, 1)
        let at = clamp((own.at - from) * (1 / (to - from)))
        return Occasions(len(list), at, at, float(happens), own.inherited, keys)
    }
    return [for nth in 0..steps: [for list in events.lists: in_step(nth, list)]]
}

/// The Occasions of a simulation's living particles, for one that makes `rate` steps a second.
/// Where that takes in several steps, a parent goes straight from the first of them to the last.
fn living_occasions(sim: Particles, const rate: float) -> Occasions {
    let window = window_on(sim.setup, rate)
    let first = max(window.first, 1)
    let until = steps_taken_in(sim.setup, rate) == 1 ? none : max(window.last, 1)
    let steps = until == none ? 1 : until - first + 1
    let change = transition(sim, first, until)
    let setup = change.setup
    // A fraction of the transition is `offset` and so many times one of the reader's step.
    let offset = (window.from - (first - 1)) / steps
    let scale = (window.to - window.from) / steps
    let own = change.ends(occasion)
    let clipped = fn(life) =>
        life.exists ? clamp(((life.from, life.to) - offset) * (1 / scale)) : vec2(0)
    let old = clipped(old_life(setup, own))
    let new = clipped(new_life(setup, own))
    let has_old = old.y > old.x
    let has_new = new.y > new.x
    let from = has_old ? old.x : new.x
    let to = has_new ? new.y : old.y
    let share = min((old.y - old.x + new.y - new.x) * reciprocal(to - from), 1)
    let is_new = has_new && (!has_old || step_fraction >= new.x)
    let within = is_new ? step_fraction : min(step_fraction, old.y)
    let giver = particle_within(setup, own, offset + within * scale, is_new)
    let keys = bequest_keys(carried_keys(setup))
    return Occasions(setup.count, from, to, share, bequest_of(setup, giver), keys)
}
