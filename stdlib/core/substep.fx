// Values partway through a simulation's step.
//
// That moment may differ by particle. A float cannot hold such a time for long, and only the host
// can compute much that follows `time`. So the host fits a curve over the step to each number that
// it hands to the kernel.

import std.core.math (abs, clamp, far_distance, max, mix)
import std.core.time (time, track_clock)
import std.core.vector (length)

// `subject` with `replace(part)` in place of each largest part of it that the host works out anew
// at every step or frame. It does not reach into arrays.
private fn with_uniforms(subject, replace: function)

/// The source time at which a simulation's step ends, in seconds. The step begins at `time`.
step_end = signal(0.0, .time, hint: "it has a value in a step of `simulate`")

/// How much of a simulation's step has passed, from 0 to 1. It may differ by particle.
step_fraction = signal(0.0, hint: "it has a value in a step of `simulate`")

/// The seconds for which a particle moves in a step: less than all of it for a newborn.
step_span = signal(0.0, hint: "it has a value in a step of `simulate`")

/// Whether a value depends on a clock that a simulation has: `time`, or that of sound.
fn varies_in_time(subject) -> bool => used(time, subject) || used(track_clock, subject)

/// A value as it is at a `moment` of a simulation's source time.
fn bind_source_time(subject, moment: float) {
    return bind(subject, [time, track_clock], [moment, moment])
}

/// What is added to a number or a vector from `time` to `step_end`.
fn rise_in_step(value: number) {
    return varies_in_time(value) ? bind_source_time(value, step_end) - value : value * 0
}

/// How far a number or a vector would move in a step at its fastest, which may be to and fro.
/// It is an expression of `time` and `step_end`.
fn change_in_step(value: number) -> float {
    if !varies_in_time(value) {
        return 0.0
    }
    let rise = rise_in_step(value)
    return length(rise) +
        length(4 * (bind_source_time(value, (time + step_end) / 2) - value) - 2 * rise)
}

// Halving a step so often places a moment to within 1/16,384 of it.
private bisections = 14

// `record(at, size)`: the sharpest change in a number that goes from `first` to `last`.
private fn sharpest_change(value: float, first: float, last: float) {
    var fractions = (0.0, 1.0)
    var values = (first, last)
    for iteration in range(0, bisections) {
        let fraction = (fractions.x + fractions.y) / 2
        let middle = bind_source_time(value, mix(time, step_end, fraction))
        let is_early = abs(middle - values.x) > abs(values.y - middle)
        fractions = is_early ? (fractions.x, fraction) : (fraction, fractions.y)
        values = is_early ? (values.x, middle) : (middle, values.y)
    }
    return record(at: fractions.x > 0 ? fractions.y : 0, size: values.y - values.x)
}

// A host's number as a parabola over the step, with a jump if it has one. Without `jumps`, that is
// left for the next step to find.
private fn fit_over_step(value: number, const jumps: bool) {
    if !varies_in_time(value) {
        return value
    }
    let last = bind_source_time(value, step_end)
    let rise = float(last) - float(value)
    if type_of(value) != "float" {
        let at =
            last != value ? sharpest_change(float(value), float(value), float(last)).at : 1
        return jumps && step_fraction >= at ? last : value
    }
    let early = bind_source_time(value, (time + step_end) / 2) - value
    var jump = record(at: 0.0, size: 0.0)
    if abs(4 * early - 2 * rise) > abs(rise) {
        let sharpest = sharpest_change(value, value, last)
        jump = abs(sharpest.size) > max(abs(rise), abs(early)) / 4 ? sharpest : jump
    }
    let slope = rise - jump.size
    let half = early - (jump.at <= 0.5 ? jump.size : 0)
    // A value that only rises or falls, as at a key, must not be bent past either of its ends.
    let most = half * (slope - half) >= 0 ? abs(slope) : far_distance
    let bend = clamp(4 * half - 2 * slope, -most, most)
    let smooth = value + step_fraction * (slope + bend * (1 - step_fraction))
    return jumps ? smooth + (step_fraction >= jump.at ? jump.size : 0) : smooth
}

/// Turns an expression of `time` into one of `step_fraction`, by fitting curves over the step.
fn interpolate_over_step(
    subject,
    const jumps: bool, // whether a sudden change shows within the step, or only in the next
) {
    return varies_in_time(subject) ?
            with_uniforms(subject, fn(part) => fit_over_step(part, jumps)) :
        subject
}

/// An expression of `step_fraction`, at a given fraction of the step.
fn bind_step_fraction(subject, fraction: float) => bind(subject, step_fraction, fraction)

/// The `step_fraction` from which a condition holds, given that it does at 1.
/// It is found by bisection, to within 1/16,384 of a step.
fn first_fraction(condition: bool) -> float {
    if !used(step_fraction, condition) {
        return 0.0
    }
    var low = 0.0
    var high = 1.0
    for iteration in range(0, bisections) {
        let middle = (low + high) / 2
        let holds = bind_step_fraction(condition, middle)
        low = holds ? low : middle
        high = holds ? middle : high
    }
    return low > 0 ? high : 0
}
