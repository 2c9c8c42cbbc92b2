// Solvers: forces that act on all their particles at once, in passes of their own.
//
// A step first adds the other forces to each particle's velocity. Then the solver sets the
// velocities, and the particles move by them and meet the solids. docs/grids.md builds a solver.

import std.sim.collision (Collider)

/// A particle as a solver finds it.
record SolverParticle(
    position: vec3,
    velocity: vec3, // after this step's accelerations
    is_selected: bool, // alive, and chosen by the force's `where:` and `enabled:`
    room: float, // its share of the volume that a burst fills; 0 if poured, and -1 if unknown
    memory: any, // what the solver left with it at the last step
)

/// What a solver is given at each step. Particles are in slots, whose order is not that of the ids.
record SolverInput(
    const count: int, // of slots, the dead and unborn too
    particle: function, // of a slot; it gives a SolverParticle
    bind_particle: function, // of a slot and a value; it gives that with `particle` bound
    colliders: [Collider], // the other forces' solids that are the same for every particle
    dt: float, // the step's length, in seconds
    solid_rate: float, // turns a solid's move in a step into a speed
    step: int, // the number of this step, from 1
)

/// What a solver makes of one particle. One that is not selected should keep its velocity.
record SolverOutput(
    velocity: vec3,
    shift: vec3 = 0, // moves it without adding to its velocity
    memory: any = none, // of the type of the Solver's own
)

/// What a solver gives for a step. It may sort the particles, so that the next step finds them so.
record SolverResult(
    order: array, // each slot once, in the order in which to store the particles
    output: function, // of an index into `order`; it gives a SolverOutput
)

/// The SolverResult that leaves particles in their slots, from a SolverOutput for each slot.
fn unsorted(input: SolverInput, output: function) -> SolverResult {
    return SolverResult(map(input.count, fn(slot) => slot), output)
}

/// The `renew` of a Solver whose particles keep their memory when they are born again.
fn keep_memory(memory: any) => memory

/// What lets a force act on all its particles at once: give it as `Force(solver: ...)`.
/// A simulation takes one. The step does not stop particles at the `solid` of a solver's own force,
/// unless there are other solids too; so that force's `motion` must, as the liquid's does.
///
/// Example: solver.Solver(fn(_, now) => solver.unsorted(now, fn(slot) => solver.SolverOutput(0)))
record Solver(
    solve: function, // of `settings` and a SolverInput; it gives a SolverResult
    settings: record = record(), // whatever uses `time` or `particle`: `solve` cannot capture that
    memory: any = none, // numbers that each particle carries for the solver, as they start
    renew: function = keep_memory, // gives a particle's memory when it is born again
)
