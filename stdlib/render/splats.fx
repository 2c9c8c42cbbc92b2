// Point splats: opaque primitives that are too small and too many for tile lists.
//
// Each goes straight to the samples that it covers, where an integer maximum finds the nearest and
// a minimum its number.

import std.render.primitives (
    Footprint, OpaquePrimitives, Sample, bind_pixel, primitive_index, sample_offsets,
)
import std.render.region (pixel_index, region_origin, region_size)

/// The widest opaque points that are drawn as point splats, in screen pixels.
max_splat_size = 2

// The nearest splat at each sample of each pixel.
private record SplatBuffer(
    inverse_depth: array, // of int: the float's bits
    index: array, // of int: its number
)

// An item tests the samples in two by two pixels.
private fn scatter_splats(solid: OpaquePrimitives, count: int, width: float) {
    let center = solid.splat.center
    let across = max(int(ceil(width / 2)), 1)
    let size = region_size.x * region_size.y * len(sample_offsets)
    let hits = fn(item) {
        let index = across == 1 ? item : div(item, across * across)
        let block = across == 1 ? ivec2(0) : (item % across, div(item, across) % across)
        let own = bind(record(center: center, box: solid.footprint), primitive_index, index)
        let low = own.center + (0.5 - across)
        let first = fn(k) => ivec2(floor(low - sample_offsets[k])) - region_origin + 2 * block
        return flatten([
            for k in 0..len(sample_offsets): [
                for step in [(0, 0), (1, 0), (0, 1), (1, 1)]:
                    splat_hit(solid, index, own.box, first(k) + ivec2(step), k)
            ]
        ])
    }
    let items = count * across * across
    let inverse_depth = scatter(size, .max, items, fn(item) {
        return [for hit in hits(item): record(at: hit.at, value: hit.bits)]
    })
    let index = scatter(size, .min, items, fn(item) {
        let won_at = fn(hit) => inverse_depth[hit.at] == hit.bits ? hit.at : -1
        return [for hit in hits(item): record(at: won_at(hit), value: hit.index)]
    })
    return SplatBuffer(inverse_depth, index)
}

// Positive floats are in the same order as their bits.
private fn splat_hit(solid: OpaquePrimitives, index: int, box: Footprint, at: ivec2, sample: int) {
    let bits = floatBitsToInt(bind_pixel(solid.inverse_depth, index, at, sample_offsets[sample]))
    let is_hit = bits > 0 && box.columns != 0 && all(at >= 0) && all(at < region_size)
    return record(at: is_hit ? sample_place(at, sample) : -1, bits: bits, index: index)
}

private fn sample_place(at: ivec2, sample: int) {
    return (at.x + at.y * region_size.x) * len(sample_offsets) + sample
}

/// Opaque primitives that have a Splat, with the nearest at each sample `resolved`. It costs two
/// scatters over the primitives, and two ints for each sample of the region.
fn resolve_splats(
    solid: OpaquePrimitives,
    count: int, // only the first so many are drawn
    width: float, // of the widest, in picture pixels
) -> OpaquePrimitives {
    let winners = scatter_splats(solid, count, width)
    let place = fn(k) => sample_place(pixel_index, k)
    return with(
        solid,
        resolved: [
            for k in 0..len(sample_offsets): Sample(
                intBitsToFloat(max(winners.inverse_depth[place(k)], 0)),
                winners.index[place(k)],
            )
        ],
    )
}
