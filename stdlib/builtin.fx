// The functions that the compiler supplies. All else in the library is written with them.
// docs/array-layer.md shows how they fit together.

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

// The op of the IR with this name.
private fn primitive(op: enum, operands: rest)

// A value as the host computes it, and a function that gives what a kernel computes in its place.
// Ops that only the host has may be used in the first and nowhere else.
private fn on_host(value: float, otherwise: function)

// A number that the player or a tool supplies, under `name` and `ending` joined.
private fn input(
    name: string,
    const fallback: float,
    rate: .time | .fixed,
    ending: string = "",
)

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

// A constant as data, not code, so that kernels which differ only in it are compiled once.
private fn as_data(const value: number)

/// Whether a condition is true, constant, and out of every param's reach. It is decided at compile
/// time, so it can choose simpler code.
fn surely(condition: bool)

// Whether the host can work out all of a value: it has no signal left, and reads no array.
private fn is_on_host(value)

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

// The first of `count` numbers in a row that no other call in the scene is given.
private fn reserve(const count: int)

// The value itself. `note_of` then knows it, though not what is computed from it.
private fn noted(value: number, note)

// `record(name, note)`: the node in which a value was noted, and its note. None if it never was.
private fn note_of(value: number)

// The name of the node that is being made.
private fn node_name()

// The same the first time that the node asks, and then NAME.2, NAME.3 and so on.
private fn part_name()

// The record itself. Tools can read it as if it were a node of that name, unless one has an output.
private fn offered(name: string, value: record)

// Items that ride along in a value, for tools. Where a condition that is not constant chooses
// between two that are made differently, it gives the items of both, and the unchosen are zeros.
private record Aside(items: [any] = [])

// A record with one more field. A name that is taken gets a number.
private fn extended(subject: record, name: string, value)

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

// The same, for values that may vary faster than their signals do.
private fn bind_varying(subject, signals, values)

/// Whether `subject` depends on a signal, or on the given part of one.
fn used(signal, subject)

/// The value itself, marked as a request to whatever binds the signal.
fn ask(signal, uniform value: float)

/// The list of the requests to a signal that `subject` depends on.
fn asked(signal, subject)

// `subject` with `replace(part)` in place of each largest part of it that the host works out anew
// at every step or frame. It does not reach into arrays.
private fn with_uniforms(subject, replace: function)

// What is `blend` of the way from one value to another, or none if they differ in more than numbers
// that the host has. Each number that the scene wrote moves as a whole.
private fn morphed(from, to, uniform blend: float)

// The number itself, which `morphed` now moves as a whole.
private fn as_written(value: number)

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

// The second of the two arrays that `next(before)` lists. The first is like `like`, and is `before`
// the next time that the output is run. `keeps` must last a run: without it `before` is zeros, and
// nothing is stored.
private fn carried_over(keeps: bool, like: array, next: function)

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

// Files

// `record(vertices, triangles, levels, errors)`: the parts of a `Mesh`.
private fn read_model(file: string)

// `record(encoding, size, pages, places, own_size, is_drawing)`: the parts of a `Texture`, those of
// a mask, and the size that the file states. An SVG's longer side gets `side` texels, unless 0.
private fn read_image(file: string, const side: int, layer: string = "")

// 1 if the two are one node of the graph, and so equal whatever the params and the time; else 0.
private fn is_same_number(a: int, b: int)

// The constant that a number is while params have their defaults, or none if it has more in it than
// those. The params do not become const.
private fn by_default(value: float)

// `record(duration, least_peak, power_below, peaks, onsets)`: see stdlib/audio.fx.
private fn read_audio(file: string)

// `record(rate, samples)`: a word an instant, with 16 signed bits of the left and then the right.
private fn read_samples(file: string)

// `record(size, duration, times, streams, layout, color)`: see compiler/assets/video/video.h.
private fn read_video(file: string, const start: float, const duration: float, const height: int)

// The words of a frame of one of those streams, whose number is in an array of one int.
private fn decoded_frame(stream: array, number: array)

// `record(words, align, pictures, layouts)`: a text that has been set, in units of `em`. `align` is
// 0 for the left, 1 for the right, and as an argument -1 for the side that the text starts on. A
// glyph with colours is a `record(image, low, high)`. If `width` varies there is a layout for each
// way to break the lines, widest first. Its `record(least_width, first, size, low, high, places)`
// has where its lettering starts among the words, the size of its box, the corners of its outlines,
// and a `record(at, opacity)` for each picture.
private fn read_lettering(
    text: string,
    fonts: [Font],
    const align: float,
    const line_height: float,
    const tracking: float,
    width: float | none,
)

// The same text as `read_image` would give a picture of it.
private fn read_text_image(
    text: string,
    fonts: [Font],
    const align: float,
    const line_height: float,
    const tracking: float,
    const width: float | none,
)

// Arrays of ints from files, as one.
private fn concatenated(arrays: [array])

// An array of any length, of numbers like `like`, that libfx supplies to its built-in pack.
private fn supplied(name: string, like: int | float)
