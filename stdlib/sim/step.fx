// One step of a particle simulation: its stages, in the order that they run.

import std.sim.allocation (allocate_births)
import std.sim.collision (clearance_at)
import std.sim.collision_stage (collide)
import std.sim.force (moved)
import std.sim.integration (
    accelerate, accelerate_for_solver, force_position, moves_by_mean, turn_toward,
)
import std.sim.life_cycle (advance_age, begin_step, end_step, mark_expiring)
import std.sim.neighbors (index_particles, neighborhood)
import std.sim.particle (particle)
import std.sim.solver_stage (run_solver)
import std.sim.stage (ForceView, Moving, Step, at_slot, bind_view, reorder, slot)
import std.sim.state (
    SimulationSetup, SimulationState, is_reordered, life_cycle_of, living, setup_at, to_particle,
)

/// The first stage of a step, whose slots are those of `before`.
/// Its result is stored if passes that look at many particles would each repeat it.
fn settle_births(setup: SimulationSetup, before: SimulationState, number: int) -> Step {
    let stored = before.particles[slot]
    var body = is_reordered(setup) ? stored : with(stored, id: slot)
    if setup.supply != none {
        body.life_cycle = life_cycle_of(body)
    }
    let supplied = setup.supply == none ? none : allocate_births(setup, before, number)
    var start = begin_step(setup, body, supplied == none ? none : supplied.ticket_of(body))
    if setup.has_life_cycle && (setup.search != none || len(setup.solvers) > 0) {
        let begun = map(setup.count, fn(i) => at_slot(start, i))
        start = begun[slot]
    }
    let sampled = with(
        to_particle(setup, start.body),
        position: force_position(setup, start.body, start.span),
    )
    let view = ForceView(sampled, start.span > 0 ? start.span : setup.dt)
    return Step(
        setup,
        number,
        Moving(start.body, start.span),
        view,
        before.arrays,
        supplied == none ? none : supplied.phases,
    )
}

/// Sorts a simulation's particles for its neighbour search, as `index_particles` does.
fn index_neighbors(
    setup: SimulationSetup,
    describe: function, // from an index to the Particle there
    ids: array, // the id at each index
    step: int,
) {
    return index_particles(setup.count, describe, ids, setup.search, step)
}

// Slots take the order of the search, so particles stored in it are nearly sorted for the next.
private fn find_neighbors(step: Step, ids: array) {
    let describe = fn(i) => at_slot(step.view.particle, i)
    let index = index_neighbors(step.setup, describe, ids, step.number)
    let next = reorder(step, index.order)
    // Of what is copied into the search's order, that copy is the quicker to read.
    let sorted = index.particles[slot]
    let found = next.own.start
    let position = moves_by_mean(step.setup) ? found.position : sorted.position
    let me = with(
        next.view.particle,
        position: sorted.position,
        velocity: sorted.velocity,
        speed: length(sorted.velocity),
        neighbors: sorted.neighbors,
    )
    return with(
        next,
        own: Moving(with(found, position: position, velocity: sorted.velocity), next.own.span),
        view: ForceView(me, next.view.span, index.around(slot)),
    )
}

private fn apply_forces(step: Step) {
    let integrate = len(step.setup.solvers) > 0 ? accelerate_for_solver : accelerate
    return with(step, own: with(step.own, velocity: integrate(step.setup, step.own.span)))
}

// Lets each force change the move.
private fn correct_motion(step: Step) {
    let setup = step.setup
    var result = bind(setup.force.motion, moved, step.own.motion)
    if setup.solids != none && result.has_jumped {
        // What is left of a move that wraps is not traced, so it is not made near a solid.
        let is_clear =
            clearance_at(setup.solids, result.position, 1) > length(result.overshoot)
        result.position -= is_clear ? 0 : result.overshoot
    }
    return with(step, own: with(step.own, motion: result))
}

// Attributes are updated from where the particle is, unless they look at its neighbours: those are
// where forces are sampled.
private fn update_attributes(step: Step) {
    let setup = step.setup
    var own = step.own
    let next = [
        for change in setup.updates: used(neighborhood, change.next) ? change.next :
            bind(change.next, particle.position, own.body.position)
    ]
    let is_still = setup.has_life_cycle && own.span <= 0 && setup.dt > 0
    own.body.attributes = is_still ? own.body.attributes : next
    return with(step, own: own)
}

// The last stage: the ParticleState in `slot`. Only the living move.
private fn settle_deaths(step: Step) {
    let setup = step.setup
    let own = step.own
    let velocity = own.motion.velocity * setup.plane
    var body = with(
        advance_age(own.body, own.span),
        position: own.motion.position * setup.plane,
        velocity: velocity,
        forward: turn_toward(setup, own.span, own.body.forward, velocity),
    )
    if setup.can_jump {
        body.life_cycle.jumps += int(own.motion.has_jumped)
    }
    let result = bind_view(step, record(body: body, motion: own.motion))
    let is_alive = life_cycle_of(own.start).status == living
    return mark_expiring(setup, end_step(setup, is_alive ? result.body : own.start, result.motion))
}

/// A step with all its stages done but the last, which settles deaths.
fn run_stages(
    setup: SimulationSetup, // as `setup_at` gives it for the step before
    before: SimulationState,
    number: int, // of the step
) -> Step {
    let stages = flatten([
        setup.search == none ? [] : fn(step) => find_neighbors(step, before.particles.id),
        apply_forces,
        [for nth in 0..len(setup.solvers): fn(step) => run_solver(step, nth)],
        collide,
        correct_motion,
        update_attributes,
    ])
    var step = settle_births(setup, before, number)
    for stage in stages {
        step = stage(step)
    }
    return step
}

/// A simulation's state at a step, from that at the step before.
///
/// Forces act as they are when the step begins. It takes one pass over the particles, after those
/// of the supply, the neighbour search and the solvers, if there are any.
fn step_particles(
    timeless: SimulationSetup, // before `setup_at` has bound its `time`
    before: SimulationState,
    number: int, // of the step
) -> SimulationState {
    let step = run_stages(setup_at(timeless, number - 1), before, number)
    let advance = map(timeless.count, fn(i) => at_slot(settle_deaths(step), i))
    return SimulationState(advance, step.arrays, step.phases)
}
