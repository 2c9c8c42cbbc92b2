// What a layer is, and how several become one.

import std.core.intrinsics (Aside)
import std.core.text (Text)
import std.render.camera (Camera)
import std.render.flat (FlatElement)
import std.render.lamp (Lamp, ShadowRegion)
import std.render.primitives (BlendedPrimitives, DepthLayer, OffscreenGroup, OpaquePrimitives)

record Viewpoint(name: string, camera: Camera)

/// `parent` is the name of the nearest named layer that holds it, or empty.
record LayerName(name: string, parent: string = "")

/// Which particles a layer draws. Its flags are only made if `where:` selects some.
record Selection(is_all: bool, flags: array)

/// An array of particles that `where:` can select from. A particle layer makes one, lists it in its
/// `sources`, and asks `is_selected_in` of each index.
record ParticleSource(particles: array, selection: Selection, outlines: list, place: record)

/// Something that a shot draws.
record Layer(
    batches: [BlendedPrimitives] = [],
    solids: [OpaquePrimitives] = [],
    casters: [OpaquePrimitives] = [], // what it puts in the shadow map: see `shadow_caster`
    lamps: [Lamp] = [],
    overlays: [OffscreenGroup] = [],
    stages: [ShadowRegion] = [],
    sources: [ParticleSource] = [],
    viewpoints: [Viewpoint] = [],
    names: [LayerName] = [],
    reliefs: [DepthLayer] = [],
    shades: [float] = [], // what depth layers put in the shadow map: 1 / depth at `pixel_index`
    groups: Aside = Aside(), // the places of those in it
    under: [FlatElement] = [], // flat layers: see `stack_flats`
    over: [FlatElement] = [],
    text: Text | none = none, // what it says, if it is one label
)

fn join_layers(layers: list) {
    let flats = stack_flats(layers)
    let drawn = [for layer in layers if has_depth(layer) || len(layer.over) > 0: layer]
    return Layer(
        [for layer in layers: layer.batches],
        [for layer in layers: layer.solids],
        [for layer in layers: layer.casters],
        [for layer in layers: layer.lamps],
        [for layer in layers: layer.overlays],
        [for layer in layers: layer.stages],
        [for layer in layers: layer.sources],
        [for layer in layers: layer.viewpoints],
        [for layer in layers: layer.names],
        [for layer in layers: layer.reliefs],
        [for layer in layers: layer.shades],
        groups: Aside([for layer in layers: layer.groups.items]),
        under: flats.under,
        over: flats.over,
        text: len(drawn) == 1 ? drawn[0].text : none,
    )
}

/// Whether a layer draws anything but flats.
fn has_depth(layer: Layer) {
    return len(layer.batches) + len(layer.solids) + len(layer.reliefs) +
        len(layer.overlays) > 0
}

// `record(under, over)`: flats that come before all that has depth go under it.
private fn stack_flats(layers: list) {
    let deep = [for i in 0..len(layers) if has_depth(layers[i]): i]
    let first = len(deep) > 0 ? deep[0] : 0
    return record(
        under: [for i in 0..len(layers): i < first ? layers[i].over : layers[i].under],
        over: [for i in first..len(layers): layers[i].over],
    )
}

/// A layer with `change(flats)` for those under it, and likewise for those over it.
fn map_flats(layer: Layer, change: function) {
    let changed = fn(flats) => len(flats) > 0 ? change(flats) : []
    return with(layer, under: changed(layer.under), over: changed(layer.over))
}

/// The layers of a shot, each of which gives its number to all that it draws.
fn number_layers(layers: list) {
    let marked = fn(parts, number) {
        return [for part in parts: with(part, aov: with(part.aov, layer: number))]
    }
    return [
        for i in 0..len(layers): with(
            layers[i],
            batches: marked(layers[i].batches, i + 1),
            solids: marked(layers[i].solids, i + 1),
            reliefs: marked(layers[i].reliefs, i + 1),
            overlays: marked(layers[i].overlays, i + 1),
        )
    ]
}
