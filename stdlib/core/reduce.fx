// Reductions: many items combined into one, in an order that is the same on every device.

import std.core.checks (require_numbers)
import std.core.intrinsics (as_data)
import std.core.math
import std.core.math (div)

private fan_in = 64

// Element g combines items g, g + groups, g + 2 groups, ..., so that neighbours read neighbours.
private fn reduce_once(count: int, item: function, identity, combine: function) {
    let groups = math.max(div(count + fan_in - 1, fan_in), 1)
    return map(groups, fn(group) {
        var total = identity
        for iteration in range(0, div(count + groups - 1, groups)) {
            let i = group + iteration * groups
            total = combine(total, i < count ? item(i) : identity)
        }
        return total
    })
}

/// Joins `item(0)` to `item(count - 1)` by `combine(a, b)`, into an array of one element.
/// The order is a tree that only the count decides, so a sum of floats is the same on every device.
/// It is not the items' own order: `combine` should be associative and commutative. The module
/// std.core.reduce also has `sum`, `mean`, `min`, `max` and `argmin`.
/// Cost: a pass for each factor of 64 in the count, one call of `item` for each, and memory for
/// count / 64 elements.
///
/// Example: reduce(swarm.count, fn(i) => swarm.shown[i].speed, 0.0, max)[0]
fn reduce(
    const count: int in 0..unbounded,
    item: function, // of an index; it gives numbers, or lists and records of them
    identity: any, // what changes nothing when it is combined: 0.0 for a sum of floats
    combine: function,
) -> array {
    var partial = reduce_once(as_data(count), item, identity, combine)
    for level in 0..5 {
        if len(partial) > 1 {
            let below = partial
            partial = reduce_once(len(below), fn(i) => below[i], identity, combine)
        }
    }
    return partial
}

private componentwise fn zero_like(x: number) {
    return type_of(x) == "float" ? 0.0 : type_of(x) == "uint" ? uint(0) : 0
}

// A bool counts as 0 or 1.
private componentwise fn as_number(x: number) => type_of(x) == "bool" ? int(x) : x

// The items of an array or function: how many, a function that reads one, and a zero of their type.
private fn sequence(items: array | function, const count: int | none) {
    let is_array = type_of(items) == "array"
    require(is_array || count != none, "to reduce a function, give the `count` of its items")
    let length = count == none ? len(items) : count
    require(is_array ? length <= len(items) : true, "`count` is more than the array holds")
    let item = fn(i) => is_array ? items[i] : items(i)
    require_numbers(item(0), "items")
    let read = fn(i) => as_number(item(i))
    return record(count: as_data(length), read: read, zero: zero_like(read(0)))
}

/// The sum of an array's elements, or of a function's values at 0 to `count - 1`.
/// They are numbers, vectors or colours. Bools are counted, ints wrap, and the sum of none is 0.
/// Cost: that of `reduce`.
///
/// Example: reduce.sum(swarm.shown.alive)
fn sum(items: array | function, const count: int | none = none in 0..unbounded) {
    let all = sequence(items, count)
    return reduce(all.count, all.read, all.zero, fn(a, b) => a + b)[0]
}

/// The mean of an array's elements, or of a function's values at 0 to `count - 1`, in floats.
/// The mean of none is 0. Cost: that of `reduce`.
///
/// Example: reduce.mean(swarm.shown.position)
fn mean(items: array | function, const count: int | none = none in 0..unbounded) {
    let all = sequence(items, count)
    return sum(fn(i) => all.read(i) * 1.0, all.count) / math.max(all.count, 1)
}

// For a `pick` that gives one of its operands, the first item serves as the identity of any type.
private fn extreme(all: record, pick: function) {
    return reduce(all.count, all.read, all.count > 0 ? all.read(0) : all.zero, pick)[0]
}

/// The least of an array's elements, or of a function's values at 0 to `count - 1`.
/// Each part of a vector is taken by itself. The least of none is 0. Cost: that of `reduce`.
///
/// Example: reduce.min(swarm.shown.position)
fn min(items: array | function, const count: int | none = none in 0..unbounded) {
    return extreme(sequence(items, count), math.min)
}

/// The greatest of an array's elements, or of a function's values at 0 to `count - 1`.
/// Each part of a vector is taken by itself. The greatest of none is 0. Cost: that of `reduce`.
///
/// Example: reduce.max(swarm.shown.speed)
fn max(items: array | function, const count: int | none = none in 0..unbounded) {
    return extreme(sequence(items, count), math.max)
}

/// The index of the least of an array's elements, or of a function's values at 0 to `count - 1`.
/// Of equal ones it is the first, and of none it is -1. An array of several dimensions is counted
/// along X, then Y, then Z. Cost: that of `reduce`.
///
/// Example: reduce.argmin(fn(i) => length(swarm.shown[i].position), swarm.count)
fn argmin(items: array | function, const count: int | none = none in 0..unbounded) -> int {
    let all = sequence(items, count)
    require(len(all.zero) == 1, "`argmin` compares single numbers, but these are vectors")
    let lesser = fn(a, b) {
        let is_before = b.value < a.value || (b.value == a.value && b.index < a.index)
        return a.index < 0 || (b.index >= 0 && is_before) ? b : a
    }
    let item = fn(i) => record(value: all.read(i), index: i)
    return reduce(all.count, item, record(value: all.zero, index: -1), lesser)[0].index
}

/// The first of some choices whose total cost is within `capacity`, or else the last.
/// It is an array of one int. Cost: one `reduce`, of a float for each choice but the last.
fn first_that_fits(
    const count: int, // of items
    choices: [int],
    cost: function, // of an item's index and a choice
    capacity: int,
) -> array {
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
