// What a particle layer knows of its particles, whether a simulation made them or any array did.

import std.core.intrinsics (field_or)
import std.geometry.outline (Outline)
import std.sim.element (elements_of, is_one_of, particles_of)
import std.sim.emitter_table (particle_launch)
import std.sim.particle (particle)
import std.sim.simulate (Particles)

// The name of the node being made: NAME the first time that it asks, then NAME.2, NAME.3 and so on.
private fn part_name()

// Gives `value` back. Tools can read it as a node of that name, unless such a node has an output.
private fn offered(name: string, value: record)

/// How the seconds of some particles' lives pass, as `time` does.
record ParticleClock(
    rate: float = 1, // steps a second of `time`
    dt: float = 1, // the particles' seconds in each step
    first_step: int = 0, // the one at time 0
)

/// How a particle lies among the others.
record ParticleLayout(
    columns: int, // of the grid that it is in, which is stored row by row; else 0
    has_cell: bool, // whether that grid goes on for a column and a row after it
    outward: vec3, // the way that its sheet faces, of length 1; an expression of `particle`
)

/// The particles that a layer is given. `particle_set` makes one.
record ParticleSet(
    const count: int, // of particles, alive or not
    shown: array, // a Particle at each index, at the `time` of its use
    name: string, // in a recording
    id_at: function, // of an index: the id there, at no cost where the two are one
    layout_at: function, // of an index: the ParticleLayout there
    clock: ParticleClock = ParticleClock(),
    outlines: [Outline] = [], // the guides that the preview draws for what moves them
)

private fn simulated_set(particles: Particles) {
    let setup = particles.setup
    let layout_at = fn(id) {
        let origin = particle_launch(setup.emitters, id, 0)
        let launch = origin.launch
        return ParticleLayout(
            launch.columns,
            (origin.index + 1) % launch.columns != 0 &&
                origin.index + launch.columns + 1 < origin.count,
            any(launch.normal != 0) ? launch.normal :
                normalize(particle.position - launch.center),
        )
    }
    return ParticleSet(
        particles.count,
        particles.shown,
        setup.name,
        fn(id) => id,
        layout_at,
        ParticleClock(setup.rate, setup.dt, setup.first_step),
        setup.outlines,
    )
}

private fn array_set(elements: array) {
    let count = len(elements)
    require(
        surely(count >= 0),
        "the number of particles cannot follow the frame's size",
        help: "make as many as are ever needed, and leave some out with `alive` or `where:`",
    )
    require(count <= 4_194_304, "a layer draws at most 4194304 particles, but this has ", count)
    let size = extent(elements)
    let sheet = len(size) == 1 ? (size, 1) : size.xy
    let shown = particles_of(elements)
    let has_ids = field_or(elements[0], "id", none) != none
    let layout_at = fn(i) => ParticleLayout(
        len(size) == 2 ? size.x : 0,
        (i + 1) % sheet.x != 0 && i + sheet.x + 1 < count,
        particle.forward,
    )
    let name = part_name()
    let id_at = fn(i) => has_ids ? shown[i].id : i
    return offered(name, ParticleSet(count, shown, name, id_at, layout_at))
}

/// What a layer needs of the particles that it is given: a simulation's, or an array or a list of
/// positions, of Particles, or of records with some of their fields. An array costs a pass, which
/// is usually fused into the layer's own.
///
/// Example: particle_set.particle_set(map(9, fn(i) => (i, 0, 0))).shown[4].id
fn particle_set(particles: Particles | array | list) -> ParticleSet {
    if type_of(particles) == "Particles" {
        return simulated_set(particles)
    }
    if type_of(particles) == "array" {
        return array_set(particles)
    }
    require(
        len([for item in particles if is_one_of(item, ["Particles", "array"]): item]) == 0,
        "a layer draws one simulation or array, but this is a list of them",
        help: "give each a layer of its own: `[for each in all: points(each)]`",
    )
    return array_set(elements_of(particles))
}
