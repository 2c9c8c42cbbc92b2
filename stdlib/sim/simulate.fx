// The particle simulation: folds emitters and forces into one step.

import std.core.substep (
    bind_source_time, interpolate_over_step, step_end, step_span, varies_in_time,
)
import std.sim.attribute (merge_updates)
import std.sim.birthplaces (birth)
import std.sim.emitter_table (emitter_table, emitters_over_step)
import std.sim.force (Force, moved)
import std.sim.force_solids (particle_solids, solver_solids)
import std.sim.force_table (total_force)
import std.sim.launch (Emitter)
import std.sim.life_cycle (initial_state)
import std.sim.lineage (bind_birth_impact)
import std.sim.neighbors (NeighborSearch, neighborhood)
import std.sim.particle (particle)
import std.sim.playback (reading_at, shown_particles, shown_step)
import std.sim.solver_stage (name_arrays)
import std.sim.state (SimulationSetup, SimulationState, SolverSetup, setup_at)
import std.sim.step (step_particles)
import std.sim.supply (first_phases, supply_table)

// The name of the node being made: NAME the first time that it asks, then NAME.2, NAME.3 and so on.
private fn part_name()

// Gives `value` back. Tools can read it as a node of that name, unless such a node has an output.
private fn offered(name: string, value: record)

// `bind`, for values that may vary faster than their signals do.
private fn bind_varying(subject, signals, values)

/// A simulation, for layers to show. `simulate` makes one.
record Particles(
    count: int, // of particles, alive or not
    shown: array, // a Particle for each id, at the `time` of its use
    state: state, // of a SimulationState, for `history` to read
    setup: SimulationSetup, // what `simulate` was given
    arrays: record = record(), // each solver's by its name, at the first step from `time` on
)

// The one search that serves all the forces, or none if they need none.
private fn neighbor_search(forces: list, limit: int, budget: int, plane: enum) {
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

// A force's motion where no force before it has wrapped or killed the particle.
private fn motion_alone(force: Force) {
    return bind(force.motion, [moved.has_jumped, moved.killed_at], [false, 2.0])
}

private fn can_kill(forces: list) =>
    can_hold(forces, fn(force) => motion_alone(force).killed_at <= 1 || force.response.kills)

private fn can_jump(forces: list) => can_hold(forces, fn(force) => motion_alone(force).has_jumped)

private fn needs_life_cycle(emitters: list, forces: list) {
    let varies = fn(launch) => launch.lifetime != 0 || launch.stagger != 0 ||
        launch.active != 1 || launch.is_supplied || !launch.has_place
    return can_hold(emitters, fn(source) => varies(source.launch)) || can_jump(forces) ||
        can_kill(forces)
}

private fn solvers_of(forces: list, seconds: float) {
    let setup_of = fn(k) =>
        SolverSetup(forces[k].solver, forces[k].selected, solver_solids(forces, k, seconds))
    return [for k in 0..len(forces) if forces[k].solver != none: setup_of(k)]
}

// Solids move by `time`, whatever the pace. Where that slows to a halt, the speed that they give to
// particles is the one that they will have when it is 1 again.
private fn solid_rate(pace: float, rate: float) {
    return varies_in_time(pace) ? rate / max(pace, 1) : pace > 0 ? rate / pace : 0
}

// Of an emitter with a supply, the part that is active is a share of its births.
private fn settle_supply(source: Emitter) {
    if source.supply == none {
        return source
    }
    let launch = source.launch
    let is_placed = used([birth, particle], launch.has_place) || launch.has_place
    let share = is_placed ? bind_birth_impact(launch.active) : 0
    require(
        !used(particle, bind(share, particle.attributes, 0u)),
        "with `rate` or `on`, `enabled` and `active` cannot use `particle`, which is not born yet",
        help: "use `time` or `parent`; an `active` of 0.5 gives half of the births",
    )
    return with(
        source,
        launch: with(launch, active: 1, respawn: false),
        supply: with(source.supply, amount: source.supply.amount * share),
    )
}

// A force whose `dt` is each particle's own span.
private fn bind_span(force: Force) {
    let spanned = fn(subject) => bind_varying(subject, dt, step_span)
    let updates = [for change in force.updates: with(change, next: spanned(change.next))]
    return with(force, acceleration: spanned(force.acceleration), updates: updates)
}

/// Simulates particles: the emitters give birth to them, and the forces move them.
///
/// Show the result with a layer such as `points`. In the emitters and forces, `time` is the
/// simulation's own clock, whatever shows it. A simulation holds at most 4,194,304 particles.
///
/// A step reads only the step before. It sums the forces, limits that to `max_acceleration`, adds
/// it to the velocity, holds the speed between its limits, and moves, meeting obstacles and
/// boundaries on the way. With `drag` or `cruise`, it moves by the step's mean velocity and forces
/// are sampled halfway along, so that the motion does not depend on `rate`.
///
/// A step is one pass over the particles, however many forces there are. Forces that search for
/// neighbours add one sort, which they share, and each solver, as in `liquid`, adds its own passes.
/// Emitters and forces that differ only in their numbers share their code, so there may be
/// thousands.
///
/// Example: simulate(from: emitter(count: 4000), forces: [flock(), boundary(sphere(150))])
fn simulate(
    from: [Emitter], // where the particles are born
    forces: [Force] = [], // what acts on them
    const rate: float = 60 in 1..10_000, // steps a second
    uniform pace: float = 1 in 0..unbounded, // a step covers pace / rate seconds; 0 stands still
    min_speed: float = 0 in 0..unbounded, // in units/s
    max_speed: float | none = none in 0..unbounded, // in units/s
    max_acceleration: float | none = none in 0..unbounded, // of the summed forces, in units/s^2
    turn_rate: float = 6 in 0..unbounded, // how fast `particle.forward` follows velocity, in 1/s
    const neighbor_limit: int = 32 in 1..4096, // the most neighbours that a particle sees
    const candidate_budget: int = 256 in 1..8192, // among more than this, a search takes a sample
    plane: .none | .xy | .xz | .yz, // keeps all particles in this plane through the origin
    const warmup: float = 0s in 0..3600s, // the seconds that are simulated before time 0
    radius: float = 0 in 0..unbounded, // how far a particle's centre keeps from solids
) -> Particles {
    require(len(from) > 0, "`simulate` needs at least one emitter", help: "write `from: emitter()`")
    let count = sum([for source in from: source.count])
    require(
        count <= 4_194_304,
        "a simulation holds at most 4194304 particles, but this has ",
        count,
    )
    let solver_forces = [for force in forces if force.solver != none: force]
    // A solver's force has the last word on the motion.
    let ordered = flatten([[for force in forces if force.solver == none: force], solver_forces])
    let stepped = bind(ordered, dt, pace / rate)
    let has_life_cycle = needs_life_cycle(from, forces)
    let spanned =
        has_life_cycle ? bind([for force in ordered: bind_span(force)], dt, pace / rate) : stepped
    let updates = merge_updates(spanned)
    let sources = [for source in from: settle_supply(source)]
    let emitters = emitter_table(sources)
    let supply = supply_table(
        [for source in sources: source.supply],
        [for source in sources: source.count],
        rate,
        pace / rate,
    )
    let setup = SimulationSetup(
        name: part_name(),
        outlines: [
            for part in flatten([from, spanned]) if !surely(part.outline.strands == 0):
                part.outline
        ],
        emitters: emitters,
        step_emitters: varies_in_time(emitters) ? emitter_table(emitters_over_step(sources)) :
            emitters,
        supply: supply,
        inherited_keys: supply == none ? [] : supply.keys,
        force: total_force(spanned),
        solids: particle_solids(stepped, bind(radius, dt, pace / rate), pace / rate),
        updates: updates,
        attribute_starts: interpolate_over_step(
            [for change in updates: change.value],
            jumps: true,
        ),
        count: count,
        rate: rate,
        first_step: int(round(warmup * rate)),
        dt: pace / rate,
        next_dt: bind_source_time(pace, step_end) / rate,
        solid_rate: solid_rate(pace, rate),
        min_speed: min_speed,
        max_speed: max_speed,
        max_acceleration: max_acceleration,
        turn_rate: turn_rate,
        plane: vec3(plane != .yz, plane != .xz, plane != .xy),
        search: neighbor_search(stepped, neighbor_limit, candidate_budget, plane),
        solvers: solvers_of(stepped, pace / rate),
        has_life_cycle: has_life_cycle,
        can_wait: can_hold(from, fn(source) => source.supply == none),
        can_jump: can_jump(forces),
        can_kill: can_kill(forces),
        is_damped: can_hold(forces, fn(force) => any(force.damping != 0)),
        keeps_birthplaces: can_hold(from, fn(source) => source.launch.kept != 0),
        is_far: can_hold(from, fn(source) => source.is_far),
    )
    let start = setup_at(reading_at(setup, time), 0)
    let births = map(count, fn(id) => initial_state(start, id))
    let first = SimulationState(
        births,
        [for each in start.solvers: each.solver.arrays],
        supply == none ? none : first_phases(supply),
    )
    let next = fn(before, step) => step_particles(reading_at(setup, step_end), before, step)
    let simulation = state(first, next, rate: rate, origin: setup.first_step)
    let arrays = name_arrays(setup, at_step(simulation, shown_step(setup).step).now.arrays)
    let shown = shown_particles(setup, simulation)
    return offered(setup.name, Particles(count, shown, simulation, setup, arrays))
}
