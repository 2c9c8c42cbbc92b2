// Operations on whole arrays, built from map, scatter and scan.

// How many bits tell `count` things apart.
private fn bits_for(const count: int) {
    return len([for bit in 0..31 if (1 << bit) < count: bit])
}

private fn low_bits(value: number, count: int) => value & ((1 << count) - 1)

private fan_in = 64

// Element g combines items g, g + groups, g + 2 groups, ..., so that neighbours read neighbours.
private fn reduce_once(count: int, item: function, identity, combine: function) {
    let groups = max(div(count + fan_in - 1, fan_in), 1)
    return map(groups, fn(group) {
        var total = identity
        for turn in range(0, div(count + groups - 1, groups)) {
            let i = group + turn * groups
            total = combine(total, i < count ? item(i) : identity)
        }
        return total
    })
}

/// An array of one element: `item(0)` to `item(count - 1)` joined by `combine(a, b)`. The order is
/// a tree that only the count decides, so a sum of floats is the same on every device.
fn reduce(const count: int, item: function, identity, combine: function) -> array {
    var partial = reduce_once(count, item, identity, combine)
    for level in 0..5 {
        if len(partial) > 1 {
            let below = partial
            partial = reduce_once(len(below), fn(i) => below[i], identity, combine)
        }
    }
    return partial
}

// An array of one int: the first of some `choices` for which the sum of `cost(item, choice)` over
// `count` items is within `capacity`, or else the last.
private fn first_that_fits(const count: int, choices: list, cost: function, capacity: int) {
    let last = len(choices) - 1
    if last == 0 {
        return table(choices)
    }
    // Floats cannot wrap, and the margin below covers their rounding.
    let totals = reduce(
        count,
        fn(i) => [for k in 0..last: float(cost(i, choices[k]))],
        [for k in 0..last: 0.0],
        fn(a, b) => [for k in 0..last: a[k] + b[k]],
    )
    return map(1, fn(i) {
        var choice = choices[last]
        for back in 1..len(choices) {
            choice = totals[0][last - back] <= capacity * 0.999 ? choices[last - back] : choice
        }
        return choice
    })
}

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

/// `choose(part, index)` for the part that holds `index`, where the parts lie end to end and part k
/// has `counts[k]` indices. It is given the part's number and the index within it.
fn among(const counts: list, index: int, choose: function) {
    let starts = running_sums(counts)
    let last = len(counts) - 1
    var chosen = choose(last, index - starts[last])
    for back in 1..len(counts) {
        let part = last - back
        chosen = index < starts[part + 1] ? choose(part, index - starts[part]) : chosen
    }
    return chosen
}

/// The sum of a list of numbers or vectors.
fn sum(values: list) {
    var total = len(values) > 0 ? values[0] : 0
    for i in 1..len(values) {
        total = total + values[i]
    }
    return total
}

// The index of the last item of an ascending list or array that is not after `value`, or 0. There
// are at `most` so many.
private fn last_not_after(
    items: list | array,
    value: number,
    const most: int = type_of(items) == "list" ? len(items) : 1 << 24,
) {
    let turns = bits_for(most)
    var found = 0
    for turn in range(0, turns) {
        let next = min(found + (1 << (turns - 1 - turn)), len(items) - 1)
        found = items[next] <= value ? next : found
    }
    return found
}

// 0, and then the sum of each start of a list.
private fn running_sums(values: list) {
    var sums = [for i in 0..len(values) + 1: type_of(values[0]) == "int" ? 0 : 0.0]
    for i in 0..len(values) {
        sums[i + 1] = sums[i] + values[i]
    }
    return sums
}
