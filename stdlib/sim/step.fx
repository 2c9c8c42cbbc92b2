// One step of a particle simulation, in the order that its stages run.

import std.core.substep (step_span)
import std.sim.collision (clearance_at, sweep_move)
import std.sim.emitter (particle_launch)
import std.sim.force (Motion, moved)
import std.sim.integration (
    accelerate, accelerate_for_solver, force_position, free_move, moves_by_mean, turn_toward,
)
import std.sim.life_cycle (advance_age, begin_step, birth_volume, end_step)
import std.sim.neighbors (index_particles, neighborhood)
import std.sim.particle (particle)
import std.sim.solver (SolverInput, SolverParticle)
import std.sim.state (ParticleState, SimulationSetup, life_cycle_of, living, setup_at, to_particle)

// Attributes are updated from where the particle is, unless they look at its neighbours: those are
// where forces are sampled.
private fn update_attributes(setup: SimulationSetup, body: ParticleState, span: float) {
    let next = [
        for change in setup.updates: used(neighborhood, change.next) ? change.next :
            bind(change.next, particle.position, body.position)
    ]
    return setup.has_life_cycle && span <= 0 && setup.dt > 0 ? body.attributes : next
}

// `record(body, motion)` for `particle`, which is `body`, once it has moved and met the solids.
// `output` has a SolverOutput's fields, of which `shift` and `memory` are none without a solver.
private fn advance_particle(
    setup: SimulationSetup,
    body: ParticleState,
    span: float,
    output: record,
) {
    var move = free_move(setup, body, span, output.velocity, output.shift)
    if len(setup.colliders) > 0 {
        let swept = sweep_move(setup.colliders, move)
        move = with(move, offset: swept.offset, velocity: swept.velocity)
    }
    let position = body.position + move.offset
    var result = Motion(position, move.velocity, body.position, move.began)
    for force in setup.forces {
        result = force.selected ? bind(force.motion, moved, result) : result
    }
    if len(setup.colliders) > 0 && result.has_jumped {
        // What is left of a move that wraps is not traced, so it is not made near a solid.
        let is_clear =
            clearance_at(setup.colliders, result.position, 1) > length(result.overshoot)
        result.position -= is_clear ? 0 : result.overshoot
    }
    let velocity = result.velocity * setup.plane
    var next = with(
        advance_age(body, span),
        position: result.position * setup.plane,
        velocity: velocity,
        forward: turn_toward(body.forward, velocity, setup.turn_rate * span),
        attributes: update_attributes(setup, body, span),
        memory: output.memory,
    )
    if setup.is_far {
        next.residue = (move.offset - (position - body.position)) * setup.plane
    }
    if setup.has_life_cycle {
        next.life_cycle.jumps += int(result.has_jumped)
    }
    return record(body: next, motion: result)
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

/// Whether a simulation stores its particles in a search's or a solver's order, not by id.
fn is_reordered(setup: SimulationSetup) -> bool =>
    setup.search != none || setup.solver_force != none

// A function from an index to the StepStart of the particle there. It is stored if passes that look
// at many particles would otherwise repeat the births.
private fn begin_all(setup: SimulationSetup, bodies: array) {
    let begin = fn(i) => begin_step(setup, is_reordered(setup) ? bodies[i] : with(bodies[i], id: i))
    if !setup.has_life_cycle || !is_reordered(setup) {
        return begin
    }
    let stored = map(setup.count, begin)
    return fn(i) => stored[i]
}

// The particles of a step, by slot.
private record Slots(
    own: function, // `own(slot)` is the StepStart of the particle there
    bind_particle: function, // `bind_particle(slot, subject)` gives an expression its signals
)

// Where neighbours are searched, slots are in the order of the search, so particles stored in that
// order are nearly sorted for the next.
private fn step_slots(setup: SimulationSetup, bodies: array, step: int) {
    let begin = begin_all(setup, bodies)
    let span_of = fn(own) => own.span > 0 ? own.span : setup.dt
    let sampled = fn(own) {
        return with(
            to_particle(setup, own.body),
            position: force_position(setup, own.body, own.span),
        )
    }
    if setup.search == none {
        let bind_particle = fn(slot, subject) =>
            bind(subject, [particle, step_span], [sampled(begin(slot)), span_of(begin(slot))])
        return Slots(begin, bind_particle)
    }
    let index = index_neighbors(setup, fn(i) => sampled(begin(i)), bodies.id, step)
    let own = fn(slot) {
        let sorted = index.particles[slot]
        var found = begin(index.order[slot])
        found.body.velocity = sorted.velocity
        found.body.position = moves_by_mean(setup) ? found.body.position : sorted.position
        return found
    }
    let bind_particle = fn(slot, subject) {
        let sorted = index.particles[slot]
        let me = with(sampled(own(slot)), position: sorted.position, neighbors: sorted.neighbors)
        return bind(
            subject,
            [particle, neighborhood, step_span],
            [me, index.around(slot), span_of(own(slot))],
        )
    }
    return Slots(own, bind_particle)
}

private fn run_solver(setup: SimulationSetup, slots: Slots, step: int) {
    let force = setup.solver_force
    let accelerated = map(setup.count, fn(slot) {
        let velocity = accelerate_for_solver(setup, slots.own(slot).span)
        let is_selected = particle.alive && force.selected
        return slots.bind_particle(slot, record(velocity: velocity, is_selected: is_selected))
    })
    let solver_particle = fn(slot) {
        let own = slots.own(slot)
        let room = birth_volume(particle_launch(setup.step_emitters, own.body.id, 0).launch)
        let pushed = accelerated[slot]
        return SolverParticle(
            own.body.position,
            pushed.velocity,
            pushed.is_selected,
            room,
            own.body.memory,
        )
    }
    // The solver's own solid, if it has one, is the last.
    let count = max(len(setup.colliders) - int(force.solid != none), 0)
    let others = [for k in 0..count: setup.colliders[k]]
    let solids = [for each in others if !used(particle, each): each]
    let input = SolverInput(
        setup.count,
        solver_particle,
        slots.bind_particle,
        solids,
        setup.dt,
        setup.solid_rate,
        step,
    )
    return force.solver.solve(force.solver.settings, input)
}

/// The array of ParticleStates at a step, from that at the step before.
///
/// Forces act as they are when the step begins. It takes one pass over the particles, after those
/// of the neighbour search and the solver, if there are any.
fn step_particles(
    timeless: SimulationSetup, // before `setup_at` has bound its `time`
    bodies: array, // the ParticleStates at the step before
    step: int,
) -> array {
    let setup = setup_at(timeless, step - 1)
    let slots = step_slots(setup, bodies, step)
    let solved = setup.solver_force == none ? none : run_solver(setup, slots, step)
    let advance = map(setup.count, fn(place) {
        let slot = solved == none ? place : solved.order[place]
        let own = slots.own(slot)
        let output = solved != none ? solved.output(place) :
            record(velocity: accelerate(setup, own.span), shift: none, memory: none)
        let result = slots.bind_particle(slot, advance_particle(setup, own.body, own.span, output))
        let is_alive = life_cycle_of(own.body).status == living
        return end_step(setup, is_alive ? result.body : own.body, result.motion)
    })
    return advance
}
