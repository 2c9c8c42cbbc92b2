// The contacts between grains, and between a grain and the solids.
//
// Each grain keeps its own copy of each of its contacts, and both copies get the same sums with
// opposite signs. So a pass only gathers, and momentum is kept.

import std.core.math (reciprocal)
import std.core.spatial_hash (SpatialHash, near)
import std.core.vector (clamp_length)
import std.sim.collision (nearest_contact, response_to, stride_near, surface_pace)
import std.sim.response (Impact)
import std.sim.solver (SolverInput)
import std.sim.sweep (skin_at)

/// A grain's contact with another, which may be yet to close.
record Bond(
    id: int = -1, // of the other, or -1 for no contact
    allowance: float = 0, // an overlap that they were found with, and that does not push
    shear: vec3 = 0, // how far this one has moved along the other since they last slipped
)

// As many equal balls as can touch one.
private most_bonds = 12

/// The Bonds of a grain that has none.
no_bonds = [for k in 0..most_bonds: Bond()]

/// What a substep reads of each grain, and changes.
record Grain(
    position: vec3,
    velocity: vec3, // in units/s
    share: float, // 1 / the number of its contacts
    has_met: bool, // whether it has touched another in this step
)

/// What stays the same for a grain all through a step.
record GrainTraits(
    is_active: bool,
    is_stuck: bool,
    id: int,
    radius: float,
    acceleration: vec3, // by the other forces
    bias: vec3, // how far its Grain is from its particle, so that no row or sheet is perfect
)

/// A grain as a search finds it.
record GrainPlace(
    midway: vec3, // where it is expected to be before the next search, in the hash's unit
    size: float, // its radius in that unit
    clearance: float, // from its surface to the nearest solid
)

/// A Bond as the substeps use it, from one search to the next.
record Pairing(
    bond: Bond = Bond(),
    slot: int = 0, // of the other
    reach: float = 0, // the distance between their centres within which they push
    is_on_wall: bool = false, // whether both lie on a solid
)

// In diameters a second: how fast grains that were born in each other are made to part.
private parting_rate = 1

// A key holds a neighbour's id in its low bits, and its gap above those.
private id_bits = 22
private no_key = int(0x7fffffff)

// The keys of a grain's nearest neighbours, in order. That order does not depend on the slots'.
private fn nearest_keys(hash: SpatialHash, places: array, traits: array, slot: int) {
    var keys = [for k in 0..most_bonds: no_key]
    for other in near(hash, places[slot].midway) {
        let gap = distance(places[other].midway, places[slot].midway) - places[other].size
        let rank = int(clamp(gap + 0.5, 0, 1.5) * 256)
        var key = other == slot ? no_key : rank << id_bits | traits[other].id
        for k in 0..len(keys) {
            let least = min(keys[k], key)
            key = max(keys[k], key)
            keys[k] = least
        }
    }
    return keys
}

/// The Pairings of the grain in a slot. Those that it had before keep their history.
fn pair_grain(
    input: SolverInput,
    hash: SpatialHash, // of the `places`, with a radius of 1
    places: array, // of GrainPlace
    traits: array, // of GrainTraits
    before: record, // of two arrays: the `grains`, and the `bonds` of each
    seconds: float, // since the last search
    slot: int,
) -> [Pairing] {
    if !traits[slot].is_active {
        return [for k in 0..most_bonds: Pairing()]
    }
    let pair = fn(key) {
        let id = key & ((1 << id_bits) - 1)
        let other = input.slot_of(id)
        let reach = traits[slot].radius + traits[other].radius
        var bond = Bond(id, reach)
        for old in before.bonds[slot] {
            bond = old.id == id ? old : bond
        }
        let overlap = reach - distance(before.grains[slot].position, before.grains[other].position)
        bond.allowance = max(min(overlap, bond.allowance) - parting_rate * reach * seconds, 0)
        let is_on_wall = max(places[slot].clearance, places[other].clearance) < reach / 4
        return Pairing(bond, other, reach - bond.allowance, is_on_wall)
    }
    let keys = nearest_keys(hash, places, traits, slot)
    return [for key in keys: key == no_key ? Pairing() : pair(key)]
}

/// The numbers of one substep.
record Substep(
    seconds: float,
    fineness: float, // those seconds, as a share of the most that its stiffness is stable for
    friction: float, // between grains
)

// The share of an overlap that a substep undoes, for each of the two grains. Any more, and a grain
// among twelve would overshoot. Shear is held by half as much.
private stiffness = 0.15

// The share of their closing speed that each of two lone grains loses in a substep.
private damping = 0.5

/// What a contact does in a substep.
record Push(
    kick: vec3 = 0, // to the grain's velocity
    shear: vec3 = 0, // the Bond's, afterwards
    is_touching: bool = false,
)

/// The Push on a grain from another that it is paired with.
///
/// Friction is static while their shear is within Coulomb's cone, and kinetic past it. Grains have
/// no spin, so there is none between two on a wall, or they would stand against it in a sheet.
fn push_from(own: Grain, other: Grain, pairing: Pairing, shear: vec3, substep: Substep) -> Push {
    let reach = pairing.reach
    let offset = own.position - other.position
    let square = dot(offset, offset)
    if square >= reach * reach {
        return Push()
    }
    let normal = offset * inversesqrt(max(square, 1e-30))
    let relative = own.velocity - other.velocity
    let parting = dot(relative, normal)
    let slip = relative - normal * parting
    let spring = stiffness * substep.fineness * substep.fineness * reciprocal(substep.seconds)
    let loss = damping * substep.fineness * min(own.share, other.share)
    let push = max(spring * (reach - dot(offset, normal)) - loss * parting, 0)
    let grip = pairing.is_on_wall ? 0 : substep.friction * push
    let strain = shear - normal * dot(shear, normal) + slip * substep.seconds
    let held = clamp_length(strain, grip * (2 * reciprocal(spring)))
    return Push(
        normal * push - clamp_length(held * (spring / 2) + slip * loss, grip),
        held,
        true,
    )
}

/// A grain's move in a substep.
record GrainMove(
    velocity: vec3,
    lift: vec3 = 0, // takes it out of solids that it was already in, and gives it no speed
)

/// A grain's move once the solids have stopped it, with their own friction.
///
/// One that kills or sticks is left for the step's collision stage to meet.
fn meet_solids(
    input: SolverInput,
    slot: int,
    traits: GrainTraits,
    grain: Grain, // with the velocity that it would move by
    seconds: float, // of the substep
    fraction: float, // of the step, at the substep's end
) -> GrainMove {
    let solids = with(input.solids, response: input.bind_particle(slot, input.solids.response))
    let position = grain.position - traits.bias
    let radius = traits.radius
    let lapse = min(0.01 * radius * reciprocal(stride_near(solids, position)), 1)
    let skin = skin_at(position, radius)
    var move = GrainMove(grain.velocity)
    // A corner has three walls.
    for iteration in range(0, 4) {
        let at = position + move.lift + move.velocity * seconds
        let wall = nearest_contact(solids, at, fraction, lapse)
        let depth = radius + 4 * skin - wall.distance
        if depth <= (iteration > 0 ? skin : 0) {
            break
        }
        let relative = move.velocity - surface_pace(solids, wall, at, fraction) * input.solid_rate
        let closing = -dot(relative, wall.normal)
        let slip = relative + wall.normal * closing
        let met = Impact(at, wall.normal, max(closing, 0), slip)
        let response = response_to(solids, wall.number, met)
        if response.kills || response.sticks {
            break
        }
        let push = clamp(closing, 0, (depth + 2 * skin) * reciprocal(seconds))
        move.velocity += wall.normal * push - clamp_length(slip, response.friction * push)
        move.lift += wall.normal * max(depth - push * seconds - 2 * skin, 0)
    }
    return move
}
