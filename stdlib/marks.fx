// What points, lines and glyphs have in common: paint, and edges that can be blended or opaque.

// Premultiplied. `strength` is what fading leaves, and darkens what cannot be seen through.
private fn paint(color: color, opacity: float, strength: float, blend: enum) {
    let alpha = (blend == .opaque ? 1 : clamp(color.a * opacity)) * clamp(strength)
    return vec4(color.rgb * alpha, blend == .alpha ? alpha : 0)
}

private fn leaves_a_mark(paint: vec4, blend: enum) => blend == .opaque || any(paint != 0)

// What is left of a mark at some depth. It fades from half the distance of what the camera looks at
// to one and a half times that.
private fn distance_fade(depth: float, fade: float) {
    return surely(fade == 0) ? 1 :
        1 - fade * clamp(depth * (1 / max(view.distance, 1e-20)) - 0.5)
}

// Picture pixels to a unit of size, at a place that was `projected`.
private fn size_scale(space: enum, seen) => space == .world ? seen.scale : pixel_scale()

// Gives `record(radius, share)`: how far the lens spreads a blended mark of some radius, and its
// own share of that. What is opaque is blurred later, in the picture.
private fn defocused(radius: float, nearness: float, blend: enum) {
    if blend == .opaque || view.aperture == 0 {
        return record(radius: radius, share: 1.0)
    }
    let spread = length((radius, blur_radius(nearness, view)))
    return record(radius: spread, share: spread > 0 ? radius / spread : 1)
}

// How much of a pixel is covered, if its centre is `inside` an edge by so many pixels. An opaque
// mark is tested at several samples instead, each of which is in or out.
private fn edge_coverage(inside: float, blend: enum) {
    return blend == .opaque ? float(inside > 0) : clamp(inside + 0.5)
}

// The same for a line. One under a pixel wide is drawn that wide and fainter, to keep its energy.
private fn stroke_coverage(distance: float, width: float, blend: enum) {
    if blend == .opaque {
        return edge_coverage(0.5 * width - distance, blend)
    }
    return edge_coverage(0.5 * max(width, 1) - distance, blend) * min(width, 1)
}

// Expressions of `primitive_index` and `pixel`, as in a Batch.
private record Mark(
    footprint: Footprint,
    paint: vec4,
    coverage: float,
    nearness: float,
    touches: bool = true,
    normal: vec3 = -view.forward,
)

// Whether a block of pixels comes within `reach` of a line, where `distance` is that of its
// middle, and `slope` how that changes from pixel to pixel.
private fn touches_strip(distance: float, slope: vec2, reach: float) {
    return abs(distance) <= reach + dot(abs(slope), pixel_reach)
}

// `item` is the id of a mark's particle.
private fn marks(
    const count: int,
    mark: Mark,
    item: int,
    blend: enum,
    const tiles: float = 4,
) {
    let box = mark.footprint
    let probe = Probe(normal: mark.normal, item: item)
    if blend == .opaque {
        let nearness = mark.coverage > 0 ? mark.nearness : 0
        let solid = Solid(count, box, mark.paint.rgb, nearness, mark.touches, tiles, probe: probe)
        return Layer(solids: solid)
    }
    let covered = mark.paint * mark.coverage
    let fragment = blend == .add ? vec4(covered.rgb, 0) : covered
    return Layer(batches: Batch(count, box, fragment, mark.nearness, mark.touches, tiles, probe))
}

// The id of the particle that `primitive_index` belongs to, where each has so many primitives.
private fn owner_id(source: Source, each: int = 1) {
    return source.particles[div(primitive_index, each)].id
}
