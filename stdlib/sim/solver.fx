// Solvers: forces that act on all their particles at once, in passes of their own.

/// What lets a force act on all its particles at once, in passes of its own. Each particle carries
/// a `memory` for it, which starts as this one and becomes `renew(memory)` when it is born again.
/// `solve(settings, input)` gives `record(order, outcome)`: the crowd's slots in the order to store
/// them in, and an SolverOutput for a place in that.
record Solver(settings: record, memory, renew: function, solve: function)

/// A particle as a solver finds it. Its velocity has had this step's accelerations, and `room` is
/// as `birth_volume` gives it in the step of its birth.
record SolverParticle(position: vec3, velocity: vec3, is_selected: bool, room: float, memory)

/// `member(slot)` gives a SolverParticle, and `bind_particle(slot, subject)` binds its `particle`.
/// `colliders` are those that every particle meets alike.
record SolverInput(
    const count: int,
    member: function,
    bind_particle: function,
    colliders: list,
    dt: float,
    solid_rate: float,
    step: int,
)

/// `shift` moves a particle without adding to its velocity.
record SolverOutput(velocity: vec3, shift: vec3, memory)
