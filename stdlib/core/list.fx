// Sums of lists, and searches in them.

import std.core.bits (bits_for)
import std.core.math (min)

/// The sum of a list of numbers or vectors.
fn sum(values: list) {
    var total = len(values) > 0 ? values[0] : 0
    for i in 1..len(values) {
        total = total + values[i]
    }
    return total
}

/// 0, and then the sum of each start of a list.
fn prefix_sums(values: list) {
    var sums = [for i in 0..len(values) + 1: type_of(values[0]) == "int" ? 0 : 0.0]
    for i in 0..len(values) {
        sums[i + 1] = sums[i] + values[i]
    }
    return sums
}

/// The index of the last item of an ascending list or array that is not after `value`, or 0. There
/// are at `most` so many.
fn binary_search(
    items: list | array,
    value: number,
    const most: int = type_of(items) == "list" ? len(items) : 1 << 24,
) {
    let iterations = bits_for(most)
    var found = 0
    for iteration in range(0, iterations) {
        let next = min(found + (1 << (iterations - 1 - iteration)), len(items) - 1)
        found = items[next] <= value ? next : found
    }
    return found
}

/// `choose(part, index)` for the part that holds `index`, where the parts lie end to end and part k
/// has `counts[k]` indices. It is given the part's number and the index within it.
fn among(const counts: list, index: int, choose: function) {
    let starts = prefix_sums(counts)
    let last = len(counts) - 1
    var chosen = choose(last, index - starts[last])
    for back in 1..len(counts) {
        let part = last - back
        chosen = index < starts[part + 1] ? choose(part, index - starts[part]) : chosen
    }
    return chosen
}
