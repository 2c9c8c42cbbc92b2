// The lights of a shot, and the shading of what they light.

import std.render.lamp (Lamp, directional_kind, point_kind)
import std.render.shadow_map (ShadowMap, no_shadows, sample_shadow)
import std.render.sky (Skylight, no_skylight, sky_irradiance)

/// The lights of a shot: the key light, which alone casts shadows, and the others.
record Lighting(
    key: Lamp,
    lamps: array,
    lamp_count: int,
    ambient: vec3,
    shadows: ShadowMap,
    eye: vec3,
    skylight: Skylight = no_skylight(),
    solid_shadows: ShadowMap = no_shadows(), // without depth layers, which shade themselves
)

fn no_lighting() => Lighting(Lamp(), table([Lamp()]), 0, 0, no_shadows(), 0)

lighting = signal(no_lighting(), .time)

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

/// The colour of a surface at a point of the world, whose normal there has length 1. It is matt,
/// but for a highlight of strength `gloss` from the key light. A surface that shades itself gets
/// `sunlit` of the key light, and `open` of the rest.
fn shade(
    color: vec3,
    position: vec3,
    normal: vec3,
    gloss: float = 0,
    sunlit: float = 1,
    open: float = 1,
) {
    let key = lighting.key
    let facing = max(-dot(normal, key.direction), 0)
    let unmapped =
        1 - key.shadow * (facing > 0 ? sample_shadow(lighting.shadows, position, normal) : 0)
    let sun = key.color * (min(unmapped, sunlit) * (0.4 + 0.6 * open))
    var light = ambient_irradiance(normal) * open + sun * facing
    for i in range(0, lighting.lamp_count) {
        let ray = incident_light(lighting.lamps[i], position)
        light += ray.light * (max(dot(normal, ray.from), 0) * open)
    }
    if surely(gloss == 0) {
        return color * light
    }
    let shine = specular(normal, -key.direction, normalize(lighting.eye - position))
    return color * light + sun * (gloss * shine * min(8 * facing, 1))
}
