// Particles as sprites that face the camera.

import std.core.random (hash_combine, random_direction, random_float)
import std.core.srgb (luminance)
import std.sim.particle (Particle, particle)
import std.sim.simulate (Particles)
import std.render.coverage (distance_fade, paint, size_scale)
import std.render.layer (Layer)
import std.render.primitives (primitive_index)
import std.render.splats (max_splat_size)
import std.render.view (depth_of, pixel_scale, project, resolution)
import std.layers.particle_set (ParticleSet, particle_set)
import std.layers.source (is_selected_in, particle_source)
import std.layers.sprite_images (sprite_image)
import std.layers.sprites (SpriteStyle, sprite_at, sprite_casters, sprite_layer)

// More opaque sprites than this for each pixel would only hide each other.
private max_sprites_per_pixel = 1.5

private fn children_drawn(const parents: int, const children: int, blend: enum) {
    if children == 1 || blend != .opaque {
        return children
    }
    return clamp(
        int(max_sprites_per_pixel * resolution.x * resolution.y / max(parents, 1)),
        1,
        children,
    )
}

// Small sprites grow to cover for the children that are left out, up to two picture pixels.
private fn size_covering_children(size: float, space: enum, children: int, drawn: int) {
    if space == .world || surely(children == drawn) {
        return size
    }
    return max(size, min(size * sqrt(children / drawn), 2 / pixel_scale()))
}

// The R2 sequence, whose steps fill a square evenly for any number of them.
private r2_step = (0.7548777, 0.5698403)

private fn mix_particles(a: Particle, b: Particle, t: float) {
    return with(
        a,
        position: mix(a.position, b.position, t),
        velocity: mix(a.velocity, b.velocity, t),
        speed: mix(a.speed, b.speed, t),
        home: mix(a.home, b.home, t),
        uv: mix(a.uv, b.uv, t),
        alive: a.alive && b.alive,
    )
}

// Child 0 is the particle itself. The last row and column of a grid have no cell for more.
private fn child_of(set: ParticleSet, id: int, child: int, key: uint, spread: float) {
    let parent = set.shown[id]
    let layout = set.layout_at(id)
    let columns = layout.columns
    if child == 0 {
        return parent
    }
    if columns == 0 {
        let reach = bind(spread, particle, parent) * pow(random_float(key, 1), 1 / 3)
        return with(parent, position: parent.position + random_direction(key, 2) * reach)
    }
    let at = fract(r2_step * child)
    let upper = mix_particles(parent, set.shown[id + 1], at.x)
    let lower = mix_particles(set.shown[id + columns], set.shown[id + columns + 1], at.x)
    let blend = mix_particles(upper, lower, at.y)
    return with(blend, alive: blend.alive && layout.has_cell)
}

// The position of `particle`, moved outward by `relief` times its luminance.
private fn displace_by_relief(set: ParticleSet, color: color, relief: float) {
    if surely(relief == 0) {
        return particle.position
    }
    let normal = set.layout_at(particle.index).outward
    return particle.position + normal * (relief * luminance(color.rgb))
}

// A large cloud shows an ugly line where a solid cuts it, and a small point should lie on a solid.
private fn cloud_thickness(size: float, space: enum, position: vec3) {
    let across =
        space == .screen ? size : size * size_scale(space, project(position)) / pixel_scale()
    return 0.5 * clamp(across * (1 / 16) - 1)
}

/// Draws each particle as a sprite that faces the camera. Any number or colour may be an expression
/// of `particle`, and so may `lit`.
///
/// A .soft sprite fades toward its rim, and `softness` turns any shape into a Gaussian halo. An
/// .opaque one has hard edges and ignores opacity. A `lit` one takes the shot's lights, and casts
/// and receives shadows. `stretch` keeps a sprite's total light, so a longer streak is fainter.
/// With distance a sprite loses `fade` * clamp(depth / D - 0.5) of its light, where D is the
/// distance from the camera to its target.
///
/// An `image` keeps its proportions, with `size` as its longer side. With .opaque it is cut out
/// where it is at least half opaque. As a flipbook it loops: after its last frame comes the first.
///
/// A blended sprite fades into a solid over a depth of `thickness` * `size`. By default that is 0.5
/// for an image, a halo or an unlit .soft sprite that is 32 screen pixels across or more. It falls
/// to 0, a hard cut, at 16, and is 0 for any other sprite.
///
/// `children` make particles look denser. Those of a grid emitter or a 2D array fill the cell
/// between a particle and its neighbours, however the sheet folds. `relief` lifts a sprite in
/// proportion to its luminance: off a flat emitter, away from the centre of any other, and in an
/// array along its `forward`.
///
/// Opaque sprites leave out the children that would make more than 1.5 sprites for each pixel of
/// the frame, and small ones grow to cover for them. Millions draw fastest, and in the least
/// memory, if they are opaque and unstretched and `size` is a plain number of screen pixels up to
/// 2.
///
/// Example: points(swarm, size: 6, color: mix(#2060ff, #ffffff, particle.random), blend: .add)
fn points(
    particles: Particles | array | list, // a simulation, or any positions or Particles
    size: float = 4 in 0..unbounded, // its diameter, in the units of `space`
    space: .screen | .world, // screen pixels, or the scene's units
    shape: .soft | .dot | .square, // a blurred disc, a sharp one, or a square
    color: color = #ffffff,
    opacity: float = 1 in 0..1,
    blend: .alpha | .add | .opaque, // a sprite covers what is behind, adds to it, or hides it
    lit: bool = false, // shades each sprite as a sphere
    softness: float = 0 in 0..1, // at 1 the halo is three times as wide as `size`
    opacity_variance: float = 0 in 0..1, // each loses a fixed random share, up to this
    stretch: float = 0s in 0..unbounded, // seconds of its motion that it is drawn out along
    fade: float = 0 in 0..1, // the share of its light that distance can take
    const children: int = 1 in 1..16, // sprites for each particle
    spread: float = 1 in 0..unbounded, // how far children lie from it, in units; not on a grid
    relief: float = 0, // how far a white sprite is lifted, in units
    image: Image | Video | none = none, // drawn in place of `shape`, times `color`
    const frames: ivec2 = (1, 1) in 1..256, // the columns and rows that `image` is cut into
    frame: float = 0, // the one shown, in rows from the top left; a fraction blends two
    rotation: float = 0, // of an image or a square, anticlockwise
    thickness: float | none = none in 0..unbounded, // the depth over which it fades into a solid
) -> Layer {
    let set = particle_set(particles)
    let source = particle_source(set)
    let halo = blend == .opaque || surely(softness == 0) ? 0 : clamp(softness)
    require(image != none || frames == 1, "`frames` needs an `image` to cut up")
    let is_splat = blend == .opaque && space == .screen && image == none &&
        surely(size <= max_splat_size && stretch == 0 && rotation == 0)
    let shown = image == none ? none : sprite_image(image, frames, frame)
    let position = displace_by_relief(set, color, relief)
    let is_cloud = image != none || halo > 0 || (shape == .soft && !lit)
    let depth = blend == .opaque ? none :
        thickness != none ? thickness :
        surely(!is_cloud) ? none :
        cloud_thickness(size, space, position) * float(is_cloud)
    let style =
        SpriteStyle(size, space, shape, blend, lit, halo, stretch, is_splat, rotation, shown, depth)
    let drawn = children_drawn(set.count, children, blend)
    let grown = with(style, size: size_covering_children(size, space, children, drawn))
    let faded = distance_fade(depth_of(position), fade)
    let sprites = map(set.count * drawn, fn(i) {
        let id = children == 1 ? i : div(i, drawn)
        let child = i - id * drawn
        let key = hash_combine(hash_combine(0x7370726b, id), child)
        let own = children == 1 ? set.shown[id] : child_of(set, id, child, key, spread)
        let varied =
            surely(opacity_variance == 0) ? 1 : 1 - opacity_variance * random_float(key, 0)
        let sprite = sprite_at(position, paint(color, opacity * varied, faded, blend), grown)
        return bind(sprite, particle, with(own, alive: own.alive && is_selected_in(source, id)))
    })
    let tiles = children > 1 || set.count > (1 << 20) ? 2 : 4
    let item = set.id_at(div(primitive_index, drawn))
    return with(
        sprite_layer(sprites, set.count * children, item, grown, tiles),
        casters: surely(!lit) ? [] : [sprite_casters(source, position, style, children)],
        sources: [source],
    )
}
