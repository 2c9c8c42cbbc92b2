// The levels of a multigrid, and the V-cycle over them. std.core.multigrid solves with these.
//
// A coarse cell is eight fine ones taken together, or four in two dimensions, and its equation is
// the sum of theirs. So every level keeps the walls, holes and thin sheets of the finest, whatever
// its size. All arrays here are in the layout of a Lattice.

import std.core.bits (bits_for, low_bits)
import std.core.interpolation (unit_corners)
import std.core.intrinsics (as_data)
import std.core.lattice (Lattice, lattice_index, lattice_of, lattice_place)
import std.core.list (sum)
import std.core.math (all, max)
import std.core.reduce (reduce)
import std.core.vector (dot)

/// The left side of a cell's equation: `leak * x + the sum of link * (x - a neighbour's x)`.
/// A cell with no leak and no link to any neighbour has no equation, and its x is 0. A wall that
/// nothing crosses (Neumann) is a link of 0. For a neighbour whose x is known (Dirichlet), add the
/// link to the leak instead, and the link times that x to the right side.
record Stencil(
    links: vec3 = 0, // to the lower neighbour on each axis, at least 0; upper ones hold their own
    leak: float = 0, // at least 0
)

/// The equations of one level of a multigrid.
record Level(
    lattice: Lattice,
    equations: array, // a Stencil for each cell
    parts: array, // for each cell, `inverse` of its diagonal, and its `lineage`
    is_busy: array, // for each block of cells, whether any has an equation; the rest are not read
)

/// A system of equations on a grid, at every level of a multigrid.
record Hierarchy(
    levels: [Level], // from the finest to one of at most two cells an axis
    firsts: [array], // for each cell of each level but the finest, the index of its first child
)

/// A block is 2^`block_bits` cells that follow each other in a Lattice.
block_bits = 4

private fn coarser(lattice: Lattice) {
    let cells = (lattice.cells + 1) >> 1
    return lattice_of(lattice.dimensions == 2 ? cells.xy : cells)
}

// The index of a cell's coarse parent, and under that a bit for each axis: which half it is in.
private fn lineage_of(halved: ivec3, at: ivec3) {
    return uint(lattice_index(halved, at >> 1) << 3 | lattice_index((1, 2, 4), at & 1))
}

private fn build_level(lattice: Lattice, equations: array, may_be_busy: function) {
    let strides = lattice.strides
    let halved = coarser(lattice).strides
    let parts = map(lattice.length, fn(i) {
        if may_be_busy(i >> block_bits) {
            let above = [
                for axis in 0..lattice.dimensions: equations.links[i + strides[axis]][axis]
            ]
            let diagonal = equations.leak[i] + dot(equations.links[i], vec3(1)) + sum(above)
            return record(
                inverse: diagonal > 0 ? 1 / diagonal : 0,
                lineage: lineage_of(halved, lattice_place(strides, i)),
            )
        }
        return record(inverse: 0.0, lineage: uint(0))
    })
    let is_busy = map((lattice.length >> block_bits) + 1, fn(block) {
        var total = 0.0
        if may_be_busy(block) {
            for k in range(0, 1 << block_bits) {
                total += parts.inverse[(block << block_bits) + k]
            }
        }
        return total > 0
    })
    return Level(lattice, equations, parts, is_busy)
}

// The index of the first of the fine cells in each coarse one. Padding has none.
private fn first_children(fine: Level) {
    let lattice = coarser(fine.lattice)
    return map(lattice.length, fn(i) {
        let at = lattice_place(lattice.strides, i)
        return all(at < lattice.cells) ? lattice_index(fine.lattice.strides, 2 * at) : -1 << 30
    })
}

// Summed links are twice too stiff for a smooth error, so a coarse level's answer is scaled up.
// With any positive factor the cycle stays symmetric and positive, as conjugate gradients need.
private coarse_gain = 2

// Links inside a coarse cell cancel. Those that cross its lower faces add up.
private fn coarsen_stencils(fine: Level, firsts: array, const leak_gain: float) {
    let corners = unit_corners(fine.lattice.dimensions)
    return map(len(firsts), fn(i) {
        let child = fn(corner) => firsts[i] + lattice_index(fine.lattice.strides, corner)
        var total = Stencil()
        if sum([for corner in corners: int(fine.is_busy[child(corner) >> block_bits])]) > 0 {
            for corner in corners {
                let part = fine.equations[child(corner)]
                total.leak += part.leak
                for axis in 0..len(corner) {
                    if corner[axis] == 0 {
                        total.links[axis] += part.links[axis]
                    }
                }
            }
        }
        return with(total, leak: total.leak * as_data(leak_gain))
    })
}

/// The Hierarchy of a system of equations, which any number of solves can share.
/// `leak_gain` changes only how fast they converge. It is best near 1 where x is known on the walls
/// of the box, and near 2 for a screening, or where x is known beyond a ragged surface.
/// Cost: 4 passes a level, over 8/7 of the cells in all (4/3 in two dimensions). It holds 28 bytes
/// for each cell of each level.
fn build_hierarchy(
    lattice: Lattice,
    equations: array, // a Stencil for each index; zeros in padding, and no link out of the box
    const leak_gain: float = 1 in 1..2, // scales the leaks from each level to the next
    may_be_busy: function = fn(block) => true, // if false, that block has no equation
) -> Hierarchy {
    require(
        len(equations) == lattice.length && type_of(equations[0]) == "Stencil",
        "`equations` must be an array of ",
        lattice.length,
        " Stencils, one for each index of the lattice",
    )
    let depth = max(bits_for(max(lattice.cells.x, max(lattice.cells.y, lattice.cells.z))), 1)
    var levels = [build_level(lattice, equations, may_be_busy)]
    var firsts = []
    for above in [for i in 0..depth - 1: i] {
        let fine = levels[above]
        firsts = flatten([firsts, first_children(fine)])
        let summed = coarsen_stencils(fine, firsts[above], leak_gain)
        levels =
            flatten([levels, build_level(coarser(fine.lattice), summed, fn(block) => true)])
    }
    return Hierarchy(levels, firsts)
}

/// An array of `element(index)` where a level's cell has an equation, and 0 elsewhere.
/// The elements are floats or vectors.
/// Cost: one pass, which computes nothing in blocks that are not busy.
fn map_active(level: Level, element: function) -> array {
    return map(level.lattice.length, fn(i) {
        return level.is_busy[i >> block_bits] ?
                (level.parts.inverse[i] > 0 ? element(i) : 0) :
            0
    })
}

/// The left side of the equation of cell `i`, given `x(index)`.
fn apply_operator(level: Level, x: function, i: int) -> float {
    // Differences keep it exact for a uniform x.
    let links = level.equations.links
    var total = level.equations.leak[i] * x(i)
    for axis in 0..level.lattice.dimensions {
        let stride = level.lattice.strides[axis]
        total += links[i][axis] * (x(i) - x(i - stride))
        total += links[i + stride][axis] * (x(i) - x(i + stride))
    }
    return total
}

// Two Jacobi sweeps with these weights make a polynomial, close to Chebyshev's, that damps the
// errors which a coarser level cannot see.
private sweep_weights = (0.6, 1.5)

// What a cell's links take from its neighbours' `x(index)`.
private fn linked_sum(level: Level, x: function, i: int) {
    let links = level.equations.links
    let along = fn(axis) {
        let stride = level.lattice.strides[axis]
        return links[i][axis] * x(i - stride) + links[i + stride][axis] * x(i + stride)
    }
    return sum([for axis in 0..level.lattice.dimensions: along(axis)])
}

private fn jacobi_sweep(level: Level, b: array, x: function, const weight: float) {
    let gain = as_data(weight)
    return map_active(level, fn(i) {
        return x(i) + gain * (level.parts.inverse[i] * (b[i] + linked_sum(level, x, i)) - x(i))
    })
}

private fn presmooth(level: Level, b: array) {
    let first = fn(i) => sweep_weights.x * level.parts.inverse[i] * b[i]
    return jacobi_sweep(level, b, first, sweep_weights.y)
}

// Adds the answer of the level above `k` to `x`, and sweeps once. On each axis one of a cell's
// neighbours has the same parent, so that answer is read only once an axis.
private fn correct_and_sweep(
    hierarchy: Hierarchy,
    const k: int,
    b: array,
    x: array,
    answer: array,
) {
    let level = hierarchy.levels[k]
    let halved = hierarchy.levels[k + 1].lattice.strides
    return map_active(level, fn(i) {
        let lineage = level.parts.lineage[i]
        let parent = int(lineage >> 3)
        let shared = coarse_gain * answer[parent]
        var total = b[i]
        for axis in 0..level.lattice.dimensions {
            let stride = level.lattice.strides[axis]
            let is_upper = (lineage & (1 << axis)) != 0
            let other = coarse_gain * answer[parent + (is_upper ? halved[axis] : -halved[axis])]
            total += level.equations.links[i][axis] * (x[i - stride] + (is_upper ? shared : other))
            total += level.equations.links[i + stride][axis] *
                (x[i + stride] + (is_upper ? other : shared))
        }
        let own = x[i] + shared
        return own + sweep_weights.y * (level.parts.inverse[i] * total - own)
    })
}

// The right sides of the level above `k`: what `x` leaves of `b`, summed over each coarse cell.
// The flows between its children cancel, so each child has one link to follow on each axis.
private fn restrict_residual(hierarchy: Hierarchy, const k: int, b: array, x: array) {
    let fine = hierarchy.levels[k]
    let dimensions = fine.lattice.dimensions
    let strides = fine.lattice.strides
    // The step along X comes last in each index, so that the CPU reads both children at once.
    let left_in = fn(first, across, along) {
        let own = x[first + along]
        var left = b[first + along] - fine.equations.leak[first + along] * own
        left -=
            fine.equations.links[first + 2 * along].x * (own - x[first + (3 * along - 1)])
        for axis in 1..dimensions {
            let link = fine.equations.links[first + across[axis] * strides[axis] + along][axis]
            left -= link * (own - x[first + (2 * across[axis] - 1) * strides[axis] + along])
        }
        return left
    }
    return map_active(hierarchy.levels[k + 1], fn(i) {
        var total = 0.0
        for row in range(0, 1 << (dimensions - 1)) {
            let across = ivec3(0, row & 1, row >> 1)
            let first = hierarchy.firsts[k][i] + lattice_index(strides, across)
            total += left_in(first, across, 0) + left_in(first, across, 1)
        }
        return total
    })
}

/// One V-cycle from zero: a rough solution for the right sides `b`, as a preconditioner.
/// Cost: 4 passes a level.
fn v_cycle(hierarchy: Hierarchy, b: array) -> array {
    let levels = hierarchy.levels
    let last = len(levels) - 1
    var sides = [b]
    var rough = [presmooth(levels[0], b)]
    for k in 0..len(hierarchy.firsts) {
        let summed = restrict_residual(hierarchy, k, sides[k], rough[k])
        sides = flatten([sides, summed])
        rough = flatten([rough, presmooth(levels[k + 1], summed)])
    }
    let smoother = jacobi_sweep(levels[last], sides[last], fn(i) => rough[last][i], sweep_weights.y)
    var answer = jacobi_sweep(levels[last], sides[last], fn(i) => smoother[i], sweep_weights.x)
    for back in 1..len(levels) {
        let k = last - back
        let corrected = correct_and_sweep(hierarchy, k, sides[k], rough[k], answer)
        answer = jacobi_sweep(levels[k], sides[k], fn(i) => corrected[i], sweep_weights.x)
    }
    return answer
}

// Each element of a reduction first goes down a run of 2^`run_bits` blocks, so that memory is read
// in order.
private run_bits = 5

/// Joins `term(index)` by `combine` over the cells that have an equation, into an array of one.
/// Cost: as `reduce`, over the busy blocks.
fn reduce_active(level: Level, term: function, zero: any, combine: function) -> array {
    let runs = (len(level.is_busy) >> run_bits) + 1
    let sums = map(runs << block_bits, fn(i) {
        var total = zero
        for iteration in range(0, 1 << run_bits) {
            let block = ((i >> block_bits) << run_bits) + iteration
            if level.is_busy[block] {
                let cell = (block << block_bits) + low_bits(i, block_bits)
                if level.parts.inverse[cell] > 0 {
                    total = combine(total, term(cell))
                }
            }
        }
        return total
    })
    return reduce(len(sums), fn(i) => sums[i], zero, combine)
}
