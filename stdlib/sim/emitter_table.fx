// A simulation's emitters as one: code for each kind of emitter, and a row of data for each.

import std.core.list (prefix_sums)
import std.core.random (hash_combine, random_float)
import std.core.rows (item_of, range_of)
import std.core.substep (interpolate_over_step)
import std.sim.birthplaces (Birth, birth)
import std.sim.launch (Emitter, Launch)
import std.sim.particle (Particle, particle)

// The birth that an EmitterTable is asked about.
private wanted = signal(record(
    id: 0,
    generation: 0,
    emitter: 0,
    is_past: false,
    kept: vec4(0),
    inherited: 0u,
))

/// A particle's Launch, and its place in the emitter that it comes from.
record ParticleOrigin(
    launch: Launch, // an expression of `time` alone
    random: float, // becomes `particle.random`
    index: int, // among its emitter's particles, from 0
    count: int, // of those
)

/// Emitters whose particles' ids lie end to end. `emitter_of` and `particle_launch` read it.
record EmitterTable(
    const rows: int, // how many emitters
    owner: int,
    origin: ParticleOrigin,
)

/// The EmitterTable of one or more emitters.
fn emitter_table(emitters: [Emitter]) -> EmitterTable {
    let counts = [for source in emitters: source.count]
    let starts = prefix_sums(counts)
    let rows = [
        for place in 0..len(emitters): record(
            group: emitters[place].launch.group,
            key: hash_combine(hash_combine(0, emitters[place].seed), place),
            start: starts[place],
            count: counts[place],
            is_supplied: emitters[place].launch.is_supplied,
        )
    ]
    let source = item_of(rows, wanted.emitter)
    let index = wanted.id - source.start
    // With a supply, each life of an id is another particle.
    let turn = source.is_supplied ? hash_combine(source.key, wanted.generation) : 0u
    let identity = hash_combine(source.is_supplied ? turn : source.key, index)
    let random = random_float(identity, 0)
    let known = Particle(
        id: wanted.id,
        group: source.group,
        random: random,
        alive: true,
        attributes: wanted.inherited,
    )
    let life = hash_combine(~identity, wanted.generation)
    let born = Birth(index, identity, life, wanted.is_past, wanted.kept, turn)
    let chosen = item_of([for each in emitters: each.launch], wanted.emitter)
    let launch = bind(chosen, [birth, particle], [born, known])
    return EmitterTable(
        len(emitters),
        range_of(counts, wanted.id),
        ParticleOrigin(launch, random, index, source.count),
    )
}

/// Emitters as expressions of `step_fraction`, for births that fall within a step.
fn emitters_over_step(emitters: [Emitter]) -> [Emitter] {
    // A curve costs host code for each emitter, and a check needs none.
    let launches = [for source in emitters: with(source.launch, is_too_far: false)]
    let fitted = interpolate_over_step(launches, jumps: true)
    return [
        for k in 0..len(emitters):
            with(emitters[k], launch: with(fitted[k], is_too_far: emitters[k].launch.is_too_far))
    ]
}

/// The number of the emitter that has the particle with an id. Among many, it takes a search.
fn emitter_of(emitters: EmitterTable, id: int) -> int => bind(emitters.owner, wanted.id, id)

/// What its emitter decides for the particle with an id, in one of its lives, counted from 0.
fn particle_launch(
    emitters: EmitterTable,
    id: int,
    generation: int,
    emitter: int | none = none, // `emitter_of` that id, if it is at hand
    kept: vec4 | none = none, // what it stored at that birth
    inherited: uint = 0, // the dictionary that its parent gave it
) -> ParticleOrigin {
    let row = emitter == none ? emitter_of(emitters, id) : emitter
    let asked_for = record(
        id: id,
        generation: generation,
        emitter: row,
        is_past: kept != none,
        kept: kept != none ? kept : vec4(0),
        inherited: inherited,
    )
    return bind(emitters.origin, wanted, asked_for)
}
