// Named layers, which a program that plays the pack can move, tint, fade and hide.
//
// It does so through inputs, which change no bit while they are untouched. See docs/embedding.md.

import std.core.axes (transform_direction)
import std.core.intrinsics (extended, input)
import std.core.precise (precise_add, to_float_range)
import std.core.rows (alike)
import std.render.flat (blend_flats, is_bracket)
import std.render.instance (MeshCopy, is_mesh_copy)
import std.render.layer (Layer, LayerName, join_layers, map_flats)
import std.render.offscreen (is_offscreen)
import std.render.primitives (DepthLayer, OpaquePrimitives, pack_color, unpack_color)
import std.render.region (frame_pixel, pixel_index)
import std.render.screen_door (screen_door, screen_door_shadows, screen_door_solid)
import std.render.view (anchor, placement, showing)

// The opacity of the named layers outside the one being made.
private outer_opacity = signal(1.0, .time, optional: true)

private fn tint_solid(solid: OpaquePrimitives | MeshCopy, tint: vec3, opacity: float) {
    let thin = screen_door_solid(solid, opacity, frame_pixel(pixel_index))
    if is_mesh_copy(solid) {
        return with(thin, finish: with(thin.finish, tint: solid.finish.tint * tint))
    }
    let material = with(solid.material, tint: solid.material.tint * tint)
    if surely(solid.flat == 0) {
        return with(thin, material: material)
    }
    let keeps_flat = solid.flat == 0 || all(tint == 1)
    let flat = keeps_flat ? solid.flat : pack_color(unpack_color(solid.flat) * tint)
    return with(thin, material: material, flat: flat)
}

private fn tint_depth_layer(depth_layer: DepthLayer, tint: vec3, opacity: float) {
    let thin = fn(k) =>
        screen_door(depth_layer.inverse_depth[k], opacity, frame_pixel(pixel_index), k / 4)
    return with(
        depth_layer,
        inverse_depth: (thin(0), thin(1), thin(2), thin(3)),
        color: depth_layer.color * tint,
    )
}

private fn tint_layer(given: Layer, tint: vec3, opacity: float) {
    let whole = outer_opacity * opacity
    let layer = bind(given, [outer_opacity, showing], [whole, showing && opacity > 0])
    let paint = vec4(tint, 1) * opacity
    // An offscreen group fades as a picture, so the layers in it must not thin out as well.
    let offscreen =
        bind(bind(given.offscreen, outer_opacity, 1), showing, showing && opacity > 0)
    let glow = paint.rgb
    let shine = fn(lamp) => with(lamp, color: lamp.color * glow, ambient: lamp.ambient * glow)
    return with(
        screen_door_shadows(layer, whole),
        batches: [for batch in layer.batches: with(batch, fragment: batch.fragment * paint)],
        solids: [for solid in layer.solids: tint_solid(solid, tint, whole)],
        lamps: [for lamp in layer.lamps: shine(lamp)],
        offscreen: [
            for group in offscreen:
                group.depth > 0 ? group : with(group, paint: group.paint * paint)
        ],
        depth_layers: [
            for depth_layer in layer.depth_layers: tint_depth_layer(depth_layer, tint, whole)
        ],
    )
}

private fn holds_name(names: list, name: string) {
    return len([for named in names if named.name == name: named]) > 0
}

private fn name_layer(layer: Layer, name: string) {
    let part = fn(ending, fallback) =>
        is_offscreen ? fallback : input(name, fallback, .time, ending)
    let offset = (part("/x", 0), part("/y", 0), part("/z", 0))
    let tint = (part("/red", 1), part("/green", 1), part("/blue", 1))
    let origin = precise_add(anchor, transform_direction(placement, offset))
    let tinted = tint_layer(layer, tint, part("/opacity", 1))
    let dye = vec4(tint, 1)
    let painted = map_flats(tinted, fn(flats) {
        let paint = fn(flat) => is_bracket(flat) ? flat : with(flat, color: flat.color * dye)
        let placed = [for flat in flats: with(paint(flat), origin: flat.origin + offset.xy)]
        return blend_flats(placed, part("/opacity", 1), .normal)
    })
    let moved = bind(painted, [placement.origin, anchor], [to_float_range(origin), origin])
    let inner = [
        for named in layer.names: named.parent == "" ? with(named, parent: name) : named
    ]
    return with(moved, names: [LayerName(name), inner])
}

/// Names a layer, so that a program which plays the pack can move, tint, fade or hide it. Any call
/// that gives a layer takes `name:`. Layers with one name change together.
///
/// Example: points(swarm, name: "sparks")
modifier fn name(subject: Layer, name: string) {
    require(name != "", "a layer's name cannot be empty")
    require(
        !holds_name(subject.names, name),
        "a layer in this one is named \"",
        name,
        "\" too",
        help: "give each a name of its own",
    )
    return name_layer(subject, name)
}

// What `fxc --live` makes of a node that is a record.
private fn live_node(node: record, name: string) {
    if type_of(node) != "Layer" {
        return node
    }
    return holds_name(node.names, name) ? node : name_layer(node, name)
}

/// The tree of the names in some layers, as a record with a field for each, parents first. A field
/// holds the number of its parent, or -1 for the root, which is also the parent of a name that is
/// shown under several.
fn layer_parents(layers: [Layer]) {
    let named = join_layers(layers).names
    let count = len(named)
    // Each name's places: under `count` where it is given, and from there on where it is a parent.
    let uses = alike(flatten([[for each in named: each.name], [for each in named: each.parent]]))
    let names = [for places in uses if places[0] < count: places]
    var parent_of = [for each in named: -1]
    for number in 0..len(names) {
        for place in [for place in names[number] if place >= count: place] {
            parent_of[place - count] = number
        }
    }
    var parents = record()
    for places in names {
        let first = parent_of[places[0]]
        let others = [for place in places if place < count && parent_of[place] != first: place]
        parents = extended(parents, named[places[0]].name, len(others) == 0 ? first : -1)
    }
    return parents
}
