// What a particle simulation is set up with, and what it stores for each particle.

import std.core.intrinsics (OnDemand)
import std.core.substep (step_end)
import std.core.time (track_clock)
import std.geometry.outline (Outline)
import std.sim.attribute (attribute_keys, attribute_words)
import std.sim.collision (Solids)
import std.sim.dictionary (dictionary, lookup)
import std.sim.emitter_table (EmitterTable, ParticleOrigin, particle_launch)
import std.sim.force (AttributeUpdate)
import std.sim.force_table (TotalForce)
import std.sim.neighbors (NeighborSearch)
import std.sim.particle (Particle)
import std.sim.response (Touch, apart, stuck)
import std.sim.solver (Solver)
import std.sim.supply (SupplyTable)

/// Where a particle is in its life cycle. It is stored only if births, deaths or jumps can happen.
record LifeCycle(
    status: int = living, // `living`, `dead` or `waiting`; as it is stored, also `expiring`
    lifetime: float = 0, // the seconds that this life lasts; 0 is for ever
    generation: int = 0, // its births so far, less one
    jumps: int | none = none, // its wraps, if the setup `can_jump`
)

/// The status of a particle that is alive.
living = 0

/// The status of a particle that has died, and does not respawn.
dead = 1

/// The status of a particle that is yet to be born, or born again.
waiting = 2

/// What a simulation with a supply stores in place of `living`, if that ends in the next step.
/// A sum of statuses then counts the dead in its low half, and these in its high half.
expiring = 1 << 16

/// A number that changes with each birth and wrap. No line joins places on either side of one.
fn unbroken_run(life_cycle: LifeCycle) -> int {
    return life_cycle.generation + (life_cycle.jumps == none ? 0 : life_cycle.jumps)
}

/// What a simulation stores for a particle. All else in a Particle follows from its id.
record ParticleState(
    position: vec3,
    velocity: vec3, // in units/s
    forward: vec3, // of length 1
    age: float, // in seconds; negative while it waits for its birth
    id: int,
    life_cycle: LifeCycle | none, // none unless the setup `has_life_cycle`
    attributes: [number] = [], // one for each of the setup's updates, once its birth is complete
    memory: list = [], // what each of the setup's solvers keeps for it
    age_residue: float = 0, // what is yet to be added to `age`
    residue: vec3 | none = none, // what is yet to be added to `position`, if that is kept
    emitter: int | none = none, // which of many emitters it is from, so that no step searches
    birthplace: vec4 | none = none, // its Launch's `kept`, if the setup `keeps_birthplaces`
    touch: Touch | none = none, // what it touches, if the setup's solids `settle`
    inherited: OnDemand = OnDemand(), // the word under each of the setup's `inherited_keys`
)

/// All that a simulation carries from step to step, and keeps in a checkpoint.
record SimulationState(
    particles: array, // a ParticleState for each particle; by id unless it `is_reordered`
    arrays: list, // those of each of its solvers
    phases: array | none = none, // how near each occasion of its `supply` is to the next birth
)

/// One of a simulation's solvers, and what it acts with.
record SolverSetup(
    solver: Solver,
    selected: bool, // its force's
    solids: Solids | none, // those of the other forces that are the same for every particle
)

/// A particle's life cycle, which is that of an endless first life if none is stored.
/// One that is `expiring` is `living`.
fn life_cycle_of(body: ParticleState) -> LifeCycle {
    let stored = body.life_cycle
    return stored == none ? LifeCycle() : with(stored, status: stored.status & (expiring - 1))
}

/// All that `simulate` was given, and what it worked out from that.
///
/// Its values are expressions of `time` until `setup_at` binds that for a step.
record SimulationSetup(
    name: string, // of the node that made it
    outlines: [Outline], // of its emitters and forces
    emitters: EmitterTable,
    step_emitters: EmitterTable, // the emitters, as expressions of `step_fraction`
    supply: SupplyTable | none, // none if no emitter has a Supply
    const inherited_keys: [int], // of the dictionaries that its particles have from their parents
    force: TotalForce, // with `dt` bound
    solids: Solids | none, // the forces'
    updates: [AttributeUpdate], // one for each attribute that it carries
    attribute_starts: [number], // what each of those is at a birth, by `step_fraction`
    count: int, // of particles, alive or not
    rate: float, // steps a second
    first_step: int, // the one at time 0, after the warm-up
    dt: float, // the seconds that a step covers
    next_dt: float, // and those that the next covers
    solid_rate: float, // turns a solid's move in a step into a speed, in 1/s
    min_speed: float, // in units/s
    max_speed: float | none, // in units/s
    max_acceleration: float | none, // in units/s^2
    turn_rate: float, // in 1/s
    plane: vec3, // 0 on an axis along which nothing moves, and else 1
    search: NeighborSearch | none, // none if no force asks for neighbours
    solvers: [SolverSetup], // in the order that they run
    has_life_cycle: bool, // whether a particle can be born late, die or jump
    can_wait: bool, // whether an emitter has no Supply, so that its particles wait their turns
    can_jump: bool, // whether a force can wrap
    can_kill: bool, // whether a force can kill
    is_damped: bool, // whether a force can have damping
    keeps_birthplaces: bool, // whether an emitter has a mask that may change
    is_far: bool, // whether an emitter can be past `near_origin`
)

/// Whether a simulation stores its particles in a search's or a solver's order, not by id.
fn is_reordered(setup: SimulationSetup) -> bool {
    return setup.search != none ||
        len([for each in setup.solvers if each.solver.sorts: each]) > 0
}

/// A function from a particle's id to its index in an array of ParticleStates.
///
/// If the simulation reorders its particles, this takes a pass over them and an int for each.
fn index_by_id(setup: SimulationSetup, bodies: array) -> function {
    if !is_reordered(setup) {
        return fn(id) => id
    }
    let slots = invert(bodies.id)
    return fn(id) => slots[id]
}

/// Where a stored particle comes from, and what its emitter decides for its present life.
fn origin_of(
    setup: SimulationSetup,
    emitters: EmitterTable, // the setup's `emitters` or `step_emitters`
    body: ParticleState,
) -> ParticleOrigin {
    let generation = life_cycle_of(body).generation
    let inherited = dictionary(setup.inherited_keys, body.inherited.items)
    return particle_launch(emitters, body.id, generation, body.emitter, body.birthplace, inherited)
}

/// What a simulation stores of the dictionary that a particle has from its parent.
fn stored_inheritance(setup: SimulationSetup, inherited: uint) -> OnDemand {
    return OnDemand([for key in setup.inherited_keys: lookup(inherited, key)])
}

/// The keys in the `attributes` of a simulation's particles.
fn carried_keys(setup: SimulationSetup) -> [int] =>
    [attribute_keys(setup.updates), setup.inherited_keys]

/// The Particle that forces and layers see for a stored state. Its `neighbors` is left at 0.
fn to_particle(setup: SimulationSetup, body: ParticleState) -> Particle {
    let life_cycle = life_cycle_of(body)
    let touch = body.touch == none ? Touch() : body.touch
    let source = origin_of(setup, setup.emitters, body)
    return Particle(
        position: body.position,
        velocity: body.velocity,
        forward: body.forward,
        speed: length(body.velocity),
        age: body.age,
        life: life_cycle.lifetime > 0 ? clamp(body.age / life_cycle.lifetime) : 0,
        lifetime: life_cycle.lifetime,
        generation: life_cycle.generation,
        id: body.id,
        group: source.launch.group,
        random: source.random,
        home: source.launch.home * setup.plane,
        uv: source.launch.uv,
        alive: life_cycle.status == living,
        touching: touch.status != apart,
        stuck: touch.status == stuck,
        contact_normal: touch.normal,
        attributes: dictionary(
            len(body.attributes) > 0 ? carried_keys(setup) : setup.inherited_keys,
            [attribute_words(body.attributes), body.inherited.items],
        ),
        element: source.launch.element,
        color: source.launch.color,
    )
}

/// The time of a step on its simulation's own clock, in seconds: negative in a warm-up.
fn source_time(setup: SimulationSetup, step: int) => (step - setup.first_step) / setup.rate

/// A setup with its clocks bound for the move from this step to the next.
fn setup_at(setup: SimulationSetup, step: int) -> SimulationSetup {
    let now = source_time(setup, step)
    return bind(setup, [time, track_clock, step_end], [now, now, source_time(setup, step + 1)])
}
