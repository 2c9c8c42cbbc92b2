// Sums of lists, and searches in them.

import std.core.bits (bits_for)
import std.core.math (min)

/// The sum of a list of numbers or vectors, or 0 if it is empty. For an array, see `reduce`.
///
/// Example: sum([for i in 1..5: i * i]) // is 30
fn sum(values: list) {
    var total = len(values) > 0 ? values[0] : 0
    for i in 1..len(values) {
        total = total + values[i]
    }
    return total
}

/// The sum of the numbers before each item of a list, and then of them all.
fn prefix_sums(values: list) -> list {
    var sums = [for i in 0..len(values) + 1: type_of(values[0]) == "int" ? 0 : 0.0]
    for i in 0..len(values) {
        sums[i + 1] = sums[i] + values[i]
    }
    return sums
}

/// The index of the last item of an ascending list or array that is at most `value`, or else 0.
/// Cost: log2(`most`) reads.
fn binary_search(
    items: list | array,
    value: number,
    const most: int = type_of(items) == "list" ? len(items) : 1 << 24, // items, at most
) -> int {
    let iterations = bits_for(most)
    var found = 0
    for iteration in range(0, iterations) {
        let next = min(found + (1 << (iterations - 1 - iteration)), len(items) - 1)
        found = items[next] <= value ? next : found
    }
    return found
}

/// Calls `choose` for the range that holds `index`, among ranges of indices that lie end to end.
/// Each range has a branch of its own, so this is for a few that are unlike. See also `among`.
///
/// Example: list.branch_by_range([3, 5], 4, fn(part, within) => 100 * part + within) // is 101
fn branch_by_range(
    const counts: list, // of ints: how many indices each range has
    index: int,
    choose: function, // of the range's number, which is constant, and the index within it
) {
    let starts = prefix_sums(counts)
    let last = len(counts) - 1
    var chosen = choose(last, index - starts[last])
    for back in 1..len(counts) {
        let part = last - back
        chosen = index < starts[part + 1] ? choose(part, index - starts[part]) : chosen
    }
    return chosen
}
