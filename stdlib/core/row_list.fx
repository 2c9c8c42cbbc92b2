// Lists that a kernel walks in order, in code that grows only with the kinds of item in them.

import std.core.intrinsics (as_data)
import std.core.rows (alike, item_of)

private row = signal(0)

/// A list for `fold_rows` to walk. `row_list` makes one.
record RowList(
    items: list, // each item; or if `rows` is above 0, one that stands for them all
    const rows: int = 0,
)

// A loop reads its items' numbers from tables, and keeps them from sharing work. That is not worth
// it to save only so many copies of their code.
private most_repeats = 3

/// Items of one type as a RowList: written out, or as the rows of tables if many are alike.
///
/// Example: row_list.row_list([for i in 0..100: distance(particle.position, (i, 0, 0))])
fn row_list(items: list) -> RowList {
    if len(items) <= most_repeats + 1 || len(items) - len(alike(items)) <= most_repeats {
        return RowList(items)
    }
    return RowList([item_of(items, row)], as_data(len(items)))
}

/// A RowList with `change(item)` in place of each item.
fn map_rows(list: RowList, change: function) -> RowList {
    return with(list, items: [for item in list.items: change(item)])
}

/// What `first` becomes when `next(before, item)` is applied for each item in turn.
///
/// Example: row_list.fold_rows(row_list.row_list([2, 3]), 1, fn(a, b) => a * b) // is 6
fn fold_rows(list: RowList, first, next: function) {
    var value = first
    if list.rows > 0 {
        for i in range(0, list.rows) {
            value = next(value, bind(list.items[0], row, i))
        }
    } else {
        for item in list.items {
            value = next(value, item)
        }
    }
    return value
}

/// Combines a RowList's items in order. `identity` is the result of none, and changes no other.
///
/// Example: row_list.reduce_rows(row_list.row_list([2, 5, 3]), 0, max) // is 5
fn reduce_rows(list: RowList, identity, combine: function) {
    if list.rows > 0 || len(list.items) == 0 {
        return fold_rows(list, identity, combine)
    }
    let rest = RowList([for i in 1..len(list.items): list.items[i]])
    return fold_rows(rest, list.items[0], combine)
}
