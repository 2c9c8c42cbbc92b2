// The post effects that `scene` has parameters for.

import std.core.interpolation (bilinear)
import std.core.vector (squared_length)
import std.render.bloom (bloom_image, upsample)
import std.render.post (Effect, EffectInput)
import std.render.region (frame_pixel, pixel_index, region_origin, region_size)
import std.render.view (resolution)

private fn from_center() => vec2(frame_pixel(pixel_index)) - (resolution - 1) / 2

private fn split_colors(seen: EffectInput, scale: float) {
    let shift = from_center() * scale
    let read = fn(pixel) => seen.read(pixel - region_origin)
    let place = vec2(frame_pixel(pixel_index))
    let own = seen.light
    return vec4(bilinear(read, place - shift).r, own.g, bilinear(read, place + shift).b, own.a)
}

/// Chromatic aberration: red is drawn larger and blue smaller, by `percent`.
fn aberration_effect(percent: float) -> Effect {
    let scale = clamp(percent, 0, 10) / 100
    let reach = ivec2(resolution * (scale / 2)) + 2
    return Effect("aberration", split_colors, scale, is_on: percent > 0, reach: reach)
}

private fn gather_glow(colors: array, rows: ivec2, values: record) {
    return bloom_image(colors, values.threshold, rows)
}

private fn add_glow(seen: EffectInput, values: record) {
    let glow = upsample(seen.gathered, resolution, region_origin, region_size)
    return vec4(seen.light.rgb + glow * values.strength, seen.light.a)
}

/// Bloom: adds strength × blur(max(light - threshold, 0)).
fn bloom_effect(strength: float, threshold: float) -> Effect {
    let values = record(strength: strength, threshold: threshold)
    return Effect("bloom", add_glow, values, is_on: strength > 0, prepass: gather_glow)
}

private fn darken_corners(seen: EffectInput, amount: float) {
    let outward = squared_length(from_center()) * (4 / squared_length(resolution))
    let kept = max(1 - amount * outward * outward * (3 - 2 * outward), 0)
    return vec4(seen.light.rgb * kept, seen.light.a)
}

/// A vignette: the corners lose `amount` of their light.
fn vignette_effect(amount: float) -> Effect {
    return Effect("vignette", darken_corners, amount, is_on: amount != 0, keeps_flat: false)
}

/// Those three as a chain, without any that is surely off.
fn lens_effects(aberration: float, bloom: float, threshold: float, vignette: float) -> [Effect] {
    let splits = surely(aberration == 0) ? [] : [aberration_effect(aberration)]
    // A glow is too wide to show the split, so it is gathered from the same picture.
    let glow = with(bloom_effect(bloom, threshold), shares_picture: len(splits) > 0)
    return flatten([
        splits,
        surely(bloom == 0) ? [] : [glow],
        surely(vignette == 0) ? [] : [vignette_effect(vignette)],
    ])
}
