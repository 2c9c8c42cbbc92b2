// What the stages of a step hand to each other.
//
// A stage is a function from a Step to a Step. What it says of a particle is an expression of
// `slot`, so stages fuse into one pass, until one that looks at many particles stores them.

import std.core.substep (step_span)
import std.sim.force (Motion)
import std.sim.neighbors (Neighborhood, neighborhood)
import std.sim.particle (Particle, particle)
import std.sim.response (Hit)
import std.sim.state (ParticleState, SimulationSetup, is_reordered)

/// The place of a particle in the order that a Step has them in.
slot = signal(0, hint: "it has a value in the stages of a step")

/// A particle as the stages so far have left it.
record Moving(
    start: ParticleState, // as the step found it, or as its birth left it
    span: float, // the seconds for which it moves: the step's, or what a birth leaves of them
    body: ParticleState = start, // with its new attributes and its solvers' new memory
    velocity: vec3 = 0, // what it is to move with, once the forces have acted
    shift: vec3 | none = none, // what solvers add to its move
    motion: Motion | none = none, // the move, once it is made
    hit: Hit | none = none, // that move's first collision; none if there are no solids
)

/// What the signals are for a particle's forces, all through a step.
record ForceView(
    particle: Particle,
    span: float, // for `step_span`
    neighborhood: Neighborhood | none = none, // none if no force searches
)

/// A step of a simulation, as far as it has got.
record Step(
    setup: SimulationSetup, // with its clocks bound
    number: int, // from 1
    own: Moving, // the particle in `slot`; it may be an expression of the signals of `view` too
    view: ForceView, // of the particle in `slot`
    arrays: list, // those of each solver
    phases: array | none, // as in a SimulationState
)

/// An expression of `particle`, as it is for the one in `slot`.
fn bind_view(step: Step, subject) {
    let view = step.view
    if view.neighborhood == none {
        return bind(subject, [particle, step_span], [view.particle, view.span])
    }
    return bind(
        subject,
        [particle, step_span, neighborhood],
        [view.particle, view.span, view.neighborhood],
    )
}

/// An expression of `slot`, as it is for slot `i`.
fn at_slot(subject, i: int) => bind(subject, slot, i)

/// A function from a particle's id to its slot. It takes a pass if the simulation reorders them.
fn slot_finder(step: Step) -> function {
    if !is_reordered(step.setup) {
        return fn(id) => id
    }
    let slots = invert(map(step.setup.count, fn(i) => at_slot(step.own.start.id, i)))
    return fn(id) => slots[id]
}

/// A Step whose slot i has the particle that was in slot `order[i]`. It moves no data.
fn reorder(step: Step, order: array) -> Step {
    let moved = at_slot(record(own: step.own, view: step.view), order[slot])
    return with(step, own: moved.own, view: moved.view)
}
