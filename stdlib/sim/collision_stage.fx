// The stage of a step that moves the particles among the solids.

import std.sim.force (Motion)
import std.sim.integration (free_move)
import std.sim.resting (settle_move)
import std.sim.stage (Step)
import std.sim.sweep (sweep_move)

/// Moves the particle in `slot`, and leaves its `motion` and its `hit`.
fn collide(step: Step) -> Step {
    var own = step.own
    var move = free_move(step.setup, own.body, own.span, own.velocity, own.shift)
    var killed_at = 2.0
    if step.setup.solids != none {
        let solids = step.setup.solids
        let swept = solids.settle ?
                settle_move(solids, move, own.body.touch, step.number % 16 == 0) :
            sweep_move(solids, move)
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
