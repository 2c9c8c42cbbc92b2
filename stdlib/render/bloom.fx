// Bloom: the light over a threshold, spread at six widths that each double the one before.
//
// It is worked out in a small picture whose height does not follow the frame's, so it looks the
// same at any size. Each resampling goes along one axis, and only the first and last touch the
// frame. A frame in regions keeps that picture from its prepass: see request.fx.

import std.core.intrinsics (carried_over)
import std.render.region (is_whole_frame, pixel_index, region_origin, region_size)
import std.render.view (resolution)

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

// The pixels of a line of `source` that a filter takes for pixel `i` of `count`. It is 0 past
// `reach` pixels of the coarser line, and the line's ends extend outward.
private fn filter_taps(source: int, count: int, i: int, filter: function, reach: float) {
    let width = max(source / count, 1)
    let center = (i + 0.5) * (source / count) - 0.5
    let first = int(ceil(center - reach * width))
    return record(
        count: int(ceil(2 * reach * width)),
        pixel: fn(tap) => clamp(first + tap, 0, source - 1),
        weight: fn(tap) => filter((first + tap - center) * (1 / width)),
    )
}

// Their weighted mean, where `read(j)` gives pixel j.
private fn downsample_line(read: function, taps: record) {
    var total = vec3(0)
    var weights = 0.0
    for tap in range(0, taps.count) {
        total += read(taps.pixel(tap)) * taps.weight(tap)
        weights += taps.weight(tap)
    }
    return total * (1 / weights)
}

// Pixel `i` of `count`, by the quadratic B-spline, from a line of fewer.
private fn upsample_line(read: function, source: int, count: int, i: int) {
    let center = (i + 0.5) * (source / count)
    let nearest = int(center)
    let part = center - nearest
    let before = 0.5 * (1 - part) * (1 - part)
    let after = 0.5 * part * part
    return read(max(nearest - 1, 0)) * before + read(nearest) * (1 - before - after) +
        read(min(nearest + 1, source - 1)) * after
}

private fn downsample(picture: array) {
    let from = extent(picture)
    let to = (from + 1) >> 1
    let rows = map((from.x, to.y), fn(at) {
        return downsample_line(
            fn(y) => picture[at.x, y],
            filter_taps(from.y, to.y, at.y, bell, 2),
        )
    })
    let both = map(to, fn(at) {
        return downsample_line(
            fn(x) => rows[x, at.y],
            filter_taps(from.x, to.x, at.x, bell, 2),
        )
    })
    return both
}

/// A small picture enlarged by a quadratic B-spline, as an expression of `pixel_index`. It costs
/// one pass, over the rows of `small` that are needed.
fn upsample(
    small: array, // a 2D array of vec3
    size: ivec2, // of the whole larger picture
    origin: ivec2, // of the rectangle of it that is wanted
    part: ivec2, // that rectangle's size
) -> vec3 {
    let from = extent(small)
    let count = min(int(part.y * from.y / size.y) + 6, from.y)
    let first = clamp(int(origin.y * from.y / size.y) - 2, 0, from.y - count)
    let rows = map((part.x, count), fn(at) {
        return upsample_line(fn(x) => small[x, first + at.y], from.x, size.x, origin.x + at.x)
    })
    let read = fn(y) => rows[pixel_index.x, y - first]
    return upsample_line(read, from.y, size.y, origin.y + pixel_index.y)
}

// The light over a threshold in those of `count` rows that this band of the prepass reaches, at the
// frame's width. They lie in a ring. One that needs more of the frame holds its sum so far, and the
// next band goes on from that, so the bands change no bit.
private fn bright_rows(picture: array, threshold: float, count: int, band: ivec2) {
    let scale = count / resolution.y
    let ring = min(int(region_size.y * scale + 3 * max(scale, 1)) + 4, count)
    let lowest = max(int(band.x * scale - 1.5 * max(scale, 1)) - 2, 0)
    let size = (region_size.x, ring)
    return carried_over(!is_whole_frame(), map(size, fn(at) => vec3(0)), fn(before) {
        let rows = map(size, fn(at) {
            let row = lowest + (at.y + ring - lowest % ring) % ring
            let taps = filter_taps(resolution.y, count, row, tent, 1)
            var total = taps.pixel(0) < band.x ? before[at] : 0
            var weights = 0.0
            for tap in range(0, taps.count) {
                let y = taps.pixel(tap)
                if y >= band.x && y < band.y {
                    let light = picture[at.x, y - region_origin.y]
                    total += max(light - threshold, 0) * taps.weight(tap)
                }
                weights += taps.weight(tap)
            }
            return total * (taps.pixel(taps.count - 1) < band.y ? 1 / weights : 1)
        })
        return [rows, rows]
    })
}

// `before`, with the rows that this band of the prepass completes.
private fn add_band(before: array, picture: array, threshold: float, band: ivec2) {
    let size = extent(before)
    let rows = bright_rows(picture, threshold, size.y, band)
    let bright = map(size, fn(at) {
        let down = filter_taps(resolution.y, size.y, at.y, tent, 1)
        let last = down.pixel(down.count - 1)
        if last < band.x || last >= band.y {
            return before[at]
        }
        let across = filter_taps(resolution.x, size.x, at.x, tent, 1)
        return downsample_line(fn(x) => rows[x, at.y % extent(rows).y], across)
    })
    return bright
}

// A small picture at all six widths, as an expression of `pixel_index`. `one` is 1 as data.
private fn blur_pyramid(finest: array, one: int) {
    var levels = [for share in bloom_shares: finest]
    for k in 1..len(levels) {
        levels[k] = downsample(levels[k - 1])
    }
    var glow = levels[len(levels) - 1]
    var here = vec3(0)
    for back in 1..len(levels) {
        let k = len(levels) - 1 - back
        let size = extent(levels[k])
        let part = bloom_shares[k] / sum([for j in k..len(levels): bloom_shares[j]]) * one
        here = mix(upsample(glow, size, one - 1, size), levels[k][pixel_index], part)
        glow = map(size, fn(at) => bind(here, pixel_index, at))
    }
    return here
}

/// The bloom of a frame, as a picture 180 rows high. Until its prepass ends, it is the bright
/// light that has been found so far. It costs one pass over the frame, and some twenty over small
/// pictures.
fn bloom_image(
    picture: array, // of vec3: the light in the region
    threshold: float, // only the light over this blooms
    band: ivec2, // from `prepass_rows`
) -> array {
    let columns =
        clamp(int(bloom_rows * resolution.x / resolution.y + 0.5), 1, 8 * bloom_rows)
    // What is scaled by this is data and not code, so that the levels share their kernels.
    let one = min(resolution.y, 1)
    let size = ivec2(columns, one * bloom_rows)
    return carried_over(!is_whole_frame(), map(size, fn(at) => vec3(0)), fn(before) {
        let finest = add_band(before, picture, threshold, band)
        let spread = blur_pyramid(finest, one)
        let glow = map(size, fn(at) {
            if band.y == 0 {
                return before[at]
            }
            return band.y < resolution.y ? finest[at] : bind(spread, pixel_index, at)
        })
        return [glow, glow]
    })
}
