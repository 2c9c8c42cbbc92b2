// Random numbers and low-discrepancy sequences.
//
// They are functions of their arguments alone, so they have no state and no order.

import std.core.exponential (sqrt)
import std.core.math (floatBitsToUint, fract, max, mix, pi)
import std.core.time (time)
import std.core.trigonometry (cos, sin)

/// Hashes a uint, so that each bit of the result depends on all of its bits.
///
/// Example: hash(particle.id) % 4
componentwise fn hash(x: uint) {
    let a = (x ^ (x >> 16)) * 0x7feb352d
    let b = (a ^ (a >> 15)) * 0x846ca68b
    return b ^ (b >> 16)
}

/// The hash of a key, which is itself a hash, and one more word.
///
/// Example: random.hash_combine(hash(7), particle.id)
fn hash_combine(key: uint, x: uint) -> uint => hash(key + (x + 1) * 0x9e3779b9)

/// The `nth` random number of a key, at least 0 and under 1.
///
/// Example: random.random_float(hash(particle.id), 0)
fn random_float(key: uint, nth: int) -> float =>
    float(int(hash_combine(key, nth) >> 8)) * (1 / 16_777_216)

/// A random unit vector, uniform over the sphere. It uses the key's numbers `nth` and `nth` + 1.
///
/// Example: force(20 * random.random_direction(hash(particle.id), 0))
fn random_direction(key: uint, nth: int) -> vec3 {
    let y = 2 * random_float(key, nth) - 1
    let angle = 2 * pi * random_float(key, nth + 1)
    let ring = sqrt(max(1 - y * y, 0))
    return (ring * cos(angle), y, ring * sin(angle))
}

/// The golden ratio, about 1.618.
golden_ratio = (1 + sqrt(5)) / 2

/// The `nth` of `count` unit vectors that a Fibonacci spiral spreads evenly over a sphere.
/// They run down from y = 1 to y = `lowest`, which is -1 for all of the sphere.
fn fibonacci_direction(nth: int, count: int, lowest: float) -> vec3 {
    let y = mix(1, lowest, (nth + 0.5) / max(count, 1))
    let angle = 2 * pi * golden_ratio * nth
    let ring = sqrt(max(1 - y * y, 0))
    return (ring * cos(angle), y, ring * sin(angle))
}

/// A low-discrepancy word for a pixel: the words of any small patch are spread evenly.
/// It is Roberts's R2 sequence, which steps by the plastic number's two ratios.
fn r2_sequence(at: ivec2) -> uint => uint(at.x) * 0xc13fa9a9 + uint(at.y) * 0x91e10da6

/// The 32 bits of one bool, int, uint or float.
fn to_word(x: number) -> uint => type_of(x) == "float" ? floatBitsToUint(x) : uint(x)

private fn hash_number(key: uint, value: number) {
    var mixed = key
    for i in 0..len(value) {
        mixed = hash_combine(mixed, to_word(value[i]))
    }
    return mixed
}

/// A random number, at least 0 and under 1, that depends only on its arguments.
/// They may be any numbers or vectors. `random(7, particle.id)` differs by particle, and
/// `random(7, particle.id, time)` by step too.
///
/// Example: points(swarm, size: 1 + 3 * random(7, particle.id))
fn random(seed: number = 0, identity: number = 0, counter: number = 0) -> float {
    let key = hash_number(hash_number(hash_number(0, seed), identity), counter)
    // After some hours a float cannot tell one step's time from the next, but its fraction can.
    let is_timed = used(time, counter) && type_of(counter[0]) == "float"
    return random_float(is_timed ? hash_number(key, fract(counter)) : key, 0)
}
