// Births that come from outside a particle's own life cycle: at a rate, or from other particles.
//
// An occasion is one thing that may give birth in a step: an emitter with a rate, a living parent,
// or a parent's event. Each carries a phase, its progress toward its next birth, in fixed point. So
// the number of births is exact however they fall among the steps.

import std.core.list (prefix_sums)
import std.core.math (reciprocal)
import std.core.random (hash_combine)
import std.core.rows (among, identical)
import std.core.substep (bind_step_fraction, interpolate_over_step)
import std.sim.dictionary (dictionary, lookup, new_keys)
import std.sim.particle (particle)

/// The index of an occasion among its Occasions.
occasion = signal(0, hint: "it has a value in Occasions")

/// The times at which the step of the simulation that is supplied begins and ends.
/// Unlike `time`, they stay as they are within what reads another simulation.
supplied_step = signal(record(from: 0.0, to: 0.0), .time, "it has a value in Occasions")

/// Occasions of one kind, as expressions of `occasion` and `supplied_step`.
record Occasions(
    const count: int,
    from: float = 0, // the fraction of the step at which it begins
    to: float = 1, // and that at which it ends, which for an event is the same
    share: float = 1, // how much of that time it gives birth in; 0 if it does not happen
    inherited: uint = 0, // the dictionary for a child that is born at `step_fraction`
    const keys: [int] = [], // of that dictionary
)

/// The one occasion of an emitter that has a rate and no parents.
fn steady_occasions() -> Occasions => Occasions(1)

/// When an emitter gives birth.
record Supply(
    occasions: function, // of the simulation's `rate`; it gives Occasions, or a list of them
    amount: float, // of births for each occasion: an expression of `time` and `parent`
    const is_rate: bool, // whether those are in a second
    start: float | none, // the time before which there are none
    stop: float | none, // and that from which there are none
)

/// The bits of a phase, which is a fraction of a birth.
phase_bits = 30

// A steady emitter starts this far short of its first birth, so that rounding cannot add one at the
// end of a whole number of them. The moments of births make up for it.
private phase_slack = 1 << 16

/// What one occasion asks for in a step.
record Demand(
    whole: int, // births
    part: int, // of one more, as a phase
    from: float, // the fraction of the step at which the phase starts to rise
    to: float, // and that at which it has risen by all of that
    inherited: uint = 0, // as in Occasions
)

/// The fraction of the step at which birth number `nth` of a Demand falls, given its first phase.
fn moment_of(from: float, to: float, births: float, phase: int, nth: int) -> float {
    let due = nth + ((1 << phase_bits) - phase_slack - phase) * (1 / (1 << phase_bits))
    return from + (to - from) * clamp(due * reciprocal(births))
}

// Past this, more births of one occasion are not counted. It is more than a simulation holds.
private most_births = 1 << 24

// The fraction of the step at which a time falls. One that is a step's, but for rounding, is that.
private fn fraction_at(moment: float) {
    let exact = (moment - supplied_step.from) / (supplied_step.to - supplied_step.from)
    return abs(exact - round(exact)) < 1e-6 ? round(exact) : exact
}

private fn demand_of(supply: Supply, own: Occasions, seconds: float) {
    let opens = supply.start == none ? 0 : fraction_at(supply.start)
    let closes = supply.stop == none ? 2 : fraction_at(supply.stop)
    let from = supply.is_rate ? max(own.from, opens) : own.from
    let to = supply.is_rate ? min(own.to, closes) : own.to
    let amount = bind_step_fraction(
        bind(
            interpolate_over_step(supply.amount, jumps: true),
            particle.attributes,
            own.inherited,
        ),
        (from + to) / 2,
    )
    let is_open = supply.is_rate ? to > from : from >= opens && from < closes
    var births = 0.0
    if is_open && own.share > 0 {
        let wanted = supply.is_rate ? amount * own.share * (to - from) * seconds : amount
        births = clamp(wanted, 0, most_births)
    }
    let part = int(round(fract(births) * (1 << phase_bits)))
    return Demand(int(births), part, from, to)
}

private litter_key = new_keys(2)

/// The births that one occasion asked for in the step that gave birth to `particle`: how many they
/// were, and which of them it is.
litter = record(
    count: int(lookup(particle.attributes, litter_key)),
    nth: int(lookup(particle.attributes, litter_key + 1)),
)

/// The index of an occasion among all those of a simulation.
supply_index = signal(0, hint: "it has a value in a SupplyTable")

/// The supplies of all a simulation's emitters, whose occasions lie end to end.
record SupplyTable(
    const count: int, // of occasions
    const keys: [int], // of all the dictionaries that they hand on
    demand: Demand, // of occasion `supply_index`
    first_phase: int, // likewise
    ranges: array, // for each emitter, `record(ids, occasions)`: each the first, and past the last
)

// The occasions of one step of a simulation, at most.
private most_occasions = 1 << 25

/// The SupplyTable of some emitters, or none if none of them has a Supply.
fn supply_table(
    supplies: list, // each emitter's, or none
    const counts: [int], // of each one's particles
    const rate: float, // the simulation's steps a second
    seconds: float, // that a step covers
) -> SupplyTable | none {
    let owned = [for each in supplies: each == none ? [] : flatten([each.occasions(rate)])]
    let kinds = flatten([
        for row in 0..len(supplies):
            [for own in owned[row]: record(supply: supplies[row], own: own)]
    ])
    if len(kinds) == 0 {
        return none
    }
    let sizes = [for each in kinds: each.own.count]
    let total = sum([for size in sizes: float(size)])
    require(
        total <= most_occasions,
        "a simulation's emitters can watch at most 33554432 parents in a step, but these watch ",
        total,
        help: "give it the `rate` of the simulation that they are on, or fewer emitters",
    )
    let all_keys = flatten([for each in kinds: each.own.keys])
    let demand = fn(nth, within) =>
        bind(demand_of(kinds[nth].supply, kinds[nth].own, seconds), occasion, within)
    // It is chosen apart, or all the rest of a Demand would depend on `step_fraction` with it.
    let inherited = fn(nth, within) => bind(kinds[nth].own.inherited, occasion, within)
    // Parents start at random phases, or they would all give birth in one step.
    let phase = fn(nth, within) => len(kinds[nth].own.keys) == 0 ?
            (1 << phase_bits) - phase_slack :
        int(hash_combine(0x70686173, supply_index) >> (32 - phase_bits))
    let ids = prefix_sums(counts)
    let spans = [for list in owned: sum([for own in list: own.count])]
    let firsts = prefix_sums(spans)
    let ranges = [
        for row in 0..len(counts): record(
            ids: ids[row] + ivec2(0, counts[row]),
            occasions: firsts[row] + ivec2(0, spans[row]),
        )
    ]
    return SupplyTable(
        sum(sizes),
        [litter_key, litter_key + 1, [for group in identical(all_keys): all_keys[group[0]]]],
        with(among(sizes, supply_index, demand), inherited: among(sizes, supply_index, inherited)),
        among(sizes, supply_index, phase),
        table(ranges),
    )
}

/// The phase of each occasion at step 0.
fn first_phases(supply: SupplyTable) -> array {
    return map(supply.count, fn(i) => bind(supply.first_phase, supply_index, i))
}

/// What a Demand hands on, with a child's `litter`.
fn with_litter(supply: SupplyTable, inherited: uint, count: int, nth: int) -> uint {
    let others = [for i in 2..len(supply.keys): lookup(inherited, supply.keys[i])]
    return dictionary(supply.keys, [uint(count), uint(nth), others])
}

/// The birth that a particle is given in a step, if any.
record Ticket(
    is_valid: bool = false,
    fraction: float = 0, // of the step, at which it is born
    inherited: uint = 0, // the dictionary that its parent gives it
)
