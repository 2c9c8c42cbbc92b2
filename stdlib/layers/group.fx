// Layers moved together, in space and in time.

import std.core.axes (Axes, axes_from_euler, transform_direction)
import std.core.intrinsics (Aside)
import std.core.precise (precise_add, to_float_range)
import std.render.aov (aov_threshold)
import std.render.flat (blend_flats, transform_flat)
import std.render.layer (Layer, OffscreenGroup, has_depth, join_layers, map_flats)
import std.render.screen_door (screen_door_shadows)
import std.render.view (anchor, placement)
import std.layers.placing (own_place)

// The name of the node that is being made.
private fn node_name()

// Flat layers have only the x and y of the transform.
private fn transform_layers(layers: list, position: vec3, rotation: vec3, scale: vec3) {
    let own = axes_from_euler(rotation, 0)
    let origin = precise_add(anchor, transform_direction(placement, position))
    let axes = Axes(
        transform_direction(placement, own.x * scale.x),
        transform_direction(placement, own.y * scale.y),
        transform_direction(placement, own.z * scale.z),
        to_float_range(origin),
    )
    let joined = join_layers(flatten([Layer(groups: Aside(own_place(node_name()))), layers]))
    let moved = map_flats(joined, fn(flats) {
        let x = own.x.xy * scale.x
        return [for flat in flats: transform_flat(flat, position.xy, x, own.y.xy * scale.y)]
    })
    return bind(moved, [placement, anchor], [axes, origin])
}

private fn send_offscreen(layer: Layer, opacity: float, blend: enum) {
    let faded = map_flats(layer, fn(flats) => blend_flats(flats, opacity, blend))
    if !has_depth(layer) {
        return faded
    }
    let own = OffscreenGroup(
        layer.batches,
        layer.solids,
        layer.depth_layers,
        clamp(opacity),
        blend,
        opacity >= aov_threshold,
    )
    let offscreen = [own, [for inner in layer.offscreen: with(inner, depth: inner.depth + 1)]]
    let casting = surely(opacity == 1) ? faded : screen_door_shadows(faded, opacity)
    return with(casting, batches: [], solids: [], depth_layers: [], offscreen: offscreen)
}

/// Moves, turns, scales or fades some layers as one. They are scaled first, then turned, and then
/// moved. Groups nest. Flat layers move by the x and y of `position`, in screen pixels, and turn
/// clockwise by the angle about Z.
///
/// With an `opacity` under 1 or another `blend`, the layers are drawn off screen and then blended
/// as one picture over the layers outside, of which only the opaque ones can hide it. Their shadows
/// fade with them.
///
/// Example: group([points(swarm), mesh(cube, size: 20)], rotation: (0, time * 20deg, 0))
fn group(
    layers: [Layer],
    uniform position: vec3 = 0, // where their origin goes, in units
    uniform rotation: vec3 = 0, // angles about X, then Y, then Z
    uniform scale: vec3 = 1, // along each of their axes
    uniform opacity: float = 1 in 0..1,
    blend: .normal | .add | .multiply | .screen, // how their picture joins what is behind it
) -> Layer {
    let placed = transform_layers(layers, position, rotation, scale)
    return blend == .normal && surely(opacity == 1) ? placed :
        send_offscreen(placed, opacity, blend)
}

/// Places some layers at an origin that may be very far off, with no loss of precision. Frames
/// nest. A camera with the same `origin` sees them exactly as it would if neither had been moved.
///
/// Example: coordinate_frame(mesh(ball, size: 3.5e6), origin: (3.84e8, 0, 0))
fn coordinate_frame(
    layers: [Layer],
    uniform origin: vec3 = 0, // in units, up to 1e300
    uniform rotation: vec3 = 0, // angles about X, then Y, then Z
) -> Layer {
    return transform_layers(layers, origin, rotation, 1)
}

/// Gives some layers a time of their own, to offset, slow, reverse or loop them. In them `time` is
/// `start` + `speed` * `at`.
///
/// Example: clip(points(swarm), start: 2s, speed: 0.25)
fn clip(
    layers: [Layer],
    uniform start: float = 0s, // their time when `at` is 0
    uniform speed: float = 1, // under 0 they run backward
    uniform loop: float = 0s in 0..unbounded, // their time wraps to `start` after this; 0: never
    uniform at: float = time, // the clock that drives them, in seconds
) -> Layer {
    let played = speed * at
    // A time that is a whole number of loops, but for rounding, is the start of the next.
    let wrapped = loop > 0 ? max(played - loop * floor(played / loop + 1e-9), 0) : played
    return bind(join_layers(layers), time, start + wrapped)
}
