// Attributes: a scene's own values, which particles carry from step to step.
//
// A particle's `attributes` is a dictionary of words. An attribute has a key under which it is 1 if
// the particle carries it, and the next keys hold its numbers. The compiler turns each entry that
// is read into a plain value, so no dictionary is left when the scene runs.

import std.core.intrinsics (note_of, noted)
import std.core.random (to_word)
import std.core.row_list (fold_rows, row_list)
import std.core.rows (identical)
import std.sim.force (AttributeUpdate, Force)
import std.sim.particle (Particle, particle)

// The first of `count` keys in a row that no other call in the scene is given.
private fn new_keys(const count: int)

// One uint that stands for a word under each key. It may be chosen, stored and carried round a
// loop. 0 is the dictionary that has no entries.
private fn dictionary(const keys: [int], words: [uint])

// A dictionary's word under a key, or 0.
private fn lookup(dictionary: uint, const key: int)

private fn from_word(word: uint, like: number) {
    let kind = type_of(like)
    if kind == "float" {
        return uintBitsToFloat(word)
    }
    return kind == "bool" ? word != 0 : kind == "int" ? int(word) : word
}

/// A number, vector or colour that each particle carries, for forces and layers to read.
///
/// It changes by `update`. It keeps the type of `start`, so write `0.0` for a float. A simulation
/// carries only the attributes that its forces update: for the particles of any other, this is just
/// the expression `start`.
///
/// Example: heat = attribute(1.0); sparks = simulate(emitter(), update(heat, heat * exp(-dt)))
fn attribute(
    start: number, // its value at each birth, which may depend on the newborn `particle`
) {
    let key = new_keys(1 + len(start))
    var stored = start
    for i in 0..len(start) {
        stored[i] = from_word(lookup(particle.attributes, key + 1 + i), start[i])
    }
    return noted(lookup(particle.attributes, key) != 0 ? stored : start, key)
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

/// The `attributes` of a Particle that has a value for each of a simulation's merged updates.
fn pack_attributes(updates: [AttributeUpdate], values: [number]) -> uint {
    return dictionary(
        [for k in 0..len(values): [for i in 0..1 + len(values[k]): updates[k].key + i]],
        [for value in values: [1, [for i in 0..len(value): to_word(value[i])]]],
    )
}

/// Attribute values `back` of the way from one step's to those of the step before.
///
/// Ints and bools are not interpolated, and keep their value from `now`.
fn interpolate_attributes(now: [number], before: [number], back: float) -> [number] {
    let blend = fn(own, earlier) =>
        type_of(own[0]) == "float" ? own + (earlier - own) * back : own
    return [for i in 0..len(now): blend(now[i], before[i])]
}
