// What a layer is, and how several become one.

import std.core.intrinsics (Aside, as_data)
import std.core.text (Text)
import std.geometry.outline (Outline)
import std.render.aov (Aov)
import std.render.camera (Camera)
import std.render.flat (FlatElement)
import std.render.instance (MeshCopy)
import std.render.lamp (Lamp, ShadowRegion)
import std.render.primitives (BlendedPrimitives, DepthLayer, OpaquePrimitives)

/// A named camera among some layers, as `viewpoint` makes it.
record Viewpoint(name: string, camera: Camera)

/// The name that `name:` gave a layer.
record LayerName(
    name: string,
    parent: string = "", // that of the nearest named layer that holds it, or empty
)

/// Which particles of a source `where:` selects.
record Selection(
    is_all: bool,
    flags: array, // a bool for each; only made if not `is_all`
)

/// The particles that a layer draws, which `where:` can select from. `particle_source`, in
/// std.layers.source, makes one.
record ParticleSource(
    particles: array, // of Particle
    selection: Selection, // a signal, which `where:` binds
    outlines: [Outline], // of the simulation's emitters and forces, for the preview
    place: record, // one Placing, under the simulation's name, for recordings
)

/// A group that is drawn off screen and then composited. Those within it follow it in their list.
record OffscreenGroup(
    batches: [BlendedPrimitives],
    solids: [OpaquePrimitives | MeshCopy],
    depth_layers: [DepthLayer],
    paint: vec4, // multiplies its premultiplied light
    blend: .normal | .add | .multiply | .screen,
    has_aovs: bool, // whether it is opaque enough to count in them
    aov: Aov = Aov(), // its layer
    const depth: int = 0, // how many such groups hold it
)

/// Something that a shot draws or is lit by: lists of primitives, lights and flat elements.
///
/// To write a layer of your own, `project` each thing into the picture (std.render.view), and store
/// that in an array. Then say how element `primitive_index` of the array covers `raster_place`
/// (std.render.primitives), and give that to `coverage_layer` (std.render.coverage). For lines
/// there is std.render.segments, for triangles std.render.triangles, and for light
/// std.render.lighting. std.layers.source gives particles that honour `where:`. Groups, `enabled:`
/// and `name:` work with no more code.
record Layer(
    batches: [BlendedPrimitives] = [], // blended from far to near, over what is opaque
    solids: [OpaquePrimitives | MeshCopy] = [], // tested against each other by depth
    casters: [OpaquePrimitives | MeshCopy] = [], // for the shadow map: see `shadow_caster`
    lamps: [Lamp] = [], // its lights, which light the whole shot
    offscreen: [OffscreenGroup] = [], // groups that are drawn off screen, and composited last
    shadow_regions: [ShadowRegion] = [], // the shadow map covers a shot's first
    sources: [ParticleSource] = [], // the particles that `where:` selects from
    viewpoints: [Viewpoint] = [], // named cameras, for `camera_at` and the preview
    names: [LayerName] = [], // of the named layers in it
    depth_layers: [DepthLayer] = [], // opaque pictures with depth, such as a `surface` draws
    marched_casters: [float] = [], // theirs: 1 / depth from the key light, at `pixel_index`
    groups: Aside = Aside(), // where each group in it is, for recordings
    under: [FlatElement] = [], // flat elements that lie under the 3D layers
    over: [FlatElement] = [], // those that lie over them; a flat layer starts here
    text: Text | none = none, // what it says, if it is one label
)

/// Some layers as one. Flat layers that come before all the 3D ones go under those.
fn join_layers(layers: [Layer]) -> Layer {
    let flats = stack_flats(layers)
    let drawn = [for layer in layers if has_depth(layer) || len(layer.over) > 0: layer]
    return Layer(
        [for layer in layers: layer.batches],
        [for layer in layers: layer.solids],
        [for layer in layers: layer.casters],
        [for layer in layers: layer.lamps],
        [for layer in layers: layer.offscreen],
        [for layer in layers: layer.shadow_regions],
        [for layer in layers: layer.sources],
        [for layer in layers: layer.viewpoints],
        [for layer in layers: layer.names],
        [for layer in layers: layer.depth_layers],
        [for layer in layers: layer.marched_casters],
        groups: Aside([for layer in layers: layer.groups.items]),
        under: flats.under,
        over: flats.over,
        text: len(drawn) == 1 ? drawn[0].text : none,
    )
}

/// A layer without what only tools and modifiers read, which each `bind` would copy.
fn drawn_parts(layer: Layer) -> Layer {
    return with(layer, sources: [], viewpoints: [], names: [], groups: Aside(), text: none)
}

/// Whether a layer draws anything in 3D, and not only flat elements.
fn has_depth(layer: Layer) -> bool {
    return len(layer.batches) + len(layer.solids) + len(layer.depth_layers) +
        len(layer.offscreen) > 0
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

/// A layer with `change(flats)` in place of each of its lists of flat elements.
fn map_flats(layer: Layer, change: function) -> Layer {
    let changed = fn(flats) => len(flats) > 0 ? change(flats) : []
    return with(layer, under: changed(layer.under), over: changed(layer.over))
}

/// A shot's layers, each with its number from 1 in the AOVs of all that it draws.
fn number_layers(layers: [Layer]) {
    let numbered = fn(parts, number) {
        return [for part in parts: with(part, aov: with(part.aov, layer: as_data(number)))]
    }
    return [
        for i in 0..len(layers): with(
            layers[i],
            batches: numbered(layers[i].batches, i + 1),
            solids: numbered(layers[i].solids, i + 1),
            depth_layers: numbered(layers[i].depth_layers, i + 1),
            offscreen: numbered(layers[i].offscreen, i + 1),
        )
    ]
}
