// Stream compaction and permutations, built from scatter and scan.

/// Spreads items over slots, `counts[i]` slots for item i, in order. Gives
/// `record(owners, starts)`: the item that each of `capacity` slots belongs to, and the first slot
/// of each item and then the total. A slot past the total belongs to item `len(counts)`, which is
/// none.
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

/// The indices at which an array of bools holds, in order. Gives `record(indices, count)`; past
/// `count`, the indices are `len(keep)`.
fn compact(keep: array) {
    let spread = expand(keep, len(keep))
    return record(indices: spread.owners, count: spread.starts[len(keep)])
}

/// Where each value is, in an array that holds each of 0 to its length - 1 once.
fn invert(permutation: array) -> array {
    let count = len(permutation)
    return scatter(count, .max, count, fn(i) => record(at: permutation[i], value: i))
}
