// What a force is.

// Where a step takes a particle, which set out from `start` at the step's fraction `began`.
private record Motion(
    position: vec3 = 0,
    velocity: vec3 = 0,
    start: vec3 = 0,
    began: float = 0,
    has_jumped: bool = false,
    overshoot: vec3 = 0, // the part of the move that comes after the jump
    killed_at: float = 2, // a fraction of the step, or over 1 if it lives on
)

// That motion so far, while `particle` is still the one that the step began with.
private moved = signal(Motion())

// What lets a force act on all its particles at once, in passes of its own. Each particle carries a
// `memory` for it, which starts as this one and becomes `renew(memory)` when it is born again.
// `solve(settings, crowd)` gives `record(order, outcome)`: the crowd's slots in the order to store
// them in, and an Outcome for a place in that.
private record Solver(settings: record, memory, renew: function, solve: function)

// A particle as a solver finds it. Its velocity has had this step's accelerations, and `room` is
// as `room_of` gives it in the step of its birth.
private record Member(position: vec3, velocity: vec3, is_selected: bool, room: float, memory)

// `member(slot)` gives a Member, and `felt(slot, subject)` binds its `particle`. `colliders` are
// those that every particle meets alike.
private record Crowd(
    const count: int,
    member: function,
    felt: function,
    colliders: list,
    dt: float,
    solid_rate: float,
    step: int,
)

// `shift` moves a particle without adding to its velocity.
private record Outcome(velocity: vec3, shift: vec3, memory)

/// Something that acts on the `selected` particles of a simulation: an acceleration, and then a
/// correction of the motion that results, and changes to attributes. `solid` is a shape that it
/// keeps them out of, with a `bounce` of 0 or 1, and a `solver` sets their velocities together. The
/// preview draws `outline`. `damping` is how much the acceleration falls for each unit of velocity:
/// in any direction, and then further along the heading.
record Force(
    acceleration: vec3 = 0,
    motion: Motion = moved,
    selected: bool = true,
    updates: list = [],
    solid: Shape | none = none,
    solver: Solver | none = none,
    outline: Outline = Outline(),
    damping: vec2 = 0,
    bounce: float = 0,
)

/// Accelerates each particle by any expression of `particle` and `time`.
fn force(acceleration: vec3) -> Force => Force(acceleration)
