// The stage of a step that moves the particles among the solids.

import std.core.rows (stored)
import std.geometry.shape (point)
import std.sim.force (Motion)
import std.sim.integration (free_move)
import std.sim.resting (settle_move)
import std.sim.stage (Step, at_slot, bind_view, slot)
import std.sim.sweep (sweep_move)

// A solid that is read from cells is quicker for particles that lie together. The solvers that
// sort have put them so.
private fn is_traced_by_place(step: Step) {
    let setup = step.setup
    let sorters = [for each in setup.solvers if each.solver.sorts: each]
    return setup.solids == none ? false : !surely(setup.solids.spacing == 0) && len(sorters) == 0
}

// Stores what the forces gave, since two passes are to read it.
private fn with_stored_velocity(step: Step) {
    let velocities = map(step.setup.count, fn(i) => at_slot(bind_view(step, step.own.velocity), i))
    return with(step.own, velocity: velocities[slot])
}

private curve_bits = 7

// A cell's place along a Morton curve, which repeats after 2^`curve_bits` cells an axis.
private fn morton_key(cell: ivec3) {
    var spread = uvec3(cell & ((1 << curve_bits) - 1))
    spread = (spread | (spread << 8u)) & 0x00f00f
    spread = (spread | (spread << 4u)) & 0x0c30c3
    spread = (spread | (spread << 2u)) & 0x249249
    return int(spread.x | (spread.y << 1u) | (spread.z << 2u))
}

private fn trace(job: record, keep: function) {
    return job.solids.settle ? settle_move(job.solids, job.move, job.touch, job.is_reviewed, keep) :
        sweep_move(job.solids, job.move)
}

private sorted_index = signal(0)

// The same Sweep, made in order of place. Particles at rest come apart, for a vector of them takes
// as long as its slowest. Each part has a pass, since a GPU has too few registers for them all
// beside a model's distance. Cost: a `sort`, a scatter and two passes, or four if solids settle.
private fn trace_by_place(step: Step, job: record) {
    let body = step.own.body
    let spacing = bind(step.setup.solids.spacing, point, body.position)
    let key = morton_key(ivec3(floor(body.position * (1 / max(spacing, 1e-9))))) |
        int(body.velocity == vec3(0)) << 3 * curve_bits
    let of_slot = fn(subject, i) => at_slot(bind_view(step, subject), i)
    let order = sort(map(step.setup.count, fn(i) => of_slot(key, i)), 3 * curve_bits + 1)
    let keep = fn(part) =>
        stored(map(step.setup.count, fn(i) => bind(part, sorted_index, i)))[sorted_index]
    let swept = keep(trace(of_slot(job, order[sorted_index]), keep))
    return bind(swept, sorted_index, invert(order)[slot])
}

/// Moves the particle in `slot`, and leaves its `motion` and its `hit`.
fn collide(step: Step) -> Step {
    var own = is_traced_by_place(step) ? with_stored_velocity(step) : step.own
    var move = free_move(step.setup, own.body, own.span, own.velocity, own.shift)
    var killed_at = 2.0
    if step.setup.solids != none {
        let solids = step.setup.solids
        let job = record(
            solids: solids,
            move: move,
            touch: own.body.touch,
            is_reviewed: step.number % 16 == 0,
        )
        let swept =
            is_traced_by_place(step) ? trace_by_place(step, job) : trace(job, fn(part) => part)
        if solids.settle {
            own.body.touch = swept.touch
        }
        move = with(move, offset: swept.offset, velocity: swept.velocity)
        killed_at = swept.killed_at
        own = with(own, hit: swept.hit)
    }
    let start = own.body.position
    let motion = Motion(start + move.offset, move.velocity, start, move.began, killed_at: killed_at)
    if own.body.residue != none {
        own.body.residue = (move.offset - (motion.position - start)) * step.setup.plane
    }
    return with(step, own: with(own, motion: motion))
}
