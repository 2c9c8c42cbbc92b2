// Probes: what is nearest in a pixel, for the depth, normal and id passes.
//
// They come from the kernels that draw the picture, in a run of their own whose colours are thrown
// away. In that run nothing takes a short cut that would lose a primitive's number.

private fn has_passes() => input("passes", 0, .fixed) > 0

private fn is_probing() => input("probing", 0) > 0

// `normal` is in the world. `layer` counts a shot's layers from 1, and `item` is a particle's id.
// Where there is nothing, all are 0.
private record Probe(
    nearness: float = 0,
    normal: vec3 = 0,
    layer: int = 0,
    item: int = 0,
)

// A blended mark counts where its opacity, or the light that it adds, is at least this.
private faintest_probed = 0.05

private fn is_probed(fragment: vec4) {
    return max(max(fragment.r, fragment.g), max(fragment.b, fragment.a)) >= faintest_probed
}

private fn nearer_probe(old: Probe, new: Probe) => new.nearness > old.nearness ? new : old

// Stored like this, it takes no time or memory unless the passes are wanted.
private fn kept_probe(probe: Probe) => has_passes() ? probe : Probe()

// A probe as the player reads it.
private record Passes(
    depth: float = 0,
    normal: vec3 = 0,
    layer: int = 0,
    item: int = 0,
)

private fn passes_of(probe: Probe) {
    let depth = probe.nearness > 0 ? 1 / probe.nearness : unbounded
    return has_passes() ? Passes(depth, probe.normal, probe.layer, probe.item) : Passes()
}

// The layers of a shot, each of which gives its number to all that it draws.
private fn counted_layers(layers: list) {
    let marked = fn(parts, number) {
        return [for part in parts: with(part, probe: with(part.probe, layer: number))]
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
