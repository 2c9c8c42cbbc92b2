// Rasterising more triangles than are worth holding at once.
//
// They are set up and rasterised a batch at a time, into a buffer of the nearest at each sample. So
// memory does not grow with their number, and a frame takes only as many batches as it has.

import std.render.aov (Aov)
import std.render.batches (primitive_table)
import std.render.material (Material)
import std.render.primitives (Footprint, OpaquePrimitives, Sample, nearer_sample, primitive_index)
import std.render.region (per_pixel, pixel_index, region_size)
import std.render.triangles (Triangle, screen_bounds, triangle_solid)
import std.render.view (resolution)
import std.render.visibility (nearest_in_tiles)

/// How many triangles are set up at once.
batch_triangles = 1 << 19

// False if no sample lies within the bounds of these corners, as for most that are under a pixel.
private fn may_cover_sample(corners: list, offsets: list) {
    let bounds = screen_bounds(corners)
    let slack = 0.01 + resolution * 1e-6
    var covers = false
    for offset in offsets {
        let first = ceil(bounds.low - slack - (offset + 0.5))
        covers = covers || all(first <= bounds.high + slack - (offset + 0.5))
    }
    return covers
}

// The solid of the batch of triangles that starts with number `base`.
private fn batch_solid(starts: array, base: int, corners_for, set_up, thin, offsets: list) {
    let owners = len(starts) - 1
    let place = fn(owner) => clamp(starts[owner] - base, 0, batch_triangles)
    let spread = expand(map(owners, fn(i) => place(i + 1) - place(i)), batch_triangles)
    let triangles = map(batch_triangles, fn(slot) {
        let owner = spread.owners[slot]
        if owner >= owners {
            return Triangle()
        }
        let corners = corners_for(owner, base + slot - starts[owner])
        return may_cover_sample(corners, offsets) ? set_up(owner, corners) : Triangle()
    })
    let solid =
        triangle_solid(batch_triangles, triangles[primitive_index], Material(), Aov(), 1.25)
    return thin(spread.owners[primitive_index], solid)
}

/// A list of the nearest triangle, as a Sample, at some samples of `pixel_index`. Each batch costs
/// a `nearest_in_tiles`, and a pass over the region's samples, which are held twice.
fn nearest_in_batches(
    starts: array, // of int: owner i has the triangles from starts[i] to before starts[i + 1]
    capacity: int, // the most triangles in all
    corners_for: function, // fn(owner, nth): the corners of one, in view space
    set_up: function, // fn(owner, corners): its Triangle
    thin: function, // fn(owner, solid): those OpaquePrimitives, less any samples that are left out
    offsets: [vec2], // of the samples, from the pixel's centre
) {
    let total = starts[len(starts) - 1]
    let first = record(
        samples: map(region_size, fn(at) => [for offset in offsets: Sample()]),
        base: map(1, fn(i) => 0),
        stop: map(1, fn(i) => total == 0),
    )
    let last = repeat(div(capacity, batch_triangles) + 1, first, fn(before) {
        let base = before.base[0]
        let solid = batch_solid(starts, base, corners_for, set_up, thin, offsets)
        let merged = nearest_in_tiles(primitive_table(solid), offsets, fn(found) {
            let so_far = before.samples[pixel_index]
            return [
                for k in 0..len(offsets):
                    nearer_sample(so_far[k], with(found[k], shown: base + found[k].shown))
            ]
        })
        let end = base + batch_triangles
        let next = map(1, fn(i) => record(base: end, stop: end >= total))
        return record(
            samples: map(region_size, per_pixel(merged)),
            base: next.base,
            stop: next.stop,
        )
    })
    return last.samples[pixel_index]
}

/// Opaque primitives that show what `nearest_in_batches` found. They are the pixel's samples, of
/// which the first stands for all that show the same triangle.
fn solid_of_samples(
    samples: [Sample],
    shade: function, // fn(number): record(material, aov) of a triangle
) -> OpaquePrimitives {
    let first_like = fn(k) {
        var first = k
        for back in 1..k + 1 {
            first = samples[k - back].shown == samples[k].shown ? k - back : first
        }
        return first
    }
    let shaded = shade(samples[primitive_index].shown)
    let resolved = [for k in 0..len(samples): with(samples[k], shown: first_like(k))]
    return OpaquePrimitives(
        len(samples),
        Footprint(),
        shaded.material,
        0,
        resolved: resolved,
        aov: shaded.aov,
    )
}
