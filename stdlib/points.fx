// Particles as sprites that face the camera.

// A sprite under about a pixel across is drawn that wide and fainter, so that it does not flicker.
private least_radius = 0.75

// How much of a pixel at `offset` from its centre a sprite covers.
private fn sprite_coverage(shape: enum, offset: vec2, radius: float, inverse_square: float) {
    if shape == .square {
        let covered = clamp(radius + 0.5 - abs(offset))
        return covered.x * covered.y
    }
    if shape == .dot {
        return clamp(radius + 0.5 - length(offset))
    }
    let inside = max(1 - dot(offset, offset) * inverse_square, 0)
    return inside * inside * (3 - 2 * inside)
}

/// Draws each particle as a sprite `size` across: in screen pixels, or with `space: .world` in the
/// scene's units. A .soft sprite fades toward its rim.
fn points(
    particles: Particles,
    size: float = 4 in 0..unbounded,
    space: .screen | .world,
    shape: .soft | .dot | .square,
    color: color = #ffffff,
    opacity: float = 1 in 0..1,
    blend: .alpha | .add | .opaque,
) -> Layer {
    let source = selectable(particles.shown)
    let seen = projected(particle.position)
    let wanted = max(size, 0) / 2 * (space == .world ? seen.scale : pixel_scale())
    let radius = clamp(wanted, least_radius, 1e6)
    let faintness = min(wanted * (1 / least_radius), 1)
    let alpha = (blend == .opaque ? 1 : clamp(color.a * opacity)) * faintness * faintness
    let is_drawn = particle.alive && seen.depth > near_plane && alpha > 0
    let sprite = record(
        footprint: footprint(seen.at, shape == .soft ? radius : radius + 0.5, seen.depth, is_drawn),
        center: seen.at,
        radius: radius,
        nearness: seen.nearness,
        inverse_square: 1 / (radius * radius),
        color: vec4(color.rgb * alpha, blend == .add ? 0 : alpha),
    )
    let sprites = map(particles.count, fn(id) {
        let own = bind(sprite, particle, particles.shown[id])
        return with(own, footprint: is_chosen(source, id) ? own.footprint : Footprint())
    })
    let own = sprites[primitive_index]
    let coverage = sprite_coverage(shape, pixel - own.center, own.radius, own.inverse_square)
    return Layer(Batch(particles.count, own.footprint, own.color * coverage, own.nearness), sources: source)
}
