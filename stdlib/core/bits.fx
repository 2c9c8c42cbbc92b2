// Counting and masking the bits of ints.

import std.core.math (max)

/// How many bits tell `count` things apart: the ceiling of log2(count), or 0 for a count under 2.
fn bits_for(const count: int) -> int {
    // Arithmetic, not comparisons, so that the bits for a size are a size.
    var bits = 0
    for power in [for bit in 0..31: 1 << bit] {
        bits += ((power - max(count, 0)) >> 31) & 1
    }
    return bits
}

/// The lowest `count` bits of an int or uint, or of each part of a vector of them.
fn low_bits(value: number, count: int) => value & ((1 << count) - 1)
