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
    parts: array, // for each cell, `inverse` of its diagonal and the index of its coarse `parent`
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

private fn build_level(lattice: Lattice, equations: array) {
    let strides = lattice.strides
    let halved = coarser(lattice).strides
    let parts = map(lattice.length, fn(i) {
        let above = [
            for axis in 0..lattice.dimensions: equations.links[i + strides[axis]][axis]
        ]
        let diagonal = equations.leak[i] + dot(equations.links[i], vec3(1)) + sum(above)
        if diagonal <= 0 {
            return record(inverse: 0.0, parent: 0)
        }
        let parent = lattice_index(halved, lattice_place(strides, i) >> 1)
        return record(inverse: 1 / diagonal, parent: parent)
    })
    let is_busy = map((lattice.length >> block_bits) + 1, fn(block) {
        var total = 0.0
        for k in range(0, 1 << block_bits) {
            total += parts.inverse[(block << block_bits) + k]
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

// Links inside a coarse cell cancel. Those that cross its lower faces add up.
private fn coarsen_stencils(fine: Level, firsts: array) {
    return map(len(firsts), fn(i) {
        var total = Stencil()
        for corner in unit_corners(fine.lattice.dimensions) {
            let part = fine.equations[firsts[i] + lattice_index(fine.lattice.strides, corner)]
            total.leak += part.leak
            for axis in 0..len(corner) {
                if corner[axis] == 0 {
                    total.links[axis] += part.links[axis]
                }
            }
        }
        return total
    })
}

/// The Hierarchy of a system of equations, which any number of solves can share.
/// Cost: 4 passes a level, over 8/7 of the cells in all (4/3 in two dimensions). It holds 28 bytes
/// for each cell of each level.
fn build_hierarchy(
    lattice: Lattice,
    equations: array, // a Stencil for each index; zeros in padding, and no link out of the box
) -> Hierarchy {
    require(
        len(equations) == lattice.length && type_of(equations[0]) == "Stencil",
        "`equations` must be an array of ",
        lattice.length,
        " Stencils, one for each index of the lattice",
    )
    let depth = max(bits_for(max(lattice.cells.x, max(lattice.cells.y, lattice.cells.z))), 1)
    var levels = [build_level(lattice, equations)]
    var firsts = []
    for above in [for i in 0..depth - 1: i] {
        let fine = levels[above]
        firsts = flatten([firsts, first_children(fine)])
        let summed = coarsen_stencils(fine, firsts[above])
        levels = flatten([levels, build_level(coarser(fine.lattice), summed)])
    }
    return Hierarchy(levels, firsts)
}

/// An array of the float `element(index)` where a level's cell has an equation, and 0 elsewhere.
/// Cost: one pass, which computes nothing in blocks that are not busy.
fn map_active(level: Level, element: function) -> array {
    return map(level.lattice.length, fn(i) {
        if level.is_busy[i >> block_bits] {
            return element(i) * float(level.parts.inverse[i] > 0)
        }
        return 0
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

// Two Jacobi sweeps with these weights make the Chebyshev polynomial that best damps the errors
// which a coarser level cannot see.
private sweep_weights = (0.5695, 1.7319)

// Summed equations are twice too stiff for a smooth error, so their answer is scaled up. With any
// positive factor the cycle stays symmetric and positive, as conjugate gradients need.
private coarse_gain = 1.8

private fn jacobi_sweep(level: Level, b: array, x: function, const weight: float) {
    let gain = as_data(weight)
    return map_active(level, fn(i) {
        return x(i) + gain * level.parts.inverse[i] * (b[i] - apply_operator(level, x, i))
    })
}

private fn presmooth(level: Level, b: array) {
    let first = fn(i) => sweep_weights.x * level.parts.inverse[i] * b[i]
    return jacobi_sweep(level, b, first, sweep_weights.y)
}

private fn postsmooth(level: Level, b: array, x: array) {
    let first = jacobi_sweep(level, b, fn(i) => x[i], sweep_weights.y)
    return jacobi_sweep(level, b, fn(i) => first[i], sweep_weights.x)
}

/// One V-cycle from zero: a rough solution for the right sides `b`, as a preconditioner.
/// Cost: 6 passes a level.
fn v_cycle(hierarchy: Hierarchy, b: array) -> array {
    let levels = hierarchy.levels
    let last = len(levels) - 1
    var sides = [b]
    var rough = [presmooth(levels[0], b)]
    for k in 0..len(hierarchy.firsts) {
        let fine = levels[k]
        let side = sides[k]
        let x = rough[k]
        let residual = map_active(fine, fn(i) => side[i] - apply_operator(fine, fn(j) => x[j], i))
        let summed = map_active(levels[k + 1], fn(i) {
            let corners = unit_corners(fine.lattice.dimensions)
            let offsets = [for corner in corners: lattice_index(fine.lattice.strides, corner)]
            return sum([for offset in offsets: residual[hierarchy.firsts[k][i] + offset]])
        })
        sides = flatten([sides, summed])
        rough = flatten([rough, presmooth(levels[k + 1], summed)])
    }
    var answer = postsmooth(levels[last], sides[last], rough[last])
    for back in 1..len(levels) {
        let level = levels[last - back]
        let x = rough[last - back]
        let below = answer
        let corrected =
            map_active(level, fn(i) => x[i] + coarse_gain * below[level.parts.parent[i]])
        answer = postsmooth(level, sides[last - back], corrected)
    }
    return answer
}

/// Joins `term(index)` over the busy blocks of a level by `combine`, into an array of one element.
/// `term` must give `zero` for a cell with no equation. Cost: as `reduce`, over the busy blocks.
fn reduce_active(level: Level, term: function, zero: number, combine: function) -> array {
    // Each element first goes down a run of 64 blocks, so that memory is read in order.
    let runs = (len(level.is_busy) >> 6) + 1
    let sums = map(runs << block_bits, fn(i) {
        var total = zero
        for iteration in range(0, 64) {
            let block = ((i >> block_bits) << 6) + iteration
            if level.is_busy[block] {
                total = combine(total, term((block << block_bits) + low_bits(i, block_bits)))
            }
        }
        return total
    })
    return reduce(len(sums), fn(i) => sums[i], zero, combine)
}
