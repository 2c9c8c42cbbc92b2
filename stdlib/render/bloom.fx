// The glow of bloom: a small picture spread at six widths that each double the one before.
//
// Each resampling goes along one axis, and only the last touches the frame.

import std.core.image (colors_of)
import std.render.line_filters (bell, downsample_line, filter_taps)
import std.render.region (per_pixel, pixel_index, region_origin, region_size)
import std.render.view (resolution)

// Each width's share of the light, from the narrowest. They add up to 1.
private bloom_shares = [0.24, 0.2, 0.17, 0.15, 0.13, 0.11]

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

// A small picture enlarged by a quadratic B-spline, as an expression of `pixel_index`. It costs
// one pass, over the rows of `small` that are needed.
private fn upsample(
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

/// A small picture of the whole frame, blurred at all six widths. It costs some twenty passes.
fn spread_glow(bright: Image) -> Image {
    // What is scaled by this is data and not code, so that the levels share their kernels.
    let one = min(resolution.y, 1)
    return image_of(map(bright.size, per_pixel(blur_pyramid(colors_of(bright), one))))
}

/// That glow at the frame's size, as an expression of `pixel_index`.
fn enlarge_glow(glow: Image) -> vec3 {
    return upsample(colors_of(glow), resolution, region_origin, region_size)
}
