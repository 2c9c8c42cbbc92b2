// What a particle knows of its parent, and through that of all its ancestors.
//
// These are entries of its `attributes`. The parent's own entries follow, under keys that are
// shifted by a generation. A simulation stores only those that the scene reads.

import std.core.list (prefix_sums)
import std.sim.dictionary (dictionary, lookup, lookup_number, new_keys, shifted, words_of)
import std.sim.particle (Particle, particle)
import std.sim.response (Impact, impact)

// More keys than a scene's attributes take.
private generation_stride = 1 << 20

private fn fields_of(own: Particle, hit: Impact) => [
    own.position,
    own.velocity,
    own.forward,
    own.age,
    own.lifetime,
    own.generation,
    own.id,
    own.group,
    own.random,
    own.neighbors,
    own.home,
    own.uv,
    own.alive,
    own.element,
    own.color,
    own.touching,
    own.stuck,
    own.contact_normal,
    hit.normal,
    hit.speed,
    hit.slip,
]

private blank_fields = fields_of(Particle(), Impact())
private field_starts = prefix_sums([for field in blank_fields: len(field)])
private field_words = sum([for field in blank_fields: len(field)])
private first_key = new_keys(field_words)

private fn inherited(const nth: int) {
    return lookup_number(particle.attributes, first_key + field_starts[nth], blank_fields[nth])
}

/// The keys of what a child inherits from a parent whose `attributes` have some keys.
fn bequest_keys(const parent_keys: [int]) -> [int] {
    return [
        [for i in 0..field_words: first_key + i],
        [for key in parent_keys: key + generation_stride],
    ]
}

/// The dictionary that a child inherits, under the `bequest_keys` of `parent_keys`.
fn bequest(own: Particle, const parent_keys: [int], hit: Impact = Impact()) -> uint {
    return dictionary(bequest_keys(parent_keys), [
        [for field in fields_of(own, hit): words_of(field)],
        [for key in parent_keys: lookup(own.attributes, key)],
    ])
}

/// The particle that gave birth to `particle`, as it then was.
///
/// It has a value in an emitter that is `on` events or particles, and wherever `particle` is one of
/// that emitter's: in attributes, forces and layers. `of(parent, heat)` is the parent's attribute,
/// and `of(parent, parent)` the grandparent. For a particle that has none it is all zeros, and not
/// `alive`.
///
/// Example: emitter(on: deaths(swarm), each: 20, heading: parent.forward, spread: 0.2)
parent = Particle(
    position: inherited(0),
    velocity: inherited(1),
    forward: inherited(2),
    speed: length(inherited(1)),
    age: inherited(3),
    life: inherited(4) > 0 ? clamp(inherited(3) / inherited(4)) : 0,
    lifetime: inherited(4),
    generation: inherited(5),
    id: inherited(6),
    group: inherited(7),
    random: inherited(8),
    neighbors: inherited(9),
    home: inherited(10),
    uv: inherited(11),
    alive: inherited(12),
    attributes: shifted(particle.attributes, generation_stride),
    element: inherited(13),
    color: inherited(14),
    touching: inherited(15),
    stuck: inherited(16),
    contact_normal: inherited(17),
)

/// An expression in which `impact` is that of the collision that gave birth to `particle`.
fn bind_birth_impact(subject) {
    if !used(impact, subject) {
        return subject
    }
    let hit = with(
        Impact(),
        position: inherited(0),
        normal: inherited(18),
        speed: inherited(19),
        slip: inherited(20),
    )
    return bind(subject, impact, hit)
}
