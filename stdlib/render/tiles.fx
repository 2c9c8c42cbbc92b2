// Sorts primitives into screen tiles, and walks the list of a pixel's tile.
//
// A primitive is listed once for each tile that it touches, and a stable sort by tile keeps their
// order. The lists have a fixed capacity: when 16-pixel tiles would overflow it, the frame uses the
// smallest larger ones that do not. One tile over the whole frame always fits, so nothing is
// dropped.

import std.core.bits (low_bits)
import std.core.list (binary_search, branch_by_range)
import std.core.reduce (first_that_fits)
import std.render.primitives (
    BlendedPrimitives, Footprint, OpaquePrimitives, first_pixel, last_pixel, pixel, pixel_reach,
    primitive_index,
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
            let is_touched = bind(batch.touches, [primitive_index, pixel, pixel_reach], place)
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
    const most: int, // no list is longer
    capacity: int, // of `entries`
)

// A primitive, and a bit for each block of the tile that it touches.
private record TileEntry(primitive: int = 0, blocks: int = 0)

/// Bins the primitives of some batches into tiles, in order or from far to near. It costs a few
/// passes over the primitives and a sort if `is_far_to_near`; then a few and a `bins` over the
/// entries, of which there are count * tiles for each batch.
fn tile_lists(batches: [BlendedPrimitives | OpaquePrimitives], is_far_to_near: bool) -> TileLists {
    let counts = [for batch in batches: batch.count]
    let count = sum(counts)
    let boxes = map(count, fn(i) {
        return branch_by_range(
            counts,
            i,
            fn(k, index) => bind(batches[k].footprint, primitive_index, index),
        )
    })
    let grid = (region_size + (1 << tile_bits) - 1) >> tile_bits
    let room = sum([for batch in batches: int(batch.count * max(batch.tiles, 1))])
    let capacity = room + (is_far_to_near ? 4 : 12) * grid.x * grid.y
    let cost = fn(i, level) => tiles_touched(within_region(boxes[i]), level)
    let levels = first_that_fits(count, tile_levels, cost, capacity)
    let level = levels[0]
    let far_to_near = sort(map(count, fn(i) => ~floatBitsToUint(boxes[i].depth)))
    let ranked = fn(rank) => is_far_to_near ? far_to_near[rank] : rank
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
    return TileLists(entries, tiles.starts, boxes, level, grid.x, count, capacity)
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

// Folds `visit(value, primitive, at)` over a run of entries, for those that touch the block of the
// pixel `at`.
private fn fold_entries(lists: TileLists, from: int, to: int, at: ivec2, first, visit: function) {
    let block = block_bit(at, lists.level)
    var value = first
    for i in range(from, to, shared: true) {
        let entry = lists.entries[i]
        if (entry.blocks & block) != 0 {
            let next = visit(value, entry.primitive, at)
            let kept = reaches(lists.boxes[entry.primitive], at) ? next : value
            value = lists.level == 0 ? next : kept
        }
    }
    return value
}

// Some drivers stop a kernel after 65,535 iterations of its loops. So the entries are cut into
// pieces at multiples of 1 << piece_bits, and a list's head, up to the end of its last whole piece,
// is folded beforehand in as many passes as it takes. Each goes on from the last, so the cuts
// change no bit.
private piece_bits = 13

// A pass folds 1 << stride_bits entries, or one piece if that is longer.
private stride_bits = 15

// A piece has room for a tile of this level. With larger tiles there are fewer, longer pieces.
private piece_level = 1

private fn tile_at(lists: TileLists, at: ivec2) {
    let tile = (at >> tile_bits) >> lists.level
    return tile.x + tile.y * lists.across
}

// A tile is `1 << side_bits` pixels wide, and a piece `1 << length_bits` entries long. A list's
// whole pieces are those from `first` to just before `end`.
private fn pieces_in(lists: TileLists, from: int, to: int) {
    let side_bits = tile_bits + min(lists.level, 8)
    let length_bits = piece_bits + 2 * max(side_bits - tile_bits - piece_level, 0)
    return record(
        side_bits: side_bits,
        length_bits: length_bits,
        first: (from + (1 << length_bits) - 1) >> length_bits,
        end: to >> length_bits,
    )
}

/// Folds over the primitives near `pixel_index`, in order. A pixel loops over its tile's list.
/// Lists of over 24,576 primitives may take passes of their own first.
fn fold_over_tile(
    lists: TileLists,
    first, // the value to start from, a constant
    visit: function, // fn(value, primitive, at): the next value, at a pixel of the region
    finish: function, // fn(value): the result
) {
    let tile = tile_at(lists, pixel_index)
    let from = lists.starts[tile]
    let to = lists.starts[tile + 1]
    if from == to {
        return finish(first)
    }
    if lists.most <= (3 << piece_bits) {
        return finish(fold_entries(lists, from, to, pixel_index, first, visit))
    }
    let pieces = pieces_in(lists, from, to)
    let within = low_bits(pixel_index, pieces.side_bits)
    let row = (pieces.first << pieces.side_bits) + within.y
    let heads = fold_list_heads(lists, first, visit)
    let has_head = pieces.first < pieces.end
    let head = has_head ? heads[(row << pieces.side_bits) + within.x] : first
    let tail = has_head ? pieces.end << pieces.length_bits : from
    return finish(fold_entries(lists, tail, to, pixel_index, head, visit))
}

// Where `place` lies in the room of a list's first whole piece: the pixel that it stands for, and
// the entries that pass number `pass` folds for it. Anywhere else there are none.
private fn stride_at(lists: TileLists, place: ivec2, pass: int) {
    let sizes = pieces_in(lists, 0, 0)
    // A row of the tile takes `1 << run_bits` rows of the array.
    let run_bits = sizes.side_bits - tile_bits
    let piece = place.y >> (sizes.side_bits + run_bits)
    let start = piece << sizes.length_bits
    let holder = binary_search(lists.starts, start)
    let own = pieces_in(lists, lists.starts[holder], lists.starts[holder + 1])
    let corner = (holder % lists.across, div(holder, lists.across)) << sizes.side_bits
    let x = place.x + (low_bits(place.y, run_bits) << tile_bits)
    let stride = 1 << max(stride_bits - sizes.length_bits, 0)
    let is_head = piece == own.first && piece + pass * stride < own.end
    let from = pass == 0 ? lists.starts[holder] : (piece + pass * stride) << sizes.length_bits
    let to = min(piece + (pass + 1) * stride, own.end) << sizes.length_bits
    return record(
        at: corner + (x, low_bits(place.y >> run_bits, sizes.side_bits)),
        from: is_head ? from : 0,
        to: is_head ? to : 0,
    )
}

// The head of each long list, folded for every pixel of its tile, row by row.
private fn fold_list_heads(lists: TileLists, first, visit: function) {
    let area_bits = 2 * (tile_bits + piece_level)
    let size = (
        1 << tile_bits,
        ((lists.capacity >> piece_bits) + 1) << (area_bits - tile_bits),
    )
    let longest = scatter(1, .max, len(lists.starts) - 1, fn(tile) {
        let length = lists.starts[tile + 1] - lists.starts[tile]
        return record(at: length > (1 << stride_bits) ? 0 : -1, value: length)
    })
    let start = record(
        heads: map(size, fn(place) => first),
        pass: map(1, fn(i) => 0),
        stop: map(1, fn(i) => false),
    )
    return repeat((lists.most >> stride_bits) + 1, start, fn(before) {
        let heads = map(size, fn(place) {
            let own = stride_at(lists, place, before.pass[0])
            return fold_entries(lists, own.from, own.to, own.at, before.heads[place], visit)
        })
        let done = before.pass[0] + 1
        let next =
            map(1, fn(i) => record(pass: done, stop: (done << stride_bits) >= longest[0]))
        return record(heads: heads, pass: next.pass, stop: next.stop)
    }).heads
}
