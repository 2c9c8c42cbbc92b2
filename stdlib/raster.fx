// The tile rasteriser.
//
// Primitives are sorted far to near, listed once for each tile that they touch, and sorted by tile,
// which keeps that order. Each pixel then walks its tile's list. The lists have a fixed capacity:
// when 16-pixel tiles would overflow it, the frame uses the smallest larger ones that do not. One
// tile over the whole frame always fits, so nothing is dropped, and the pixels are the same.

private tile_bits = 4

// How many times a tile's side may be doubled. The last covers any frame.
private tile_levels = [0, 1, 2, 3, 4, 5, 12]

private fn tile_span(box: Footprint, level: int) {
    return (box.high >> tile_bits + level) - (box.low >> tile_bits + level) + 1
}

private fn tiles_touched(box: Footprint, level: int) => tile_span(box, level).x * tile_span(box, level).y

// The counts are summed as floats, which cannot wrap, with a margin for their rounding.
private fn fitting_level(boxes: array, capacity: int) {
    let last = len(tile_levels) - 1
    let totals = reduce(
        len(boxes),
        fn(i) => [for k in 0..last: float(tiles_touched(boxes[i], tile_levels[k]))],
        [for k in 0..last: 0.0],
        fn(a, b) => [for k in 0..last: a[k] + b[k]],
    )
    return map(1, fn(i) {
        var level = tile_levels[last]
        for back in 1..len(tile_levels) {
            level = totals[0][last - back] <= capacity * 0.999 ? tile_levels[last - back] : level
        }
        return level
    })
}

// Sorts boxes into tiles. Gives `record(entries, starts, tile_of)`: each tile's primitives from far
// to near, where each tile's begin, and a function from a pixel to its tile.
private fn tile_lists(boxes: array) {
    let count = len(boxes)
    let grid = (resolution + (1 << tile_bits) - 1) >> tile_bits
    let capacity = 4 * count + 4 * grid.x * grid.y
    let levels = fitting_level(boxes, capacity)
    let level = levels[0]
    let depths = map(count, fn(i) => ~floatBitsToUint(boxes[i].depth))
    let far_to_near = sort(depths)
    let counts = map(count, fn(rank) => tiles_touched(boxes[far_to_near[rank]], level))
    let spread = expand(counts, capacity)
    let pairs = map(capacity, fn(slot) {
        let rank = spread.owners[slot]
        if rank >= count {
            return record(tile: -1, primitive: 0)
        }
        let primitive = far_to_near[rank]
        let box = boxes[primitive]
        let nth = slot - spread.starts[rank]
        let width = tile_span(box, level).x
        let row = div(nth, width)
        let tile = (box.low >> tile_bits + level) + (nth - row * width, row)
        return record(tile: tile.x + tile.y * grid.x, primitive: primitive)
    })
    let tiles = bins(pairs.tile, grid.x * grid.y)
    let entries = map(capacity, fn(slot) => slot < spread.starts[count] ? pairs.primitive[tiles.order[slot]] : 0)
    let tile_of = fn(at) => (at.x >> tile_bits >> level) + (at.y >> tile_bits >> level) * grid.x
    return record(entries: entries, starts: tiles.starts, tile_of: tile_of)
}

// A function from a pixel to what the layers put there: a premultiplied colour.
private fn rasterised(layers: list) {
    let batches = flatten([for layer in layers: [for batch in layer.batches if batch.count > 0: batch]])
    if len(batches) == 0 {
        return fn(at) => vec4(0)
    }
    let counts = [for batch in batches: batch.count]
    let boxes = map(sum(counts), fn(i) {
        return among(counts, i, fn(k, index) => bind(selected_footprint(batches[k]), primitive_index, index))
    })
    let lists = tile_lists(boxes)
    return fn(at) {
        let tile = lists.tile_of(at)
        var light = vec4(0)
        for entry in range(lists.starts[tile], lists.starts[tile + 1]) {
            let i = lists.entries[entry]
            let box = boxes[i]
            // These tests are the same across a run of 16 pixels, so the CPU makes them once for it.
            let run = at.x >> tile_bits
            if at.y >= box.low.y && at.y <= box.high.y && run >= box.low.x >> tile_bits && run <= box.high.x >> tile_bits {
                let fragment = among(counts, i, fn(k, index) {
                    return bind(batches[k].fragment, [primitive_index, pixel], [index, vec2(at) + 0.5])
                })
                light = fragment + light * (1 - fragment.a)
            }
        }
        return light
    }
}
