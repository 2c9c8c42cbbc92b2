// What a force is.

import std.geometry.outline (Outline)
import std.geometry.shape (Shape)
import std.sim.solver (Solver)

/// A change to an attribute. `value` reads it and `next` is what it becomes, for `particle`.
record AttributeUpdate(const first: int, name: string, value: number, next: number)

/// Where a step takes a particle, which set out from `start` at the step's fraction `began`.
record Motion(
    position: vec3 = 0,
    velocity: vec3 = 0,
    start: vec3 = 0,
    began: float = 0,
    has_jumped: bool = false,
    overshoot: vec3 = 0, // the part of the move that comes after the jump
    killed_at: float = 2, // a fraction of the step, or over 1 if it lives on
)

/// That motion so far, while `particle` is still the one that the step began with.
moved = signal(Motion())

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

fn outlined_force(acceleration: vec3, outline: Outline) => Force(acceleration, outline: outline)
