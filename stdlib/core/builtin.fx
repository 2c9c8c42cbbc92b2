// The functions that the compiler supplies.
//
// All else in the library is written with them. docs/array-layer.md shows how they fit together.

/// The largest float, for a limit that is not there.
///
/// Example: min(5, unbounded) // is 5
unbounded = 3.4028234663852886e38

// Numbers

/// Whether a number is not zero.
///
/// Example: bool(3) // is true
fn bool(parts: rest)

/// A number as an int, rounded toward zero and clamped to the range of 32 bits.
///
/// Example: int(-2.7) // is -2
fn int(parts: rest)

/// A number as an unsigned int. An int keeps its bits.
///
/// Example: uint(-1) >> 28 // is 15
fn uint(parts: rest)

/// A number or a bool as a float.
///
/// Example: float(3 > 2) // is 1
fn float(parts: rest)

/// Two floats: from its parts, from one number for both, or from the start of a longer vector.
///
/// Example: vec2((1, 2, 3)) // is (1, 2)
fn vec2(parts: rest)

/// Three floats: from its parts, from one number for all, or from the start of a longer vector.
///
/// Example: vec3((1, 2), 3) // is (1, 2, 3)
fn vec3(parts: rest)

/// Four floats: from its parts, or from one number for all.
///
/// Example: vec4(vec3(0.5), 1) // is (0.5, 0.5, 0.5, 1)
fn vec4(parts: rest)

/// Two ints, each converted as by `int`, from the parts that `vec2` takes.
///
/// Example: ivec2(2.7, -2.7) // is (2, -2)
fn ivec2(parts: rest)

/// Three ints, each converted as by `int`, from the parts that `vec3` takes.
///
/// Example: ivec3(floor((0.5, -0.5, 2))) // is (0, -1, 2)
fn ivec3(parts: rest)

/// Four ints, each converted as by `int`, from the parts that `vec4` takes.
///
/// Example: ivec4(#ff0000 * 255) // is (255, 0, 0, 255)
fn ivec4(parts: rest)

/// Two uints, each converted as by `uint`, from the parts that `vec2` takes.
///
/// Example: uvec2(0x12, 0x34) >> 4 // is (1, 3)
fn uvec2(parts: rest)

/// Three uints, each converted as by `uint`, from the parts that `vec3` takes.
///
/// Example: uvec3(0x030201) >> (0, 8, 16) & 255 // is (1, 2, 3)
fn uvec3(parts: rest)

/// Four uints, each converted as by `uint`, from the parts that `vec4` takes.
///
/// Example: hash(uvec4(particle.id, 1, 2, 3))
fn uvec4(parts: rest)

/// A colour from linear red, green and blue, or from one grey, and then an optional opacity.
///
/// Example: color(1, 0.5, 0).a // is 1
fn color(parts: rest)

// Compile time

/// How many items a list has, elements an array, or parts a vector.
///
/// Example: len([10, 20, 30]) // is 3
fn len(value: list | array | number)

/// Nested lists as one flat list.
///
/// Example: len(flatten([[1, 2], 3, [[4]]])) // is 4
fn flatten(items: [any])

/// A record of the named values, with no declared type.
///
/// Example: record(mass: 2, charge: -1).mass // is 2
fn record(values: fields)

/// A copy of a record with some of its fields replaced.
/// In an array of records, each field takes an array of the same size.
///
/// Example: with(record(mass: 2, charge: -1), mass: 5).mass // is 5
fn with(subject: record | array, values: fields)

/// The name of a value's type, such as "float", "vec3", "color", "none", "list" or "Force".
///
/// Example: type_of(1 / 2) == "float" // is true
fn type_of(value)

/// A constant, compiled in as code instead of kept as data. A size, as from `len`, stays a size.
/// Any param that it depends on becomes const.
///
/// Example: param octaves = 3; detail = sum([for k in 0..constant(octaves): noise(time * exp2(k))])
fn constant(const value)

/// Whether a condition is known to be true at compile time, so that it can choose simpler code.
/// It is false for one that varies, or that depends on a param.
///
/// Example: surely(time >= 0) // is false
fn surely(condition: bool)

/// The most loop iterations that a kernel can take to compute `subject`, as a constant.
/// A loop whose range is not constant counts as 64.
///
/// Example: most_turns(mandelbulb(iterations: 40).distance)
fn most_turns(subject)

/// Stops the compile with an error if a constant condition is false.
///
/// Example: fn ring(n: int) { require(n > 2, "a ring needs 3 points, not ", n); return n }
fn require(
    condition: bool, // one that varies is not checked
    message: rest, // strings and numbers, which are joined
    help: string | none = none, // a second line, on how to mend it
)

/// What a `for` runs over: from, from + step, ... while under `to`. The loop is never unrolled.
///
/// Example: fn evens(n: int) { var s = 0; for i in range(0, n, 2) { s += i }; return s }
fn range(
    from: int,
    to: int,
    step: int = 1,
    const shared: bool = false, // adjacent elements have much the same range, as over bins
)

/// Gives `value`, and has the device count how often `when` holds, for `fxplay --stats`.
/// An int is added to the count as it is.
/// A `name` that starts with "warning: " is also printed at the end of any run that counted it.
/// One that starts with "error: " stops the run, with the rest as its message.
///
/// Example: force(counted(-particle.velocity, "too fast", when: particle.speed > 100))
fn counted(value: number, name: string, when: bool | int)

// Signals

/// A new signal: a value that is given only later, by `bind`.
///
/// Example: u = signal(0.0); bump = 4 * u * (1 - u); peak = bind(bump, u, 0.5)
fn signal(
    like, // a value with the signal's types
    rate: .element | .time | .fixed, // the fastest that its value may vary
    hint: string = "", // tells a user who leaves it unbound where it has a value
    const optional: bool = false, // for one number: it is `like` itself wherever it is unbound
)

/// A copy of `subject` with `values` in place of `signals`. It does not reach into functions.
///
/// Example: bind(sphere(2).distance, point, (0, 5, 0)) // is 3
fn bind(
    subject,
    signals, // a signal, a part of one, or a list of those
    values, // of the same types
)

/// Whether `subject` depends on a signal, or on the given part of one.
///
/// Example: used(particle.age, particle.speed * 2) // is false
fn used(signal, subject)

/// Gives `value`, marked as a request to whatever binds the signal. `asked` collects them.
///
/// Example: glow = signal(0.0); lit = glow * ask(glow, 8)
fn ask(signal, uniform value: float)

/// The list of the values that `subject` has requested of a signal with `ask`.
///
/// Example: glow = signal(0.0); radii = asked(glow, glow * ask(glow, 8))
fn asked(signal, subject)

// Arrays

/// An array of `size` elements, each made by `element(index)`, all in parallel.
/// An element is numbers, or lists and records of them. It costs one pass, and 4 bytes for each
/// number that is stored.
///
/// Example: map((64, 64), fn(at) => noise(vec2(at) / 8))
fn map(size: int | ivec2 | ivec3, element: function)

/// The size that an array was made with: an int, an ivec2 or an ivec3.
///
/// Example: extent(map((4, 3), fn(at) => 0)) // is (4, 3)
fn extent(subject: array)

/// A list of values that vary at most with time, as an array. The host fills it, with no pass.
///
/// Example: table([10, 20, 30])[1] // is 20
fn table(items: list)

/// An array of ints into which many items add, or keep the least or greatest value.
/// An entry outside the array is dropped. An element that none reaches is 0, or for .min and .max
/// the largest or smallest int. It costs a fill of `size`, and one pass over the items.
///
/// Example: scatter(10, .add, 1000, fn(i) => record(at: int(10 * random(0, i)), value: 1))
fn scatter(
    size: int,
    how: .add | .min | .max,
    items: int, // how many there are, which may vary with time
    entry: function, // fn(item) => record(at: index, value: ints), or a list of those
)

/// The indices that put an array of ints in order. Equal keys keep their order.
/// Keys are compared by their low `bits`, as uints. It is a radix sort: its work grows as
/// len(keys) * bits, and it takes up to 17 bytes of scratch a key.
///
/// Example: sort(map(100, fn(i) => hash(i)), bits: 16)
fn sort(keys: array, const bits: int = 32 in 1..32)

/// Sorts indices into bins by their keys, and gives `record(order, starts)`.
/// Bin b is order[starts[b]] to just before order[starts[b + 1]]. Indices whose key is no bin come
/// last, in their own order. It costs a `sort` by the bits of `count` and of the ties.
///
/// Example: bins(map(100, fn(i) => i % 8), 8).starts
fn bins(
    keys: array, // of ints: the bin of each index
    count: int, // of bins
    ties: array | none = none, // of ints, which order the indices within a bin
    const tie_bits: int = 32 in 1..32, // how many low bits of each tie are compared
)

/// The exclusive prefix sums of an array of ints, and then their total.
/// So it is one longer than `counts`. Its work grows as their number.
///
/// Example: scan(map(8, fn(i) => i))
fn scan(counts: array)

/// Applies `next` to a record of arrays up to `limit` times, until the device sets a flag.
/// Each iteration costs the passes of `next`, and on Vulkan a copy of the arrays and a wait.
///
/// Example: repeat(9, record(stop: map(1, fn(i) => false)), fn(before) => before)
fn repeat(
    const limit: int in 0..65_536,
    first: record, // of arrays, one of which is `stop`: one bool, true when it is done
    next: function, // fn(before) => a record like `first`
)

// State

/// Arrays that a simulation carries from step to step. Read them with `at_step`.
/// Each step costs the passes of `next`, and each checkpoint holds all the arrays.
///
/// Example: state(map(8, fn(i) => 0.0), fn(before, step) => map(8, fn(i) => before[i] + i))
fn state(
    first, // the arrays at step 0, alone or in lists and records
    next: function, // fn(before, step) => the arrays at `step`, which counts from 1
    const rate: float = 60 in 0.001..1_000_000, // steps a second, which spaces its checkpoints
    const origin: int = 0 in 0..unbounded, // the step at which its clock reads 0
)

/// Arrays that step along with a state for the picture's sake, as trails do, and never affect it.
/// `now` is that state's arrays at the same step. A `memory` above 0 promises that after so many
/// steps nothing is left of `before`, so that an edit to the history need replay only those.
///
/// Example: history(swarm.state, fn(now) => now, fn(before, now, step) => now, memory: 1)
fn history(
    of: state,
    first: function, // fn(now) => the arrays at step 0
    next: function, // fn(before, now, step) => arrays like those
    const memory: int = 0 in 0..unbounded, // in steps
)

/// The arrays of a state or history at a step and at the one before, as `record(now, before)`.
/// To play it in time, the step is `time` times its rate, which by default is 60.
///
/// Example: at_step(swarm.state, int(time * 60)).now
fn at_step(of: state, uniform step: int)
