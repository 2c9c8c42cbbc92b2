// Layers moved together, in space and in time.

import std.core.axes (Axes, axes_from_euler, transform_direction)
import std.core.intrinsics (Aside)
import std.core.precise (precise_add, to_float_range)
import std.render.aov (Aov, aov_threshold)
import std.render.flat (blend_flats, transform_flat)
import std.render.layer (Layer, has_depth, join_layers, map_flats)
import std.render.primitives (OffscreenGroup)
import std.render.raster (occluders, rasterise)
import std.render.screen_door (screen_door_shadows)
import std.render.view (anchor, placement)
import std.layers.placing (own_place)

// The name of the node that is being made.
private fn node_name()

private fn transform_layers(layers: list, position: vec3, rotation: vec3, scale: vec3) {
    let own = axes_from_euler(rotation, 0)
    let origin = precise_add(anchor, transform_direction(placement, position))
    let axes = Axes(
        transform_direction(placement, own.x * scale.x),
        transform_direction(placement, own.y * scale.y),
        transform_direction(placement, own.z * scale.z),
        to_float_range(origin),
    )
    let marked = join_layers(flatten([Layer(groups: Aside(own_place(node_name()))), layers]))
    let moved = map_flats(marked, fn(flats) {
        let x = own.x.xy * scale.x
        return [for flat in flats: transform_flat(flat, position.xy, x, own.y.xy * scale.y)]
    })
    return bind(moved, [placement, anchor], [axes, origin])
}

private fn draw_offscreen(layer: Layer, opacity: float, blend: enum) {
    let faded = map_flats(layer, fn(flats) => blend_flats(flats, opacity, blend))
    if !has_depth(layer) {
        return faded
    }
    let drawn = rasterise(layer, vec4(0), occluders.here)
    let aov = opacity >= aov_threshold ? drawn.aov : Aov()
    let overlay = OffscreenGroup(drawn.light * clamp(opacity), blend, aov)
    let casting = surely(opacity == 1) ? faded : screen_door_shadows(faded, opacity)
    return with(casting, batches: [], solids: [], reliefs: [], overlays: overlay)
}

/// Scales some layers, turns them by angles about X, then Y, then Z, and moves them to `position`.
/// With an `opacity` under 1 or another `blend`, they are drawn apart and then blended as one
/// picture over the layers outside, hidden only by the opaque ones among those. Their shadows fade
/// with them.
fn group(
    layers: [Layer],
    uniform position: vec3 = 0,
    uniform rotation: vec3 = 0,
    uniform scale: vec3 = 1,
    uniform opacity: float = 1 in 0..1,
    blend: .normal | .add | .multiply | .screen,
) -> Layer {
    let placed = transform_layers(layers, position, rotation, scale)
    return blend == .normal && surely(opacity == 1) ? placed :
        draw_offscreen(placed, opacity, blend)
}

/// Turns some layers and puts them at `origin`, which may be as far off as 1e300. Frames nest. A
/// camera with the same `origin` sees them exactly as it would if neither had been moved.
fn coordinate_frame(
    layers: [Layer],
    uniform origin: vec3 = 0,
    uniform rotation: vec3 = 0,
) -> Layer {
    return transform_layers(layers, origin, rotation, 1)
}

/// Gives some layers a time of their own: `start + speed * at`, which runs backward if `speed` is
/// negative. With a `loop`, it wraps to stay within that long after `start`.
fn clip(
    layers: [Layer],
    uniform start: float = 0s,
    uniform speed: float = 1,
    uniform loop: float = 0s in 0..unbounded,
    uniform at: float = time,
) -> Layer {
    let played = speed * at
    // A time that is a whole number of loops, but for rounding, is the start of the next.
    let wrapped = loop > 0 ? max(played - loop * floor(played / loop + 1e-9), 0) : played
    return bind(join_layers(layers), time, start + wrapped)
}
