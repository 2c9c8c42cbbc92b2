// Positions in double-double precision, which only the host can compute.

import std.core.math (max, min)
import std.core.vector (max_abs_component)

/// A position with twice a double's precision, as the sum of two parts.
record PrecisePoint(
    high: vec3 = 0, // the position, rounded
    low: vec3 = 0, // what that rounding lost
)

// Knuth's TwoSum: a sum and its rounding error.
private fn two_sum(a: vec3, b: vec3) {
    let total = a + b
    let taken = total - a
    return PrecisePoint(total, (a - (total - taken)) + (b - taken))
}

/// A precise position, moved by an offset.
fn precise_add(position: PrecisePoint, offset: vec3) -> PrecisePoint {
    let rough = two_sum(position.high, offset)
    return two_sum(rough.high, rough.low + position.low)
}

/// The opposite of a precise position.
fn precise_negate(position: PrecisePoint) -> PrecisePoint =>
    PrecisePoint(-position.high, -position.low)

/// a - b, rounded only at the end.
fn precise_difference(a: PrecisePoint, b: PrecisePoint) -> vec3 =>
    precise_add(precise_add(a, -b.high), -b.low).high

/// A precise position as one that a kernel's floats can work with.
/// One with a part past 1e27 is brought in along its direction. What is there is far too small to
/// see, unless it is a point.
fn to_float_range(position: PrecisePoint) -> vec3 =>
    position.high * min(1e27 / max(max_abs_component(position.high), 1), 1)
