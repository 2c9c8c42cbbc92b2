// The search for the particles near a particle.
//
// Space is cut into rows along X, one search radius square, and each row into thin cells. Particles
// are sorted by (cell, id), so the cells within reach in a row are one run of them, and a search is
// nine runs. Rows are numbered modulo the table's size, so space has no bounds: far particles that
// share a number only add candidates that fail the distance test.

import std.core.bits (bits_for)
import std.sim.particle (Particle, particle)

private cells_per_radius = 4

// The shape of the table, which follows from the particle count alone.
private record CellTable(width: int, row_y: int, row_z: int, row_mask: int)

private fn cell_table(const count: int, const is_flat: bool) {
    let rows = 1 << max(bits_for(2 * count), 12)
    let side = is_flat ? int(sqrt(rows / (3 * cells_per_radius))) :
        int(pow(rows / cells_per_radius, 1 / 3))
    let row_y = side * cells_per_radius
    return CellTable(rows >> 3, row_y, row_y * side, rows - 1)
}

// A cell is bin `row + x`.
private record Cell(row: int = 0, x: int = 0)

private fn cell_of(table: CellTable, position: vec3, radius: float) {
    // A little wider than the radius, so that rounding cannot put a neighbour two rows away.
    let scale = 1 / (max(radius, 1e-9) * 1.001)
    let at = ivec3(floor(position * (scale * cells_per_radius, scale, scale)))
    let half = table.width >> 1
    let x = clamp(at.x, cells_per_radius - half, half - cells_per_radius - 1) + half
    let middle = table.row_mask >> 1
    return Cell((at.y * table.row_y + at.z * table.row_z + middle) & table.row_mask, x)
}

// What a search needs: the sorted particles, and where the searching one is among them.
private record Neighborhood(
    particles: array,
    starts: array,
    table: CellTable,
    limit: int,
    phase: int, // changes with the step, to vary what the limit and the sampling leave out
    slot: int,
    cell: Cell,
    stride: int, // a power of two: every stride-th candidate is looked at
)

neighborhood = signal(
    Neighborhood(
        particles: map(1, fn(i) => Particle()),
        starts: map(1, fn(i) => 0),
        table: CellTable(0, 0, 0, 0),
        limit: 0,
        phase: 0,
        slot: 0,
        cell: Cell(),
        stride: 0,
    ),
    hint: "`neighbors` can be searched only in a force",
)

// An item of a constant list of -1, 0 and 1, read from the bits of one int and not from memory.
private fn packed_signs(signs: list, nth: int) {
    let packed = sum([for i in 0..len(signs): (signs[i] + 1) << (2 * i)])
    return ((packed >> (2 * nth)) & 3) - 1
}

// The run of candidates in the `nth` row about a cell. Its own row comes first and the corners
// last, mirrored on odd steps, so that stopping at the limit favours no direction.
private fn row_run(near: Neighborhood, nth: int) {
    let mirror = 1 - 2 * (near.phase & 1)
    let dy = packed_signs([0, 1, -1, 0, 0, 1, -1, 1, -1], nth)
    let dz = packed_signs([0, 0, 0, 1, -1, 1, -1, -1, 1], nth)
    let step = mirror * (dy * near.table.row_y + dz * near.table.row_z)
    let middle = ((near.cell.row + step) & near.table.row_mask) + near.cell.x
    return record(
        from: near.starts[middle - cells_per_radius],
        to: near.starts[middle + cells_per_radius + 1],
    )
}

private fn sampling_stride(near: Neighborhood, budget: int) {
    var candidates = 0
    for nth in range(0, 9) {
        let run = row_run(near, nth)
        candidates += run.to - run.from
    }
    var stride = 1
    if candidates > budget {
        for iteration in range(0, 24) {
            stride *= 2
            if candidates <= budget * stride {
                break
            }
        }
    }
    return stride
}

/// The other particles nearer than `radius`, up to the simulation's `neighbor_limit`, for
/// `for other in neighbors(radius)` in a force. Where more than `candidate_budget` particles are
/// about that near, an even sample of them is searched.
fn neighbors(uniform radius: float in 0..unbounded) {
    let near = neighborhood
    let reach = ask(near, radius)
    var seen = 0
    for nth in range(0, 9) {
        let run = row_run(near, nth)
        let first = run.from + (((near.phase >> 1) - run.from) & (near.stride - 1))
        for slot in range(first, run.to, near.stride, shared: true) {
            let other = near.particles[slot]
            let d = other.position - particle.position
            if dot(d, d) < reach * reach && slot != near.slot {
                yield other
                seen += 1
                if seen >= near.limit {
                    return
                }
            }
        }
    }
}

private fn neighbor_count(radius: float) {
    var count = 0
    for other in neighbors(radius) {
        count += 1
    }
    return count
}

/// How a simulation searches. `axes` reorders a position so that a flat simulation lies in XY.
record NeighborSearch(radius: float, limit: int, budget: int, axes: ivec3, is_flat: bool)

/// Sorts particles for searching. Gives `record(order, particles, around)`: their indices in sorted
/// order, the sorted particles with their neighbours counted, and a function from a slot to the
/// neighborhood of the particle there.
fn index_particles(count: int, describe: function, ids: array, search: NeighborSearch, phase: int) {
    let table = cell_table(count, search.is_flat)
    let locate = fn(position) {
        let axes = search.axes
        return cell_of(table, (position[axes.x], position[axes.y], position[axes.z]), search.radius)
    }
    let cells = map(count, fn(i) {
        let cell = locate(describe(i).position)
        return describe(i).alive ? cell.row + cell.x : -1
    })
    let binned = bins(cells, table.row_mask + 1 + table.width, ids, max(bits_for(count), 1))
    let sorted = map(count, fn(slot) => describe(binned.order[slot]))
    let around = fn(particles, slot) {
        let cell = locate(sorted.position[slot])
        let near =
            Neighborhood(particles, binned.starts, table, search.limit, phase, slot, cell, 1)
        let stride = sampling_stride(near, search.budget)
        return with(near, stride: counted(stride, "sampled", stride > 1))
    }
    let counts = map(count, fn(slot) {
        let here = [sorted[slot], around(sorted, slot)]
        return bind(neighbor_count(search.radius), [particle, neighborhood], here)
    })
    let particles = with(sorted, neighbors: counts)
    let around_slot = fn(slot) => around(particles, slot)
    return record(order: binned.order, particles: particles, around: around_slot)
}
