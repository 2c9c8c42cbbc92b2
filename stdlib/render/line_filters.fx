// Filters that shrink a line of pixels.

/// In proportion to the cubic B-spline, which is near enough to a Gaussian to be round in two axes.
fn bell(x: float) -> float {
    let outer = max(2 - abs(x), 0)
    let inner = max(1 - abs(x), 0)
    return outer * outer * outer - 4 * inner * inner * inner
}

/// The pixels of a line of `source` that a filter takes for pixel `i` of `count`, as
/// `record(count, pixel, weight)`. The filter is 0 past `reach` pixels of the coarser line, and the
/// line's ends extend outward.
fn filter_taps(source: int, count: int, i: int, filter: function, reach: float) {
    let width = max(source / count, 1)
    let center = (i + 0.5) * (source / count) - 0.5
    let first = int(ceil(center - reach * width))
    return record(
        count: int(ceil(2 * reach * width)),
        pixel: fn(tap) => clamp(first + tap, 0, source - 1),
        weight: fn(tap) => filter((first + tap - center) * (1 / width)),
    )
}

/// The weighted mean of some `filter_taps`, where `read(j)` gives pixel j.
fn downsample_line(read: function, taps: record) {
    var total = vec3(0)
    var weights = 0.0
    for tap in range(0, taps.count) {
        total += read(taps.pixel(tap)) * taps.weight(tap)
        weights += taps.weight(tap)
    }
    return total * (1 / weights)
}
