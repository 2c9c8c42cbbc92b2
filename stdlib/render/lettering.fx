// Text, drawn from its outlines.
//
// A pixel gets the exact area of a glyph that lies in it, so text is as sharp at any size.
//
// Lengths are in units of `em`, with y down, and a word often holds a pair of them. An outline is
// its number of curves, its ink's range of x and of y, and then three words for each quadratic
// curve: x at both ends, y at both ends, and the control point. No curve turns back in x or y.
//
// A lettering is a whole text. It starts with the corner and the size of a grid of cells an em
// wide, and how many entries come before each cell's, and in all. An entry is the x, y and outline
// of a glyph that is near that cell. Outlines are found from the lettering's own first word.
// Contours do not overlap: the compiler has cut away what would.

import std.core.intrinsics (primitive)

/// How many units of a lettering make an em.
em = 4096

/// A text that has been set, as outlines.
record Lettering(
    words: array, // of int
    first: int, // the word at which it starts
)

private fn unpack_pair(word: int) => vec2((word << 16) >> 16, word >> 16)

// Where a curve that starts at 0, as 2 lead t + bend t^2, gets to `goal`. `way` is its direction.
private fn solve_curve(lead: float, bend: float, way: float, goal: float) {
    let root = primitive(.fsqrt, max(lead * lead + bend * goal, 0))
    return clamp(goal * way / max(abs(lead) + root, 1e-9))
}

// The area of a box that is left of a curve, with the sign of the curve's direction in y. The curve
// starts at 0. It enters the box's rows at `enter`, and leaves them at `leave`.
private fn area_beside(control: vec2, end: vec2, enter: float, leave: float, sides: vec2) {
    let bend = end - 2 * control
    let way = vec2(end.x < 0 ? -1 : 1, end.y < 0 ? -1 : 1)
    let point = fn(t) => (2 * control + bend * t) * t
    let rows = [for y in [enter, leave]: solve_curve(control.y, bend.y, way.y, y)]
    let xs = [for t in rows: clamp(point(t).x, sides.x, sides.y)]
    let ts = [
        for x in xs: clamp(solve_curve(control.x, bend.x, way.x, x), rows[0], rows[1])
    ]
    let ys = [for t in ts: point(t).y]
    let widths = [for x in xs: x - sides.x]
    let chord = (widths[0] + widths[1]) * 0.5 * (ys[1] - ys[0])
    let span = ts[1] - ts[0]
    let bulge = span * span * span * ((control.x * bend.y - bend.x * control.y) * (1 / 3))
    return widths[0] * (ys[0] - enter) + chord + bulge + widths[1] * (leave - ys[1])
}

// The area of an outline in the box from `low` to `high`: the signed sum of that beside each curve.
private fn outline_area(words: array, first: int, low: vec2, high: vec2) {
    let across = unpack_pair(words[first + 1])
    let down = unpack_pair(words[first + 2])
    var area = 0.0
    if high.x > across.x && low.x < across.y && high.y > down.x && low.y < down.y {
        for curve in range(first + 3, first + 3 + 3 * words[first], 3) {
            let ys = unpack_pair(words[curve + 1])
            if max(ys.x, ys.y) > low.y && min(ys.x, ys.y) < high.y {
                let xs = unpack_pair(words[curve])
                let held = clamp(ys, low.y, high.y)
                var beside =
                    min(xs.x, xs.y) >= high.x ? (held.y - held.x) * (high.x - low.x) : 0
                if max(xs.x, xs.y) > low.x && min(xs.x, xs.y) < high.x {
                    let start = vec2(xs.x, ys.x)
                    beside = area_beside(
                        unpack_pair(words[curve + 2]) - start,
                        vec2(xs.y, ys.y) - start,
                        held.x - start.y,
                        held.y - start.y,
                        vec2(low.x, high.x) - start.x,
                    )
                }
                area += beside
            }
        }
    }
    return abs(area)
}

// Rounding leaves a trace in the sum where there is no ink, and takes one from where all is ink.
private fn ink_share(area: float, pixel: vec2) {
    let share = area * (1 / (pixel.x * pixel.y))
    return share < 0.001 ? 0 : share > 0.999 ? 1 : share
}

/// How much of a pixel one glyph covers. It loops over the glyph's curves.
fn letter_coverage(
    words: array, // of int
    first: int, // the word at which its outline starts
    at: vec2, // the pixel's centre, in units of `em`
    pixel: vec2, // its size, in those units
) -> float {
    return ink_share(outline_area(words, first, at - pixel * 0.5, at + pixel * 0.5), pixel)
}

/// How much of a pixel a whole text covers. It loops over the curves of the glyphs near the pixel.
/// Their areas are added, so no seam shows between letters that join.
fn lettering_coverage(
    words: array, // of int
    first: int, // the word at which its lettering starts
    at: vec2, // the pixel's centre, in units of `em`
    pixel: vec2, // its size, in those units
) -> float {
    let corner = vec2(words[first], words[first + 1])
    let cells = ivec2(words[first + 2], words[first + 3])
    let cell = clamp(ivec2((at - corner) * (1 / em)), 0, cells - 1)
    let list = first + 4 + cell.x + cell.y * cells.x
    var area = 0.0
    for i in range(words[list], words[list + 1], shared: true) {
        let entry = first + 5 + cells.x * cells.y + 3 * i
        let own = at - vec2(words[entry], words[entry + 1])
        area +=
            outline_area(words, first + words[entry + 2], own - pixel * 0.5, own + pixel * 0.5)
    }
    return ink_share(area, pixel)
}
