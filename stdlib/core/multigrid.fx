// Poisson's equation on some cells of a grid, by conjugate gradients with a multigrid cycle as the
// preconditioner.
//
// A coarse cell is eight fine ones taken together, and its equation is the sum of theirs. So every
// level keeps the walls, holes and thin sheets of the finest, whatever its size.

import std.core.bits (bits_for, low_bits)
import std.core.grid (Lattice, cube_corners, lattice_index, lattice_of, lattice_place)
import std.core.intrinsics (as_data)
import std.core.list (sum)
import std.core.math (all, max)
import std.core.reduce (reduce)
import std.core.vector (dot)

/// A cell's equation is `leak * x + the sum of link * (x - a neighbour's x) = b`. It holds the
/// links to its three lower neighbours. A cell with no links and no leak has no equation, and its x
/// is 0.
record Stencil(links: vec3, leak: float)

/// `strides` are data, not code, so that all levels share their kernels. `parts` has the inverse of
/// each cell's diagonal, and the index of the coarser cell that it is part of. `is_busy` says of
/// each block of cells whether any has an equation: most of a tank is air, and is not read.
record Level(lattice: Lattice, strides: ivec3, equations: array, parts: array, is_busy: array)

block_bits = 4

private fn coarser(lattice: Lattice) => lattice_of((lattice.cells + 1) >> 1)

private fn strides_as_data(lattice: Lattice) => ivec3(1, as_data(lattice.strides.yz))

private fn build_level(lattice: Lattice, equations: array) {
    let strides = strides_as_data(lattice)
    let halved = strides_as_data(coarser(lattice))
    let parts = map(lattice.length, fn(i) {
        let above = [for axis in 0..3: equations.links[i + strides[axis]][axis]]
        let diagonal = equations.leak[i] + dot(equations.links[i], vec3(1)) + sum(above)
        if diagonal <= 0 {
            return record(inverse: 0.0, whole: 0)
        }
        let whole = lattice_index(halved, lattice_place(strides, i) >> 1)
        return record(inverse: 1 / diagonal, whole: whole)
    })
    let is_busy = map((lattice.length >> block_bits) + 1, fn(block) {
        var total = 0.0
        for k in range(0, 1 << block_bits) {
            total += parts.inverse[(block << block_bits) + k]
        }
        return total > 0
    })
    return Level(lattice, strides, equations, parts, is_busy)
}

// The index of the first of the fine cells in each coarse one. An unused cell has none.
private fn first_children(fine: Level) {
    let lattice = coarser(fine.lattice)
    let strides = strides_as_data(lattice)
    let cells = as_data(lattice.cells)
    return map(lattice.length, fn(i) {
        let at = lattice_place(strides, i)
        return all(at < cells) ? lattice_index(fine.strides, 2 * at) : -1 << 30
    })
}

// Links inside a coarse cell cancel. Those that cross its lower faces add up.
private fn coarsen_stencils(fine: Level, firsts: array) {
    return map(len(firsts), fn(i) {
        var total = Stencil(0, 0)
        for corner in cube_corners {
            let part = fine.equations[firsts[i] + lattice_index(fine.strides, corner)]
            total.leak += part.leak
            for axis in 0..3 {
                if corner[axis] == 0 {
                    total.links[axis] += part.links[axis]
                }
            }
        }
        return total
    })
}

/// `record(levels, firsts)`, from the finest level to one of at most two cells an axis.
fn build_hierarchy(lattice: Lattice, equations: array) {
    let depth = max(bits_for(max(lattice.cells.x, max(lattice.cells.y, lattice.cells.z))), 1)
    var levels = [build_level(lattice, equations)]
    var firsts = []
    for above in [for i in 0..depth - 1: i] {
        let fine = levels[above]
        firsts = flatten([firsts, first_children(fine)])
        let summed = coarsen_stencils(fine, firsts[above])
        levels = flatten([levels, build_level(coarser(fine.lattice), summed)])
    }
    return record(levels: levels, firsts: firsts)
}

/// `element(index)` where a cell has an equation, and 0 elsewhere.
fn map_active(level: Level, element: function) {
    return map(level.lattice.length, fn(i) {
        if level.is_busy[i >> block_bits] {
            return element(i) * float(level.parts.inverse[i] > 0)
        }
        return 0
    })
}

// The left side of a cell's equation, given `x(index)`. Differences keep it exact for an even x.
private fn apply_operator(level: Level, x: function, i: int) {
    let links = level.equations.links
    var total = level.equations.leak[i] * x(i)
    for axis in 0..3 {
        let stride = level.strides[axis]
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

// One V-cycle: a rough answer for the right sides `b`.
private fn v_cycle(hierarchy: record, b: array) {
    let levels = hierarchy.levels
    let last = len(levels) - 1
    var sides = [b]
    var rough = [presmooth(levels[0], b)]
    for k in 0..len(hierarchy.firsts) {
        let fine = levels[k]
        let side = sides[k]
        let x = rough[k]
        let left = map_active(fine, fn(i) => side[i] - apply_operator(fine, fn(j) => x[j], i))
        let summed = map_active(levels[k + 1], fn(i) {
            let offsets = [for corner in cube_corners: lattice_index(fine.strides, corner)]
            return sum([for offset in offsets: left[hierarchy.firsts[k][i] + offset]])
        })
        sides = flatten([sides, summed])
        rough = flatten([rough, presmooth(levels[k + 1], summed)])
    }
    var answer = postsmooth(levels[last], sides[last], rough[last])
    for back in 1..len(levels) {
        let level = levels[last - back]
        let x = rough[last - back]
        let below = answer
        let mended = map_active(level, fn(i) => x[i] + coarse_gain * below[level.parts.whole[i]])
        answer = postsmooth(level, sides[last - back], mended)
    }
    return answer
}

/// An array of one element: `term(index)` over the busy blocks of a level, joined by `combine`. It
/// is first taken down runs of 64 blocks, so that memory is read in order.
fn reduce_over(level: Level, term: function, zero: number, combine: function) {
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

private fn total_over(level: Level, term: function, zero: number = 0.0) {
    return reduce_over(level, term, zero, fn(a, b) => a + b)
}

private fn ratio(above: float, below: float) => below > 1e-30 ? above / below : 0

// With no leak anywhere, as in a full tank, there is an answer only if the right sides sum to 0.
private fn remove_null_space(level: Level, b: array) {
    let term = fn(i) => (b[i], level.equations.leak[i], float(level.parts.inverse[i] > 0))
    let totals = total_over(level, term, vec3(0))
    let excess = totals[0].y > 0 ? 0 : ratio(totals[0].x, totals[0].z)
    return map_active(level, fn(i) => b[i] - excess)
}

/// Solves until the residual is 1e-5 of `sides`, or under 1e-6, or for `iterations`. Gives
/// `record(x, stop)`, where `stop[0]` says that it got there.
fn solve_poisson(hierarchy: record, sides: array, const iterations: int) {
    let finest = hierarchy.levels[0]
    let b = remove_null_space(finest, sides)
    let whole = total_over(finest, fn(i) => b[i] * b[i])
    let is_small = fn(square) => map(1, fn(i) => square[0] <= max(1e-10 * whole[0], 1e-12))
    let zeros = map(finest.lattice.length, fn(i) => 0.0)
    let unmoved = map(1, fn(i) => 0.0)
    let start = record(x: zeros, residual: b, way: zeros, fit: unmoved, stop: is_small(whole))
    return repeat(iterations, start, fn(before) {
        let guess = v_cycle(hierarchy, before.residual)
        let fit = total_over(finest, fn(i) => before.residual[i] * guess[i])
        let kept = map(1, fn(i) => ratio(fit[0], before.fit[0]))
        let way = map_active(finest, fn(i) => guess[i] + kept[0] * before.way[i])
        let effect = fn(i) => apply_operator(finest, fn(j) => way[j], i)
        let curvature = total_over(finest, fn(i) => way[i] * effect(i))
        let stride = map(1, fn(i) => ratio(fit[0], curvature[0]))
        let x = map_active(finest, fn(i) => before.x[i] + stride[0] * way[i])
        let residual = map_active(finest, fn(i) => before.residual[i] - stride[0] * effect(i))
        let stop = is_small(total_over(finest, fn(i) => residual[i] * residual[i]))
        return record(x: x, residual: residual, way: way, fit: fit, stop: stop)
    })
}
