// Arithmetic, with GLSL's names.
//
// Functions of numbers work on each part of a vector. Error bounds here and in vector.fx,
// exponential.fx and trigonometry.fx are those of kernels, which compute in 32 bits. Constant and
// time-rate values are computed in 64. See docs/maths.md.

import std.core.intrinsics (on_host, primitive)

/// Half a turn, in radians.
///
/// Example: cos(pi) // is -1
pi = 3.141592653589793

/// The smallest float that an array can hold, 2^-100. One under this size is stored as zero.
least_float = 7.888609052210118e-31

/// The largest 32-bit float under 1.
just_under_one = 0.9999999403953552

/// A length beyond any shape's, whose square a float can still hold.
far_distance = 1e18

/// The lesser of two numbers. Exact.
///
/// Example: min((1, 5), 3) // is (1, 3)
componentwise fn min(a: number, b: number) {
    let kind = type_of(a + b)
    return primitive(kind == "float" ? .fmin : kind == "int" ? .smin : .umin, a, b)
}

/// The greater of two numbers. Exact.
///
/// Example: max((1, 5), 3) // is (3, 5)
componentwise fn max(a: number, b: number) {
    let kind = type_of(a + b)
    return primitive(kind == "float" ? .fmax : kind == "int" ? .smax : .umax, a, b)
}

/// x, limited to the range from `low` to `high`. A NaN gives `low`. Exact.
///
/// Example: clamp(1.5) // is 1
fn clamp(x: number, low: number = 0, high: number = 1) => min(max(x, low), high)

/// The absolute value of x. Exact.
///
/// Example: abs(-2.5) // is 2.5
componentwise fn abs(x: number) {
    return type_of(x) == "float" ? primitive(.fabs, x) :
        type_of(x) == "int" ? max(x, -x) :
        x
}

/// -1, 0 or 1, as x is negative, zero or positive. Exact.
///
/// Example: sign(-2.5) // is -1
componentwise fn sign(x: number) {
    return type_of(x) == "float" ? float(x > 0) - float(x < 0) : int(x > 0) - int(x < 0)
}

/// `size`, negated where x is negative.
fn copy_sign(x: float, size: float) -> float => x < 0 ? -size : size

/// 1 / max(size, 1e-9): the reciprocal of a size that may be 0.
fn reciprocal(size: float) -> float => 1 / max(size, 1e-9)

/// The nearest whole number at or below x. Exact.
///
/// Example: floor(-2.5) // is -3
componentwise fn floor(x: float) => primitive(.ffloor, x)

/// The nearest whole number at or above x. Exact.
///
/// Example: ceil(2.1) // is 3
componentwise fn ceil(x: float) => -floor(-x)

/// x without its fraction, so rounded toward zero. Exact.
///
/// Example: trunc(-2.7) // is -2
componentwise fn trunc(x: float) => floor(max(x, 0)) + ceil(min(x, 0))

/// The nearest whole number. Halves go up. Exact.
///
/// Example: round(2.5) // is 3
componentwise fn round(x: float) => floor(x) + float(x - floor(x) >= 0.5)

/// Whether a float that holds a whole number is odd.
fn is_odd(whole: float) -> bool => floor(whole * 0.5) != whole * 0.5

/// The nearest whole number. Halves go to the even one. Exact.
///
/// Example: roundEven(2.5) // is 2
componentwise fn roundEven(x: float) => round(x) - float(x - floor(x) == 0.5 && is_odd(round(x)))

/// x - floor(x), which is at least 0 and under 1. Error under 6e-8.
///
/// Example: fract(-0.25) // is 0.75
componentwise fn fract(x: float) {
    let part = x - floor(x)
    return on_host(min(part, 0.9999999999999999), otherwise: fn() => min(part, just_under_one))
}

/// The two parts of x, each with its sign, as `record(whole, fraction)`. Exact.
///
/// Example: modf(-2.75).fraction // is -0.75
fn modf(x: number) => record(whole: trunc(x), fraction: x - trunc(x))

/// x - y * floor(x / y), which is from 0 to y; or x, if y is 0.
/// Error under 1.2e-7 (|x| + |y|), which may put it just outside that range, or at the other end.
/// `%` is the exact remainder of ints.
///
/// Example: mod(-1, 3) // is 2
componentwise fn mod(x: float, y: float) => x - y * floor(clamp(x / y, -unbounded, unbounded))

/// The quotient of two ints, rounded toward zero, or 0 if b is 0. Exact.
///
/// Example: div(7, 2) // is 3
componentwise fn div(a: int | uint, b: int | uint) {
    return primitive(type_of(a + b) == "int" ? .sdiv : .udiv, a, b)
}

/// a * b + c. The product is rounded first, on every device.
///
/// Example: fma(2, 3, 4) // is 10
fn fma(a: number, b: number, c: number) => a * b + c

/// Linear interpolation, from exactly a at t = 0 to exactly b at t = 1.
/// Between them, error under 2e-7 max(|a|, |b|).
///
/// Example: mix(10, 20, 0.25) // is 12.5
fn mix(a: number, b: number, t: number) => a * (1 - t) + b * t

/// 0 where x is under `edge`, and 1 from there on. Exact.
///
/// Example: step(0.5, 0.7) // is 1
componentwise fn step(edge: float, x: float) => float(x >= edge)

// How far x is from `low` to `high`. Limits seldom vary by element, so the host does the division.
private fn progress(low: float, high: float, x: float) {
    return (x - low) * clamp(1 / (high - low), -unbounded, unbounded)
}

/// A smooth rise from 0 at `low` to 1 at `high`, or a step if they are equal. Error under 4e-7.
///
/// Example: smoothstep(0, 4, 1) // is 0.156
componentwise fn smoothstep(low: float, high: float, x: float) {
    let t = clamp(progress(low, high, x))
    return t * t * (3 - 2 * t)
}

/// Maps x linearly from the range `low` to `high` onto the range `to_low` to `to_high`.
/// It carries on past the ends unless `clamped`. Between them, error under
/// 6e-7 max(|to_low|, |to_high|).
///
/// Example: remap(15, 10, 20, 0, 100) // is 50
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

/// Whether x is not a number (NaN), as 0 / 0 is not.
///
/// Example: isnan(0 / 0) // is true
componentwise fn isnan(x: float) => x != x

/// Whether x is infinite, as 1 / 0 is, or otherwise past the largest float.
///
/// Example: isinf(1 / 0) // is true
componentwise fn isinf(x: float) => abs(x) > unbounded

/// Whether every part of a vector of bools is true.
///
/// Example: all((1, 2, 3) > 0) // is true
fn all(conditions: number) -> bool {
    var result = true
    for i in 0..len(conditions) {
        result = result && conditions[i]
    }
    return result
}

/// Whether some part of a vector of bools is true.
///
/// Example: any((1, 2, 3) > 2) // is true
fn any(conditions: number) -> bool => !all(!conditions)

/// The 32 bits of a float, as a uint. A float under 2^-100 in size, or not finite, gives 0.
///
/// Example: floatBitsToUint(1.0) == 0x3f800000 // is true
componentwise fn floatBitsToUint(x: float) => primitive(.bits, x)

/// The 32 bits of a float, as an int. A float under 2^-100 in size, or not finite, gives 0.
///
/// Example: floatBitsToInt(8.0) >> 23 // is 130
componentwise fn floatBitsToInt(x: float) => int(floatBitsToUint(x))

/// The float with the bits of a uint, or 0 if that is under 2^-100 in size or not finite.
///
/// Example: uintBitsToFloat(0x3f800000) // is 1
componentwise fn uintBitsToFloat(x: uint) => primitive(.from_bits, x)

/// The float with the bits of an int, or 0 if that is under 2^-100 in size or not finite.
///
/// Example: intBitsToFloat(130 << 23) // is 8
componentwise fn intBitsToFloat(x: int) => uintBitsToFloat(uint(x))

// terms[first] + terms[first + 2] y + terms[first + 4] y^2 + ...
private fn alternate_terms(y: float, terms: list, first: int) {
    let count = (len(terms) - first + 1) >> 1
    var total = terms[first + 2 * (count - 1)]
    for back in 1..count {
        total = total * y + terms[first + 2 * (count - 1 - back)]
    }
    return total
}

/// terms[0] + terms[1] x + terms[2] x^2 + ..., for two or more terms.
/// The odd and even terms are two chains, which a processor can run side by side.
///
/// Example: math.polynomial(2, [1, 0, 3]) // is 13
fn polynomial(x: float, terms: [float]) -> float {
    return alternate_terms(x * x, terms, 0) + x * alternate_terms(x * x, terms, 1)
}
