// Lengths and directions, with GLSL's names.
//
// The error bounds hold for lengths from 1e-18 to 1e18.

import std.core.exponential (inversesqrt, sqrt)
import std.core.intrinsics (primitive)
import std.core.math (abs, max)

/// The dot product of two vectors, summed in order. Error under 2.4e-7 |a| |b|.
///
/// Example: dot((1, 2, 3), (4, 5, 6)) // is 32
fn dot(a: number, b: number) {
    let products = a * b
    var sum = products[0]
    for i in 1..len(products) {
        sum += products[i]
    }
    return sum
}

/// The cross product: at right angles to both vectors, by the right-hand rule.
/// Error under 1.2e-7 |a| |b| a part.
///
/// Example: cross((1, 0, 0), (0, 1, 0)) // is (0, 0, 1)
fn cross(a: vec3, b: vec3) -> vec3 => a.yzx * b.zxy - a.zxy * b.yzx

/// The square of a vector's length.
fn squared_length(v: number) -> float => dot(v * 1.0, v)

/// The absolute value of a vector's largest part, which unlike a length cannot overflow.
fn max_abs_component(v: vec3) -> float => max(abs(v.x), max(abs(v.y), abs(v.z)))

/// The length of a vector. Relative error under 1.8e-7.
///
/// Example: length((3, 4)) // is 5
fn length(v: number) -> float => primitive(.fsqrt, squared_length(v))

/// How far apart two points are. Relative error under 2.4e-7.
///
/// Example: distance((1, 1), (4, 5)) // is 5
fn distance(a: number, b: number) -> float => length(a * 1.0 - b)

/// The vector of length 1 in the direction of v, or zero for zero. Error under 3e-7 a part.
///
/// Example: normalize((3, 4)) // is (0.6, 0.8)
fn normalize(v: number) => v * inversesqrt(squared_length(v))

/// `normal` if dot(reference, incident) < 0, and otherwise its negative. Exact.
///
/// Example: faceforward((0, 1, 0), (1, 1, 0)) // is (0, -1, 0)
fn faceforward(normal: number, incident: number, reference: number = normal) {
    return normal * (2 * float(dot(reference, incident) < 0) - 1)
}

/// The direction of `incident` after it bounces off a surface with a unit `normal`.
/// Error under 7e-7 |incident| a part.
///
/// Example: reflect((1, -1, 0), (0, 1, 0)) // is (1, 1, 0)
fn reflect(incident: number, normal: number) => incident - 2 * dot(normal, incident) * normal

/// The direction of a unit `incident` after it enters a surface with a unit `normal`.
/// It is zero if the ray is wholly reflected. Error under 1e-6 a part for a ratio up to 0.9; it
/// grows near the critical angle.
///
/// Example: refract((0.6, -0.8), (0, 1), 1 / 1.5) // is (0.4, -0.917)
fn refract(
    incident: number,
    normal: number,
    ratio: float, // the index of refraction before the surface, over that after it
) {
    let facing = dot(normal, incident)
    let square = 1 - ratio * ratio * (1 - facing * facing)
    return (ratio * incident - (ratio * facing + sqrt(square)) * normal) * float(square >= 0)
}

/// A vector, shortened to `limit` if there is one and it is longer.
///
/// Example: vector.clamp_length((6, 8, 0), 5) // is (3, 4, 0)
fn clamp_length(v: vec3, limit: float | none) -> vec3 {
    if limit == none {
        return v
    }
    let square = dot(v, v)
    return square > limit * limit ? v * (limit / sqrt(square)) : v
}
