// Arithmetic, with GLSL's names. Functions of numbers work on each part of a vector.
//
// Error bounds here and in geometry.fx, exponential.fx and trigonometry.fx are those of kernels,
// which compute in 32 bits. Constant and time-rate values are computed in 64. See docs/maths.md.

import std.core.intrinsics (on_host, primitive)

/// Half a turn, in radians.
pi = 3.141592653589793

/// 2^-100. A stored float under this size is zero.
least_float = 7.888609052210118e-31

/// The float before 1.
just_under_one = 0.9999999403953552

/// The lesser of two numbers. Exact.
componentwise fn min(a: number, b: number) {
    let kind = type_of(a + b)
    return primitive(kind == "float" ? .fmin : kind == "int" ? .smin : .umin, a, b)
}

/// The greater of two numbers. Exact.
componentwise fn max(a: number, b: number) {
    let kind = type_of(a + b)
    return primitive(kind == "float" ? .fmax : kind == "int" ? .smax : .umax, a, b)
}

/// x, held between two limits. A NaN gives `low`. Exact.
fn clamp(x: number, low: number = 0, high: number = 1) => min(max(x, low), high)

/// The size of x. Exact.
componentwise fn abs(x: number) {
    return type_of(x) == "float" ? primitive(.fabs, x) :
        type_of(x) == "int" ? max(x, -x) :
        x
}

/// -1, 0 or 1, as x is negative, zero or positive. Exact.
componentwise fn sign(x: number) {
    return type_of(x) == "float" ? float(x > 0) - float(x < 0) : int(x > 0) - int(x < 0)
}

/// `size`, negated where x is negative.
fn copy_sign(x: float, size: float) => x < 0 ? -size : size

/// 1 / size, for a size that may be 0.
fn reciprocal(size: float) => 1 / max(size, 1e-9)

/// The nearest whole number at or below x. Exact.
componentwise fn floor(x: float) => primitive(.ffloor, x)

/// The nearest whole number at or above x. Exact.
componentwise fn ceil(x: float) => -floor(-x)

/// The nearest whole number that is no farther from zero than x. Exact.
componentwise fn trunc(x: float) => floor(max(x, 0)) + ceil(min(x, 0))

/// The nearest whole number. Halves go up. Exact.
componentwise fn round(x: float) => floor(x) + float(x - floor(x) >= 0.5)

/// For a whole number.
fn is_odd(whole: float) => floor(whole * 0.5) != whole * 0.5

/// The nearest whole number. Halves go to the even one. Exact.
componentwise fn roundEven(x: float) => round(x) - float(x - floor(x) == 0.5 && is_odd(round(x)))

/// x less its floor: at least 0 and under 1. Error under 6e-8.
componentwise fn fract(x: float) {
    let part = x - floor(x)
    return on_host(min(part, 0.9999999999999999), otherwise: fn() => min(part, just_under_one))
}

/// `record(whole, fraction)`: the two parts of x, each with its sign. Exact.
fn modf(x: number) => record(whole: trunc(x), fraction: x - trunc(x))

/// x less a whole number of y's, from 0 to y; or x, if y is 0. Error under 1.2e-7 (|x| + |y|),
/// which may put it just outside, or at the other end. `%` is the exact remainder of ints.
componentwise fn mod(x: float, y: float) => x - y * floor(clamp(x / y, -unbounded, unbounded))

/// The quotient of two ints, rounded toward zero, or 0 if b is 0. Exact.
componentwise fn div(a: int | uint, b: int | uint) {
    return primitive(type_of(a + b) == "int" ? .sdiv : .udiv, a, b)
}

/// a * b + c. The product is rounded first, on every device.
fn fma(a: number, b: number, c: number) => a * b + c

/// From exactly a at t = 0 to exactly b at t = 1. Between them, error under 2e-7 max(|a|, |b|).
fn mix(a: number, b: number, t: number) => a * (1 - t) + b * t

/// 0 under `edge`, and 1 from there on. Exact.
componentwise fn step(edge: float, x: float) => float(x >= edge)

// How far x is from `low` to `high`. Limits seldom vary by element, so the host does the division.
private fn progress(low: float, high: float, x: float) {
    return (x - low) * clamp(1 / (high - low), -unbounded, unbounded)
}

/// A smooth rise from 0 at `low` to 1 at `high`, or a step if they are equal. Error under 4e-7.
componentwise fn smoothstep(low: float, high: float, x: float) {
    let t = clamp(progress(low, high, x))
    return t * t * (3 - 2 * t)
}

/// x, taken from the range `low` to `high` to the range `to_low` to `to_high`. It carries on past
/// the ends unless `clamped`. Between them, error under 6e-7 max(|to_low|, |to_high|).
componentwise fn remap(
    x: float,
    low: float,
    high: float,
    to_low: float = 0,
    to_high: float = 1,
    const clamped: bool = false,
) {
    let t = progress(low, high, x)
    return mix(to_low, to_high, clamped ? clamp(t) : t)
}

/// Whether x is not a number, as 0 / 0 is not.
componentwise fn isnan(x: float) => x != x

/// Whether x is past the largest float, as 1 / 0 is.
componentwise fn isinf(x: float) => abs(x) > unbounded

/// Whether every part of a vector of bools holds.
fn all(conditions: number) -> bool {
    var result = true
    for i in 0..len(conditions) {
        result = result && conditions[i]
    }
    return result
}

/// Whether some part of a vector of bools holds.
fn any(conditions: number) => !all(!conditions)

/// The 32 bits of a float. One that is under 2^-100 in size, or not finite, gives 0.
componentwise fn floatBitsToUint(x: float) => primitive(.bits, x)

/// Like `floatBitsToUint`, as an int.
componentwise fn floatBitsToInt(x: float) => int(floatBitsToUint(x))

/// The float with these bits, or 0 if that is under 2^-100 in size or not finite.
componentwise fn uintBitsToFloat(x: uint) => primitive(.from_bits, x)

/// Like `uintBitsToFloat`, from an int.
componentwise fn intBitsToFloat(x: int) => uintBitsToFloat(uint(x))

// terms[first] + terms[first + 2] y + terms[first + 4] y^2 + ...
private fn alternate_terms(y: float, terms: list, first: int) {
    let count = (len(terms) - first + 1) >> 1
    var total = terms[first + 2 * (count - 1)]
    for iteration in 1..count {
        total = total * y + terms[first + 2 * (count - 1 - iteration)]
    }
    return total
}

/// terms[0] + terms[1] x + terms[2] x^2 + ..., as two chains that a processor can run side by side.
fn polynomial(x: float, terms: list) {
    return alternate_terms(x * x, terms, 0) + x * alternate_terms(x * x, terms, 1)
}

/// A length beyond any shape's, whose square a float can still hold.
far_distance = 1e18
