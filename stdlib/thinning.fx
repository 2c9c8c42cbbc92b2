// Opaque things and shadows cannot be blended, so they fade by leaving out samples.

// A pixel's four samples are a quarter of a `turn` apart, as are four pixels together. Within a
// quarter they spread evenly.
private fn thinned(nearness: float, opacity: float, at: ivec2, turn: float) {
    let quarter = uint(int(turn * 4) + (at.x & 1) * 2 + (at.y & 1) * 3)
    let spread = (even_word(at) >> 2) + (quarter << 30)
    return float(int(spread >> 8)) < opacity * 16_777_216 ? nearness : 0
}

// `at` is the place of `pixel_index`.
private fn thinned_solid(solid: Solid, opacity: float, at: ivec2) {
    let thin = fn(own, k) => with(own, nearness: thinned(own.nearness, opacity, at, k / 4))
    return with(
        solid,
        nearness: thinned(solid.nearness, opacity, ivec2(pixel_center), sample_offset.x + 0.375),
        resolved: [for k in 0..len(solid.resolved): thin(solid.resolved[k], k)],
    )
}

private fn with_thinned_shadows(layer: Layer, opacity: float) {
    return with(
        layer,
        casters: [for solid in layer.casters: thinned_solid(solid, opacity, pixel_index)],
        shades: [for shade in layer.shades: thinned(shade, opacity, pixel_index, 0)],
    )
}
