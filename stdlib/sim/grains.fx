// Grains that pile up. See docs/collisions.md.
//
// A step is cut into short substeps, in each of which every contact undoes a share of its overlap,
// all at once. The contacts are found again every few substeps, in a round.

import std.core.intrinsics (as_data)
import std.core.math (far_distance, reciprocal)
import std.core.random (hash_combine, random_direction)
import std.core.reduce
import std.core.spatial_hash
import std.core.vector (clamp_length)
import std.sim.collision (clearance_at, stride_near)
import std.sim.force (Force)
import std.sim.grain_contacts (
    Bond, Grain, GrainMove, GrainPlace, GrainTraits, Push, Substep, meet_solids, no_bonds,
    pair_grain, push_from,
)
import std.sim.particle (particle)
import std.sim.solver (Solver, SolverInput, SolverOutput, SolverResult)

private record GrainSettings(radius: float, friction: float, substeps: int)

// What a grain carries from step to step.
private record GrainMemory(
    bonds: [Bond] = no_bonds,
    share: float = 1, // as a Grain's
    has_joined: bool = false, // false in its first step, of which it has only a part
)

private fn renew_grain(memory: GrainMemory) => GrainMemory()

private substeps_a_round = 4

// In the widest grain's radii: how far apart the centres of two grains may be for a search to pair
// them. What is over 2 lets them close between searches.
private search_reach = 2.6

// A heap is springy, and would quiver for long. So slow grains that touch are braked, by this share
// of their weight, which also brings them to a dead stop.
private settling = 0.03

private fn settle(velocity: vec3, traits: GrainTraits, seconds: float) {
    let weight = length(traits.acceleration)
    let is_slow = 4 * dot(velocity, velocity) < weight * traits.radius
    let brake = is_slow ? settling * weight * seconds : 0
    return velocity - clamp_length(velocity, brake)
}

// What the rounds of a step share.
private record GrainStep(
    input: SolverInput,
    traits: array, // of GrainTraits
    unit: array, // of one float: 1 / the reach of the search
    substep: Substep,
    rounds: int,
)

// The grains and their shears, one substep later, at `fraction` of the step.
private fn advance_grains(step: GrainStep, paired: array, before: array, fraction: float) {
    let input = step.input
    let seconds = step.substep.seconds
    return map(input.count, fn(slot) {
        let grain = before[slot].grain
        let traits = step.traits[slot]
        let push_at = fn(pairing, shear) => pairing.reach <= 0 ? Push() :
            push_from(grain, before[pairing.slot].grain, pairing, shear, step.substep)
        let pushes = [
            for k in 0..len(no_bonds):
                push_at(paired[slot].pairings[k], before[slot].shears[k])
        ]
        let contacts = sum([for push in pushes: int(push.is_touching)])
        var move = GrainMove(grain.velocity)
        if traits.is_active && !traits.is_stuck {
            move.velocity += traits.acceleration * seconds + sum([for push in pushes: push.kick])
            if input.solids != none && paired[slot].is_near_solid {
                let pushed = with(grain, velocity: move.velocity)
                move = meet_solids(input, slot, traits, pushed, seconds, fraction)
            }
            move.velocity =
                contacts > 0 ? settle(move.velocity, traits, seconds) : move.velocity
        }
        let next = Grain(
            grain.position + (move.lift + move.velocity * seconds) * input.plane,
            move.velocity * input.plane,
            1 / max(contacts, 1),
            grain.has_met || contacts > 0,
        )
        return record(grain: next, shears: [for push in pushes: push.shear])
    })
}

// One search, and the substeps that use it.
private fn run_round(step: GrainStep, before: record) {
    let input = step.input
    let seconds = step.substep.seconds * substeps_a_round
    let fraction = fn(nth) => (before.done[0] + nth / substeps_a_round) / step.rounds
    let places = map(input.count, fn(slot) {
        let own = before.grains[slot]
        let traits = step.traits[slot]
        let clearance = input.solids == none || !traits.is_active ? far_distance :
            clearance_at(input.solids, own.position, fraction(0))
        let midway = own.position + own.velocity * (seconds / 2)
        return GrainPlace(
            midway * step.unit[0],
            traits.radius * step.unit[0],
            clearance - traits.radius,
        )
    })
    let hash = spatial_hash.build(places.midway, 1, step.traits.is_active)
    let paired = map(input.count, fn(slot) {
        let own = before.grains[slot]
        let stride = input.solids == none ? 0 : stride_near(input.solids, own.position)
        let span = step.traits[slot].radius + length(own.velocity) * seconds + stride
        let pairings = pair_grain(input, hash, places, step.traits, before, seconds, slot)
        return record(pairings: pairings, is_near_solid: places[slot].clearance < 2 * span)
    })
    var moving = map(input.count, fn(slot) => record(
        grain: before.grains[slot],
        shears: [for pairing in paired[slot].pairings: pairing.bond.shear],
    ))
    for nth in 0..substeps_a_round {
        moving = advance_grains(step, paired, moving, fraction(as_data(nth + 1)))
    }
    let bonds = map(input.count, fn(slot) => [
        for k in 0..len(no_bonds):
            with(paired[slot].pairings[k].bond, shear: moving[slot].shears[k])
    ])
    return record(
        grains: moving.grain,
        bonds: bonds,
        order: hash.order,
        done: map(1, fn(i) => before.done[0] + 1),
        stop: map(1, fn(i) => before.done[0] + 1 >= step.rounds),
    )
}

private most_rounds = 1024

// In radii.
private bias_length = 1 / 32

private fn grain_step(settings: GrainSettings, input: SolverInput) {
    let traits = map(input.count, fn(slot) {
        let own = input.particle(slot)
        let radius = max(input.bind_particle(slot, settings.radius), 0)
        return GrainTraits(
            own.is_selected && own.memory.has_joined,
            input.bind_particle(slot, particle.stuck),
            own.id,
            radius,
            (own.velocity - input.bind_particle(slot, particle.velocity)) * reciprocal(input.dt),
            random_direction(hash_combine(0x67726169, own.id), 0) * input.plane *
                (radius * bias_length),
        )
    })
    let radii = map(input.count, fn(slot) => traits[slot].is_active ? traits[slot].radius : 0)
    let widest = reduce.max(radii)
    let unit = map(1, fn(i) => reciprocal(search_reach * widest))
    let wanted = input.dt * 60 * settings.substeps / substeps_a_round
    let rounds = clamp(int(ceil(wanted - 1e-6)), 1, most_rounds)
    let seconds = input.dt / (rounds * substeps_a_round)
    let substep = Substep(seconds, min(wanted / rounds, 1), settings.friction)
    return GrainStep(input, traits, unit, substep, rounds)
}

private fn solve_grains(settings: GrainSettings, input: SolverInput) {
    let step = grain_step(settings, input)
    let start = fn(slot) => input.particle(slot).position + step.traits[slot].bias
    let first = record(
        grains: map(input.count, fn(slot) {
            let velocity = input.bind_particle(slot, particle.velocity)
            return Grain(start(slot), velocity, input.particle(slot).memory.share, false)
        }),
        bonds: map(input.count, fn(slot) => input.particle(slot).memory.bonds),
        order: map(input.count, fn(slot) => slot),
        done: map(1, fn(i) => 0),
        stop: map(1, fn(i) => false),
    )
    let last = repeat(most_rounds, first, fn(before) => run_round(step, before))
    let output = fn(i) {
        let slot = last.order[i]
        let own = input.particle(slot)
        let grain = last.grains[slot]
        let memory = GrainMemory(last.bonds[slot], grain.share, own.is_selected)
        // A grain that has touched no other moves as any particle does, and so may bounce.
        if !grain.has_met {
            return SolverOutput(own.velocity, 0, memory)
        }
        let shift = grain.position - start(slot) - grain.velocity * input.dt
        return SolverOutput(grain.velocity, shift, memory)
    }
    return SolverResult(output, order: last.order)
}

// Balls that cannot roll also hold each other by their shape. So a heap stands more steeply than
// the friction of its contacts would, by a rule that is fitted to poured heaps.
private fn contact_friction(of_heap: float) => max(of_heap - 0.25, 0) / 2.1

/// Makes particles hard grains, which pile up as sand does, and come to rest.
///
/// Gravity is one of the other forces. Grains keep their `radius` from obstacles and boundaries
/// too, and a heap needs a floor that has `friction`. They all weigh the same, and do not roll.
/// Raise `substeps` if they sink into each other: in a deep heap, or if they are small or fast.
///
/// Example: simulate(emitter(), [force((0, -100, 0)), grains(2), boundary(box(99), friction: 1)])
fn grains(
    radius: float = 1 in 0..unbounded, // it may differ by particle, up to about twofold
    uniform friction: float = 0.65 in 0..unbounded, // about the tangent of the slope of a heap
    uniform substeps: int = 12 in 1..1024, // in each 1/60 s; twice as many are 4 times as hard
) -> Force {
    let settings = GrainSettings(radius, contact_friction(friction), substeps)
    let solver = Solver(solve_grains, settings, GrainMemory(), renew_grain, sorts: true)
    return Force(solver: solver, radius: radius)
}
