// Groups of layers.

private fn as_overlay(layer: Layer, opacity: float, blend: enum) {
    let light = rasterised(layer, vec4(0), occluders.here).light * clamp(opacity)
    return with(layer, batches: [], solids: [], overlays: Overlay(light, blend))
}

/// Scales some layers, turns them by angles about X, then Y, then Z, and moves them to `position`.
/// With an `opacity` under 1 or another `blend`, they are drawn apart and then blended as one
/// picture over the layers outside, hidden only by the opaque ones among those.
fn group(
    layers: [Layer],
    uniform position: vec3 = 0,
    uniform rotation: vec3 = 0,
    uniform scale: vec3 = 1,
    uniform opacity: float = 1 in 0..1,
    blend: .normal | .add | .multiply | .screen,
) -> Layer {
    let own = axes_of(rotation, position)
    let placed = bind(joined(layers), placement, Axes(
        direction_from(placement, own.x * scale.x),
        direction_from(placement, own.y * scale.y),
        direction_from(placement, own.z * scale.z),
        in_world(position),
    ))
    return blend == .normal && surely(opacity == 1) ? placed : as_overlay(placed, opacity, blend)
}
