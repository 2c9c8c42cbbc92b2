// Stream compaction, permutations and bins, built from scatter and scan.

/// Spreads items over slots in order, `counts[i]` slots for item i.
/// It gives `record(owners, starts)`: the item that each of `capacity` slots belongs to, and the
/// first slot of each item and then the total. A slot past the total belongs to item `len(counts)`,
/// which is none. Cost: two scans, a scatter and a pass, with 12 bytes a slot and 4 an item.
///
/// Example: expand(table([2, 0, 3]), capacity: 8).owners
fn expand(counts: array, capacity: int) {
    let starts = scan(counts)
    let marks = scatter(
        capacity,
        .add,
        len(counts),
        fn(i) => record(at: starts[i + 1], value: 1),
    )
    let passed = scan(marks)
    return record(owners: map(capacity, fn(slot) => passed[slot + 1]), starts: starts)
}

/// The indices at which an array of bools holds, in order.
/// It gives `record(indices, count)`. Past `count`, the indices are `len(keep)`.
/// Cost: that of `expand`, with a slot for each element.
///
/// Example: compact(swarm.shown.alive).indices
fn compact(keep: array) {
    let spread = expand(keep, len(keep))
    return record(indices: spread.owners, count: spread.starts[len(keep)])
}

/// The inverse of a permutation: the index at which each of 0 to its length - 1 is found.
/// Cost: one scatter, with 4 bytes an element.
///
/// Example: invert(sort(table([30, 10, 20])))
fn invert(permutation: array) -> array {
    let count = len(permutation)
    return scatter(count, .max, count, fn(i) => record(at: permutation[i], value: i))
}

/// The indices in one bin of what `bins` gave, in order, for `for i in bin_items(binned, bin)`.
/// A number that is no bin has none. Cost: no pass, and a read for each index.
fn bin_items(
    binned: record, // `record(order, starts)`
    bin: int,
    const shared: bool = false, // as for `range`: elements next to each other walk the same bins
) {
    for slot in range(binned.starts[bin], binned.starts[bin + 1], shared: shared) {
        yield binned.order[slot]
    }
}
