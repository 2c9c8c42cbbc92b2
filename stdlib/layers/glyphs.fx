// Small symbols that mark particles and the ends of their trails.

import std.core.axes (axes_from_euler)
import std.sim.particle (particle)
import std.sim.simulate (Particles)
import std.render.coverage (
    ScreenPrimitive, coverage_layer, defocus, distance_fade, edge_coverage, is_visible_paint, paint,
    size_scale, stroke_coverage,
)
import std.render.layer (Layer, ParticleSource)
import std.render.primitives (footprint, raster_place, primitive_index)
import std.render.segments (line_end, segment, segment_layer)
import std.render.view (
    depth_of, direction_in_view, focal_pixels, near_plane, pixel_scale, placement_scale, project,
    view,
)
import std.layers.curves (trail_tails)
import std.layers.source (map_particles, owner_id, particle_source)
import std.layers.sprites (SpriteStyle, sprite_at, sprite_layer)
import std.layers.trails (Trails)

// How much of a pixel at `offset` from its centre a flat glyph covers.
private fn glyph_coverage(glyph: enum, offset: vec2, radius: float, width: float, blend: enum) {
    let far = max(abs(offset.x), abs(offset.y))
    let near = min(abs(offset.x), abs(offset.y))
    if glyph == .cross {
        return stroke_coverage(near, width, blend) * edge_coverage(radius - far, blend)
    }
    let outside = glyph == .ring ? length(offset) - radius :
        glyph == .square ? far - radius :
        (far + near - radius) * sqrt(0.5)
    return stroke_coverage(abs(outside), width, blend)
}

// How much of the line from (-half, 0) to (half, 0) is within `reach` of a place.
private fn chord_length(place: vec2, half: float, reach: float) {
    let span = sqrt(max(reach * reach - place.y * place.y, 0))
    return clamp(place.x + span, -half, half) - clamp(place.x - span, -half, half)
}

// How much of all the lines of a flat glyph is within `reach` of a place.
private fn glyph_length(glyph: enum, offset: vec2, radius: float, reach: float) {
    if glyph == .ring {
        let square = dot(offset, offset)
        let cosine =
            (square + radius * radius - reach * reach) / max(2 * radius * sqrt(square), 1e-9)
        return 2 * radius * acos(clamp(cosine, -1, 1))
    }
    let at = glyph == .diamond ? (offset.x + offset.y, offset.x - offset.y) * sqrt(0.5) : offset
    let half = glyph == .diamond ? radius * sqrt(0.5) : radius
    let shifts = glyph == .cross ? [0] : [-half, half]
    let both = fn(shift) => chord_length(at + (0, shift), half, reach) +
        chord_length(at.yx + (0, shift), half, reach)
    return sum([for shift in shifts: both(shift)])
}

// Out of focus, a pixel has the mean of the lines in a disc of radius `blur` about it. A larger and
// a smaller disc stand in for their width.
private fn defocused_glyph(glyph: enum, offset: vec2, symbol, blend: enum) {
    let sharp = glyph_coverage(glyph, offset, symbol.radius, symbol.width, blend)
    let half = max(symbol.width, 1) / 2
    if blend == .opaque || view.aperture == 0 || symbol.blur <= half {
        return sharp
    }
    var mean = 0.0
    for k in range(0, 2) {
        let reach = symbol.blur + (k - 0.5) * half
        // A cross's lines share their middle.
        let shared =
            glyph == .cross ? clamp(reach - length(offset) + half, 0, symbol.width) : 0
        let within = glyph_length(glyph, offset, symbol.radius, reach) - shared
        mean += within * symbol.width / (2 * pi * reach * reach)
    }
    return mix(sharp, clamp(mean), smoothstep(1, 2, symbol.blur / half))
}

// How `glyphs` was asked to draw. Each number is an expression of `particle`.
private record GlyphStyle(
    size: float,
    space: .screen | .world,
    width: float,
    paint: vec4,
    blend: .alpha | .add | .opaque,
)

private fn dot_glyphs(source: ParticleSource, style: GlyphStyle) {
    let plain = SpriteStyle(style.size, style.space, .dot, style.blend, false, 0, 0)
    let sprites = map_particles(source, sprite_at(particle.position, style.paint, plain))
    return sprite_layer(sprites, len(sprites), owner_id(source), plain, 4)
}

private fn flat_glyphs(source: ParticleSource, glyph: enum, style: GlyphStyle) {
    let seen = project(particle.position)
    let radius = min(style.size / 2 * size_scale(style.space, seen), 1e6)
    // A glyph that shrinks away takes its line with it.
    let stroke = clamp(style.width * pixel_scale(), 0, radius)
    let is_seen = particle.alive && seen.depth > near_plane && stroke > 0
    let is_drawn = is_seen && is_visible_paint(style.paint, style.blend)
    let blur = defocus(stroke / 2, seen.inverse_depth, style.blend).radius
    let spread = blur > stroke / 2 ? blur + stroke / 4 : blur
    let reach = radius + (max(spread, 0.5) + 0.5) * (glyph == .diamond ? sqrt(2) : 1)
    let symbols = map_particles(source, record(
        footprint: footprint(seen.at, reach, seen.depth, is_drawn),
        center: is_drawn ? seen.at : 0,
        radius: is_drawn ? radius : 0,
        width: is_drawn ? stroke : 0,
        blur: is_drawn ? blur : 0,
        inverse_depth: is_drawn ? seen.inverse_depth : 0,
        paint: style.paint,
    ))
    let own = symbols[primitive_index]
    let coverage = defocused_glyph(glyph, raster_place - own.center, own, style.blend)
    let primitive = ScreenPrimitive(own.footprint, own.paint, coverage, own.inverse_depth)
    return coverage_layer(len(symbols), primitive, owner_id(source), style.blend)
}

private fn wire_cubes(source: ParticleSource, rotation: vec3, style: GlyphStyle) {
    let pixels_per_unit = max(focal_pixels() * placement_scale(), 1e-18)
    let screen_pixel = depth_of(particle.position) * (pixel_scale() / pixels_per_unit)
    let half = style.size / 2 * (style.space == .world ? 1 : screen_pixel)
    let axes = axes_from_euler(rotation, 0)
    let cubes = map_particles(source, record(
        middle: line_end(particle.position, style.width, style.paint),
        arms: [for axis in [axes.x, axes.y, axes.z]: direction_in_view(axis * half)],
        is_drawn: particle.alive && half > 0,
    ))
    let edges = map(12 * len(cubes), fn(i) {
        let cube = cubes[div(i, 12)]
        let axis = (i >> 2) % 3
        let arms = [for k in 0..3: cube.arms[(axis + k) % 3]]
        let middle =
            cube.middle.at + arms[1] * (2 * (i & 1) - 1) + arms[2] * ((i & 2) - 1)
        let ends = [for way in [-1, 1]: with(cube.middle, at: middle + arms[0] * way)]
        return segment(ends[0], ends[1], cube.is_drawn, style.blend)
    })
    return segment_layer(edges, owner_id(source, 12), style.blend, 3, [])
}

/// Marks each particle, or an end of each trail, with a symbol such as a ring or a cross. A .dot is
/// filled, and the others are outlines. All face the camera but the .cube, which stands in the
/// scene.
///
/// Any number or colour may be an expression of `particle`. At a tail `particle` is as it was
/// there, but in `where:` it is as it is now.
///
/// Example: glyphs(swarm, .ring, size: 24, color: #ffd060, where: fraction(0.02))
fn glyphs(
    subject: Particles | Trails | array | list, // trails, or particles as `points` takes them
    glyph: .dot | .ring | .square | .cube | .cross | .diamond,
    at: .head | .tail, // which end of a trail; particles have only a head
    size: float = 8 in 0..unbounded, // across the symbol, in the units of `space`
    color: color = #ffffff,
    opacity: float = 1 in 0..1,
    blend: .alpha | .add | .opaque, // as for `points`
    space: .screen | .world, // screen pixels, or the scene's units
    width: float = 1.2 in 0..unbounded, // of its lines, in screen pixels
    fade: float = 0 in 0..1, // the share of its light that distance can take, as for `points`
    rotation: vec3 = 0, // of a .cube: angles about X, then Y, then Z
) -> Layer {
    let is_trails = type_of(subject) == "Trails"
    require(
        is_trails || at == .head,
        "only a trail has a tail",
        help: "write `glyphs(trails(particles), at: .tail)`",
    )
    let source = particle_source(is_trails ? subject.heads : subject)
    let marked = at == .tail ? with(source, particles: trail_tails(subject)) : source
    let faded = paint(color, opacity, distance_fade(depth_of(particle.position), fade), blend)
    let style = GlyphStyle(size, space, width, faded, blend)
    let drawn = glyph == .dot ? dot_glyphs(marked, style) :
        glyph == .cube ? wire_cubes(marked, rotation, style) :
        flat_glyphs(marked, glyph, style)
    return with(drawn, sources: [source])
}
