// The stage of a step that moves the particles among the solids.

import std.sim.collision (sweep_move)
import std.sim.force (Motion)
import std.sim.integration (free_move)
import std.sim.stage (Step)

/// Moves the particle in `slot`, and leaves its `motion` and its `hit`.
fn collide(step: Step) -> Step {
    var own = step.own
    var move = free_move(step.setup, own.body, own.span, own.velocity, own.shift)
    var killed_at = 2.0
    if step.setup.solids != none {
        let swept = sweep_move(step.setup.solids, move)
        move = with(move, offset: swept.offset, velocity: swept.velocity)
        killed_at = swept.killed_at
        own = with(own, hit: swept.hit)
    }
    let start = own.body.position
    let motion = Motion(start + move.offset, move.velocity, start, move.began, killed_at: killed_at)
    if step.setup.is_far {
        own.body.residue = (move.offset - (motion.position - start)) * step.setup.plane
    }
    return with(step, own: with(own, motion: motion))
}
