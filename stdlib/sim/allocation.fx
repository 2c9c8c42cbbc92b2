// Hands a step's births to the particles that are free, both in the order of their ids.
//
// Particles that expire within the step come after those that were free before it. So a life is
// cut short, by a part of one step, only where a birth would otherwise be dropped.

import std.core.list (binary_search)
import std.core.substep (bind_step_fraction)
import std.sim.emitter_table (emitter_of)
import std.sim.state (
    SimulationSetup, SimulationState, dead, expiring, index_by_id, is_reordered, source_time,
)
import std.sim.supply (Ticket, moment_of, phase_bits, supplied_step, supply_index, with_litter)

// One scan of the statuses counts both, each in half a word, which holds those of a block.
private block_bits = 14

// A function from an id to the numbers of free, and of expiring, particles before it.
private fn rank_vacancies(statuses: array) {
    let sums = scan(statuses)
    let between = fn(from, to) {
        let both = uint(sums[to] - sums[from])
        return ivec2(int(both & 0xffff), int(both >> 16))
    }
    if len(statuses) <= 1 << block_bits {
        return fn(id) => between(0, id)
    }
    let totals = map(
        len(statuses) >> block_bits,
        fn(i) => between(i << block_bits, (i + 1) << block_bits),
    )
    let free = scan(map(len(totals), fn(i) => totals[i].x))
    let expiring = scan(map(len(totals), fn(i) => totals[i].y))
    return fn(id) {
        let block = id >> block_bits
        return ivec2(free[block], expiring[block]) + between(block << block_bits, id)
    }
}

// An occasion asks for little over 2^24 births, so a sum that wraps stays negative for 64 of them.
private fn has_overflowed(starts: array) {
    let samples = (len(starts) >> 6) + 1
    if samples == 1 {
        return false
    }
    let sample = fn(i) => starts[min((i + 1) << 6, len(starts) - 1)]
    return reduce(samples, sample, 0, min)[0] < 0
}

private dropped_warning = "warning: births past an emitter's `count` were dropped"
private overflow_error = "error: a simulation was asked for over 2147483647 births in one step"

/// The births that a simulation's `supply` makes in a step.
record Allocation(
    ticket_of: function, // of a ParticleState; it gives a Ticket
    phases: array, // of the occasions, after the step
)

/// Allocates a step's births. Cost: a pass and a scan over the occasions, and a scan over the
/// particles.
fn allocate_births(setup: SimulationSetup, before: SimulationState, number: int) -> Allocation {
    let clock = record(from: source_time(setup, number - 1), to: source_time(setup, number))
    let demand = bind(setup.supply.demand, supplied_step, clock)
    let asked = map(setup.supply.count, fn(i) {
        let own = bind(demand, supply_index, i)
        let phase = before.phases[i] + own.part
        return record(
            count: own.whole + (phase >> phase_bits),
            phase: phase & ((1 << phase_bits) - 1),
            births: own.whole + own.part * (1 / (1 << phase_bits)),
        )
    })
    let starts = scan(asked.count)
    let find = index_by_id(setup, before.particles)
    let stored = before.particles.life_cycle.status
    let statuses = is_reordered(setup) ? map(setup.count, fn(id) => stored[find(id)]) : stored
    let rank = rank_vacancies(statuses)
    let rows = map(len(setup.supply.ranges), fn(row) {
        let own = setup.supply.ranges[row]
        let first = counted(starts[own.occasions.x], overflow_error, has_overflowed(starts))
        let births = starts[own.occasions.y] - first
        let base = rank(own.ids.x)
        let room = rank(own.ids.y) - base
        return record(
            first_id: own.ids.x,
            first: first,
            births: counted(births, dropped_warning, max(births - room.x - room.y, 0)),
            skipped: base - (0, room.x),
        )
    })
    // Free ids lie scattered, so an emitter's tickets are made side by side, from its first id on.
    let busy = map((setup.count + 15) >> 4, fn(block) {
        let row = emitter_of(setup.emitters, block << 4)
        return row != emitter_of(setup.emitters, (block << 4) + 15) ||
            (block << 4) - rows[row].first_id < rows[row].births
    })
    let ticket_at = fn(i) {
        let row = rows[emitter_of(setup.emitters, i)]
        let nth = row.first + (i - row.first_id)
        let source = binary_search(starts, nth, len(starts))
        let own = bind(demand, supply_index, source)
        let fraction = moment_of(
            own.from,
            own.to,
            asked.births[source],
            before.phases[source],
            nth - starts[source],
        )
        let inherited = with_litter(
            setup.supply,
            bind_step_fraction(own.inherited, fraction),
            starts[source + 1] - starts[source],
            nth - starts[source],
        )
        return Ticket(true, fraction, inherited)
    }
    let tickets = map(setup.count, fn(i) => busy[i >> 4] ? ticket_at(i) : Ticket())
    let ticket_of = fn(body) {
        let row = rows[body.emitter == none ? emitter_of(setup.emitters, body.id) : body.emitter]
        let status = statuses[body.id]
        if status != dead && status != expiring {
            return Ticket()
        }
        let place = rank(body.id) - row.skipped
        let nth = status == dead ? place.x : place.y
        return nth < row.births ? with(tickets[row.first_id + nth], is_valid: true) : Ticket()
    }
    return Allocation(ticket_of, asked.phase)
}
