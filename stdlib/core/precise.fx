// Positions with twice a double's precision, for the host alone.

import std.core.math (max, min)
import std.core.vector (max_abs_component)

/// `high` is the position rounded, and `low` what that lost.
record PrecisePoint(high: vec3 = 0, low: vec3 = 0)

// Knuth's sum with its rounding error.
private fn two_sum(a: vec3, b: vec3) {
    let total = a + b
    let taken = total - a
    return PrecisePoint(total, (a - (total - taken)) + (b - taken))
}

fn precise_add(far: PrecisePoint, offset: vec3) {
    let rough = two_sum(far.high, offset)
    return two_sum(rough.high, rough.low + far.low)
}

fn precise_negate(far: PrecisePoint) => PrecisePoint(-far.high, -far.low)

fn precise_difference(a: PrecisePoint, b: PrecisePoint) =>
    precise_add(precise_add(a, -b.high), -b.low).high

/// As a position that floats can work with. What is beyond that keeps its direction, and is far too
/// small to see unless it is a point.
fn to_float_range(far: PrecisePoint) =>
    far.high * min(1e27 / max(max_abs_component(far.high), 1), 1)
