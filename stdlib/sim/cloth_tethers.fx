// Tethers, or long-range attachments: a cloth's particles keep within reach of their nearest pins.
//
// A whole sheet may hang from one particle, which no weave could bear without stretching there.
// Tethers take that load instead.

import std.sim.weave (Weave)

/// The nearest pin to a particle, along the cloth.
record Tether(
    pin: int = -1, // its id, or -1 if none is joined to the particle
    length: float = 1e9, // at rest
)

private most_rings = 4096

// A particle's own Tether, or a neighbour's pin if that is nearer.
private fn shortest_tether(weave: Weave, tethers: array, id: int) {
    let away = fn(other) => distance(weave.rest[id].position, weave.rest[other].position)
    return weave.fold_neighbors(id, tethers[id], fn(best, other) {
        let next = tethers[other]
        let length = weave.is_flat ? away(next.pin) : next.length + away(other)
        return next.pin >= 0 && length < best.length ? Tether(next.pin, length) : best
    })
}

/// Each particle's Tether, from those of the step before. It takes one pass if the pins are the
/// same, and else one for each ring of particles that the change reaches.
fn renew_tethers(weave: Weave, before: array, is_pinned: array) -> array {
    let count = len(before)
    let kept = map(count, fn(id) {
        return is_pinned[id] ? Tether(id, 0) :
            is_pinned[before[id].pin] ? before[id] :
            Tether()
    })
    let is_changed = fn(a, b) =>
        reduce(count, fn(id) => int(a[id].length != b[id].length), 0, max)[0] > 0
    let first = record(tethers: kept, stop: map(1, fn(i) => !is_changed(kept, before)))
    return repeat(most_rings, first, fn(last) {
        let next = map(count, fn(id) => shortest_tether(weave, last.tethers, id))
        return record(tethers: next, stop: map(1, fn(i) => !is_changed(next, last.tethers)))
    }).tethers
}

/// What a tether allows a particle for a short time: a speed of at most `speed` along `outward`.
record Leash(outward: vec3, speed: float)

// The share of a tether's excess that is taken in, in that time.
private recovery = 0.1

/// The Leash of a particle at an offset from its pin, for some seconds.
fn leash_of(offset: vec3, pin_velocity: vec3, reach: float, seconds: float) -> Leash {
    let apart = length(offset)
    let outward = offset * (1 / max(apart, 1e-12))
    let slack = reach - apart
    return Leash(outward, dot(outward, pin_velocity) + max(slack, slack * recovery) / seconds)
}

/// A velocity that keeps to a Leash, if that takes a change of no more than `most`.
fn restrain(leash: Leash, velocity: vec3, most: float) -> vec3 {
    return velocity -
        leash.outward * clamp(dot(velocity, leash.outward) - leash.speed, 0, most)
}
