// Sprites: how one lies on the screen, covers a pixel and casts a shadow.

import std.core.morph (is_morphing)
import std.sim.particle (particle)
import std.render.coverage (
    ScreenPrimitive, coverage_layer, defocus, edge_coverage, is_visible_paint, size_scale,
    touches_strip,
)
import std.render.layer (Layer, ParticleSource)
import std.render.primitives (
    Footprint, OpaquePrimitives, Splat, depth_fade, footprint, raster_place, primitive_index,
)
import std.render.shadow (Ball, ball_casters)
import std.render.splat_shadows (splat_casters)
import std.render.view (
    depth_of, direction_in_view, focal_pixels, in_view, in_world, near_plane, pixel_scale,
    placement_scale, project, showing, unproject, view,
)
import std.layers.source (map_particles)
import std.layers.sprite_images (SpriteFace, SpriteImage, face_at, sprite_face)

// A sprite under about a pixel across is drawn that wide and fainter, so that it does not flicker.
private min_radius = 0.75

// At full softness a halo reaches this many radii beyond its sprite.
private halo_growth = 2

// In pixels. Beyond it, floats cannot keep a streak's width.
private longest_streak = 8192

/// A sprite as it lies in the picture. Lengths are in picture pixels.
record Sprite(
    footprint: Footprint,
    center: vec2,
    radius: float,
    inverse_square: float, // 1 / radius^2
    softness: float,
    halo_inverse_square: float, // the same for its halo
    squeeze: vec2, // lies along a streak, and undoes its stretch
    girth: float, // how far it reaches from its axis, times the length of `squeeze`
    inverse_depth: float,
    paint: vec4, // premultiplied
    is_lit: bool,
    bokeh: float = 0, // how far it has become the lens's own disc, from 0 to 1
    turn: vec2 = (1, 0), // the cosine and sine of its rotation
    face: SpriteFace | none = none,
    depth_fade: float = 0, // as in BlendedPrimitives
)

// Pixels a second.
private fn screen_velocity(position: vec3, velocity: vec3) {
    let at = in_view(position)
    let change = direction_in_view(velocity)
    return (change.xy - at.xy * (change.z * (1 / at.z))) * (1 / at.z)
}

// `dilution` is the part of a sprite's light that stays in each pixel. `girth` and `reach` are for
// a sprite that reaches 1 from its centre.
private record Streak(
    dilution: float = 1,
    squeeze: vec2 = 0,
    girth: float = 0,
    reach: vec2 = 1,
)

private fn streak_of(travel: vec2, radius: float, shape: enum) {
    let distance = length(travel)
    let axis = travel * (1 / max(distance, 1e-18))
    let growth = min(distance, longest_streak) / (2 * radius)
    let dilution = 1 / (1 + growth)
    let widest = shape == .square ? abs(axis.x) + abs(axis.y) : 1
    let reach = 1 + abs(axis) * (growth * widest)
    let squeeze = sqrt(1 - dilution)
    return Streak(dilution, axis * squeeze, widest * squeeze, reach)
}

/// How sprites are drawn, as the parameters of `points` say. Each number, and `lit`, is an
/// expression of `particle`.
record SpriteStyle(
    size: float, // the diameter, in the units of `space`
    space: .screen | .world,
    shape: .soft | .dot | .square,
    blend: .alpha | .add | .opaque,
    lit: bool,
    softness: float,
    stretch: float, // in seconds
    const is_splat: bool = false, // draws them as point splats: see `max_splat_size`
    rotation: float = 0, // anticlockwise
    image: SpriteImage | none = none, // in place of the shape
    thickness: float | none = none, // as a share of `size`, if it fades into solids
)

private fn is_turned(style: SpriteStyle) {
    return !surely(style.rotation == 0) && (style.shape == .square || style.image != none)
}

// How far a turned box reaches to each side, and up and down. A streak needs the circle about it.
private fn box_reach(half: vec2, turn: vec2, style: SpriteStyle) {
    return surely(style.stretch == 0) ? half * abs(turn.x) + half.yx * abs(turn.y) :
        vec2(length(half))
}

/// The sprite of `particle`, which is drawn only if that is alive. Store one for each particle with
/// `map_particles`, and draw them with `sprite_layer`.
fn sprite_at(
    position: vec3, // in the layer's space
    paint: vec4, // premultiplied: see `paint`
    style: SpriteStyle,
) -> Sprite {
    let is_opaque = style.blend == .opaque
    let seen = project(position)
    let sharp = max(style.size, 0) / 2 * size_scale(style.space, seen)
    let lens = defocus(sharp, seen.inverse_depth, style.blend)
    let wanted = lens.radius
    let least = is_opaque ? 1e-3 : min_radius
    let radius = clamp(wanted, least, 1e6)
    let halo = radius * (1 + halo_growth * style.softness)
    let travel = screen_velocity(position, particle.velocity) * style.stretch
    let is_boxed = style.image != none || is_turned(style)
    let streak = surely(style.stretch == 0) ? Streak() :
        streak_of(travel, radius, is_boxed ? .dot : style.shape)
    // An image keeps its size under the lens, and is blurred.
    let faintness = style.image != none ? min(sharp * (1 / min_radius), 1) :
        min(wanted * (1 / min_radius), 1) * lens.share
    let thinned = is_opaque ? paint : paint * (faintness * faintness * streak.dilution)
    let is_seen = particle.alive && seen.depth > near_plane && sharp > 0
    let is_drawn = is_seen && is_visible_paint(thinned, style.blend)
    let has_no_edge = style.shape == .soft && surely(!style.lit) && !is_opaque && !is_boxed
    let rim = has_no_edge && view.aperture == 0 ? radius : radius + 0.5
    let disc = surely(style.softness == 0) ? rim : max(rim, halo)
    let bokeh = 1 - lens.share * lens.share
    let turn = is_turned(style) ? (cos(style.rotation), sin(style.rotation)) : vec2(1, 0)
    let face = style.image == none ? none :
        sprite_face(style.image, clamp(sharp, least, 1e6), radius * sqrt(bokeh))
    let half = face != none ? face.reach + face.blur / 2 : vec2(rim)
    let is_round = face == none || !surely(style.softness == 0) || view.aperture != 0
    let reach = is_boxed ? max(box_reach(half, turn, style), is_round ? disc : 0) : vec2(disc)
    return Sprite(
        footprint: footprint(seen.at, reach * streak.reach, seen.depth, is_drawn),
        center: is_drawn ? seen.at : 0,
        radius: radius,
        inverse_square: 1 / (radius * radius),
        softness: style.softness,
        halo_inverse_square: 1 / (halo * halo),
        squeeze: is_drawn ? streak.squeeze : 0,
        girth: is_drawn ? reach.x * streak.girth : 0,
        inverse_depth: is_drawn ? seen.inverse_depth : 0,
        paint: is_drawn ? thinned : 0,
        is_lit: style.lit,
        bokeh: bokeh,
        turn: turn,
        face: face,
        depth_fade: style.thickness == none || !is_drawn ? 0 :
            depth_fade(seen.depth, style.thickness * sharp * (2 / focal_pixels())),
    )
}

// From a sprite's centre to `raster_place`, as it would be with no streak.
private fn sprite_offset(sprite: Sprite, style: SpriteStyle) {
    let offset = raster_place - sprite.center
    if surely(style.stretch == 0) {
        return offset
    }
    return offset - sprite.squeeze * dot(offset, sprite.squeeze)
}

// An offset along a sprite's own axes.
private fn unturned(sprite: Sprite, offset: vec2, style: SpriteStyle) {
    let turn = sprite.turn
    return is_turned(style) ? (dot(offset, (turn.x, -turn.y)), dot(offset, turn.yx)) : offset
}

private fn shape_coverage(sprite: Sprite, offset: vec2, style: SpriteStyle) {
    if style.shape == .square {
        let inside = sprite.radius - abs(unturned(sprite, offset, style))
        return edge_coverage(inside.x, style.blend) * edge_coverage(inside.y, style.blend)
    }
    let inside = max(1 - dot(offset, offset) * sprite.inverse_square, 0)
    if style.blend == .opaque {
        return inside
    }
    if style.shape == .dot || sprite.is_lit {
        return edge_coverage(sprite.radius - length(offset), style.blend)
    }
    return inside * inside * (3 - 2 * inside)
}

// Out of focus, any shape becomes a disc that holds the same light.
private fn bokeh_coverage(coverage: float, sprite: Sprite, offset: vec2, style: SpriteStyle) {
    if style.blend == .opaque || view.aperture == 0 {
        return coverage
    }
    let fill =
        style.shape == .square ? 4 / pi : style.shape == .dot || sprite.is_lit ? 1 : 0.5
    let disc = edge_coverage(sprite.radius - length(offset), style.blend)
    return mix(coverage, disc * fill, sprite.bokeh)
}

// Blends a sprite's coverage or light toward a halo of `peak`. (1 - r^2)^6 is a Gaussian to within
// 0.04, and it comes to an end.
private fn soften(sharp: number, peak: number, sprite: Sprite, offset: vec2, style: SpriteStyle) {
    if surely(style.softness == 0) {
        return sharp
    }
    let inside = max(1 - dot(offset, offset) * sprite.halo_inverse_square, 0)
    let cube = inside * inside * inside
    return sharp + (cube * cube * peak - sharp) * sprite.softness
}

// `record(paint, coverage)` at an offset from the centre of a sprite that has no image.
private fn shape_fragment(sprite: Sprite, offset: vec2, style: SpriteStyle) {
    let sharp = bokeh_coverage(shape_coverage(sprite, offset, style), sprite, offset, style)
    return record(paint: sprite.paint, coverage: soften(sharp, 1, sprite, offset, style))
}

// The same for one that has. Far out of focus, it becomes a disc that holds the same light.
private fn image_fragment(sprite: Sprite, offset: vec2, style: SpriteStyle) {
    let face = sprite.face
    let own = unturned(sprite, offset, style)
    let seen = face_at(style.image, face, own)
    if style.blend == .opaque {
        let is_in = all(abs(own) < face.reach) && seen.light.a >= 0.5
        let straight = seen.light * (1 / max(seen.light.a, 1e-6))
        return record(paint: sprite.paint * straight, coverage: float(is_in))
    }
    let sharp = seen.coverage > 0 ? seen.light * seen.coverage : vec4(0)
    let spread = face.mean * (face.reach.x * face.reach.y * sprite.inverse_square)
    let disc = spread * (4 / pi * edge_coverage(sprite.radius - length(offset), style.blend))
    let blurred =
        view.aperture == 0 ? sharp : mix(sharp, disc, smoothstep(0.4, 0.9, sprite.bokeh))
    return record(
        paint: sprite.paint * soften(blurred, spread, sprite, offset, style),
        coverage: 1.0,
    )
}

// The position, inverse depth and normal of the sphere that a sprite stands for.
private fn sphere_point(sprite: Sprite, offset: vec2) {
    let across = offset * (sprite.radius * sprite.inverse_square)
    let bulge = sqrt(1 - dot(across, across))
    let normal = normalize(view.right * across.x - view.up * across.y - view.forward * bulge)
    let radius_by_depth = sprite.radius * (1 / focal_pixels())
    let depth = 1 / sprite.inverse_depth
    let position = unproject(sprite.center, depth) + normal * (radius_by_depth * depth)
    return record(
        position: position,
        inverse_depth: sprite.inverse_depth * (1 + bulge * radius_by_depth),
        normal: normal,
    )
}

// Sprites that are all too small to fade have no code for it.
private fn may_fade(style: SpriteStyle) {
    if style.thickness == none {
        return false
    }
    return surely(style.thickness <= 0) ? is_morphing :
        used(particle, style.thickness) || style.thickness > 0
}

/// A layer that draws an array of sprites. The caller adds its `sources` and `casters`.
fn sprite_layer(
    sprites: array, // of Sprite
    const count: int, // the most that the array can hold, at any size of frame
    item: int, // for the id AOV; an expression of `primitive_index`
    style: SpriteStyle,
    const tiles: float, // the tiles that a sprite touches, on average
) -> Layer {
    let stored = sprites[primitive_index]
    let own = used(particle, style.lit) ? stored : with(stored, is_lit: style.lit)
    let offset = sprite_offset(own, style)
    let flat = record(
        position: vec3(0),
        inverse_depth: own.inverse_depth,
        normal: -view.forward,
    )
    let surface = own.is_lit ? sphere_point(own, offset) : flat
    let fragment = (style.image == none ? shape_fragment : image_fragment)(own, offset, style)
    let side = (-own.squeeze.y, own.squeeze.x)
    let is_on_streak = touches_strip(dot(raster_place - own.center, side), side, own.girth)
    let touches = surely(style.stretch == 0) || is_on_streak
    let primitive = ScreenPrimitive(
        own.footprint,
        fragment.paint,
        fragment.coverage,
        surface.inverse_depth,
        touches,
        surface.normal,
        own.is_lit,
        surface.position,
        may_fade(style) ? own.depth_fade : 0,
    )
    let layer = coverage_layer(count, primitive, item, style.blend, tiles)
    if !style.is_splat {
        return layer
    }
    let splat = Splat(own.center, style.size * pixel_scale(), len(sprites))
    return Layer(solids: with(layer.solids[0], splat: splat))
}

/// What lit sprites put in the shadow map: a ball for each particle. Its disc has the area of all
/// the particle's `children` together. It costs a pass over the particles, and that of
/// `ball_casters`.
fn sprite_casters(
    source: ParticleSource,
    position: vec3, // in the layer's space; an expression of `particle`
    style: SpriteStyle,
    children: int,
) -> OpaquePrimitives {
    let unit = style.space == .world ? placement_scale() :
        abs(depth_of(position)) * (2 / (1080 * view.focal))
    let is_cast = showing && particle.alive && style.lit
    let radius = is_cast ? style.size * unit * (sqrt(children) / 2) : 0
    let balls = map_particles(source, Ball(in_world(position), radius))
    return (style.is_splat ? splat_casters : ball_casters)(len(balls), fn(i) => balls[i])
}
