// The look: from a shot's linear light, through the post chain and the tone map, to its pixels.

import std.core.dither (dither_threshold, ease_to_background, pack_levels)
import std.core.srgb (srgb_level)
import std.film.tonemap (tone_curve)
import std.render.aov (Aov, aov_passes)
import std.render.flat (FlatElement)
import std.render.flat_stack (draw_flats_over)
import std.render.pixels (Pixel, stored_light, stored_word)
import std.render.post (
    Effect, apply_effects, apply_pixel_effects, effects_margin, reads_pictures, store_light,
)
import std.render.region (Margin, frame_pixel, per_pixel, pixel_index, region_size)
import std.render.request (is_color_run, is_precise, is_prepass_run, samples_per_frame)
import std.render.shutter (accumulate_shutter)

/// What is done to the light of a scene, as one shot or morph has it.
record Look(
    tonemap: .none | .reinhard | .reinhard_extended | .aces | .agx | .neutral,
    exposure: float = 1, // multiplies the light
    effects: [Effect] = [], // in order, after the exposure and before the tone map
    background: vec3 | none = none, // linear, before the exposure; none under a sky
    outgoing_tonemap: .none | .reinhard | .reinhard_extended | .aces | .agx | .neutral = tonemap, // in a morph
    blend: float = 1, // how far `outgoing_tonemap` has given way to `tonemap`, from 0 to 1
    flats: [FlatElement] = [], // drawn over the tone-mapped picture
    flat_means: array | none = none, // their means over the shutter, from `accumulate_flats`
)

private fn tone_map(light: vec3, look: Look) {
    let own = tone_curve(light, look.tonemap)
    if look.outgoing_tonemap == look.tonemap {
        return own
    }
    return mix(clamp(tone_curve(light, look.outgoing_tonemap)), clamp(own), look.blend)
}

/// The Margin of a finished picture, given the margin in pixels that its light needs.
fn look_margin(look: Look, margin: int) -> Margin => effects_margin(look.effects, margin)

// A pixel's final linear light, premultiplied, from what the effects have made of it.
private fn finish_light(light: vec4, look: Look, at: ivec2) {
    return draw_flats_over(
        look.flats,
        look.flat_means,
        vec4(tone_map(light.rgb, look), light.a),
        at,
    )
}

private fn apply_exposure(light: vec3, look: Look) {
    return surely(look.exposure == 1) ? light : light * look.exposure
}

private fn background_levels(look: Look) =>
    srgb_level(tone_map(apply_exposure(look.background, look), look))

// The 8-bit sRGB form of light that is already tone mapped.
private fn dithered_word(light: vec3, look: Look, at: ivec2) {
    var levels = srgb_level(light)
    var is_flat = true
    for effect in look.effects {
        is_flat = is_flat && (effect.keeps_flat || !effect.is_on)
    }
    if look.background != none && is_flat {
        levels = ease_to_background(levels, background_levels(look))
    }
    return pack_levels(levels, dither_threshold(frame_pixel(at)))
}

// Both forms of a finished pixel, of which the one that is not asked for is zero.
private fn encode_pixel(light: vec4, look: Look, at: ivec2) {
    let finished = finish_light(light, look, at)
    if is_precise() {
        return Pixel(light: finished)
    }
    return Pixel(dithered_word(finished.rgb, look, at))
}

// The Pixels of a picture that is stored for its effects to read.
private fn encode_stored(picture: array, look: Look) {
    let chain = apply_effects(picture, look.effects)
    // Each sample must read the mean of the flats, or its pass would not run.
    let has_flat_means = look.flat_means != none && samples_per_frame() > 1 && !is_prepass_run()
    let token = has_flat_means ? look.flat_means[0][0].a : chain.token
    let pixel = is_color_run() ? encode_pixel(chain.light, look, pixel_index) :
        Pixel(floatBitsToUint(token), token)
    let pixels =
        map(region_size, per_pixel(Pixel(stored_word(pixel.word), stored_light(pixel.light))))
    return pixels
}

// Most pixels of most frames are background, which the host encodes once.
private fn encode_over_background(light: vec4, is_bare: bool, look: Look, at: ivec2) {
    if look.background == none || len(look.effects) + len(look.flats) > 0 {
        return encode_pixel(apply_pixel_effects(light, look.effects), look, at)
    }
    // If both forms shared the tone map of one light, it could not stay in the branch.
    let precise = finish_light(stored_light(light), look, at)
    let plain = pack_levels(background_levels(look), 0.5)
    let is_background = light.rgb == apply_exposure(look.background, look)
    let dithered = dithered_word(tone_map(light.rgb, look), look, at)
    return Pixel(is_bare ? plain : is_background ? plain : dithered, precise)
}

/// Applies a look to a shot's light, and gives an array of the region's Pixels.
///
/// It averages the light over the shutter in one pass over the region. Each picture that the
/// effects read adds another, and a prepass adds its own.
fn apply_look(
    light: vec4, // linear and premultiplied, an expression of `pixel_index`
    aov: Aov, // an expression of `pixel_index`
    is_bare: bool, // true only where the light is surely the background
    look: Look,
) -> array {
    return accumulate_shutter(vec4(apply_exposure(light.rgb, look), light.a), fn(mean) {
        let passes = aov_passes(aov)
        if reads_pictures(look.effects) {
            let kept = record(light: store_light(mean), alpha: mean.a, passes: passes)
            let means = map(region_size, per_pixel(kept))
            let finished = with(encode_stored(means.light, look), passes: means.passes)
            return [means.light.color, means.alpha, finished]
        }
        let stays_bare = is_bare && samples_per_frame() <= 1
        let own = encode_over_background(mean, stays_bare, look, pixel_index)
        let pixel = Pixel(stored_word(own.word), stored_light(own.light), passes)
        let all = record(light: mean.rgb, alpha: mean.a, pixel: pixel)
        let pixels = map(region_size, per_pixel(all))
        return [pixels.light, pixels.alpha, pixels.pixel]
    })
}
