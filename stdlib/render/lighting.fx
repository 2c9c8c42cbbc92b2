// The lights of a shot, and the shading of what they light.

import std.render.lamp (Lamp, directional_kind, point_kind)
import std.render.shadow_map (ShadowMap, no_shadows, sample_shadow)
import std.render.sky (Skylight, no_skylight, sky_irradiance)

/// The lights of a shot, in the world.
record Lighting(
    key: Lamp, // the only one that casts shadows and gives highlights
    lamps: array, // of Lamp: the others
    lamp_count: int,
    ambient: vec3, // that of all the lamps together
    shadows: ShadowMap, // the key light's
    eye: vec3, // the camera's, for highlights
    skylight: Skylight = no_skylight(),
    solid_shadows: ShadowMap = no_shadows(), // without depth layers, which shade themselves
)

/// Lighting with no light at all.
fn no_lighting() -> Lighting => Lighting(Lamp(), table([Lamp()]), 0, 0, no_shadows(), 0)

/// The `Lighting` of the shot that a layer is in, which `shade` reads.
lighting = signal(no_lighting(), .time, hint: "only a layer knows its shot's lights")

// The light from all around on a surface that faces one way.
private fn ambient_irradiance(normal: vec3) {
    let sky = lighting.skylight
    return sky.exists ? lighting.ambient + sky_irradiance(sky, normal) : lighting.ambient
}

// The direction to a lamp, and the light that arrives from it.
private fn incident_light(lamp, position: vec3) {
    if lamp.kind == directional_kind {
        return record(from: -lamp.direction, light: lamp.color)
    }
    let offset = lamp.position - position
    let from = normalize(offset)
    let square = dot(offset, offset)
    let share =
        lamp.kind == point_kind ? 1 : lamp.spread * max(-dot(from, lamp.direction), 0)
    let fall = (lamp.kind == point_kind ? square : pi * square) + lamp.spread
    return record(from: from, light: lamp.color * (share / max(fall, 1e-20)))
}

private fn specular(normal: vec3, to_light: vec3, to_eye: vec3) {
    var peak = max(dot(normal, normalize(to_light + to_eye)), 0)
    for squaring in 0..6 {
        peak *= peak
    }
    return peak
}

/// The linear colour of a surface under the shot's lights, its sky and its shadow map. It is matt,
/// but for a highlight from the key light. It loops over the lamps, and reads 16 texels of the
/// shadow map. `in_world` and `normal_in_world`, in std.render.view, bring a layer's points and
/// normals to the world.
///
/// Example: lighting.shade(#ff8040.rgb, position: (0, 0, -100), normal: (0, 0, 1), gloss: 0.3)
fn shade(
    color: vec3, // the surface's own, linear
    position: vec3, // in the world
    normal: vec3, // in the world, of length 1
    gloss: float = 0, // the strength of the highlight
    shadow_term: float = 1, // the share of the key light that the surface's own shadows leave
    occlusion_term: float = 1, // the share of the other light that reaches it
    shadows: ShadowMap = lighting.shadows,
) -> vec3 {
    let key = lighting.key
    let facing = max(-dot(normal, key.direction), 0)
    let unmapped =
        1 - key.shadow * (facing > 0 ? sample_shadow(shadows, position, normal) : 0)
    let sun = key.color * (min(unmapped, shadow_term) * (0.4 + 0.6 * occlusion_term))
    var light = ambient_irradiance(normal) * occlusion_term + sun * facing
    for i in range(0, lighting.lamp_count) {
        let ray = incident_light(lighting.lamps[i], position)
        light += ray.light * (max(dot(normal, ray.from), 0) * occlusion_term)
    }
    if surely(gloss == 0) {
        return color * light
    }
    let shine = specular(normal, -key.direction, normalize(lighting.eye - position))
    return color * light + sun * (gloss * shine * min(8 * facing, 1))
}
