// An overview: the whole frame averaged into a small picture, for effects that need all of it.
//
// Its height does not follow the frame's, so what is made of it looks the same at any size. A frame
// in regions keeps it from a prepass: see request.fx.

import std.core.intrinsics (carried_over)
import std.render.line_filters (downsample_line, filter_taps)
import std.render.region (is_whole_frame, region_origin, region_size)
import std.render.view (resolution)

private overview_rows = 180

private fn tent(x: float) => max(1 - abs(x), 0)

// The mean of `read(at)` in those of `count` rows that this band of the prepass reaches, at the
// frame's width. They lie in a ring. One that needs more of the frame holds its sum so far, and the
// next band goes on from that, so the bands change no bit.
private fn gather_rows(read: function, count: int, band: ivec2) {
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
                    total += read((at.x, y - region_origin.y)) * taps.weight(tap)
                }
                weights += taps.weight(tap)
            }
            return total * (taps.pixel(taps.count - 1) < band.y ? 1 / weights : 1)
        })
        return [rows, rows]
    })
}

// `before`, with the rows that this band of the prepass completes.
private fn add_band(before: array, read: function, band: ivec2) {
    let size = extent(before)
    let rows = gather_rows(read, size.y, band)
    let means = map(size, fn(at) {
        let down = filter_taps(resolution.y, size.y, at.y, tent, 1)
        let last = down.pixel(down.count - 1)
        if last < band.x || last >= band.y {
            return before[at]
        }
        let across = filter_taps(resolution.x, size.x, at.x, tent, 1)
        return downsample_line(fn(x) => rows[x, at.y % extent(rows).y], across)
    })
    return means
}

/// The overview of a frame, as an array of vec3 that is 180 rows high. Until its prepass ends, it
/// has the rows that have been found so far. It costs one pass over the frame, and a small one.
fn gather_overview(
    read: function, // fn(index) => the vec3 of a pixel of the region
    band: ivec2, // from `prepass_rows`
) -> array {
    let columns =
        clamp(int(overview_rows * resolution.x / resolution.y + 0.5), 1, 8 * overview_rows)
    let size = ivec2(columns, min(resolution.y, 1) * overview_rows)
    return carried_over(!is_whole_frame(), map(size, fn(at) => vec3(0)), fn(before) {
        let gathered = add_band(before, read, band)
        return [gathered, gathered]
    })
}

/// An array that is made from an overview. It is worked out once a frame, as the prepass ends.
fn keep_summary(
    summary: array, // of vec3, in two dimensions
    band: ivec2, // from `prepass_rows`
) -> array {
    let size = extent(summary)
    return carried_over(!is_whole_frame(), map(size, fn(at) => vec3(0)), fn(before) {
        let kept = map(size, fn(at) => band.y == resolution.y ? summary[at] : before[at])
        return [kept, kept]
    })
}
