// What a particle simulation is set up with, and what it stores for each particle.

import std.core.substep (step_end)
import std.core.time (track_clock)
import std.sim.attribute (make_attribute_bank)
import std.sim.emitter (particle_launch)
import std.sim.force (Force)
import std.sim.neighbors (NeighborSearch)
import std.sim.particle (Particle)

/// The comings and goings of a particle, kept only where they can happen.
record LifeCycle(
    status: int = living,
    lifetime: float = 0,
    generation: int = 0, // its births so far, less one
    jumps: int = 0, // its births and wraps: no line joins places on either side of one
)

waiting = 0
living = 1
dead = 2

/// What is stored for a particle. All else follows from its id.
record ParticleState(
    position: vec3,
    velocity: vec3,
    forward: vec3,
    age: float,
    id: int,
    life_cycle: LifeCycle | none,
    attributes: list = [], // one for each of the setup's updates
    memory = none, // for the setup's solver
    age_residue: float = 0, // what is yet to be added to `age`
    residue: vec3 | none = none, // and to `position`, where that may be large
)

fn life_cycle_of(body: ParticleState) => body.life_cycle == none ? LifeCycle() : body.life_cycle

/// All that `simulate` was given, and what it worked out from that.
record SimulationSetup(
    name: string, // of the node that made it
    emitters: list,
    launchers: list, // the emitters, as expressions of `step_fraction`
    forces: list,
    colliders: list,
    updates: list,
    starts: list, // what each update's attribute is at a birth, by `step_fraction`
    count: int,
    rate: float,
    first_step: int, // the one at source time 0, after the warm-up
    dt: float,
    solid_rate: float, // turns a solid's move in a step into a speed
    min_speed: float,
    max_speed: float | none,
    max_acceleration: float | none,
    turn_rate: float,
    plane: vec3, // 0 on an axis along which nothing moves
    search: NeighborSearch | none,
    solving: Force | none, // the one of the forces that has a solver
    has_life_cycle: bool,
    can_kill: bool,
    is_damped: bool,
    is_far: bool,
)

fn to_particle(setup: SimulationSetup, body: ParticleState) {
    let life_cycle = life_cycle_of(body)
    let source = particle_launch(setup.emitters, body.id, life_cycle.generation)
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
        attributes: make_attribute_bank(setup.updates, body.attributes),
    )
}

private fn source_time(setup: SimulationSetup, step: int) => (step - setup.first_step) / setup.rate

/// The setup as it is for the step after this one.
fn setup_at(setup: SimulationSetup, step: int) {
    let now = source_time(setup, step)
    return bind(setup, [time, track_clock, step_end], [now, now, source_time(setup, step + 1)])
}
