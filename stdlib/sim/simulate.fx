// The particle simulation: folds emitters and forces into one step.

import std.core.substep (interpolate_over_step, step_span, varies_in_time)
import std.core.vector (max_abs_component)
import std.sim.attribute (merge_updates)
import std.sim.collision (collider_of, follow_age)
import std.sim.emitter (Emitter, near_origin)
import std.sim.force (Force, moved)
import std.sim.life_cycle (first_body)
import std.sim.neighbors (NeighborSearch, neighborhood)
import std.sim.playback (shown_particles)
import std.sim.state (SimulationSetup, setup_at)
import std.sim.step (step_particles)

// The same the first time that the node asks, and then NAME.2, NAME.3 and so on.
private fn part_name()

// The record itself. Tools can read it as if it were a node of that name, unless one has an output.
private fn offered(name: string, value: record)

// The same, for values that may vary faster than their signals do.
private fn bind_varying(subject, signals, values)

/// A simulation, for layers to show. `shown` is its particles by id, at the `time` of their use.
record Particles(count: int, shown: array, state: state, setup: SimulationSetup)

private fn search_for(forces: list, limit: int, budget: int, plane: enum) {
    let radii = asked(neighborhood, forces)
    if len(radii) == 0 {
        return none
    }
    var widest = radii[0]
    for i in 1..len(radii) {
        widest = max(widest, radii[i])
    }
    let axes = plane == .xz ? (0, 2, 1) :
        plane == .yz ? (1, 2, 0) :
        (0, 1, 2)
    return NeighborSearch(widest, limit, budget, axes, plane != .none)
}

// Whether `holds` can be true of any item, whatever the params.
private fn can_hold(items: list, holds: function) {
    return len([for item in items if !surely(!holds(item)): item]) > 0
}

private fn motion_alone(force: Force) {
    return bind(force.motion, [moved.has_jumped, moved.killed_at], [false, 2.0])
}

private fn can_kill(forces: list) =>
    can_hold(forces, fn(force) => motion_alone(force).killed_at <= 1)

private fn needs_life_cycle(emitters: list, forces: list) {
    let varies = fn(launch) =>
        launch.lifetime != 0 || launch.stagger != 0 || launch.active != 1
    return can_hold(emitters, fn(source) => varies(source.launch)) ||
        can_hold(forces, fn(force) => motion_alone(force).has_jumped) || can_kill(forces)
}

// A solver holds its particles in its own solid, which matters here only where others meet that.
private fn colliders_of(forces: list, seconds: float) {
    let solid = [for force in forces if force.solid != none: force]
    if len(solid) == 1 && solid[0].solver != none {
        return []
    }
    return [
        for force in solid:
            follow_age(collider_of(force.solid, force.bounce, force.selected), seconds)
    ]
}

// Solids move by `time`, whatever the pace. Where that slows to a halt, the speed that they give to
// particles is the one that they will have when it is 1 again.
private fn solid_rate(pace: float, rate: float) {
    return varies_in_time(pace) ? rate / max(pace, 1) : pace > 0 ? rate / pace : 0
}

// A force whose `dt` is each particle's own span.
private fn bind_span(force: Force) {
    let spanned = fn(subject) => bind_varying(subject, dt, step_span)
    let updates = [for change in force.updates: with(change, next: spanned(change.next))]
    return with(force, acceleration: spanned(force.acceleration), updates: updates)
}

/// Moves the particles of some emitters by some forces, `rate` steps a second.
/// A step sums the forces, limits that to `max_acceleration`, adds it to the velocity, holds the
/// speed between its limits, and moves, meeting obstacles and boundaries on the way. It reads only
/// the step before. With `drag` or `cruise`, it moves by the step's mean velocity and forces are
/// felt halfway along, so that the motion does not depend on `rate`.
/// `pace` scales how far a step goes. A particle's `forward` follows its velocity at `turn_rate`,
/// per second. `plane` keeps all of them in a plane through the origin. `warmup` is simulated
/// before source time 0.
fn simulate(
    from: [Emitter],
    forces: [Force] = [],
    const rate: float = 60 in 1..10_000,
    uniform pace: float = 1 in 0..unbounded,
    min_speed: float = 0 in 0..unbounded,
    max_speed: float | none = none in 0..unbounded,
    max_acceleration: float | none = none in 0..unbounded,
    turn_rate: float = 6 in 0..unbounded,
    const neighbor_limit: int = 32 in 1..4096,
    const candidate_budget: int = 256 in 1..8192,
    plane: .none | .xy | .xz | .yz,
    const warmup: float = 0s in 0..3600s,
) -> Particles {
    require(len(from) > 0, "`simulate` needs at least one emitter", help: "write `from: emitter()`")
    let count = sum([for source in from: source.count])
    require(
        count <= 4_194_304,
        "a simulation holds at most 4194304 particles, but this has ",
        count,
    )
    let solving = [for force in forces if force.solver != none: force]
    require(
        len(solving) <= 1,
        "a simulation takes one force with a solver, such as `liquid`, but this has ",
        len(solving),
    )
    // A solver's force has the last word on the motion.
    let ordered = flatten([[for force in forces if force.solver == none: force], solving])
    let stepped = bind(ordered, dt, pace / rate)
    let has_life_cycle = needs_life_cycle(from, forces)
    let spanned =
        has_life_cycle ? bind([for force in ordered: bind_span(force)], dt, pace / rate) : stepped
    let updates = merge_updates(spanned)
    let setup = SimulationSetup(
        name: part_name(),
        emitters: from,
        launchers: interpolate_over_step(from, jumps: true),
        forces: spanned,
        colliders: colliders_of(stepped, pace / rate),
        updates: updates,
        starts: interpolate_over_step([for change in updates: change.value], jumps: true),
        count: count,
        rate: rate,
        first_step: int(round(warmup * rate)),
        dt: pace / rate,
        solid_rate: solid_rate(pace, rate),
        min_speed: min_speed,
        max_speed: max_speed,
        max_acceleration: max_acceleration,
        turn_rate: turn_rate,
        plane: vec3(plane != .yz, plane != .xz, plane != .xy),
        search: search_for(stepped, neighbor_limit, candidate_budget, plane),
        solving: len(solving) == 0 ? none : stepped[len(stepped) - 1],
        has_life_cycle: has_life_cycle,
        can_kill: can_kill(forces),
        is_damped: can_hold(forces, fn(force) => any(force.damping != 0)),
        is_far: can_hold(from, fn(source) => max_abs_component(source.launch.center) > near_origin),
    )
    let start = setup_at(setup, 0)
    let births = map(count, fn(id) => first_body(start, id))
    let next = fn(bodies, step) => step_particles(setup, bodies, step)
    let simulation = state(births, next, rate: rate, origin: setup.first_step)
    let shown = shown_particles(setup, simulation)
    return offered(setup.name, Particles(count, shown, simulation, setup))
}
