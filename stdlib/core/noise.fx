// Smooth noise over one to four dimensions.

import std.core.math (all, clamp, floor, fract)
import std.core.random (hash)

private lattice_steps = uvec4(0x8da6b343, 0xd8163841, 0xcb1ab31f, 0x165667b1)

// Blends `at(hash, offset)` smoothly over the corners of the lattice cell around `origin + offset`.
// The origin's whole cells are counted apart, so the host can move it for days with no loss.
private fn blend_corners(origin: number, offset: number, seed: uint, at: function) {
    let p = surely(all(origin == 0)) ? offset : fract(origin) + offset
    let cell = floor(p)
    let inside = p - cell
    let weight = inside * inside * inside * (inside * (inside * 6 - 15) + 10)
    var base = hash(seed)
    for axis in 0..len(p) {
        base += uint(int(cell[axis]) + int(floor(origin[axis]))) * lattice_steps[axis]
    }
    var values = [for corner in 0..(1 << len(p)): corner_value(base, inside, corner, at)]
    for axis in 0..len(p) {
        let blend = fn(low, high) => low + (high - low) * weight[axis]
        values = [for i in 0..(len(values) >> 1): blend(values[2 * i], values[2 * i + 1])]
    }
    return values[0]
}

private fn corner_value(base: uint, inside: number, corner: int, at: function) {
    var key = base
    var offset = inside
    for axis in 0..len(inside) {
        if ((corner >> axis) & 1) == 1 {
            key += lattice_steps[axis]
            offset[axis] -= 1
        }
    }
    return at(hash(key), offset)
}

// The `nth` byte of a hash, from -1 to 1.
private fn signed_byte(bits: uint, nth: int) {
    return (float(int((bits >> (8 * nth)) & 255)) - 127.5) * (1 / 127.5)
}

/// Smooth noise between -1 and 1 over a number or a vector, with features about 1 apart.
///
/// Example: points(swarm, size: 3 + 2 * noise(particle.position / 40))
fn noise(p: number, seed: int = 0) -> float => noise_from(zero_like(p), p * 1.0, seed)

/// Three independent smooth noises between -1 and 1, as a vector.
///
/// Example: force(30 * noise3(vec4(particle.position / 50, time)))
fn noise3(p: number, seed: int = 0) -> vec3 => noise3_from(zero_like(p), p * 1.0, seed)

private fn zero_like(p: number) {
    var zero = p * 1.0
    for axis in 0..len(p) {
        zero[axis] = 0
    }
    return zero
}

/// `noise` at `origin + p`, with no loss of precision however far `origin` drifts with time.
/// Both are floats, or vectors of floats of one size.
///
/// Example: noise.noise_from((time, 0, 0), particle.position / 50, seed: 0)
fn noise_from(origin: number, p: number, seed: int) -> float {
    let slopes = blend_corners(origin, p, seed, fn(bits, offset) {
        var sum = 0.35 * signed_byte(bits * 0x9e3779b9, 3)
        for axis in 0..len(offset) {
            sum += signed_byte(bits, axis) * offset[axis]
        }
        return sum
    })
    return clamp(slopes * 1.3, -1, 1)
}

/// `noise3` at `origin + p`, with no loss of precision however far `origin` drifts with time.
/// Both are floats, or vectors of floats of one size.
fn noise3_from(origin: number, p: number, seed: int) -> vec3 {
    let bytes = blend_corners(origin, p, seed, fn(bits, offset) {
        return vec3(ivec3(uvec3(bits, bits >> 8, bits >> 16) & 255))
    })
    return bytes * (1 / 127.5) - 1
}
