// Bloom: the light over a threshold, spread at six widths that each double the one before.
//
// It is worked out in a small picture whose height does not follow the frame's, so it looks the
// same at any size. Each resampling goes along one axis, and only the first and last touch the
// frame.

private bloom_rows = 180

// Each width's share of the light, from the narrowest. They add up to 1.
private bloom_shares = [0.24, 0.2, 0.17, 0.15, 0.13, 0.11]

private fn tent(x: float) => max(1 - abs(x), 0)

// In proportion to the cubic B-spline, which is near enough to a Gaussian to be round in two axes.
private fn bell(x: float) {
    let outer = max(2 - abs(x), 0)
    let inner = max(1 - abs(x), 0)
    return outer * outer * outer - 4 * inner * inner * inner
}

// Pixel `i` of `count`, from a line of `source` pixels that `read(j)` gives. The filter is 0 past
// `reach` pixels of the coarser line, and the line's ends extend outward.
private fn narrowed_line(read: function, source: int, count: int, i: int, filter, reach: float) {
    let width = max(source / count, 1)
    let center = (i + 0.5) * (source / count) - 0.5
    let first = int(ceil(center - reach * width))
    var total = vec3(0)
    var weights = 0.0
    for tap in range(0, int(ceil(2 * reach * width))) {
        let weight = filter((first + tap - center) * (1 / width))
        total += read(clamp(first + tap, 0, source - 1)) * weight
        weights += weight
    }
    return total * (1 / weights)
}

// Likewise, by the quadratic B-spline, for a line that has fewer pixels than `count`.
private fn widened_line(read: function, source: int, count: int, i: int) {
    let center = (i + 0.5) * (source / count)
    let nearest = int(center)
    let part = center - nearest
    let before = 0.5 * (1 - part) * (1 - part)
    let after = 0.5 * part * part
    return read(max(nearest - 1, 0)) * before + read(nearest) * (1 - before - after) +
        read(min(nearest + 1, source - 1)) * after
}

private fn shrunk(read: function, from: ivec2, to: ivec2, filter: function, reach: float) {
    let rows = map((from.x, to.y), fn(at) {
        return narrowed_line(fn(y) => read((at.x, y)), from.y, to.y, at.y, filter, reach)
    })
    let both = map(to, fn(at) {
        return narrowed_line(fn(x) => rows[x, at.y], from.x, to.x, at.x, filter, reach)
    })
    return both
}

// A small picture at a larger size, as an expression of `pixel_index`.
private fn enlarged(small: array, size: ivec2) {
    let from = extent(small)
    let rows = map((size.x, from.y), fn(at) {
        return widened_line(fn(x) => small[x, at.y], from.x, size.x, at.x)
    })
    return widened_line(fn(y) => rows[pixel_index.x, y], from.y, size.y, pixel_index.y)
}

// The glow at `pixel_index` of a picture of the frame.
private fn glow_of(picture: array, threshold: float) {
    let columns = clamp(int(bloom_rows * resolution.x / resolution.y + 0.5), 1, 8 * bloom_rows)
    // What is scaled by this is data and not code, so that the levels share their kernels.
    let one = min(resolution.y, 1)
    let size = ivec2(columns, one * bloom_rows)
    let finest = shrunk(fn(at) => max(picture[at] - threshold, 0), resolution, size, tent, 1)
    var levels = [for share in bloom_shares: finest]
    for k in 1..len(levels) {
        let finer = levels[k - 1]
        levels[k] = shrunk(fn(at) => finer[at], extent(finer), (extent(finer) + 1) >> 1, bell, 2)
    }
    var glow = levels[len(levels) - 1]
    for back in 1..len(levels) {
        let k = len(levels) - 1 - back
        let own = levels[k]
        let wide = enlarged(glow, extent(own))
        let part = bloom_shares[k] / sum([for j in k..len(levels): bloom_shares[j]]) * one
        glow = map(extent(own), fn(at) => mix(bind(wide, pixel_index, at), own[at], part))
    }
    return enlarged(glow, resolution)
}
