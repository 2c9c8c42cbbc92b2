// Sorts primitives into screen tiles, and walks the list of a pixel's tile.
//
// A primitive is listed once for each tile that it touches, and a stable sort by tile keeps their
// order. The lists have a fixed capacity: when 16-pixel tiles would overflow it, the frame uses the
// smallest larger ones that do not. One tile over the whole frame always fits, so nothing is
// dropped.

import std.core.list (branch_by_range)
import std.core.reduce (first_that_fits)
import std.core.rows (stored)
import std.render.batches (PrimitiveTable)
import std.render.primitives (
    BlendedPrimitives, Footprint, OpaquePrimitives, first_pixel, last_pixel, raster_place,
    pixel_reach, primitive_index,
)
import std.render.region (frame_pixel, pixel_index, region_origin, region_size)

private tile_bits = 4

// How many times a tile's side may be doubled. The last covers any frame.
private tile_levels = [0, 1, 2, 3, 4, 5, 11]

// The part of a footprint that is in the region, from its corner.
private fn within_region(box: Footprint) {
    let from = max(first_pixel(box) - region_origin, 0)
    let to = min(last_pixel(box) + 1 - region_origin, region_size)
    let spans = all(from < to) ? from | (to << 16) : 0
    return Footprint(spans.x, spans.y, box.depth)
}

// An empty footprint ends before it starts, and so spans nothing.
private fn tile_span(box: Footprint, level: int) {
    let bits = tile_bits + level
    return (last_pixel(box) >> bits) - (first_pixel(box) >> bits) + 1
}

private fn tiles_touched(box: Footprint, level: int) {
    let span = tile_span(box, level)
    return span.x * span.y
}

// A tile is two blocks wide and sixteen high, and each block has a bit.
private fn block_bit(at: ivec2, level: int) {
    let row = (at.y >> level) & 15
    let half = (at.x >> (level + 3)) & 1
    return (1 << (2 * row)) << half
}

private fn blocks_in(box: Footprint, tile: ivec2, level: int) {
    let first = max((first_pixel(box) >> level) - (tile << tile_bits), 0)
    let last = min((last_pixel(box) >> level) - (tile << tile_bits), 15)
    let halves = (first.x < 8 ? int(0x55555555) : 0) | (last.x >= 8 ? int(0xaaaaaaaa) : 0)
    let rows = (4 << (2 * last.y)) - (1 << (2 * first.y))
    return rows & halves
}

// Here each lane has a primitive, so this costs far less than letting the pixels find out.
private fn blocks_touched(
    batch: BlendedPrimitives | OpaquePrimitives,
    index: int,
    tile: ivec2,
    level: int,
) {
    if surely(batch.touches) {
        return -1
    }
    let size = vec2(8, 1) * (1 << level)
    let corner = vec2(frame_pixel(tile << (tile_bits + level)))
    // Solids are sampled about the centres of pixels, and the rest at them.
    let inset = type_of(batch) == "OpaquePrimitives" ? 0.0625 : 0.4375
    var blocks = 0
    for row in range(0, 16) {
        for half in 0..2 {
            let place = [index, corner + (half + 0.5, row + 0.5) * size, size / 2 - inset]
            let is_touched =
                bind(batch.touches, [primitive_index, raster_place, pixel_reach], place)
            blocks |= is_touched ? 1 << (2 * row + half) : 0
        }
    }
    return blocks
}

/// The primitives that touch each tile of the region.
record TileLists(
    entries: array, // a primitive's number and the blocks that it touches, tile by tile
    starts: array, // of int: where each tile's entries start
    boxes: array, // of Footprint: each primitive's
    level: int, // a tile is 16 << level pixels wide
    across: int, // tiles in a row
)

// A primitive, and a bit for each block of the tile that it touches.
private record TileEntry(primitive: int = 0, blocks: int = 0)

/// Bins primitives into tiles, in their layers' order or from far to near. It costs a few
/// passes over the primitives and a sort if `is_far_to_near`; then a few and a `bins` over the
/// entries, of which there are count * tiles for each batch.
fn tile_lists(primitives: PrimitiveTable, is_far_to_near: bool) -> TileLists {
    let batches = primitives.kinds
    let counts = [for batch in batches: batch.count]
    let count = sum(counts)
    // From here on only `touches` depends on the kinds, so most kernels are those of every scene.
    let boxes = stored(map(count, fn(i) => branch_by_range(counts, i, fn(k, index) {
        return bind(batches[k].footprint, primitive_index, index)
    })))
    let grid = (region_size + (1 << tile_bits) - 1) >> tile_bits
    let room = sum([for batch in batches: int(batch.count * max(batch.tiles, 1))])
    let capacity = room + (is_far_to_near ? 4 : 12) * grid.x * grid.y
    let cost = fn(i, level) => tiles_touched(within_region(boxes[i]), level)
    let levels = first_that_fits(count, tile_levels, cost, capacity)
    let level = levels[0]
    let far_to_near =
        sort(map(count, fn(n) => ~floatBitsToUint(boxes[primitives.number_of(n)].depth)))
    let ranked = fn(rank) => primitives.number_of(is_far_to_near ? far_to_near[rank] : rank)
    let spread = expand(map(count, fn(rank) => cost(ranked(rank), level)), capacity)
    let pairs = map(capacity, fn(slot) {
        let rank = spread.owners[slot]
        if rank >= count {
            return record(tile: -1, entry: TileEntry())
        }
        let primitive = ranked(rank)
        let box = within_region(boxes[primitive])
        let nth = slot - spread.starts[rank]
        let width = tile_span(box, level).x
        let row = int((nth + 0.5) / width)
        let tile = (first_pixel(box) >> (tile_bits + level)) + (nth - row * width, row)
        let touched = branch_by_range(counts, primitive, fn(k, index) {
            return blocks_touched(batches[k], index, tile, level)
        })
        let entry = TileEntry(primitive, blocks_in(box, tile, level) & touched)
        return record(tile: entry.blocks != 0 ? tile.x + tile.y * grid.x : -1, entry: entry)
    })
    let tiles = bins(pairs.tile, grid.x * grid.y)
    let entries = map(capacity, fn(slot) {
        return slot < tiles.starts[grid.x * grid.y] ? pairs.entry[tiles.order[slot]] : TileEntry()
    })
    return TileLists(entries, tiles.starts, boxes, level, grid.x)
}

// Whether a footprint touches the block of the smallest size that holds a pixel. Rounding may let a
// primitive leave a trace just outside its footprint, and that must not depend on the tiles' size,
// which differs from region to region.
private fn reaches(box: Footprint, at: ivec2) {
    let block = ivec2(at.x >> 3, at.y)
    let first = (first_pixel(box) - region_origin) >> ivec2(3, 0)
    let last = (last_pixel(box) - region_origin) >> ivec2(3, 0)
    return all(block >= first) && all(block <= last)
}

/// Folds over the primitives near `pixel_index`, in order. A pixel loops over its tile's list.
fn fold_over_tile(
    lists: TileLists,
    first, // the value to start from, a constant
    visit: function, // fn(value, primitive): the next value
    finish: function, // fn(value): the result
) {
    let place = (pixel_index >> tile_bits) >> lists.level
    let tile = place.x + place.y * lists.across
    let from = lists.starts[tile]
    let to = lists.starts[tile + 1]
    if from == to {
        return finish(first)
    }
    let block = block_bit(pixel_index, lists.level)
    var value = first
    for i in range(from, to, shared: true) {
        let entry = lists.entries[i]
        if (entry.blocks & block) != 0 {
            let next = visit(value, entry.primitive)
            let kept = reaches(lists.boxes[entry.primitive], pixel_index) ? next : value
            value = lists.level == 0 ? next : kept
        }
    }
    return finish(value)
}
