// Functions that the compiler supplies for writing a library, and that a scene seldom needs.

/// The op of the IR with this name.
fn primitive(op: enum, operands: rest)

/// A value as the host computes it, and a function that gives what a kernel computes in its place.
/// Ops that only the host has may be used in the first and nowhere else.
fn on_host(value: float, otherwise: function)

/// Whether the host can work out all of a value: it has no signal left, and reads no array.
fn is_on_host(value)

/// A number that the player or a tool supplies, under `name` and `ending` joined.
fn input(
    name: string,
    const fallback: float,
    rate: .time | .fixed,
    ending: string = "",
)

/// A constant as data, not code, so that kernels which differ only in it are compiled once.
fn as_data(const value: number)

/// The value itself. `note_of` then knows it, though not what is computed from it.
fn noted(value: number, note)

/// `record(name, note)`: the node in which a value was noted, and its note. None if it never was.
fn note_of(value: number)

/// Items that ride along in a value, for tools. Where a condition that is not constant chooses
/// between two that are made differently, it gives the items of both, and the unchosen are zeros.
record Aside(items: [any] = [])

/// A record with one more field. A name that is taken gets a number.
fn extended(subject: record, name: string, value)

/// The second of the two arrays that `next(before)` lists. The first is like `like`, and is
/// `before` the next time that the output is run. `keeps` must last a run: without it `before` is
/// zeros, and nothing is stored.
fn carried_over(keeps: bool, like: array, next: function)
