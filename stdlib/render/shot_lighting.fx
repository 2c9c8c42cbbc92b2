// Gathers a shot's lights, and renders the shadow maps that they need.

import std.core.intrinsics (as_data)
import std.render.camera (Camera)
import std.render.lamp (Lamp, directional_kind)
import std.render.layer (Layer)
import std.render.lighting (Lighting)
import std.render.shadow (add_depth_layer_shadows, render_shadow_map)
import std.render.shadow_map (no_shadows)

// What a shot with no lights has: a key from over the camera's left shoulder, and a cool fill.
private fn default_lamps(camera: Camera) {
    let key = normalize(camera.right * 0.45 - camera.up * 0.7 + camera.forward * 0.55)
    let fill = normalize(camera.up * 0.35 - camera.right * 0.8 + camera.forward * 0.1)
    return [
        Lamp(directional_kind, (0.88, 0.85, 0.8), 0.14, key, shadow: 0.8),
        Lamp(directional_kind, (0.1, 0.13, 0.18), 0, fill),
    ]
}

// The last row is never read. Being new data, it keeps each column from being one with any other,
// so the table has one layout, and shots with different lights share their kernels.
private fn lamp_table(lamps: list) {
    let zeros = fn() => as_data(vec3(0))
    return table(
        flatten([lamps, Lamp(as_data(0), zeros(), 0, zeros(), zeros(), as_data(0.0))]),
    )
}

/// The lights of a shot's joined layers, or a default pair, with the key light's shadow maps.
fn shot_lighting(layer: Layer, camera: Camera) -> Lighting {
    let lamps = len(layer.lamps) > 0 ? layer.lamps : default_lamps(camera)
    let suns = [for i in 0..len(lamps) if lamps[i].kind == directional_kind: i]
    let key = len(suns) > 0 ? lamps[suns[0]] : Lamp()
    let others = [for i in 0..len(lamps) if len(suns) == 0 || i != suns[0]: lamps[i]]
    let ambient = sum([for lamp in lamps: lamp.ambient])
    let is_cast = !surely(key.shadow == 0)
    let has_casters = len(layer.casters) + len(layer.marched_casters) > 0
    let drawn = is_cast && has_casters ? render_shadow_map(layer, camera, key) : no_shadows()
    let solid = len(layer.casters) > 0 ? drawn : no_shadows()
    let is_marched = is_cast && len(layer.marched_casters) > 0
    let both = is_marched ? add_depth_layer_shadows(drawn, solid, layer.marched_casters) : solid
    return Lighting(
        key,
        lamp_table(others),
        as_data(len(others)),
        ambient,
        both,
        camera.eye,
        solid_shadows: solid,
    )
}
