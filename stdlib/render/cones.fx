// Passes over squares of pixels, from coarse to fine, that find how far their rays can skip.

import std.core.intrinsics (as_data)
import std.core.math (far_distance)
import std.core.rows (stored)
import std.geometry.shape (BoundingSphere, Shape)
import std.render.march (
    Frustum, clearance, distance_at, hit_pixels, ray_point, ray_span, ray_through, ray_width,
)
import std.render.primitives (sample_offsets)
import std.render.region (region_cells, region_origin, region_size)

// Where a square of pixels is in an array of those that the region touches. A square is 1 << bits
// pixels wide, and is named by its place in the whole frame. They are stored in blocks of 4 by 4,
// so that the rays in a vector's lanes lie close together, and take about as many steps.
private fn square_index(bits: int, square: ivec2) {
    let blocks = region_cells(4 << bits)
    let block = (square >> 2) - blocks.first
    let within = square & 3
    return (block.x + block.y * blocks.size.x) * 16 + within.x + within.y * 4
}

/// A pixel's element in an array that `trace_squares` fills.
fn pixel_element(found: array, pixel: ivec2) -> float => found[square_index(0, pixel)]

/// Gives `record(count, element)`, for the `map` of a float for each square of pixels.
fn trace_squares(
    bits: int, // a square is 1 << bits pixels wide
    starts: array, // how far each square four times as wide is clear, or `far_distance`
    empty: float, // the result where there is nothing to hit
    trace: function, // fn(square, a depth that is known to be clear): a float
) {
    let blocks = region_cells(4 << bits)
    let first = region_origin >> bits
    let last = (region_origin + region_size - 1) >> bits
    let element = fn(i) {
        let row = div(i >> 4, blocks.size.x)
        let block = blocks.first + ((i >> 4) - row * blocks.size.x, row)
        let from = starts[square_index(bits + 2, block)]
        if from >= far_distance {
            return empty
        }
        let square = block * 4 + (ivec2(i, i >> 2) & 3)
        return all(square >= first) && all(square <= last) ? trace(square, from) : empty
    }
    return record(count: blocks.size.x * blocks.size.y * 16, element: element)
}

// For each square of pixels, the depth before which no ray through one of their first samples hits,
// or `far_distance` if none does. A cone stops where it stops gaining, or after 48 steps.
private fn cone_march(frustum: Frustum, shape: Shape, bits: int, starts: array) {
    let side = 1 << bits
    let pixels = (side - 1) * 0.7072
    let farthest = frustum.standoff + frustum.horizon
    let padded = BoundingSphere(
        frustum.bound.center,
        frustum.bound.radius + farthest * frustum.spread * (pixels + hit_pixels),
    )
    let squares = trace_squares(bits, starts, far_distance, fn(square, from) {
        let ray = ray_through(frustum, (square + 0.5) * side + sample_offsets[0], pixels)
        let span = ray_span(ray, padded, frustum.horizon)
        // Off the camera's axis, one side of the cone's section leans ahead by this share.
        let along = (dot(ray.direction, frustum.right), dot(ray.direction, frustum.down))
        let lean = length(along * (1 / frustum.spread)) * ray.stretch
        let upright = sqrt(1 - lean * lean)
        var t = max(from, span.from)
        if t <= span.to {
            for iteration in range(0, 48) {
                let here = distance_at(shape.distance, ray_point(ray, t))
                let width = ray_width(ray, t + max(clearance(shape, here), 0))
                let free = clearance(shape, here - width * (hit_pixels / pixels))
                // As far as the section stays in the free ball, whose square could overflow.
                let step =
                    sqrt(free - width * upright) * sqrt(free + width * upright) - width * lean
                t += max(step, 0) * ray.stretch
                if step < 0.5 * width || t > span.to {
                    break
                }
            }
        }
        return t > span.to ? far_distance : t
    })
    let depths = map(squares.count, squares.element)
    return depths
}

/// The `starts` of `trace_squares` for single pixels. It costs two passes of one kernel, over
/// squares of 16 pixels and then of 4. The first reads outside its array, and so starts at 0.
fn clear_depths(frustum: Frustum, shape: Shape) -> array {
    let coarse = cone_march(frustum, shape, as_data(4), stored(map(1, fn(i) => 0.0)))
    return cone_march(frustum, shape, as_data(2), coarse)
}
