// Visibility: which opaque primitive is nearest at each sample of a pixel.
//
// The nearest wins, and the earlier one in a tie.

import std.core.list (branch_by_range, prefix_sums, sum)
import std.core.rows (alike)
import std.render.batches (PrimitiveTable, join_batches, primitive_table)
import std.render.primitives (OpaquePrimitives, Sample, bind_pixel, nearer_sample, primitive_index)
import std.render.region (pixel_index)
import std.render.request (is_aov_run)
import std.render.splats (resolve_splats)
import std.render.tiles (fold_over_tile, tile_lists)

/// Opaque primitives, sorted by how they are found. Their numbers count through `tiled`'s kinds,
/// and then through `resolved`.
record Solids(
    tiled: PrimitiveTable, // those that go through tile lists
    resolved: [OpaquePrimitives], // those that have found their own nearest
)

// A sort is stable, so primitives of one rank stay in their order.
private fn by_rank(solids: PrimitiveTable) {
    let kinds = solids.kinds
    if len([for kind in kinds if !surely(kind.rank == 0): kind]) == 0 {
        return solids
    }
    let counts = [for kind in kinds: kind.count]
    let ranks = map(sum(counts), fn(i) {
        return branch_by_range(
            counts,
            i,
            fn(k, index) => bind(kinds[k].rank, primitive_index, index),
        )
    })
    let order = sort(ranks, bits: 16)
    return with(solids, number_of: fn(n) => order[n])
}

/// The Solids of some batches. Point splats of one kind are resolved together.
fn sort_solids(batches: [OpaquePrimitives]) -> Solids {
    let drawn = [for batch in batches if batch.count > 0: batch]
    let splats = [for batch in drawn if batch.splat != none: batch]
    let resolve = fn(kind) {
        var widest = splats[kind[0]].splat.width
        for k in 1..len(kind) {
            widest = max(widest, splats[kind[k]].splat.width)
        }
        let joined = join_batches([for i in kind: splats[i]])
        let count = len(kind) == 1 ? joined.splat.count : joined.count
        return resolve_splats(joined, count, widest)
    }
    return Solids(
        by_rank(primitive_table([
            for each in drawn if each.splat == none && len(each.resolved) == 0: each
        ])),
        [
            [for batch in drawn if len(batch.resolved) > 0: batch],
            [for kind in alike(splats): resolve(kind)],
        ],
    )
}

/// One batch for each kind among some solids, in the order of their numbers.
fn solid_kinds(solids: Solids) -> [OpaquePrimitives] => [solids.tiled.kinds, solids.resolved]

/// The nearest opaque primitive at some samples of `pixel_index`. It costs what `tile_lists` and
/// `fold_over_tile` do.
fn nearest_solids(
    solids: Solids,
    offsets: [vec2], // of the samples, from the pixel's centre
    finish: function, // is given a Sample for each, and makes the result
) {
    let firsts = prefix_sums(flatten([[for kind in solid_kinds(solids): kind.count], 0]))
    return nearest_in_tiles(solids.tiled, offsets, fn(found) {
        var samples = found
        for i in 0..len(solids.resolved) {
            let first = firsts[len(solids.tiled.kinds) + i]
            for k in 0..len(offsets) {
                let own = solids.resolved[i].resolved[k]
                samples[k] = nearer_sample(samples[k], with(own, shown: first + own.shown))
            }
        }
        return finish(samples)
    })
}

/// `nearest_solids` for primitives that all go through tile lists.
fn nearest_in_tiles(solids: PrimitiveTable, offsets: [vec2], finish: function) {
    let nothing = [for offset in offsets: Sample()]
    let kinds = solids.kinds
    if len(kinds) == 0 {
        return finish(nothing)
    }
    let counts = [for kind in kinds: kind.count]
    let join = fn(a, b) => [for k in 0..len(offsets): nearer_sample(a[k], b[k])]
    let visit = fn(samples, i) => join(samples, branch_by_range(counts, i, fn(k, index) {
        let flat = bind(kinds[k].flat, primitive_index, index)
        let shown = flat != 0 && !is_aov_run() ? flat : i
        let inverse_depth = fn(offset) =>
            bind_pixel(kinds[k].inverse_depth, index, pixel_index, offset)
        return [for offset in offsets: Sample(inverse_depth(offset), shown)]
    }))
    return fold_over_tile(tile_lists(solids, false), nothing, visit, finish)
}
