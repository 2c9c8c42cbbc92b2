// Solvers: forces that act on all their particles at once, in passes of their own.
//
// A step first adds the other forces to each particle's velocity. Then each solver in turn sets the
// velocities, and the particles move by them and meet the solids. docs/extending.md builds one.

import std.geometry.shape (Shape)
import std.sim.collision (Solids)

/// A particle as a solver finds it.
record SolverParticle(
    position: vec3,
    velocity: vec3, // after this step's accelerations, and the solvers before this one
    is_selected: bool, // alive, and chosen by the force's `where:` and `enabled:`
    id: int,
    kick: float, // the seconds for which to accelerate it: `dt`, or half of its first move's
    room: float, // its share of the volume that a burst fills; 0 if poured, and -1 if unknown
    memory: any, // what the solver left with it at the last step
)

/// What a solver is given at each step. Particles are in slots, whose order is not that of the ids.
record SolverInput(
    const count: int, // of slots, the dead and unborn too
    particle: function, // of a slot; it gives a SolverParticle
    bind_particle: function, // of a slot and a value; it gives that with `particle` bound
    slot_of: function, // of an id; it gives that particle's slot
    arrays: any, // the solver's own, as it left them at the last step
    all_arrays: record, // each solver's, by its name; those before it have taken this step
    solids: Solids | none, // those of the other forces that are the same for every particle
    dt: float, // the step's length, in seconds
    solid_rate: float, // turns a solid's move in a step into a speed
    step: int, // the number of this step, from 1
    plane: vec3, // 0 on an axis along which nothing moves, and else 1
)

/// What a solver makes of one particle. One that is not selected takes only the `memory`.
record SolverOutput(
    velocity: vec3,
    shift: vec3 = 0, // moves it without adding to its velocity
    memory: any = none, // of the type of the Solver's own
)

/// What a solver gives for a step.
record SolverResult(
    output: function, // of a slot, or of an index into `order`; it gives a SolverOutput
    arrays: any = none, // with the fields, types and sizes of the Solver's own
    order: array | none = none, // if it `sorts`: each slot once, as the particles are to be stored
)

/// The `renew` of a Solver whose particles keep their memory when they are born again.
fn keep_memory(memory: any) => memory

/// What lets a force act on all its particles at once: give it as `Force(solver: ...)`.
///
/// A simulation may have several, which run in the order of its forces. A solver's `memory` and
/// `arrays` are part of the simulation's state, so they seek and bake with it. Layers and other
/// nodes read the arrays as `simulation.arrays.NAME`. A name that is taken becomes `NAME_2`.
///
/// Example: solver.Solver(fn(_, now) => solver.SolverResult(fn(slot) => solver.SolverOutput(0)))
record Solver(
    solve: function, // of `settings` and a SolverInput; it gives a SolverResult
    settings: record = record(), // whatever uses `time` or `particle`: `solve` cannot capture that
    memory: any = none, // numbers that each particle carries for the solver, as they start
    renew: function = keep_memory, // gives a particle's memory when it is born again
    arrays: any = none, // arrays of its own as they start, alone or in lists and records
    name: string = "solver", // under which those are read
    const sorts: bool = false, // whether its results have an `order`
    walls: Shape | none = none, // a solid that the force's `motion` keeps particles out of
)
