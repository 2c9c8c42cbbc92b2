// Many things of a few kinds: code for each kind, and a row of data for each thing.
//
// Values are of one kind if they differ only in numbers that vary at most with time, and in the
// arrays that they read. `alike` sorts a list into kinds, and `rolled` makes one value of each.

import std.core.intrinsics (as_data)
import std.core.list (binary_search, prefix_sums)

/// Sorts values into kinds, and gives the indices of each kind's, in the order that they come.
/// No number's value decides it, so editing one changes no code.
///
/// Example: len(rows.alike([particle.age * 2, particle.age + 1, particle.age * time])) // is 2
fn alike(items: list)

/// As `alike`, but it puts together only what is the very same value, as two uses of one node are.
///
/// Example: len(rows.identical([cube, ball, cube])) // is 2
fn identical(items: list)

/// Item number `row` of a list whose items are of one kind, in the code of just one of them.
/// What differs is read from tables. Arrays that differ are joined end to end, which costs nothing
/// for a `map` that only these items read, and else a copy.
///
/// Example: map(3, fn(i) => rows.rolled([for k in 0..3: noise(i * time + k * 10 + 1)], i))
fn rolled(items: list, row: int)

/// As `rolled`, for items that each stand for a range of indices. The ranges lie end to end.
/// An item that reads element `within` of an array as long as its range does so at no extra cost.
fn rolled_ranges(
    items: list, // expressions of `within`
    row: int, // the range that holds `index`
    const counts: [int], // how many indices each range has
    within: int, // a signal of one int, which counts from the start of an item's own range
    index: int,
)

/// The same array, made by a pass of its own, and never fused into one that reads it.
/// That pass has the same kernel whatever reads it, and so is compiled once.
///
/// Example: rows.stored(map(64, fn(i) => noise(i / 8)))
fn stored(subject: array)

/// The same array, as a large stage of some work. It is fused into the one pass that reads it,
/// unless a scene pairs so many kinds of stage and of reader that this would double their code.
///
/// Example: rows.staged(map(64, fn(i) => noise(i / 8)))
fn staged(subject: array)

/// The same array, as work like a shader's, which the CPU does for several vectors at once.
/// That takes longer to compile. If it is costly, it is fused only into a reader that has no loop
/// and no other such array.
///
/// Example: rows.isolated(map((64, 64), fn(at) => noise(vec2(at) / 8)))
fn isolated(subject: array)

// Up to this many ranges are told apart by comparing, and more by a search.
private most_compared = 8

/// The number of the range that holds `index`, among ranges that lie end to end.
///
/// Example: rows.range_of([3, 0, 5], 3) // is 2
fn range_of(
    const counts: [int], // how many indices each range has
    index: int,
) -> int {
    let starts = prefix_sums(counts)
    if len(counts) > most_compared {
        let firsts = table([for part in 0..len(counts): starts[part]])
        return binary_search(firsts, index, as_data(len(counts)))
    }
    var found = 0
    for part in 1..len(counts) {
        found += int(index >= starts[part])
    }
    return found
}

/// Item number `which` of any list of one type, with code for each kind of item in it.
///
/// Example: map(3, fn(i) => rows.item_of([i * time, i + time, i * 3.0], i))
fn item_of(items: list, which: int) {
    require(len(items) > 0, "there is nothing to choose among: the list is empty")
    let kinds = alike(items)
    if len(kinds) == 1 {
        return rolled(items, which)
    }
    var places = [for item in items: ivec2(0)]
    for kind in 0..len(kinds) {
        for row in 0..len(kinds[kind]) {
            places[kinds[kind][row]] = (kind, row)
        }
    }
    let place = len(kinds) == len(items) ? ivec2(which, 0) : places[which]
    let of_kind = fn(kind) => rolled([for i in kinds[kind]: items[i]], place.y)
    var chosen = of_kind(len(kinds) - 1)
    for back in 1..len(kinds) {
        let kind = len(kinds) - 1 - back
        chosen = place.x == kind ? of_kind(kind) : chosen
    }
    return chosen
}

/// Treats several ranges of indices as one, and calls `choose` for the range that holds `index`.
/// The ranges lie end to end. Those for which it gives values of one kind share their code.
///
/// Example: among([3, 5], 4, fn(part, within) => 100 * part + within) // is 101
fn among(
    const counts: list, // of ints: how many indices each range has
    index: int,
    choose: function, // of the range's number, which is constant, and the index within it
) {
    if len(counts) == 1 {
        return choose(0, index)
    }
    let starts = prefix_sums(counts)
    let items = [for part in 0..len(counts): choose(part, index - as_data(starts[part]))]
    return item_of(items, range_of(counts, index))
}
