// What a layer is, and how several become one.

// False in a layer that is turned off for now.
private showing = signal(true, .time)

/// Something that a shot draws.
record Layer(
    batches: [Batch] = [],
    solids: [Solid] = [],
    casters: [Solid] = [], // what it puts in the shadow map: see `cast_by`
    lamps: [Lamp] = [],
    overlays: [Overlay] = [],
    stages: [Stage] = [],
    sources: [Source] = [],
    viewpoints: [Viewpoint] = [],
    names: [Named] = [],
    reliefs: [Relief] = [],
    shades: [float] = [], // what reliefs put in the shadow map: 1 / depth at `pixel_index`
    groups: Aside = Aside(), // the places of those in it
    under: [Flat] = [], // flat layers: see `stacked_flats`
    over: [Flat] = [],
)

private fn joined(layers: list) {
    let flats = stacked_flats(layers)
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
    )
}
