// Counting and masking the bits of ints.

/// How many bits tell `count` things apart: the ceiling of log2(count), or 0 for a count under 2.
fn bits_for(const count: int) -> int {
    return len([for bit in 0..31 if (1 << bit) < count: bit])
}

/// The lowest `count` bits of an int or uint, or of each part of a vector of them.
fn low_bits(value: number, count: int) => value & ((1 << count) - 1)
