// Built-ins for writing a library, which a scene seldom needs.

/// One op of the IR, on single numbers, with none of the library's guards.
/// Every op has one result for all operands, on every device: see format/ops.h. The ops that only
/// the host has (.sin, .cos, .exp, .log, .atan2 and .pow) are for the library alone.
///
/// Example: intrinsics.primitive(.fsqrt, 9) // is 3
fn primitive(op: enum, operands: rest)

/// A float that the host computes one way, and a kernel another.
///
/// Example: intrinsics.on_host(fract(time * 1000), otherwise: fn() => fract(fract(time) * 1000))
fn on_host(
    value: float, // used if all of it turns out to vary at most with time
    otherwise: function, // fn() => the float that a kernel computes in its place
)

/// Whether the host can compute all of a value: it has no unbound signal, and needs no kernel.
///
/// Example: intrinsics.is_on_host(particle.age) // is false
fn is_on_host(value)

/// A number that the player or a tool supplies. Only the library can call it.
/// Inputs tell how a frame is divided into runs, so a scene that read one could differ from player
/// to player. A scene uses a `param`. No simulation can depend on an input.
fn input(
    name: string,
    const fallback: float, // its value until it is set
    rate: .time | .fixed, // a .fixed one may size arrays
    ending: string = "", // joined to `name`
)

/// A constant as a size, like `len(array)`: kernels that differ only in it are compiled once.
/// It stays data through `const` parameters and arithmetic, and still decides conditions.
///
/// Example: map(64, fn(i) => i * intrinsics.as_data(1 << 4))
fn as_data(const value: number)

/// Gives `value`, with a note that `note_of` finds again in the same file.
/// What is computed from the value has no note. A value keeps the first note that it is given.
///
/// Example: intrinsics.note_of(intrinsics.noted(1.5, 7)).note // is 7
fn noted(value: number, note)

/// `record(name, note)` for a value that this file has `noted`, and otherwise none.
/// `name` is that of the node in which it was noted.
fn note_of(value: number)

/// Items that ride along in a value, for tools, and need not match from one value to the next.
/// A condition that is not constant can choose between two Asides that are made differently. It
/// gives the items of both, with zeros for those of the other. Those that hold arrays must match.
record Aside(
    items: [any] = [], // numbers, or records of them
)

/// Numbers in the elements of a state or a history, of which only those that are read are kept.
/// All else in a state is kept whatever reads it. So an edit that first reads one of these changes
/// the state's topology, and replays it.
record OnDemand(items: [number] = [])

/// A copy of a record with one more field. A name that is taken becomes `name_2`, and so on.
/// The copy has no declared type.
///
/// Example: intrinsics.extended(record(mass: 2), "charge", -1).charge // is -1
fn extended(subject: record, name: string, value)

/// A record's field of some name, or `otherwise` if it has none or is no record.
///
/// Example: intrinsics.field_or(record(mass: 2), "charge", 5) // is 5
fn field_or(subject, name: string, otherwise)

/// Keeps arrays from one run of a frame's passes to the next. Only the library can call it.
/// It gives `result`. Motion blur and bloom use it between the runs of one frame, whose order the
/// player fixes. To carry arrays from frame to frame, use `state`.
fn carried_over(
    keeps: bool, // fixed for a run; without it `before` is zeros, and nothing is stored
    like: array, // has the type and size of what is kept
    next: function, // fn(before) => [kept, result], where `kept` is the next run's `before`
)
