// Morphs: blends between two values of the same structure.

import std.core.time (scene_time, time, track_clock)

// The value that is `blend` of the way from one to another, or none if they differ in more than
// numbers that the host has. Each number that the scene wrote is blended as a whole.
private fn morphed(from, to, uniform blend: float)

// The number itself, which `morphed` now blends as a whole.
private fn as_written(value: number)

/// True in a morph between shots whose code differs only because each is specialised to its values.
/// Code that is specialised should then be the general kind, which serves any value.
is_morphing = signal(false, .fixed, optional: true)

/// The value that is `blend` of the way between two others, or none if their structures differ.
/// They may differ only in numbers that vary at most with time, as `blend` does. Floats are
/// interpolated, and other numbers change halfway.
///
/// Example: morph.morph_between(sphere(10), sphere(40, center: (0, 50, 0)), clamp(time))
fn morph_between(from, to, blend: float) {
    let tried = fn(is_general) {
        let ends = bind([from, to], is_morphing, is_general)
        return morphed(ends[0], ends[1], blend)
    }
    let specialised = tried(false)
    return specialised != none ? specialised : tried(true)
}

/// What the clocks are at a moment of the scene, as `record(signals, values)` for `bind`.
fn clock_bindings(
    moment: float, // seconds from the scene's start
    start: float = 0, // the moment at which `time` is 0, such as a shot's start
) {
    let values = [as_written(moment - start), as_written(moment), moment]
    return record(signals: [time, scene_time, track_clock], values: values)
}

/// `subject` as it is at a `moment` of the scene: with its `clock_bindings`.
fn bind_scene_time(subject, moment: float, start: float = 0) {
    let clocks = clock_bindings(moment, start)
    return bind(subject, clocks.signals, clocks.values)
}
