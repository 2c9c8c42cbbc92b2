// What a force is made of. A new one starts here.
//
// A force is a record of expressions, which `simulate` folds into its step. It need set only the
// fields that it uses.

import std.geometry.outline (Outline)
import std.geometry.shape (Shape)
import std.sim.response (Response)
import std.sim.solver (Solver)

/// A change that a force makes to an attribute at each step. `update` makes one.
record AttributeUpdate(
    const key: int, // tells the attribute from the scene's others
    name: string, // of the attribute's node, which is its column in `fxplay --dump`
    value: number, // the attribute as it is, an expression of `particle`
    next: number, // what it becomes
)

/// A particle's move in one step, which a force may change to bounce, wrap or kill it.
///
/// The signal `moved` is the move so far, and a Force's `motion` is the move as that force leaves
/// it. To bounce off the floor y = 0, mirror both `position` and `velocity` wherever
/// `moved.position.y < 0`, and give `moved` itself elsewhere. To kill, lower `killed_at`. To
/// teleport, set `position` and `has_jumped`.
///
/// A changed move is not traced against solids again, nor held to the simulation's speed limits. A
/// particle that is killed is born again if its emitter has `respawn`.
///
/// Example: m = force.moved; slide = Force(motion: with(m, position: clamp(m.position, -50, 50)))
record Motion(
    position: vec3 = 0, // where the move ends
    velocity: vec3 = 0, // at its end, in units/s
    start: vec3 = 0, // where it began
    began: float = 0, // when, as a fraction of the step: 0 unless the particle was born within it
    has_jumped: bool = false, // if so, trails break, and frames between steps do not interpolate
    overshoot: vec3 = 0, // the part of the move after a jump, which is dropped near a solid
    killed_at: float = 2, // when it dies, as a fraction of the step; over 1 if it lives on
)

/// The Motion of `particle` in this step so far, for a Force's `motion` to change.
///
/// The accelerations and the solids have acted on it, and then the `motion` of each force that is
/// earlier in the list. Meanwhile `particle` and `time` are still as the accelerations saw them.
///
/// Example: m = force.moved; pit = Force(motion: m.position.y < 0 ? with(m, killed_at: 1) : m)
moved = signal(Motion(), hint: "`moved` has a value in the `motion` of a Force")

/// Something that acts on the particles of a simulation: an item of `simulate`'s `forces`.
///
/// Its numbers are expressions of `particle`, `time` and `dt`. In each step, the `acceleration`s of
/// all forces are summed into the velocity. The particle then moves, and collides with every
/// `solid` on its way, however thin. Then each force's `motion` corrects that move, in the order of
/// the list and with solvers' forces last. Last, the attributes are updated.
///
/// For a plain push, use `force`. For what happens at a shape, set `solid` and `response`. For a
/// rule that needs no shape, set `motion` to a changed copy of `moved`, which is `force.moved`
/// after `import std.sim.force`; see `Motion`.
///
/// A force that resists the velocity can say so in `damping`, and is then integrated exactly, at
/// any strength. That is how much the acceleration falls for each unit of velocity: x in every
/// direction, and y further along the heading. So -k × velocity has a damping of (k, 0).
///
/// Example: Force(acceleration: (0, -60, 0), solid: plane(center: (0, -80, 0)))
record Force(
    acceleration: vec3 = 0, // in units/s^2
    motion: Motion = moved, // the step's move as this force leaves it, an expression of `moved`
    selected: bool = true, // which particles it acts on; `where:` and `enabled:` narrow this
    updates: [AttributeUpdate] = [], // its changes to attributes
    solid: Shape | none = none, // a shape that it keeps particles out of
    solver: Solver | none = none, // passes that set all the velocities together, as in `liquid`
    outline: Outline = Outline(), // the guide that the preview draws for it
    damping: vec2 = 0, // in 1/s
    response: Response = Response(), // what becomes of a particle that hits `solid`
    radius: float = 0, // its particles keep at least this far from all solids
    role: .pull | .wind | .avoidance, // to cloth, it is an acceleration, air's velocity or nothing
)

/// Accelerates each particle by any expression of `particle` and `time`.
///
/// Example: simulate(from: emitter(), forces: force((0, -60, 0)))
fn force(
    acceleration: vec3, // in units/s^2
) -> Force => Force(acceleration)

/// An acceleration, with a guide that the preview draws to show where it acts.
///
/// Example: force.outlined_force(-particle.position, outline.ball_outline(0, 50))
fn outlined_force(acceleration: vec3, outline: Outline) -> Force {
    return Force(acceleration, outline: outline)
}
