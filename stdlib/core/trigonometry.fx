// Trigonometry, with GLSL's names.
//
// Angles are in radians. Drivers disagree about all of these functions, so kernels use minimax
// polynomials.

import std.core.exponential (sqrt)
import std.core.intrinsics (on_host, primitive)
import std.core.math (abs, clamp, copy_sign, floor, is_odd, max, min, pi, polynomial)

/// Converts degrees to radians. A literal can be written `90deg`. Relative error under 1.2e-7.
///
/// Example: radians(180) // is 3.14
fn radians(angle: number) => angle * (pi / 180)

/// Converts radians to degrees. Relative error under 1.2e-7.
///
/// Example: degrees(pi / 2) // is 90
fn degrees(angle: number) => angle * (180 / pi)

// x - count * pi. The first two parts of pi have 8 bits, so their products with a count of up to
// 16 bits are exact.
private fn reduce_range(x: float, count: float) {
    let first = 3.140625
    let second = 0.00096893310546875
    return x - count * first - count * second - count * (pi - first - second)
}

// These two hold a little past a quarter turn either way.
private fn sin_polynomial(x: float) {
    let terms = [-0.16666658, 0.00833303, -0.00019806842, 2.5994661e-6]
    return x + x * (x * x) * polynomial(x * x, terms)
}

private fn cos_polynomial(x: float) {
    let terms = [-0.5, 0.041666653, -0.001388851, 2.4765415e-5, -2.6114444e-7]
    return 1 + x * x * polynomial(x * x, terms)
}

// A wave that changes sign each half turn. The sine and cosine of one angle share all but `curve`.
private fn wave(x: float, curve: function) {
    let count = floor(x * (1 / pi) + 0.5)
    let value = clamp(curve(reduce_range(x, count)), -1, 1)
    return is_odd(count) ? -value : value
}

/// The sine of an angle in radians, from -1 to 1.
/// Error under 2.5e-7 for |x| up to 100,000, and relative for |x| up to 1.5.
///
/// Example: sin(30deg) // is 0.5
componentwise fn sin(x: float) =>
    on_host(primitive(.sin, x), otherwise: fn() => wave(x, sin_polynomial))

/// The cosine of an angle in radians, from -1 to 1. Error under 3e-7 for |x| up to 100,000.
///
/// Example: cos(60deg) // is 0.5
componentwise fn cos(x: float) =>
    on_host(primitive(.cos, x), otherwise: fn() => wave(x, cos_polynomial))

private fn kernel_tan(x: float) {
    let quarters = floor(x * (2 / pi) + 0.5)
    let rest = reduce_range(x, quarters * 0.5)
    let rise = is_odd(quarters) ? -cos_polynomial(rest) : sin_polynomial(rest)
    let run = is_odd(quarters) ? sin_polynomial(rest) : cos_polynomial(rest)
    return clamp(rise / run, -unbounded, unbounded)
}

/// The tangent of an angle in radians. Relative error under 4e-7 for |x| up to 1.57.
/// Up to 100,000 it is the tangent of an angle within 2e-7 of x.
///
/// Example: tan(45deg) // is 1
componentwise fn tan(x: float) => on_host(sin(x) / cos(x), otherwise: fn() => kernel_tan(x))

private fn kernel_atan(y: float, x: float) {
    let slope = clamp(min(abs(y), abs(x)) / max(abs(y), abs(x)))
    let terms = [
        -0.33332393,
        0.19974229,
        -0.14041407,
        0.09968682,
        -0.06020597,
        0.024736002,
        -0.004823059,
    ]
    let in_octant = slope + slope * (slope * slope) * polynomial(slope * slope, terms)
    let in_quadrant = abs(y) > abs(x) ? pi / 2 - in_octant : in_octant
    return copy_sign(y, x < 0 ? pi - in_quadrant : in_quadrant)
}

/// The angle of the point (x, y), from -pi to pi; with one argument, the inverse of `tan`.
/// It is 0 at the origin. Relative error under 4e-7.
///
/// Example: degrees(atan(1, -1)) // is 135
componentwise fn atan(y: float, x: float = 1) {
    // Adding 0 makes a negative zero positive, as a kernel takes it.
    return on_host(primitive(.atan2, y + 0, x + 0), otherwise: fn() => kernel_atan(y, x))
}

// The other side of a right triangle whose hypotenuse is 1.
private fn other_side(x: float) => sqrt((1 - x) * (1 + x))

// Past 1/2 it uses asin(x) = pi/2 - 2 asin(sqrt((1 - x) / 2)).
private fn kernel_asin(x: float) {
    let size = min(abs(x), 1)
    let square = min(size * size, 0.5 - 0.5 * size)
    let sine = min(size, sqrt(0.5 - 0.5 * size))
    let terms = [0.16666752, 0.074953094, 0.04546915, 0.024184778, 0.042158306]
    let angle = sine + sine * square * polynomial(square, terms)
    return copy_sign(x, size > 0.5 ? pi / 2 - 2 * angle : angle)
}

/// The inverse of `sin`, with x clamped to the range -1 to 1. Relative error under 4e-7.
///
/// Example: degrees(asin(0.5)) // is 30
componentwise fn asin(x: float) =>
    on_host(atan(x, other_side(x)), otherwise: fn() => kernel_asin(x))

private fn kernel_acos(x: float) {
    let size = min(abs(x), 1)
    let terms = [
        -0.21460344,
        0.089042574,
        -0.050520197,
        0.031814188,
        -0.018372739,
        0.0075675165,
        -0.0015107557,
    ]
    let angle = sqrt(1 - size) * (pi / 2 + size * polynomial(size, terms))
    return x < 0 ? pi - angle : angle
}

/// The inverse of `cos`, with x clamped to the range -1 to 1. Relative error under 3e-7.
///
/// Example: degrees(acos(0.5)) // is 60
componentwise fn acos(x: float) =>
    on_host(atan(other_side(x), x), otherwise: fn() => kernel_acos(x))
