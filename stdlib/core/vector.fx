// Lengths and directions, with GLSL's names. The bounds hold for lengths from 1e-18 to 1e18.

import std.core.exponential (inversesqrt, sqrt)
import std.core.intrinsics (primitive)
import std.core.math (abs, max)

/// The sum of the products of two vectors' parts, in order. Error under 2.4e-7 |a| |b|.
fn dot(a: number, b: number) {
    let products = a * b
    var sum = products[0]
    for i in 1..len(products) {
        sum += products[i]
    }
    return sum
}

/// The vector at right angles to both, by the right hand. Error under 1.2e-7 |a| |b| a part.
fn cross(a: vec3, b: vec3) => a.yzx * b.zxy - a.zxy * b.yzx

fn squared_length(v: number) => dot(v * 1.0, v)

/// The size of the largest part, which unlike a length cannot overflow.
fn max_abs_component(v: vec3) => max(abs(v.x), max(abs(v.y), abs(v.z)))

/// The length of a vector. Relative error under 1.8e-7.
fn length(v: number) => primitive(.fsqrt, squared_length(v))

/// How far apart two points are. Relative error under 2.4e-7.
fn distance(a: number, b: number) => length(a * 1.0 - b)

/// The vector of length 1 in the direction of v, or zero for zero. Error under 3e-7 a part.
fn normalize(v: number) => v * inversesqrt(squared_length(v))

/// `normal` if `reference` faces against `incident`, else its negative. Exact.
fn faceforward(normal: number, incident: number, reference: number = normal) {
    return normal * (2 * float(dot(reference, incident) < 0) - 1)
}

/// The direction of `incident` after it bounces off a surface with a unit `normal`. Error under
/// 7e-7 |incident| a part.
fn reflect(incident: number, normal: number) => incident - 2 * dot(normal, incident) * normal

/// The direction of a unit `incident` after it enters a surface with a unit `normal`, or zero if it
/// is wholly reflected. `ratio` is the index of refraction before the surface over that after it.
/// Error under 1e-6 a part for a ratio up to 0.9; it grows near the critical angle.
fn refract(incident: number, normal: number, ratio: float) {
    let facing = dot(normal, incident)
    let square = 1 - ratio * ratio * (1 - facing * facing)
    return (ratio * incident - (ratio * facing + sqrt(square)) * normal) * float(square >= 0)
}

fn clamp_length(v: vec3, limit: float | none) {
    if limit == none {
        return v
    }
    let square = dot(v, v)
    return square > limit * limit ? v * (limit / sqrt(square)) : v
}
