// What a layer is: batches of primitives, each of which knows how it covers a pixel.

// The centre of the pixel being drawn, in picture pixels from the top left.
private pixel = signal(vec2(0))

// The number of the primitive being drawn, within its batch.
private primitive_index = signal(0)

// The pixels that a primitive may touch, both corners included, and the distance that it sorts by.
// It is not drawn if `high` is under `low`.
private record Footprint(low: ivec2, high: ivec2, depth: float)

// Clips a box about a centre to the picture.
private fn footprint(center: vec2, reach: vec2, depth: float, is_drawn: bool) {
    let low = max(ivec2(ceil(center - reach - 0.5)), 0)
    let high = min(ivec2(floor(center + reach - 0.5)), resolution - 1)
    let is_seen = is_drawn && all(low <= high)
    return Footprint(is_seen ? low : 0, is_seen ? high : -1, depth)
}

// `count` primitives. `footprint` and `fragment` are expressions of `primitive_index`, and the
// second of `pixel` too: its premultiplied colour there, with no alpha for light that only adds.
// `subject` is the particle that the primitive shows, and it is drawn only if `selected` holds
// for that `particle`.
private record Batch(
    const count: int,
    footprint: Footprint,
    fragment: vec4,
    subject: Particle | none = none,
    selected: bool = true,
)

/// Something that a shot draws.
record Layer(batches: [Batch] = [])

private fn layer_where(layer: Layer, condition: bool) {
    return with(layer, batches: [for batch in layer.batches: with(batch, selected: batch.selected && condition)])
}

private fn selected_footprint(batch: Batch) {
    let is_drawn = batch.subject == none ? batch.selected : bind(batch.selected, particle, batch.subject)
    return is_drawn ? batch.footprint : Footprint(0, -1, 0)
}
