// Hands a step's births to the particles that are free, both in the order of their ids.
//
// Particles that expire within the step come after those that were free before it. So a life is
// cut short, by a part of one step, only where a birth would otherwise be dropped.

import std.core.list (binary_search)
import std.core.substep (bind_step_fraction)
import std.sim.emitter_table (emitter_of)
import std.sim.life_cycle (time_past_due)
import std.sim.state (SimulationSetup, SimulationState, index_by_id, living, source_time)
import std.sim.supply (Ticket, moment_of, phase_bits, supplied_step, supply_index)

private free_flag = 1
private expiring_flag = 1 << 16

// One scan counts both kinds of flag, each in half a word, which holds those of a block.
private block_bits = 15

// A function from an id to the numbers of free, and of expiring, particles before it.
private fn rank_flags(flags: array) {
    let sums = scan(flags)
    let between = fn(from, to) {
        let both = uint(sums[to] - sums[from])
        return ivec2(int(both & 0xffff), int(both >> 16))
    }
    if len(flags) <= 1 << block_bits {
        return fn(id) => between(0, id)
    }
    let totals =
        map(len(flags) >> block_bits, fn(i) => between(i << block_bits, (i + 1) << block_bits))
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

/// Allocates a step's births. Cost: a pass and a scan over the occasions, and over the particles.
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
    let flags = map(setup.count, fn(id) {
        let body = before.particles[find(id)]
        return body.life_cycle.status != living ? free_flag :
            time_past_due(setup, body) >= 0 ? expiring_flag :
            0
    })
    let rank = rank_flags(flags)
    let rows = map(len(setup.supply.ranges), fn(row) {
        let own = setup.supply.ranges[row]
        let first = counted(starts[own.occasions.x], overflow_error, has_overflowed(starts))
        let births = starts[own.occasions.y] - first
        let base = rank(own.ids.x)
        let room = rank(own.ids.y) - base
        return record(
            first: first,
            births: counted(births, dropped_warning, max(births - room.x - room.y, 0)),
            skipped: base - (0, room.x),
        )
    })
    let ticket_of = fn(body) {
        let row = rows[body.emitter == none ? emitter_of(setup.emitters, body.id) : body.emitter]
        let flag = flags[body.id]
        let place = rank(body.id) - row.skipped
        let nth = flag == free_flag ? place.x : place.y
        if flag == 0 || nth >= row.births {
            return Ticket()
        }
        let source = binary_search(starts, row.first + nth, len(starts))
        let own = bind(demand, supply_index, source)
        let within = row.first + nth - starts[source]
        let fraction =
            moment_of(own.from, own.to, asked.births[source], before.phases[source], within)
        return Ticket(true, fraction, bind_step_fraction(own.inherited, fraction))
    }
    return Allocation(ticket_of, asked.phase)
}
