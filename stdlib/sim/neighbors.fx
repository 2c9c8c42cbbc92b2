// The search for the particles near a particle, on the spatial hash.
//
// Particles are sorted by (cell, quarter of the cell, id). To bound its cost a search stops at a
// limit, and where there are many candidates it looks at an even sample of them: every second slot,
// every fourth, and so on. In a crowd the sparser samples are also copied after the slots, so that
// a search reads them in a row. That changes no result.

import std.core.bits (bits_for)
import std.core.spatial_hash (
    Cell, CellTable, bin_count, candidate_count, cell_at, cell_coordinates, cell_table, row_run,
    sampling_bits,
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
    particles: array, // of Particle: those in the slots, and then the copies
    has_copies: bool,
    counts: array, // of neighbours, for each slot
    starts: array, // the first slot of each bin
    table: CellTable,
    limit: int, // the most neighbours that a search gives
    phase: int, // changes with the step, to vary what the limit and the sampling leave out
    slot: int, // of the searching particle
    cell: Cell, // of the searching particle
    sampling: int, // one candidate in 2^sampling is looked at
)

/// The Neighborhood of `particle`: a signal that `neighbors` reads and a simulation binds.
neighborhood = signal(
    Neighborhood(
        particles: map(1, fn(i) => Particle()),
        has_copies: false,
        counts: map(1, fn(i) => 0),
        starts: map(1, fn(i) => 0),
        table: CellTable(),
        limit: 0,
        phase: 0,
        slot: 0,
        cell: Cell(),
        sampling: 0,
    ),
    hint: "`neighbors` can be searched only in a force, unless it is given `of:`",
)

// There is a copy of each sample whose slots are from 2^3 to 2^6 apart.
private densest_copy = 3
private sparsest_copy = 6

// The copy of every 2^bits-th slot starts at this index, and that with a bit less follows it.
private fn copy_start(count: int, bits: int) {
    let sparsest = ((count - 1) >> sparsest_copy) + 1
    return count - sparsest + (sparsest << (sparsest_copy - bits))
}

// The slot that an index is a copy of. The last of a copy may be past the last slot.
private fn slot_copied_to(index: int, count: int, phase: int) {
    var bits = sparsest_copy
    for denser in densest_copy..sparsest_copy {
        bits -= int(index >= copy_start(count, denser))
    }
    return ((index - copy_start(count, bits)) << bits) + ((phase >> 1) & ((1 << bits) - 1))
}

// The rows are mirrored on odd steps, so that stopping at the limit favours no direction.
private fn candidates_in(near: Neighborhood, nth: int) {
    return row_run(near.table, near.starts, near.cell, nth, mirror: 1 - 2 * (near.phase & 1))
}

/// The other particles of a force's own simulation that are nearer than `radius`, as `neighbors`
/// gives them.
fn own_neighbors(uniform radius: float in 0..unbounded) {
    let near = neighborhood
    let reach = ask(near, radius)
    let skipped = (1 << near.sampling) - 1
    let bits = near.has_copies && near.sampling >= densest_copy ?
            min(near.sampling, sparsest_copy) :
        0
    let start = bits == 0 ? 0 : copy_start(len(near.counts), bits)
    let offset = (near.phase >> 1) & ((1 << bits) - 1)
    let own = (near.slot & ((1 << bits) - 1)) == offset ? start + (near.slot >> bits) : -1
    var seen = 0
    for nth in range(0, 9) {
        let run = candidates_in(near, nth)
        let first = run.from + (((near.phase >> 1) - run.from) & skipped)
        let end = start + ((run.to + ((1 << bits) - 1 - offset)) >> bits)
        for at in range(
            start + (first >> bits),
            end,
            1 << (near.sampling - bits),
            shared: true,
        ) {
            let other = near.particles[at]
            let d = other.position - particle.position
            if dot(d, d) < reach * reach && at != own {
                yield with(other, neighbors: near.counts[((at - start) << bits) + offset])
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
    for other in own_neighbors(radius) {
        count += 1
    }
    return count
}

// Which quarter of its row's cross-section holds a position, going round. In a crowded cell that
// keeps the particles of consecutive slots close, so more of their candidates are near them all.
private fn quarter_at(position: vec3, radius: float) {
    let half = cell_coordinates(position, radius / 2) & 1
    return 2 * half.z + (half.y ^ half.z)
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
    ids: array, // for each index, from 0 to `count`; they order the particles of a cell
    search: NeighborSearch,
    phase: int, // the step's number
) -> ParticleIndex {
    let table = cell_table(count, search.is_flat)
    let turn = fn(at) => (at[search.axes.x], at[search.axes.y], at[search.axes.z])
    let locate = fn(position) => cell_at(table, cell_coordinates(turn(position), search.radius))
    let cells = map(count, fn(i) {
        let own = describe(i)
        let cell = locate(own.position)
        let tie = (quarter_at(turn(own.position), search.radius) << bits_for(count)) | ids[i]
        return record(bin: own.alive ? cell.row + cell.x : -1, tie: tie)
    })
    let binned = bins(cells.bin, bin_count(table), cells.tie, bits_for(count) + 2)
    // The copies are worth making if the middle particle's own row promises a sparse sample.
    let middle = cells.bin[binned.order[binned.starts[bin_count(table)] >> 1]]
    let row = row_run(table, binned.starts, Cell(0, middle), 0)
    let has_copies = row.to - row.from > search.budget >> 2
    let sorted = map(copy_start(count, densest_copy - 1), fn(i) {
        let copied = has_copies ? binned.order[slot_copied_to(i, count, phase)] : 0
        return describe(i < count ? binned.order[i] : copied)
    })
    let around = fn(counts, slot) {
        let cell = locate(sorted.position[slot])
        let near = Neighborhood(
            sorted,
            has_copies,
            counts,
            binned.starts,
            table,
            search.limit,
            phase,
            slot,
            cell,
            0,
        )
        let bits = sampling_bits(candidate_count(table, binned.starts, cell), search.budget)
        return with(near, sampling: counted(bits, "sampled", bits > 0))
    }
    let counts = map(count, fn(slot) {
        // Counting reads no count, so any array of that length stands in for them.
        let here = [sorted[slot], around(ids, slot)]
        return bind(neighbor_count(search.radius), [particle, neighborhood], here)
    })
    let particles = map(count, fn(slot) => with(sorted[slot], neighbors: counts[slot]))
    return ParticleIndex(binned.order, particles, fn(slot) => around(counts, slot))
}
