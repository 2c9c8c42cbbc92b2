// Reductions: many items combined into one, in an order that is the same on every device.

import std.core.math (div, max)

private fan_in = 64

// Element g combines items g, g + groups, g + 2 groups, ..., so that neighbours read neighbours.
private fn reduce_once(count: int, item: function, identity, combine: function) {
    let groups = max(div(count + fan_in - 1, fan_in), 1)
    return map(groups, fn(group) {
        var total = identity
        for iteration in range(0, div(count + groups - 1, groups)) {
            let i = group + iteration * groups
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

/// An array of one int: the first of some `choices` for which the sum of `cost(item, choice)` over
/// `count` items is within `capacity`, or else the last.
fn first_that_fits(const count: int, choices: list, cost: function, capacity: int) {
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
