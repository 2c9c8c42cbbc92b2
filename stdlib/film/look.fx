// The look: from a shot's linear light, through the post chain and the tone map, to its pixels.

import std.core.dither (dither_threshold, ease_to_background, pack_levels)
import std.core.rows (isolated)
import std.core.srgb (srgb_level)
import std.film.tonemap (tone_curve)
import std.render.aov (Aov, aov_passes)
import std.render.flat (FlatElement)
import std.render.flat_stack (draw_flats_over)
import std.render.pixels (Pixel, stored_light, stored_word)
import std.render.post (
    Effect, apply_effects, apply_pixel_effects, count_pixel_effects, effects_margin, frame_light,
    store_light,
)
import std.render.region (Margin, frame_pixel, per_pixel, pixel_index, region_size)
import std.render.request (is_color_run, is_precise, is_prepass_run, samples_per_frame)
import std.render.shutter (accumulate_shutter)

/// What is done to the light of a scene, as one shot or morph has it.
record Look(
    tonemap: enum, // as for `scene`
    exposure: float = 1, // multiplies the light
    post: [Effect] = [], // in order: before the exposure, or by their stage after the tone map
    lens: [Effect] = [], // between the two
    background: vec3 | none = none, // linear, before the exposure; none under a sky
    outgoing_tonemap: enum = tonemap, // in a morph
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

private fn apply_exposure(light: vec3, look: Look) {
    return surely(look.exposure == 1) ? light : light * look.exposure
}

private fn post_at(look: Look, stage: enum) => [for each in look.post if each.stage == stage: each]

// Exposure that nothing comes before is applied to each of the shutter's samples.
private fn exposes_samples(look: Look) => len(post_at(look, .linear)) == 0

// All that is done to the mean of those samples, up to the flat layers.
private fn effect_chain(look: Look) {
    let step = fn(name, color) => Effect(name, vec4(color, frame_light.a))
    return flatten([
        post_at(look, .linear),
        exposes_samples(look) ? [] : [step("exposure", apply_exposure(frame_light.rgb, look))],
        look.lens,
        step("tonemap", tone_map(frame_light.rgb, look)),
        post_at(look, .display),
    ])
}

/// The Margin of a finished picture, given the margin in pixels that its light needs.
fn look_margin(look: Look, margin: int) -> Margin => effects_margin(effect_chain(look), margin)

private fn background_levels(look: Look) =>
    srgb_level(tone_map(apply_exposure(look.background, look), look))

// The 8-bit sRGB form of light that is already tone mapped.
private fn dithered_word(light: vec3, look: Look, at: ivec2) {
    var levels = srgb_level(light)
    var is_flat = true
    for effect in flatten([look.post, look.lens]) {
        is_flat = is_flat && (effect.keeps_flat || !effect.is_on)
    }
    if look.background != none && is_flat {
        levels = ease_to_background(levels, background_levels(look))
    }
    return pack_levels(levels, dither_threshold(frame_pixel(at)))
}

// Both forms of a finished pixel, of which the one that is not asked for is zero.
private fn encode_pixel(shown: vec4, look: Look, at: ivec2) {
    let finished = draw_flats_over(look.flats, look.flat_means, shown, at)
    if is_precise() {
        return Pixel(light: finished)
    }
    return Pixel(dithered_word(finished.rgb, look, at))
}

// The Pixels of a picture that is stored for some effects to read.
private fn encode_stored(picture: array, effects: list, look: Look) {
    let chain = apply_effects(picture, effects)
    // Each sample must read the mean of the flats, or its pass would not run.
    let has_flat_means = look.flat_means != none && samples_per_frame() > 1 && !is_prepass_run()
    let token = has_flat_means ? look.flat_means[0][0].a : chain.token
    let pixel = is_color_run() ? encode_pixel(chain.light, look, pixel_index) :
        Pixel(floatBitsToUint(token), token)
    let pixels =
        map(region_size, per_pixel(Pixel(stored_word(pixel.word), stored_light(pixel.light))))
    return len(look.post) > 0 ? isolated(pixels) : pixels
}

// Most pixels of most frames are background, which the host encodes once.
private fn encode_over_background(light: vec4, is_bare: bool, look: Look, at: ivec2) {
    // If both forms shared the tone map of one light, it could not stay in the branch.
    let kept = stored_light(light)
    let precise = vec4(tone_map(kept.rgb, look), kept.a)
    let plain = pack_levels(background_levels(look), 0.5)
    let is_background = light.rgb == apply_exposure(look.background, look)
    let dithered = dithered_word(tone_map(light.rgb, look), look, at)
    return Pixel(is_bare ? plain : is_background ? plain : dithered, precise)
}

// The finished Pixel at `pixel_index`, where each effect of the chain reads only its own.
private fn encode_in_place(mean: vec4, is_bare: bool, chain: list, look: Look) {
    let is_plain =
        look.background != none && len(look.post) + len(look.lens) + len(look.flats) == 0
    let stays_bare = is_bare && samples_per_frame() <= 1
    let own = is_plain ? encode_over_background(mean, stays_bare, look, pixel_index) :
        encode_pixel(apply_pixel_effects(mean, chain), look, pixel_index)
    return Pixel(stored_word(own.word), stored_light(own.light))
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
    let exposed = exposes_samples(look) ? vec4(apply_exposure(light.rgb, look), light.a) : light
    let chain = effect_chain(look)
    let first = count_pixel_effects(chain)
    return accumulate_shutter(exposed, fn(mean) {
        let passes = aov_passes(aov)
        if first == len(chain) {
            let pixel = with(encode_in_place(mean, is_bare, chain, look), passes: passes)
            let all = record(light: mean.rgb, alpha: mean.a, pixel: pixel)
            let pixels = map(region_size, per_pixel(all))
            return [pixels.light, pixels.alpha, pixels.pixel]
        }
        // The picture is stored for the first effect that reads beyond its own pixel. It serves as
        // the mean too, unless others come before that one.
        let carried = first == 0 || samples_per_frame() > 1 ? mean : vec4(0)
        let picture = store_light(apply_pixel_effects(mean, [for i in 0..first: chain[i]]))
        let kept = record(light: carried.rgb, alpha: carried.a, picture: picture, passes: passes)
        let means = map(region_size, per_pixel(kept))
        let finished = encode_stored(means.picture, [for i in first..len(chain): chain[i]], look)
        let colors = first == 0 ? means.picture.color : means.light
        return [colors, means.alpha, with(finished, passes: means.passes)]
    })
}
