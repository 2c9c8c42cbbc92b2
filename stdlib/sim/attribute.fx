// Attributes: a scene's own values, which particles carry from step to step.
//
// A particle's `attributes` is a dictionary of words. An attribute has a key under which it is 1 if
// the particle carries it, and the next keys hold its numbers.

import std.core.intrinsics (note_of, noted)
import std.core.row_list (fold_rows, row_list)
import std.core.rows (identical)
import std.sim.dictionary (lookup, lookup_number, new_keys, words_of)
import std.sim.force (AttributeUpdate, Force)
import std.sim.lineage (bind_birth_impact)
import std.sim.particle (Particle, particle)

/// A number, vector or colour that each particle carries, for forces and layers to read.
///
/// It changes by `update`. It keeps the type of `start`, so write `0.0` for a float. A simulation
/// carries only the attributes that its forces update: for the particles of any other, this is just
/// the expression `start`.
///
/// Example: heat = attribute(1.0); sparks = simulate(emitter(), update(heat, heat * exp(-dt)))
fn attribute(
    start: number, // its value at each birth: an expression of the new `particle` and `parent`
) {
    let key = new_keys(1 + len(start))
    let stored = lookup_number(particle.attributes, key + 1, start)
    return noted(
        lookup(particle.attributes, key) != 0 ? stored : bind_birth_impact(start),
        key,
    )
}

/// A force that sets an attribute to a new value at each step.
///
/// Like any force it reads the step before. Of several updates that select a particle, the last
/// wins. Without `next`, particles keep the value that they were born with.
///
/// Example: gone = attribute(0.0); odometer = update(gone, gone + particle.speed * dt)
fn update(
    attribute: number, // what `attribute` gave
    next: number = attribute, // its new value: an expression of attributes, `particle` and `dt`
) -> Force {
    let known = note_of(attribute)
    require(
        known != none,
        "`update` changes an attribute, and this is not one",
        help: "write `heat = attribute(0.0)`, then `update(heat, heat + dt)`",
    )
    // Assigning gives `next` the attribute's type.
    var converted = attribute
    converted = next
    return Force(updates: [AttributeUpdate(known.note, known.name, attribute, converted)])
}

/// An attribute, or any expression of `particle`, as it is for another particle.
///
/// Example: heat = attribute(0.0); fn warmer_by(other: Particle) => of(other, heat) - heat
fn of(
    other: Particle, // usually one of `neighbors`
    value: any, // an attribute, or an expression of `particle`
) => bind(value, particle, other)

/// Merges some forces' updates into one for each attribute, where the last selected wins.
fn merge_updates(forces: [Force]) -> [AttributeUpdate] {
    let changes = flatten([
        for force in forces:
            [for change in force.updates: record(change: change, selected: force.selected)]
    ])
    let merge = fn(group) {
        let first = changes[group[0]].change
        let rows = [
            for i in group: record(selected: changes[i].selected, next: changes[i].change.next)
        ]
        let later = fn(before, row) => row.selected ? row.next : before
        return with(first, next: fold_rows(row_list(rows), first.value, later))
    }
    return [for group in identical([for each in changes: each.change.key]): merge(group)]
}

/// The keys that a simulation's merged updates take in the `attributes` of its particles.
fn attribute_keys(updates: [AttributeUpdate]) -> [int] {
    return [for change in updates: [for i in 0..1 + len(change.value): change.key + i]]
}

/// The words under those keys, for a value of each update.
fn attribute_words(values: [number]) -> [uint] => [for value in values: [1, words_of(value)]]

/// Attribute values `back` of the way from one step's to those of the step before.
///
/// Ints and bools are not interpolated, and keep their value from `now`.
fn interpolate_attributes(now: [number], before: [number], back: float) -> [number] {
    let blend = fn(own, earlier) =>
        type_of(own[0]) == "float" ? own + (earlier - own) * back : own
    return [for i in 0..len(now): blend(now[i], before[i])]
}
