// The post chain: effects in order, on a shot's linear light.
//
// An effect declares what it reads beyond its own pixel. The chain stores the pictures that are
// read, and works out the Margin by which a region has the same bits as the whole frame.

import std.render.pixels (loaded_alpha, stored_alpha)
import std.render.region (Margin, Prepass, per_pixel, pixel_index, region_size)
import std.render.request (is_last_sample, is_prepass_run, prepass_rows)

/// What an Effect is given, as expressions of `pixel_index`.
record EffectInput(
    light: vec4, // linear and premultiplied, as the effects before have left it
    read: function | none = none, // with a `reach`: fn(index) => the light at another pixel
    gathered: array | none = none, // with a `prepass`: what that gave
)

/// One step of the post chain.
///
/// One with a `reach` or a `prepass` costs a pass, to store the picture that it reads.
///
/// Example: post.Effect("dim", fn(seen, by) => vec4(seen.light.rgb * by, seen.light.a), 0.5)
record Effect(
    name: string,
    apply: function, // fn(EffectInput, values) => the light at `pixel_index`
    values: any = none, // its numbers: `time` is bound here, and not in what a function captures
    is_on: bool = true, // the same for every pixel
    reach: ivec2 | none = none, // in pixels, across and down; `read` goes no farther
    prepass: function | none = none, // fn(colors, rows, values) => an array of colours
    keeps_flat: bool = true, // whether a flat background stays flat, and so needs no dither
    shares_picture: bool = false, // it reads the picture that the last such effect read
)

/// A pixel of a picture that effects read.
record StoredLight(color: vec3, alpha: float)

/// Light as it is stored for effects to read.
fn store_light(light: vec4) -> StoredLight => StoredLight(light.rgb, stored_alpha(light.a))

private fn load_light(kept: StoredLight) => vec4(kept.color, loaded_alpha(kept.alpha))

private fn reads_picture(effect: Effect) => effect.reach != none || effect.prepass != none

/// Whether any of some effects reads beyond its own pixel.
fn reads_pictures(effects: [Effect]) -> bool {
    return len([for effect in effects if reads_picture(effect): effect]) > 0
}

/// The Margin of some effects' result, given the margin in pixels that their light needs.
fn effects_margin(effects: [Effect], margin: int) -> Margin {
    var pixels = ivec2(margin)
    for effect in effects {
        if effect.reach != none {
            pixels += effect.is_on ? max(effect.reach, 0) : 0
        }
    }
    return Margin(
        pixels,
        [for effect in effects if effect.prepass != none: Prepass(effect.name, effect.is_on)],
    )
}

private fn apply_effect(effect: Effect, seen: EffectInput) {
    return effect.is_on ? effect.apply(seen, effect.values) : seen.light
}

/// Applies effects that each read only their own pixel, to an expression of `pixel_index`.
fn apply_pixel_effects(light: vec4, effects: [Effect]) -> vec4 {
    var result = light
    for effect in effects {
        result = apply_effect(effect, EffectInput(result))
    }
    return result
}

private fn reader(picture: array, reach: ivec2) {
    let low = max(pixel_index - max(reach, 0), 0)
    let high = min(pixel_index + max(reach, 0), region_size - 1)
    return fn(index) => load_light(picture[min(max(index, low), high)])
}

/// Applies any effects to a picture, and gives `record(light, token)`.
///
/// `light` is an expression of `pixel_index`. Only the passes that something reads are run, so a
/// run for a prepass must store `token`, a float that reads that prepass and no other.
fn apply_effects(
    first: array, // of StoredLight, for the region
    effects: [Effect],
) {
    var picture = first
    var light = load_light(first[pixel_index])
    var token = 0.0
    var prepasses = 0
    for i in 0..len(effects) {
        let effect = effects[i]
        if i > 0 && reads_picture(effect) && !effect.shares_picture {
            picture = map(region_size, per_pixel(store_light(light)))
            light = load_light(picture[pixel_index])
        }
        var seen = EffectInput(light, effect.reach == none ? none : reader(picture, effect.reach))
        if effect.prepass != none {
            let rows = prepass_rows(prepasses)
            seen.gathered = effect.prepass(picture.color, rows, effect.values)
            let is_due = is_prepass_run() && is_last_sample() && rows.y > 0 && effect.is_on
            token = is_due ? seen.gathered[0].r : token
            prepasses += 1
        }
        light = apply_effect(effect, seen)
    }
    return record(light: light, token: token)
}
