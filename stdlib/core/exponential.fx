// Roots, powers, logarithms and the hyperbolic functions, with GLSL's names.
//
// Drivers disagree about all of these, so kernels use minimax polynomials. In a kernel a result
// stops growing at about `unbounded`, and an exponential under 2e-30 may be zero.

import std.core.intrinsics (on_host, primitive)
import std.core.math (
    abs, clamp, copy_sign, floatBitsToInt, floatBitsToUint, floor, intBitsToFloat, is_odd,
    just_under_one, least_float, max, min, polynomial, round, sign, uintBitsToFloat,
)

/// The square root, or 0 for a negative x. Correctly rounded.
///
/// Example: sqrt(16) // is 4
componentwise fn sqrt(x: float) => primitive(.fsqrt, max(x, 0))

/// 1 / sqrt(x), but at most 1e18, which is also what zero and a negative x give.
/// Relative error under 1.2e-7.
///
/// Example: inversesqrt(16) // is 0.25
componentwise fn inversesqrt(x: float) => min(1 / sqrt(x), 1e18)

/// The natural logarithm of 2.
ln2 = 0.6931471805599453

// ln 2 in nine bits, so that its product with an exponent is exact.
private short_ln2 = 0.693359375

// 2^whole, from -127 to 127. Adding 2^23 puts a whole number in the low bits of a float.
private fn power_of_two(whole: float) {
    return uintBitsToFloat(floatBitsToUint(whole + (8_388_608 + 127)) << 23)
}

// x * 2^whole, in two steps so that `whole` may be 128.
private fn scale_by_power_of_two(x: float, whole: float) => (x + x) * power_of_two(whole - 1)

private fn kernel_exp2(x: float) {
    let clamped = clamp(x, -126, 127.99999)
    let whole = floor(clamped + 0.5)
    let rest = clamped - whole
    let terms = [0.693147, 0.24022247, 0.055507112, 0.009671294, 0.0013269406]
    return scale_by_power_of_two(1 + rest * polynomial(rest, terms), whole)
}

/// 2 to the power x. Relative error under 3e-7, and exact for a whole x.
///
/// Example: exp2(10) // is 1024
componentwise fn exp2(x: float) =>
    on_host(primitive(.pow, 2, x), otherwise: fn() => kernel_exp2(x))

// e^x as (1 + excess) * 2^whole.
private fn split_exp(x: float) {
    let whole = floor(x * (1 / ln2) + 0.5)
    let rest = x - whole * short_ln2 - whole * (ln2 - short_ln2)
    let terms = [0.49999997, 0.16666546, 0.041667435, 0.008366259, 0.0013870646]
    return record(whole: whole, excess: rest + rest * rest * polynomial(rest, terms))
}

private fn kernel_exp(x: float) {
    let parts = split_exp(clamp(x, -87, 88.72283))
    return scale_by_power_of_two(1 + parts.excess, parts.whole)
}

/// e to the power x. Relative error under 1.5e-7.
///
/// Example: exp(1) // is 2.72
componentwise fn exp(x: float) =>
    on_host(primitive(.exp, x), otherwise: fn() => kernel_exp(x))

// ln x as whole * ln 2 + rest. The subtracted bits are those of the root of 1/2, which centres the
// mantissa on 1.
private fn split_log(x: float) {
    let bits = floatBitsToInt(clamp(x, least_float, unbounded))
    let whole = (bits - int(0x3f3504f3)) >> 23
    let excess = intBitsToFloat(bits - (whole << 23)) - 1
    let terms = [
        -0.4999999,
        0.33333948,
        -0.25001782,
        0.19962135,
        -0.16570063,
        0.14917144,
        -0.1431008,
        0.08739753,
    ]
    return record(whole: float(whole), rest: excess + excess * excess * polynomial(excess, terms))
}

private fn host_log(x: float) => primitive(.log, max(x, least_float))

/// The natural logarithm. Relative error under 2.5e-7.
/// Any x under 2^-100, zero and negative ones too, gives -69.3.
///
/// Example: log(10) // is 2.30
componentwise fn log(x: float) {
    return on_host(host_log(x), otherwise: fn() {
        let parts = split_log(x)
        return parts.whole * ln2 + parts.rest
    })
}

private fn host_log2(x: float) {
    let whole = min(round(host_log(x) / ln2), 1023)
    return whole + host_log(max(x, least_float) / exp2(whole)) / ln2
}

/// The logarithm to base 2. Relative error under 2.5e-7, and exact for a power of 2.
/// Any x under 2^-100 gives -100.
///
/// Example: log2(1024) // is 10
componentwise fn log2(x: float) {
    return on_host(host_log2(x), otherwise: fn() {
        let parts = split_log(x)
        return parts.whole + parts.rest * (1 / ln2)
    })
}

/// x to a constant whole power from 0 to 31, by repeated squaring.
fn integer_power(x: float, const exponent: int) -> float {
    var product = 1.0
    var square = x
    for bit in 0..5 {
        product *= ((exponent >> bit) & 1) == 1 ? square : 1.0
        square *= square
    }
    return product
}

// The power of x, given that of |x|.
private fn signed_power(x: float, y: float, size: float) {
    return x < 0 ? size * (float(floor(y) == y) * (1 - 2 * float(is_odd(y)))) : size
}

private fn kernel_pow(x: float, y: float) {
    if surely(floor(y) == y && y >= 0 && y <= 16) {
        return integer_power(x, int(y))
    }
    if surely(y == 0.5) {
        return sqrt(x)
    }
    // Zero gets a logarithm so low that any power of it is out of range.
    return signed_power(x, y, exp2(y * (log2(abs(x)) - 1e38 * float(abs(x) < least_float))))
}

/// x to the power y. A negative x gives 0 unless y is whole.
/// Relative error under 3e-7 (1 + |y log2 x|). A constant y that is 0.5, or whole from 0 to 16,
/// becomes a root or plain products instead, which are faster and within |y| ulp.
///
/// Example: pow(2, 0.5) // is 1.41
componentwise fn pow(x: float, y: float) {
    return on_host(
        signed_power(x, y, primitive(.pow, abs(x), y)),
        otherwise: fn() => kernel_pow(x, y),
    )
}

/// x * 2^exponent, for an exponent from -99 to 127. Exact.
///
/// Example: ldexp(0.75, 4) // is 12
componentwise fn ldexp(x: float, exponent: int) => x * exp2(exponent)

private componentwise fn binary_exponent(x: float) {
    let biased = (floatBitsToInt(x) >> 23) & 255
    return (biased - 126) * sign(biased)
}

private componentwise fn binary_mantissa(x: float) {
    let bits = floatBitsToUint(x)
    return uintBitsToFloat(bits & 0x807fffff | 0x3f000000 * uint(bits != 0))
}

/// Splits x, in 32 bits, into mantissa * 2^exponent, as `record(mantissa, exponent)`.
/// |mantissa| is at least 0.5 and under 1. Both are 0 for zero. Exact.
///
/// Example: frexp(12).exponent // is 4
fn frexp(x: number) => record(mantissa: binary_mantissa(x), exponent: binary_exponent(x))

// e^x - 1 for an x that is not negative, accurate near 0 too. On the host, x - log(grown) is what
// rounding took from `grown`.
private fn expm1(x: float) {
    let clamped = min(x, 700)
    let grown = exp(clamped)
    let parts = split_exp(min(x, 88.3))
    let scale = power_of_two(parts.whole)
    return on_host(
        grown - 1 + (clamped - log(grown)) * min(grown, 2),
        otherwise: fn() => scale * parts.excess + (scale - 1),
    )
}

// log(1 + x) for an x that is not negative, with what rounding took from the sum put back.
private fn log1p(x: float) {
    let clamped = min(x, unbounded)
    let sum = 1 + clamped
    return log(sum) + (clamped - (sum - 1)) / sum
}

/// The hyperbolic sine. Relative error under 3e-7 for |x| up to 88.
///
/// Example: sinh(1) // is 1.175
componentwise fn sinh(x: float) {
    let excess = expm1(abs(x))
    return copy_sign(x, 0.5 * (excess + excess / (excess + 1)))
}

/// The hyperbolic cosine. Relative error under 2e-7 for |x| up to 88.
///
/// Example: cosh(1) // is 1.543
componentwise fn cosh(x: float) {
    let grown = exp(min(abs(x), 700))
    return 0.5 * grown + 0.5 / grown
}

/// The hyperbolic tangent, from -1 to 1. Relative error under 3e-7.
///
/// Example: tanh(1) // is 0.762
componentwise fn tanh(x: float) {
    let excess = expm1(2 * abs(x))
    return copy_sign(x, excess / (excess + 2))
}

/// The inverse of `sinh`. Relative error under 4e-7 for |x| up to 1e38.
///
/// Example: asinh(1) // is 0.881
componentwise fn asinh(x: float) {
    let clamped = min(abs(x), 1e18)
    return copy_sign(
        x,
        log1p(abs(x) + abs(x) * (clamped / (1 + sqrt(1 + clamped * clamped)))),
    )
}

/// The inverse of `cosh`, or 0 for an x under 1. Relative error under 4e-7 for x up to 1e38.
///
/// Example: acosh(2) // is 1.317
componentwise fn acosh(x: float) {
    let excess = max(x - 1, 0)
    return log1p(excess + sqrt(excess) * sqrt(excess + 2))
}

/// The inverse of `tanh`. Relative error under 4e-7.
/// It stops growing at 8.66, just before |x| is 1.
///
/// Example: atanh(0.5) // is 0.549
componentwise fn atanh(x: float) {
    let clamped = min(abs(x), just_under_one)
    return copy_sign(x, 0.5 * log1p(2 * clamped / (1 - clamped)))
}
