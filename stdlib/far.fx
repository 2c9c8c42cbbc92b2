// Positions with twice a double's precision, for the host alone.

// `high` is the position rounded, and `low` what that lost.
private record Far(high: vec3 = 0, low: vec3 = 0)

// Knuth's sum with its rounding error.
private fn exact_sum(a: vec3, b: vec3) {
    let total = a + b
    let taken = total - a
    return Far(total, (a - (total - taken)) + (b - taken))
}

private fn far_plus(far: Far, offset: vec3) {
    let rough = exact_sum(far.high, offset)
    return exact_sum(rough.high, rough.low + far.low)
}

private fn far_negated(far: Far) => Far(-far.high, -far.low)

private fn far_minus(a: Far, b: Far) => far_plus(far_plus(a, -b.high), -b.low).high

// As a position that floats can work with. What is beyond that keeps its direction, and is far too
// small to see unless it is a point.
private fn in_reach(far: Far) => far.high * min(1e27 / max(largest_part(far.high), 1), 1)
