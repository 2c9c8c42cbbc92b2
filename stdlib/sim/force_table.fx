// A simulation's forces as one: code for each kind of force, and a row of data for each.

import std.core.row_list (fold_rows, reduce_rows, row_list)
import std.core.rows (alike)
import std.sim.force (Force, Motion, moved)

/// What all of a simulation's forces do to `particle`, besides their solids, solvers and updates.
record TotalForce(
    acceleration: vec3, // the sum, in the order of the list
    damping: vec2, // likewise
    motion: Motion, // `moved`, as each force in turn has changed it
)

private fn sum_rows(items: list, zero: number) =>
    reduce_rows(row_list(items), zero, fn(a, b) => a + b)

private fn total_damping(forces: list, part: int) {
    let damped = [for force in forces if !surely(force.damping[part] == 0): force]
    return sum_rows([for force in damped: force.selected ? force.damping[part] : 0.0], 0.0)
}

/// Whether a force has a `motion` of its own.
fn changes_motion(force: Force) -> bool => len(alike([moved, force.motion])) > 1

/// The TotalForce of some forces. Where many are alike, it walks them in a loop.
fn total_force(forces: [Force]) -> TotalForce {
    let pulls = [for force in forces: force.selected ? force.acceleration : vec3(0)]
    let motions = [
        for force in forces if changes_motion(force): force.selected ? force.motion : moved
    ]
    return TotalForce(
        sum_rows(pulls, vec3(0)),
        (total_damping(forces, 0), total_damping(forces, 1)),
        fold_rows(row_list(motions), moved, fn(before, motion) => bind(motion, moved, before)),
    )
}
