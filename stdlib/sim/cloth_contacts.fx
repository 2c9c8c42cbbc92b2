// What keeps a cloth from passing through itself.
//
// Each particle is a ball that is wider than the gaps between particles, so the balls make a closed
// skin. A search lists the pairs that may touch before the next search, and each substep parts
// those that do.

import std.core.hierarchy (block_bits)
import std.core.rows (stored)
import std.core.spatial_hash (bin_count, cell_at, cell_coordinates, cell_table, row_run)
import std.core.vector (clamp_length, squared_length)
import std.sim.weave (Weave)

// A ball's width, over the longest link of its particle. So no gaps open where a mesh is coarse or
// is stretched, up to a link of `most_swell` spacings.
private ball_width = 1.3
private most_swell = 1.7

// Balls are listed if they are foreseen to come within the first times the sum of their radii, and
// the second times their move toward each other.
private margin = 1.2
private doubt = 0.2

/// In spacings: how far two particles may close in from one search to the next.
search_skin = 2

// Those that are near each other in the weave may come within the first share of their distance at
// rest, and are listed within the second.
private closest_share = 0.7
private listed_share = 0.85

private most_partners = 20

private record Pair(
    other: int = 0, // its id
    width: float = 0, // how near they may come
    share: float = 0, // of the full stiffness; it is the same for both
    anchor: vec3 = 0, // the offset from the other that friction tries to keep
)

/// The particles that each one may touch. `find_partners` makes them.
record Partners(
    counts: array, // of int
    pairs: array, // of Pair
)

// An array of something for each partner of each particle. It holds all the particles' first
// partners, then their second and so on, in whole blocks. Most blocks are blank, and cost nothing.
private fn map_pairs(counts: array, blank, element: function) {
    let blocks = (len(counts) >> block_bits) + 1
    let longest = stored(map(blocks, fn(block) {
        var most = 0
        for i in range(0, 1 << block_bits) {
            most = max(most, counts[(block << block_bits) + i])
        }
        return most
    }))
    let is_busy = stored(map(blocks * most_partners, fn(i) => div(i, blocks) < longest[i % blocks]))
    let pair = fn(i) {
        let nth = div(i >> block_bits, blocks)
        let id = i - nth * (blocks << block_bits)
        return nth < counts[id] ? element(id, nth) : blank
    }
    return stored(
        map(len(is_busy) << block_bits, fn(i) => is_busy[i >> block_bits] ? pair(i) : blank),
    )
}

private fn pair_at(pairs: array, id: int, nth: int) =>
    pairs[id + nth * div(len(pairs), most_partners)]

/// Partners for so many particles, none of which touches another.
fn no_partners(count: int) -> Partners {
    let counts = map(count, fn(id) => 0)
    return Partners(counts, map_pairs(counts, Pair(), fn(id, nth) => Pair()))
}

// A particle as a search sees it.
private record Ball(
    position: vec3,
    move: vec3, // until the next search
    rest: vec3,
    radius: float,
)

// Balls swell with any stretch past the first, and shrink again, at these rates in 1/s. If they
// followed every vibration they would feed it.
private swell_from = 0.05
private swell_rate = 20
private shrink_rate = 1

/// The longest link of a particle in spacings, which sizes its ball. One with no link has no ball.
fn swell_of(weave: Weave, positions: array, id: int) -> float {
    let longer = fn(most, other) => max(most, squared_length(positions[other] - positions[id]))
    return min(sqrt(weave.fold_neighbors(id, 0.0, longer)) / weave.spacing, most_swell)
}

/// Each particle's swell, some seconds after it was `before`.
fn swell_balls(weave: Weave, positions: array, before: array, seconds: float) -> array {
    return map(len(before), fn(id) {
        let now = swell_of(weave, positions, id)
        let target = max(swell_of(weave, weave.rest.position, id), now - swell_from)
        let rate = target > before[id] ? swell_rate : shrink_rate
        return target + (before[id] - target) * exp(-seconds * rate)
    })
}

// The square of the least distance between two balls, as they make their moves.
private fn closest_approach(a: Ball, b: Ball) {
    let offset = b.position - a.position
    let move = b.move - a.move
    return squared_length(offset + move * clamp(-dot(offset, move) / max(dot(move, move), 1e-30)))
}

// `record(others, count)`: the slots of the balls that one may touch, among balls sorted by cell.
private fn search_about(own: Ball, balls: array, run_in: function, reach: float) {
    var others = [for nth in 0..most_partners: 0]
    var count = 0
    for row in range(0, 9) {
        let run = run_in(row)
        for slot in range(run.from, run.to, shared: true) {
            let other = balls[slot]
            let square = squared_length(other.position - own.position)
            let at_rest = squared_length(other.rest - own.rest)
            if square < reach * reach && square < at_rest * (listed_share * listed_share) {
                let width =
                    (own.radius + other.radius) * margin + doubt * distance(own.move, other.move)
                if closest_approach(own, other) < width * width {
                    others[count] = slot
                    count += 1
                }
            }
        }
    }
    return record(others: others, count: min(count, most_partners))
}

// The stiffness of a contact that does not slip, as a share of that along its normal.
private grip = 0.15

// How a particle at an offset from its partner is pushed, as `record(out, along)`. By Coulomb's
// law, the second is at most `friction` times the first.
private fn push_of(pair: Pair, offset: vec3, friction: float) {
    let apart = length(offset)
    let normal = offset * (1 / max(apart, 1e-12))
    let depth = max(pair.width - apart, 0)
    let slip = pair.anchor - normal * dot(normal, pair.anchor)
    return record(out: normal * depth, along: clamp_length(slip * grip, friction * depth))
}

// A pair that was already in contact keeps its hold, or a heap would creep at each search.
private fn anchor_for(before: Partners, id: int, other: int, offset: vec3, friction: float) {
    var old = Pair()
    for nth in range(0, before.counts[id]) {
        let pair = pair_at(before.pairs, id, nth)
        old = pair.other == other ? pair : old
    }
    return offset + push_of(old, offset, friction).along * (1 / grip)
}

// More partners than this share the stiffness of so many, which keeps a crushed heap stable.
private most_at_full_stiffness = 10

// A Pair's `share`. It is 0 if the other had no room to list this one, since a push that is not
// answered would drive the cloth along.
private fn share_of(counts: array, others: array, own: int, other: int) {
    var is_mutual = counts[other] < most_partners
    for nth in range(0, is_mutual ? 0 : most_partners) {
        is_mutual = is_mutual || pair_at(others, other, nth) == own
    }
    let crowd = max(max(counts[own], counts[other]), most_at_full_stiffness)
    return is_mutual ? most_at_full_stiffness / crowd : 0
}

/// Finds the particles that may touch within some seconds. Cost: a `bins`, and a search for each.
fn find_partners(
    weave: Weave,
    positions: array,
    velocities: array,
    swells: array, // as `swell_balls` gives them
    seconds: float,
    before: Partners, // those of the last search
    friction: float,
) -> Partners {
    let count = len(positions)
    let reach = (ball_width + search_skin) * weave.spacing
    // A sheet spreads wider than a cloud of as many particles.
    let table = cell_table(4 * count, false)
    let locate = fn(position) => cell_at(table, cell_coordinates(position, reach))
    let keys = map(count, fn(id) {
        let cell = locate(positions[id])
        return swells[id] > 0 ? cell.row + cell.x : -1
    })
    let binned = bins(keys, bin_count(table))
    let radius_of = fn(id) => swells[id] * (weave.spacing * ball_width / 2)
    let balls = map(count, fn(slot) {
        let id = binned.order[slot]
        let move = velocities[id] * seconds
        return Ball(positions[id], move, weave.rest[id].position, radius_of(id))
    })
    let found = map(count, fn(slot) {
        let cell = locate(balls[slot].position)
        let run_in = fn(row) => row_run(table, binned.starts, cell, row)
        return search_about(balls[slot], balls, run_in, reach)
    })
    let slots = invert(binned.order)
    let counts = map(count, fn(id) => swells[id] > 0 ? found[slots[id]].count : 0)
    let others = map_pairs(found.count, 0, fn(slot, nth) => found[slot].others[nth])
    let pairs = map_pairs(counts, Pair(), fn(id, nth) {
        let slot = pair_at(others, slots[id], nth)
        let other = binned.order[slot]
        let closest = closest_share * distance(weave.rest[id].position, balls[slot].rest)
        let offset = positions[id] - balls[slot].position
        let anchor = anchor_for(before, id, other, offset, friction)
        let share = share_of(found.count, others, slots[id], slot)
        return Pair(other, min(radius_of(id) + balls[slot].radius, closest), share, anchor)
    })
    return Partners(counts, pairs)
}

/// The share of an overlap that each of two particles undoes in a substep of the usual length.
contact_stiffness = 0.15

/// How far a particle moves for the others that it overlaps, for each unit of stiffness.
fn contact_correction(partners: Partners, positions: array, id: int, friction: float) -> vec3 {
    var total = vec3(0)
    for nth in range(0, partners.counts[id]) {
        let pair = pair_at(partners.pairs, id, nth)
        let offset = positions[id] - positions[pair.other]
        if dot(offset, offset) < pair.width * pair.width {
            let push = push_of(pair, offset, friction)
            total += (push.out + push.along) * pair.share
        }
    }
    return total
}
