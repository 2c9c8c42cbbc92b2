// The search for the particles near a particle, on the spatial hash.
//
// Particles are sorted by (cell, id). To bound its cost a search stops at a limit, and where there
// are many candidates it looks at an even sample of them.

import std.core.bits (bits_for)
import std.core.spatial_hash (
    Cell, CellTable, bin_count, cell_at, cell_coordinates, cell_table, row_run,
)
import std.sim.particle (Particle, particle)

/// How a simulation searches for neighbours.
record NeighborSearch(
    radius: float, // the widest that any force asks for
    limit: int, // the most neighbours that a search gives
    budget: int, // past so many candidates, a search samples them
    axes: ivec3, // reorders a position so that a flat simulation lies in XY
    is_flat: bool,
)

/// What `neighbors` needs: the sorted particles, and where the searching one is among them.
record Neighborhood(
    particles: array, // of Particle
    starts: array, // the first slot of each bin
    table: CellTable,
    limit: int, // the most neighbours that a search gives
    phase: int, // changes with the step, to vary what the limit and the sampling leave out
    slot: int, // of the searching particle
    cell: Cell, // of the searching particle
    stride: int, // a power of two: every stride-th candidate is looked at
)

/// The Neighborhood of `particle`: a signal that `neighbors` reads and a simulation binds.
neighborhood = signal(
    Neighborhood(
        particles: map(1, fn(i) => Particle()),
        starts: map(1, fn(i) => 0),
        table: CellTable(),
        limit: 0,
        phase: 0,
        slot: 0,
        cell: Cell(),
        stride: 0,
    ),
    hint: "`neighbors` can be searched only in a force",
)

// The rows are mirrored on odd steps, so that stopping at the limit favours no direction.
private fn candidates_in(near: Neighborhood, nth: int) {
    return row_run(near.table, near.starts, near.cell, nth, mirror: 1 - 2 * (near.phase & 1))
}

private fn sampling_stride(near: Neighborhood, budget: int) {
    var candidates = 0
    for nth in range(0, 9) {
        let run = candidates_in(near, nth)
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

/// The other particles nearer than `radius`, for `for other in neighbors(radius)` in a force.
/// It gives at most the simulation's `neighbor_limit`. Where more than its `candidate_budget`
/// particles are about that near, an even sample of them is searched. `radius` may vary with
/// `time`.
///
/// Example: fn n() { var k = 0; for p in neighbors(8) { k += 1 }; return k }; f = force(n())
fn neighbors(uniform radius: float in 0..unbounded) {
    let near = neighborhood
    let reach = ask(near, radius)
    var seen = 0
    for nth in range(0, 9) {
        let run = candidates_in(near, nth)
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

/// Particles sorted for searching. A slot is an index into that order.
record ParticleIndex(
    order: array, // the index that the particle in each slot had before
    particles: array, // the Particle in each slot, with its neighbours counted
    around: function, // of a slot: the value for `neighborhood` there
)

/// Sorts particles so that `neighbors` can search them.
/// Cost: a `bins` and two passes, and a search for each particle if its `neighbors` field is used.
fn index_particles(
    count: int,
    describe: function, // of an index: the Particle there
    ids: array, // for each index; they order the particles of a cell
    search: NeighborSearch,
    phase: int, // the step's number
) -> ParticleIndex {
    let table = cell_table(count, search.is_flat)
    let locate = fn(position) {
        let axes = search.axes
        let turned = (position[axes.x], position[axes.y], position[axes.z])
        return cell_at(table, cell_coordinates(turned, search.radius))
    }
    let cells = map(count, fn(i) {
        let cell = locate(describe(i).position)
        return describe(i).alive ? cell.row + cell.x : -1
    })
    let binned = bins(cells, bin_count(table), ids, max(bits_for(count), 1))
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
    return ParticleIndex(binned.order, particles, around_slot)
}
