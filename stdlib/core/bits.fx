// Bits of ints.

/// How many bits tell `count` things apart.
fn bits_for(const count: int) {
    return len([for bit in 0..31 if (1 << bit) < count: bit])
}

fn low_bits(value: number, count: int) => value & ((1 << count) - 1)
