// Operands for the maths tests, the same at any rate.

// Floats in order, as ints.
fn rank(x: float) => floatBitsToInt(abs(x)) * (x < 0 ? -1 : 1)

fn of_rank(rank: int) => intBitsToFloat(abs(rank)) * (rank < 0 ? -1.0 : 1.0)

// A float from `low` to `high`: evenly by value, evenly by exponent, close to a multiple of 1/2 or
// of pi/2, on one, or at an end.
fn operand(key: uint, low: float, high: float) {
    let u = float(hash(key + 1) >> 8) * (1 / 16_777_216)
    let form = hash(key + 2) & 15
    let even = low * (1 - u) + high * u
    let span = uint(rank(high)) - uint(rank(low))
    let spread = of_rank(rank(low) + int(hash(key + 3) % (span + 1)))
    let half = (float(hash(key + 4) & 15) - 8) * 0.5
    let offset = (u - 0.5) * uintBitsToFloat(128 - hash(key + 5) % 24 << 23)
    let near = form < 11 ? half + offset : form < 13 ? half * pi + offset : form < 15 ? half : u < 0.5 ? low : high
    return uintBitsToFloat(floatBitsToUint(clamp(form < 5 ? even : form < 8 ? spread : near, low, high)))
}

// `limits` holds the range of the first operand, then that of the others.
fn operands_of(seed: int, sample: int, limits: vec4) {
    let key = hash(hash(seed) + sample)
    return [for i in 0..6: operand(key + 8 * i, i == 0 ? limits.x : limits.z, i == 0 ? limits.y : limits.w)]
}
