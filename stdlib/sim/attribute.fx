// Values of a scene's own that particles carry from step to step.
//
// Every particle has a bank of words, and each attribute in a scene has its own place there. A
// simulation stores and fills only the places that its forces update. The rest cost nothing.

import std.core.intrinsics (note_of, noted)
import std.core.random (to_word)
import std.sim.force (AttributeUpdate, Force)
import std.sim.particle (AttributeBank, Particle, bank_size, particle)

// The first of `count` numbers in a row that no other call in the scene is given.
private fn reserve(const count: int)

private fn from_word(word: uint, like: number) {
    let kind = type_of(like)
    if kind == "float" {
        return uintBitsToFloat(word)
    }
    return kind == "bool" ? word != 0 : kind == "int" ? int(word) : word
}

/// A number, vector or colour that each particle carries, for forces and layers to read. It is
/// `start` at each birth, which may depend on the newborn `particle`, and changes by `update`. It
/// keeps the type of `start`, so write `0.0` for a float. A simulation carries only the attributes
/// that its forces update: for the particles of any other, this is just the expression `start`.
fn attribute(start: number) {
    let first = reserve(len(start))
    require(
        first + len(start) <= bank_size,
        "a scene's attributes hold at most ",
        bank_size,
        " numbers in all",
        help: "let simulations share an attribute: each carries its own values",
    )
    var stored = start
    for i in 0..len(start) {
        stored[i] = from_word(particle.attributes.words[first + i], start[i])
    }
    return noted(((particle.attributes.kept >> first) & 1) == 1 ? stored : start, first)
}

/// Among a simulation's forces, sets an attribute to `next` at each step. Like any force it reads
/// the step before, and of several that select a particle the last wins. Without `next`, particles
/// keep the value that they were born with.
fn update(attribute: number, next: number = attribute) -> Force {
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

/// An attribute, or any expression of `particle`, as it is for another particle: a neighbour.
fn of(other: Particle, value) => bind(value, particle, other)

/// One update for each attribute that some forces change, which does what they all do.
fn merge_updates(forces: list) {
    var merged = []
    for force in forces {
        for change in force.updates {
            let earlier = [for i in 0..len(merged) if merged[i].first == change.first: i]
            if len(earlier) == 0 {
                merged = flatten([merged, with(change, next: change.value)])
            }
            let i = len(earlier) == 0 ? len(merged) - 1 : earlier[0]
            merged[i].next = force.selected ? change.next : merged[i].next
        }
    }
    return merged
}

fn make_attribute_bank(updates: list, values: list) {
    var bank = AttributeBank()
    for i in 0..len(values) {
        bank.kept = bank.kept | (uint(1) << updates[i].first)
        for part in 0..len(values[i]) {
            bank.words[updates[i].first + part] = to_word(values[i][part])
        }
    }
    return bank
}

/// Attributes on their way back to earlier ones. Ints and bools do not blend.
fn interpolate_attributes(now: list, before: list, back: float) {
    var blend = now
    for i in 0..len(now) {
        if type_of(now[i][0]) == "float" {
            blend[i] += (before[i] - now[i]) * back
        }
    }
    return blend
}
