// The functions that the compiler supplies. All else in the library is written with them.
// docs/array-layer.md shows how they fit together.

/// The largest float: the value of a limit that is not there.
unbounded = 3.4028234663852886e38

// Numbers

/// Whether a number is not zero.
fn bool(parts: rest)

/// A whole number, rounded toward zero and held to the range of 32 bits.
fn int(parts: rest)

/// A whole number without a sign. An int keeps its bits.
fn uint(parts: rest)

/// A number as a float.
fn float(parts: rest)

/// A vector from its parts, from one number for all of them, or from the start of a longer one.
fn vec2(parts: rest)

/// Like `vec2`, with three parts.
fn vec3(parts: rest)

/// Like `vec2`, with four parts.
fn vec4(parts: rest)

/// Like `vec2`, of ints.
fn ivec2(parts: rest)

/// Like `vec3`, of ints.
fn ivec3(parts: rest)

/// Like `vec4`, of ints.
fn ivec4(parts: rest)

/// Like `vec2`, of uints.
fn uvec2(parts: rest)

/// Like `vec3`, of uints.
fn uvec3(parts: rest)

/// Like `vec4`, of uints.
fn uvec4(parts: rest)

/// A colour from linear red, green and blue, or from one grey, and an opacity if there is one.
fn color(parts: rest)

// Compile time

/// How many items a list has, elements an array, or parts a vector.
fn len(value: list | array | number)

/// Nested lists as one.
fn flatten(items: [any])

/// A record of the named values, with no declared type.
fn record(values: fields)

/// A record with some of its fields replaced. In an array of records, each takes an array of the
/// same size.
fn with(subject: record | array, values: fields)

/// The name of a value's type: "float", "vec3", "color", "none", "list", "array", "Force", ...
fn type_of(value)

/// A constant value as code, not data. Any param that it depends on becomes const.
fn constant(const value)

/// Whether a condition is true, constant, and out of every param's reach. It is decided at compile
/// time, so it can choose simpler code.
fn surely(condition: bool)

/// The most turns of loops that a kernel can take to compute `subject`, as a constant. A loop whose
/// range is not constant counts as 64. Some drivers stop a kernel after 65,535 turns.
fn most_turns(subject)

/// Stops with an error if a constant condition is false. The message is its parts, joined.
fn require(condition: bool, message: rest, help: string | none = none)

/// What `for` runs over: from, from + step, ... while under `to`. It is never written out. `shared`
/// says that elements next to each other have much the same range, as they do over bins.
fn range(from: int, to: int, step: int = 1, const shared: bool = false)

/// The value itself. The device counts how often `when` holds, and `fxplay --stats` reports it.
/// A `name` that starts with "warning: " is also printed at the end of any run that counted it, and
/// one that starts with "error: " stops the run with the rest as its message.
fn counted(value: number, name: string, when: bool)

// Signals

/// A new signal, with the types of `like`: a value that is given only later, by `bind`. `hint`
/// tells a user who leaves it without one where it has one. A lone number that is `optional` is
/// `like` itself wherever nothing gives it a value.
fn signal(
    like,
    rate: .element | .time | .fixed,
    hint: string = "",
    const optional: bool = false,
)

/// `subject` with `values` in place of `signals`, which may be one, a part of one, or a list. It
/// does not reach into functions.
fn bind(subject, signals, values)

/// Whether `subject` depends on a signal, or on the given part of one.
fn used(signal, subject)

/// The value itself, marked as a request to whatever binds the signal.
fn ask(signal, uniform value: float)

/// The list of the requests to a signal that `subject` depends on.
fn asked(signal, subject)

// Arrays

/// An array of `size` elements, each made by `element(index)`, all at once. An element is numbers,
/// or lists and records of them.
fn map(size: int | ivec2 | ivec3, element: function)

/// The size that an array was made with.
fn extent(subject: array)

/// A list of values that vary at most with time, as an array.
fn table(items: list)

/// An array of `size` ints, into which each of `items` combines `entry(item)`: a
/// `record(at: index, value: ints)`, or a list of those. An entry outside the array is dropped.
/// An element that none reaches is 0, or for .min and .max the largest or smallest int.
fn scatter(size: int, how: .add | .min | .max, items: int, entry: function)

/// The indices of an array of ints, ordered by their low `bits` as uints. Equal ones keep their
/// order.
fn sort(keys: array, const bits: int = 32 in 1..32)

/// Sorts indices into `count` bins by their keys, then by the low `tie_bits` of their ties. Gives
/// `record(order, starts)`: bin b is order[starts[b]] to just before order[starts[b + 1]].
/// Indices whose key is no bin come last, in their own order.
fn bins(
    keys: array,
    count: int,
    ties: array | none = none,
    const tie_bits: int = 32 in 1..32,
)

/// The sum of all the ints before each one, and then of them all.
fn scan(counts: array)

/// Applies `next` to a record of arrays up to `limit` times, while its `stop[0]` is false.
fn repeat(const limit: int in 0..65_536, first: record, next: function)

// State

/// Arrays that a simulation carries: `first` at step 0, then `next(before, step)`. `rate`, in
/// steps a second, spaces its checkpoints, and `origin` is the step at which its clock reads 0.
fn state(
    first,
    next: function,
    const rate: float = 60 in 0.001..1_000_000,
    const origin: int = 0 in 0..unbounded,
)

/// Arrays kept beside a state for the picture's sake: `first(now)` at step 0, then
/// `next(before, now, step)`, where `now` is that state's arrays at the same step. A `memory` above
/// 0 promises that after so many steps nothing is left of `before`, so that an edit to the history
/// need replay only those.
fn history(
    of: state,
    first: function,
    next: function,
    const memory: int = 0 in 0..unbounded,
)

/// `record(now, before)`: the arrays of a state or history at a step, and at the one before.
fn at_step(of: state, uniform step: int)
