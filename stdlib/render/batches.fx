// Batches of one kind, joined into one table of primitives.
//
// A stage has code for each kind of batch, however many layers there are of it. Their arrays lie
// end to end, and whatever else differs between them is a row of a table.

import std.core.list (prefix_sums, sum)
import std.core.rows (alike, range_of, rolled_ranges)
import std.render.primitives (BlendedPrimitives, OpaquePrimitives, primitive_index)

/// Some batches as one for each kind. A primitive's number counts through those.
record PrimitiveTable(
    kinds: [BlendedPrimitives | OpaquePrimitives],
    number_of: function, // fn(n): the number of the primitive that the layers gave as their nth
)

/// Batches of one kind, as one. See `alike`, in std.core.rows.
fn join_batches(batches: [BlendedPrimitives | OpaquePrimitives]) {
    if len(batches) == 1 {
        return batches[0]
    }
    let counts = [for batch in batches: batch.count]
    let count = sum(counts)
    let tiles = sum([for batch in batches: batch.count * batch.tiles]) / count
    let rows = map(count, fn(i) => range_of(counts, i))
    let sized = [for batch in batches: with(batch, count: count, tiles: tiles)]
    return rolled_ranges(sized, rows[primitive_index], counts, primitive_index, primitive_index)
}

// Layers may take turns among the kinds, and their order still decides ties of depth.
private fn numbering(counts: list, order: list) {
    if len([for k in 0..len(order) if order[k] != k: k]) == 0 {
        return fn(n) => n
    }
    let given = prefix_sums(counts)
    let joined = prefix_sums([for i in order: counts[i]])
    var shifts = counts
    for k in 0..len(order) {
        shifts[order[k]] = joined[k] - given[order[k]]
    }
    let shift = table(shifts)
    return fn(n) => n + shift[range_of(counts, n)]
}

/// The PrimitiveTable of the batches that are not empty.
fn primitive_table(all: [BlendedPrimitives | OpaquePrimitives]) -> PrimitiveTable {
    let batches = [for batch in all if batch.count > 0: batch]
    let kinds = alike(batches)
    return PrimitiveTable(
        [for kind in kinds: join_batches([for i in kind: batches[i]])],
        numbering([for batch in batches: batch.count], flatten(kinds)),
    )
}
