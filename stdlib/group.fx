// Layers moved together, in space and in time.

private fn moved_layers(layers: list, position: vec3, rotation: vec3, scale: vec3) {
    let own = axes_of(rotation, 0)
    let origin = far_plus(anchor, direction_from(placement, position))
    let axes = Axes(
        direction_from(placement, own.x * scale.x),
        direction_from(placement, own.y * scale.y),
        direction_from(placement, own.z * scale.z),
        in_reach(origin),
    )
    let marked = joined(flatten([Layer(groups: Aside(own_place(node_name()))), layers]))
    let moved = with_flats(marked, fn(flats) {
        let x = own.x.xy * scale.x
        return [for flat in flats: moved_flat(flat, position.xy, x, own.y.xy * scale.y)]
    })
    return bind(moved, [placement, anchor], [axes, origin])
}

private fn as_overlay(layer: Layer, opacity: float, blend: enum) {
    let faded = with_flats(layer, fn(flats) => blended_flats(flats, opacity, blend))
    if !has_depth(layer) {
        return faded
    }
    let drawn = rasterised(layer, vec4(0), occluders.here)
    let probe = opacity >= faintest_probed ? drawn.probe : Probe()
    let overlay = Overlay(drawn.light * clamp(opacity), blend, probe)
    let casting = surely(opacity == 1) ? faded : with_thinned_shadows(faded, opacity)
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
    let placed = moved_layers(layers, position, rotation, scale)
    return blend == .normal && surely(opacity == 1) ? placed :
        as_overlay(placed, opacity, blend)
}

/// Turns some layers and puts them at `origin`, which may be as far off as 1e300. Frames nest. A
/// camera with the same `origin` sees them exactly as it would if neither had been moved.
fn coordinate_frame(
    layers: [Layer],
    uniform origin: vec3 = 0,
    uniform rotation: vec3 = 0,
) -> Layer {
    return moved_layers(layers, origin, rotation, 1)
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
    return bind(joined(layers), time, start + wrapped)
}
