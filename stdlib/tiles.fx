// Sorts primitives into screen tiles, and walks the list of a pixel's tile.
//
// A primitive is listed once for each tile that it touches, and a stable sort by tile keeps their
// order. The lists have a fixed capacity: when 16-pixel tiles would overflow it, the frame uses the
// smallest larger ones that do not. One tile over the whole frame always fits, so nothing is dropped.

private tile_bits = 4

// How many times a tile's side may be doubled. The last covers any frame.
private tile_levels = [0, 1, 2, 3, 4, 5, 11]

// The pixel being drawn.
private pixel_index = signal(ivec2(0))

private fn first_pixel(box: Footprint) => ivec2(box.columns, box.rows) & 65535

private fn last_pixel(box: Footprint) => (ivec2(box.columns, box.rows) >> 16) - 1

// An empty footprint ends before it starts, and so spans nothing.
private fn tile_span(box: Footprint, level: int) {
    return (last_pixel(box) >> tile_bits + level) - (first_pixel(box) >> tile_bits + level) + 1
}

private fn tiles_touched(box: Footprint, level: int) => tile_span(box, level).x * tile_span(box, level).y

// An array of one int: the first of some `choices` for which the sum of `cost(item, choice)` over
// `count` items is within `capacity`, or else the last.
private fn first_that_fits(const count: int, choices: list, cost: function, capacity: int) -> array {
    // Floats cannot wrap, and the margin below covers their rounding.
    let last = len(choices) - 1
    if last == 0 {
        return table(choices)
    }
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

// Which sixteenths of a tile a footprint touches: rows in the low half, columns in the high half.
private fn touched_parts(box: Footprint, tile: ivec2, level: int) {
    let first = max((first_pixel(box) >> level) - (tile << tile_bits), 0)
    let last = min((last_pixel(box) >> level) - (tile << tile_bits), 15)
    let bits = (2 << last) - (1 << first)
    return bits.y | bits.x << 16
}

// `entries` holds each tile's primitives, from where `starts` says.
private record TileLists(entries: array, starts: array, level: int, across: int, most: int, capacity: int)

private fn tile_lists(batches: list, is_far_to_near: bool) {
    let counts = [for batch in batches: batch.count]
    let count = sum(counts)
    let boxes = map(count, fn(i) {
        return among(counts, i, fn(k, index) => bind(batches[k].footprint, primitive_index, index))
    })
    let grid = (resolution + (1 << tile_bits) - 1) >> tile_bits
    let room = sum([for batch in batches: int(batch.count * max(batch.tiles, 1))])
    let capacity = room + (is_far_to_near ? 4 : 12) * grid.x * grid.y
    let levels = first_that_fits(count, tile_levels, fn(i, level) => tiles_touched(boxes[i], level), capacity)
    let level = levels[0]
    let far_to_near = sort(map(count, fn(i) => ~floatBitsToUint(boxes[i].depth)))
    let ranked = fn(rank) => is_far_to_near ? far_to_near[rank] : rank
    let spread = expand(map(count, fn(rank) => tiles_touched(boxes[ranked(rank)], level)), capacity)
    let pairs = map(capacity, fn(slot) {
        let rank = spread.owners[slot]
        if rank >= count {
            return record(tile: -1, entry: record(primitive: 0, parts: 0))
        }
        let box = boxes[ranked(rank)]
        let nth = slot - spread.starts[rank]
        let width = tile_span(box, level).x
        let row = int((nth + 0.5) / width)
        let tile = (first_pixel(box) >> tile_bits + level) + (nth - row * width, row)
        let entry = record(primitive: ranked(rank), parts: touched_parts(box, tile, level))
        return record(tile: tile.x + tile.y * grid.x, entry: entry)
    })
    let tiles = bins(pairs.tile, grid.x * grid.y)
    let entries = map(capacity, fn(slot) {
        return slot < spread.starts[count] ? pairs.entry[tiles.order[slot]] : record(primitive: 0, parts: 0)
    })
    return TileLists(entries, tiles.starts, level, grid.x, count, capacity)
}

// Folds `visit(value, primitive, at)` over a run of entries, for those near the pixel `at`. The
// tile and the row are the same for 16 pixels side by side, so the CPU tests those once for all.
private fn fold_entries(lists: TileLists, from: int, to: int, at: ivec2, first, visit: function) {
    let part = at >> lists.level & 15
    var value = first
    for i in range(from, to) {
        let entry = lists.entries[i]
        if (entry.parts & 1 << part.y) != 0 {
            if (entry.parts & 65536 << part.x) != 0 {
                value = visit(value, entry.primitive, at)
            }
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
    let tile = at >> tile_bits >> lists.level
    return tile.x + tile.y * lists.across
}

// Folds `visit` over the primitives near `pixel_index`, in order, starting from `first(at)`.
// `join(a, b)` must give what folding b's primitives into a would have.
private fn fold_tile(lists: TileLists, first: function, visit: function, join: function) {
    let tile = tile_at(lists, pixel_index)
    let from = lists.starts[tile]
    let to = lists.starts[tile + 1]
    if lists.most <= 3 << piece_bits {
        return fold_entries(lists, from, to, pixel_index, first(pixel_index), visit)
    }
    let side_bits = tile_bits + min(lists.level, 8)
    let length_bits = piece_bits + 2 * max(side_bits - tile_bits - piece_level, 0)
    let area_bits = 2 * (tile_bits + piece_level)
    let pieces = map((1 << tile_bits, (lists.capacity >> piece_bits) + 1 << area_bits - tile_bits), fn(place) {
        let rows = side_bits - tile_bits
        let start = place.y >> side_bits + rows << length_bits
        let holder = last_not_after(lists.starts, start)
        let corner = (holder % lists.across, div(holder, lists.across)) << side_bits
        let at = corner + (place.x + ((place.y & (1 << rows) - 1) << tile_bits), place.y >> rows & (1 << side_bits) - 1)
        let is_whole = place.y >> side_bits + rows <= lists.capacity >> length_bits &&
            start + (1 << length_bits) <= lists.starts[holder + 1]
        return fold_entries(lists, start, is_whole ? start + (1 << length_bits) : start, at, first(at), visit)
    })
    let first_piece = from + (1 << length_bits) - 1 >> length_bits
    let end_piece = to >> length_bits
    let within = pixel_index & (1 << side_bits) - 1
    let has_pieces = first_piece < end_piece
    var value = first(pixel_index)
    for is_tail in range(0, has_pieces ? 2 : 1) {
        for piece in range(first_piece, is_tail == 1 ? end_piece : 0) {
            value = join(value, pieces[((piece << side_bits) + within.y << side_bits) + within.x])
        }
        let begin = is_tail == 1 ? end_piece << length_bits : from
        let end = has_pieces && is_tail == 0 ? first_piece << length_bits : to
        value = fold_entries(lists, begin, end, pixel_index, value, visit)
    }
    return value
}
