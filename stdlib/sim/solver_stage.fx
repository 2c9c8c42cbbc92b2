// The stage of a step that runs one solver.

import std.core.intrinsics (extended)
import std.sim.life_cycle (birth_volume)
import std.sim.particle (particle)
import std.sim.solver (SolverInput, SolverParticle)
import std.sim.stage (Step, at_slot, bind_view, reorder, slot, slot_finder)
import std.sim.state (SimulationSetup, origin_of)

/// A record of some solvers' arrays, by the names of those that have any.
fn name_arrays(
    setup: SimulationSetup,
    arrays: list, // those of each of its solvers
) -> record {
    var named = record()
    for nth in 0..len(arrays) {
        if arrays[nth] != none {
            named = extended(named, setup.solvers[nth].solver.name, arrays[nth])
        }
    }
    return named
}

private fn solver_input(step: Step, nth: int, is_selected: bool) {
    let setup = step.setup
    let own = step.own
    let found = SolverParticle(
        own.body.position,
        own.velocity,
        is_selected,
        own.body.id,
        own.body.age == 0 ? own.span / 2 : own.span,
        birth_volume(origin_of(setup, setup.step_emitters, own.body).launch),
        own.body.memory[nth],
    )
    return SolverInput(
        count: setup.count,
        particle: fn(i) => at_slot(found, i),
        bind_particle: fn(i, subject) => at_slot(bind_view(step, subject), i),
        slot_of: slot_finder(step),
        arrays: step.arrays[nth],
        all_arrays: name_arrays(setup, step.arrays),
        solids: setup.solvers[nth].solids,
        dt: setup.dt,
        solid_rate: setup.solid_rate,
        step: step.number,
        plane: setup.plane,
    )
}

/// Runs solver number `nth` of a simulation. Cost: the solver's passes, and one before them.
fn run_solver(before: Step, const nth: int) -> Step {
    let solver = before.setup.solvers[nth].solver
    let selected = before.setup.solvers[nth].selected
    // What the stages before have worked out is stored, since the solver may read it many times.
    let worked = record(
        velocity: before.own.velocity,
        shift: before.own.shift,
        memory: [for earlier in 0..nth: before.own.body.memory[earlier]],
        is_selected: particle.alive && selected,
    )
    let stored = map(before.setup.count, fn(i) => at_slot(bind_view(before, worked), i))
    var step = before
    step.own = with(step.own, velocity: stored.velocity[slot], shift: stored[slot].shift)
    for earlier in 0..len(worked.memory) {
        step.own.body.memory[earlier] = stored[slot].memory[earlier]
    }
    let result = solver.solve(solver.settings, solver_input(step, nth, stored.is_selected[slot]))
    require(
        solver.sorts == (result.order != none),
        "a solver's result has an `order` if the Solver `sorts`, and only then",
    )
    require(
        (solver.arrays == none) == (result.arrays == none),
        "a solver's result has `arrays` if the Solver has, and only then",
    )
    step = solver.sorts ? reorder(step, result.order) : step
    step.arrays[nth] = result.arrays
    let output = result.output(slot)
    require(
        type_of(output.memory) == type_of(solver.memory),
        "this solver's `memory` is of type ",
        type_of(solver.memory),
        ", but its output's is of type ",
        type_of(output.memory),
    )
    let is_moved = surely(selected) || stored.is_selected[solver.sorts ? result.order[slot] : slot]
    let shift = is_moved ? output.shift : 0
    var own = with(
        step.own,
        velocity: is_moved ? output.velocity : step.own.velocity,
        shift: step.own.shift == none ? shift : step.own.shift + shift,
    )
    own.body.memory[nth] = output.memory
    return with(step, own: own)
}
