// Sorts primitives into screen tiles, and walks the list of a pixel's tile.
//
// A primitive is listed once for each tile that it touches, and a stable sort by tile keeps their
// order. The lists have a fixed capacity: when 16-pixel tiles would overflow it, the frame uses the
// smallest larger ones that do not. One tile over the whole frame always fits, so nothing is
// dropped.

private tile_bits = 4

// How many times a tile's side may be doubled. The last covers any frame.
private tile_levels = [0, 1, 2, 3, 4, 5, 11]

// The pixel being drawn.
private pixel_index = signal(ivec2(0))

private fn first_pixel(box: Footprint) => ivec2(box.columns, box.rows) & 65535

private fn last_pixel(box: Footprint) => (ivec2(box.columns, box.rows) >> 16) - 1

// An empty footprint ends before it starts, and so spans nothing.
private fn tile_span(box: Footprint, level: int) {
    let bits = tile_bits + level
    return (last_pixel(box) >> bits) - (first_pixel(box) >> bits) + 1
}

private fn tiles_touched(box: Footprint, level: int) {
    let span = tile_span(box, level)
    return span.x * span.y
}

// An array of one int: the first of some `choices` for which the sum of `cost(item, choice)` over
// `count` items is within `capacity`, or else the last.
private fn first_that_fits(const count: int, choices: list, cost: function, capacity: int) {
    let last = len(choices) - 1
    if last == 0 {
        return table(choices)
    }
    // Floats cannot wrap, and the margin below covers their rounding.
    let totals = reduce(
        count,
        fn(i) => [for k in 0..last: float(cost(i, choices[k]))],
        [for k in 0..last: 0.0],
        fn(a, b) => [for k in 0..last: a[k] + b[k]],
    )
    return map(1, fn(i) {
        var choice = choices[last]
        for back in 1..len(choices) {
            choice = totals[0][last - back] <= capacity * 0.999 ? choices[last - back] : choice
        }
        return choice
    })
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
private fn blocks_touched(batch: Batch | Solid, index: int, tile: ivec2, level: int) {
    if surely(batch.touches) {
        return -1
    }
    let size = vec2(8, 1) * (1 << level)
    let corner = vec2(tile << (tile_bits + level))
    // Solids are sampled about the centres of pixels, and the rest at them.
    let inset = type_of(batch) == "Solid" ? 0.0625 : 0.4375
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

// `entries` holds each tile's primitives, from where `starts` says.
private record TileLists(
    entries: array,
    starts: array,
    level: int,
    across: int, // tiles in a row
    most: int, // no list is longer
    capacity: int,
)

// A primitive, and a bit for each block of the tile that it touches.
private record TileEntry(primitive: int = 0, blocks: int = 0)

private fn tile_lists(batches: list, is_far_to_near: bool) {
    let counts = [for batch in batches: batch.count]
    let count = sum(counts)
    let boxes = map(count, fn(i) {
        return among(counts, i, fn(k, index) => bind(batches[k].footprint, primitive_index, index))
    })
    let grid = (resolution + (1 << tile_bits) - 1) >> tile_bits
    let room = sum([for batch in batches: int(batch.count * max(batch.tiles, 1))])
    let capacity = room + (is_far_to_near ? 4 : 12) * grid.x * grid.y
    let cost = fn(i, level) => tiles_touched(boxes[i], level)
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
        let box = boxes[primitive]
        let nth = slot - spread.starts[rank]
        let width = tile_span(box, level).x
        let row = int((nth + 0.5) / width)
        let tile = (first_pixel(box) >> (tile_bits + level)) + (nth - row * width, row)
        let touched = among(counts, primitive, fn(k, index) {
            return blocks_touched(batches[k], index, tile, level)
        })
        let entry = TileEntry(primitive, blocks_in(box, tile, level) & touched)
        return record(tile: entry.blocks != 0 ? tile.x + tile.y * grid.x : -1, entry: entry)
    })
    let tiles = bins(pairs.tile, grid.x * grid.y)
    let entries = map(capacity, fn(slot) {
        return slot < tiles.starts[grid.x * grid.y] ? pairs.entry[tiles.order[slot]] : TileEntry()
    })
    return TileLists(entries, tiles.starts, level, grid.x, count, capacity)
}

// Folds `visit(value, primitive, at)` over a run of entries, for those that touch the block of the
// pixel `at`.
private fn fold_entries(lists: TileLists, from: int, to: int, at: ivec2, first, visit: function) {
    let block = block_bit(at, lists.level)
    var value = first
    for i in range(from, to, shared: true) {
        let entry = lists.entries[i]
        if (entry.blocks & block) != 0 {
            value = visit(value, entry.primitive, at)
        }
    }
    return value
}

// Some drivers stop a kernel after 65,535 turns of its loops. So a longer list than this is cut at
// multiples of it, and the whole pieces are folded beforehand, each on its own.
private piece_bits = 13

// A piece has room for a tile of this level. With larger tiles there are fewer, longer pieces.
private piece_level = 1

private fn tile_at(lists: TileLists, at: ivec2) {
    let tile = (at >> tile_bits) >> lists.level
    return tile.x + tile.y * lists.across
}

// Folds `visit` over the primitives near `pixel_index`, in order, starting from `first(at)`, and
// gives `finish` of that. `join(a, b)` must give what folding b's primitives into a would have.
private fn fold_tile(
    lists: TileLists,
    first: function,
    visit: function,
    join: function,
    finish: function,
) {
    let tile = tile_at(lists, pixel_index)
    let from = lists.starts[tile]
    let to = lists.starts[tile + 1]
    if from == to {
        return finish(first(pixel_index))
    }
    if lists.most <= (3 << piece_bits) {
        return finish(fold_entries(lists, from, to, pixel_index, first(pixel_index), visit))
    }
    return finish(fold_by_pieces(lists, from, to, first, visit, join))
}

// Each piece folded for every pixel of the tile that holds it, piece by piece and row by row. A
// tile is `1 << side_bits` pixels wide, and a piece `1 << length_bits` entries long.
private fn folded_pieces(
    lists: TileLists,
    side_bits: int,
    length_bits: int,
    first: function,
    visit: function,
) {
    let area_bits = 2 * (tile_bits + piece_level)
    let most_pieces = (lists.capacity >> piece_bits) + 1
    return map((1 << tile_bits, most_pieces << (area_bits - tile_bits)), fn(place) {
        // A row of the tile takes `1 << run_bits` rows of this array.
        let run_bits = side_bits - tile_bits
        let piece = place.y >> (side_bits + run_bits)
        let start = piece << length_bits
        let end = start + (1 << length_bits)
        let holder = last_not_after(lists.starts, start)
        let corner = (holder % lists.across, div(holder, lists.across)) << side_bits
        let x = place.x + (low_bits(place.y, run_bits) << tile_bits)
        let at = corner + (x, low_bits(place.y >> run_bits, side_bits))
        let is_whole = piece <= (lists.capacity >> length_bits) && end <= lists.starts[holder + 1]
        return fold_entries(lists, start, is_whole ? end : start, at, first(at), visit)
    })
}

// The entries before the first whole piece, then the pieces, then the entries after the last.
private fn fold_by_pieces(
    lists: TileLists,
    from: int,
    to: int,
    first: function,
    visit: function,
    join: function,
) {
    let side_bits = tile_bits + min(lists.level, 8)
    let length_bits = piece_bits + 2 * max(side_bits - tile_bits - piece_level, 0)
    let pieces = folded_pieces(lists, side_bits, length_bits, first, visit)
    let first_piece = (from + (1 << length_bits) - 1) >> length_bits
    let end_piece = to >> length_bits
    let within = low_bits(pixel_index, side_bits)
    let has_pieces = first_piece < end_piece
    var value = first(pixel_index)
    for is_tail in range(0, has_pieces ? 2 : 1) {
        for piece in range(first_piece, is_tail == 1 ? end_piece : 0) {
            let row = (piece << side_bits) + within.y
            value = join(value, pieces[(row << side_bits) + within.x])
        }
        let begin = is_tail == 1 ? end_piece << length_bits : from
        let end = has_pieces && is_tail == 0 ? first_piece << length_bits : to
        value = fold_entries(lists, begin, end, pixel_index, value, visit)
    }
    return value
}
