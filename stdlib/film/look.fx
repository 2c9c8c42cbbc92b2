// The look: the post effects, from a shot's linear light to its finished pixels.

import std.core.dither (dither_threshold, ease_to_background, pack_levels)
import std.core.interpolation (bilinear)
import std.core.srgb (srgb_level)
import std.core.vector (squared_length)
import std.render.aov (Aov, aov_passes)
import std.render.bloom (bloom_image, upsample)
import std.render.flat (FlatElement)
import std.render.flat_stack (draw_flats_over)
import std.render.pixels (Pixel, loaded_alpha, stored_alpha, stored_light, stored_word)
import std.render.region (Margin, frame_pixel, per_pixel, pixel_index, region_origin, region_size)
import std.render.request (
    is_bloom_prepass, is_color_run, is_last_sample, is_precise, samples_per_frame,
)
import std.render.shutter (accumulate_shutter)
import std.render.view (resolution)

/// The post effects of a scene, as one shot or morph applies them. `scene` explains each.
record Look(
    tonemap: .none | .reinhard | .reinhard_extended | .aces,
    exposure: float, // multiplies the light
    bloom: float, // how much of the blurred light is added
    bloom_threshold: float, // only light above this is blurred
    vignette: float, // the fraction of light that the corners lose
    aberration: float, // in percent
    background: vec3 | none = none, // linear, before the exposure; none under a sky
    outgoing_tonemap: .none | .reinhard | .reinhard_extended | .aces = tonemap, // in a morph
    blend: float = 1, // how far `outgoing_tonemap` has given way to `tonemap`, from 0 to 1
    flats: [FlatElement] = [], // drawn over the tone-mapped picture
    flat_means: array | none = none, // their means over the shutter, from `accumulate_flats`
)

// The light that .reinhard_extended takes to white.
private white_point = 4

private fn tone_curve(light: vec3, tonemap: enum) {
    let x = clamp(light, 0, 1e9)
    if tonemap == .reinhard {
        return x / (1 + x)
    }
    if tonemap == .reinhard_extended {
        return x * (1 + x * (1 / (white_point * white_point))) / (1 + x)
    }
    // Narkowicz's fit to the ACES curve.
    return tonemap == .aces ? x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14) : light
}

private fn tone_map(light: vec3, look: Look) {
    let own = tone_curve(light, look.tonemap)
    if look.outgoing_tonemap == look.tonemap {
        return own
    }
    return mix(clamp(tone_curve(light, look.outgoing_tonemap)), clamp(own), look.blend)
}

private fn from_center(at: ivec2) => vec2(frame_pixel(at)) - (resolution - 1) / 2

private fn apply_vignette(light: vec3, amount: float, at: ivec2) {
    let outward = squared_length(from_center(at)) * (4 / squared_length(resolution))
    return light * max(1 - amount * outward * outward * (3 - 2 * outward), 0)
}

// Red is drawn larger and blue smaller, by this fraction.
private fn aberration_scale(look: Look) => clamp(look.aberration, 0, 10) / 100

private fn apply_aberration(picture: array, look: Look, at: ivec2) {
    let shift = from_center(at) * aberration_scale(look)
    let read = fn(pixel) => picture[clamp(pixel - region_origin, 0, region_size - 1)]
    let place = vec2(frame_pixel(at))
    return (bilinear(read, place - shift).r, picture[at].g, bilinear(read, place + shift).b)
}

/// The Margin of a finished picture, given the margin in pixels that its light needs.
fn look_margin(look: Look, margin: int) -> Margin {
    let reach =
        look.aberration > 0 ? ivec2(resolution * (aberration_scale(look) / 2)) + 2 : 0
    return Margin(reach + margin, look.bloom > 0)
}

// A pixel's final linear light, premultiplied: the effects that need no other pixel.
private fn finish_light(light: vec4, look: Look, at: ivec2) {
    let shaded =
        surely(look.vignette == 0) ? light.rgb : apply_vignette(light.rgb, look.vignette, at)
    return draw_flats_over(look.flats, look.flat_means, vec4(tone_map(shaded, look), light.a), at)
}

private fn apply_exposure(light: vec3, look: Look) {
    return surely(look.exposure == 1) ? light : light * look.exposure
}

private fn background_levels(look: Look) =>
    srgb_level(tone_map(apply_exposure(look.background, look), look))

// The 8-bit sRGB form of light that is already tone mapped.
private fn dithered_word(light: vec3, look: Look, at: ivec2) {
    var levels = srgb_level(light)
    if look.background != none && look.vignette == 0 {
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

// The light of a pixel with its chromatic aberration and its bloom.
private fn lens_light(picture: array, glow: vec3, look: Look, at: ivec2) {
    var light = picture[at]
    if !surely(look.aberration == 0) && look.aberration > 0 {
        light = apply_aberration(picture, look, at)
    }
    if !surely(look.bloom == 0) && look.bloom > 0 {
        light += bind(glow, pixel_index, at) * look.bloom
    }
    return light
}

private fn apply_lens_effects(means: array, look: Look) {
    let small = surely(look.bloom == 0) ? none : bloom_image(means.light, look.bloom_threshold)
    let glow = small == none ? vec3(0) : upsample(small, resolution, region_origin, region_size)
    // Only the passes that something reads are run, so a bloom prepass must read its result, and
    // each sample the mean of the flats.
    let reads_prepass = small != none && is_bloom_prepass() && is_last_sample() && look.bloom > 0
    let has_flat_means =
        look.flat_means != none && samples_per_frame() > 1 && !is_bloom_prepass()
    let token = reads_prepass ? small[0].r : has_flat_means ? look.flat_means[0][0].a : 0
    let pixels = map(region_size, fn(at) {
        var pixel = Pixel(floatBitsToUint(token), token)
        if is_color_run() {
            let seen = lens_light(means.light, glow, look, at)
            pixel = encode_pixel(vec4(seen, loaded_alpha(means.alpha[at])), look, at)
        }
        return Pixel(stored_word(pixel.word), stored_light(pixel.light))
    })
    return with(pixels, passes: means.passes)
}

// Most pixels of most frames are background, which the host encodes once.
private fn encode_over_background(light: vec4, is_bare: bool, look: Look, at: ivec2) {
    if look.background == none || !surely(look.vignette == 0) || len(look.flats) > 0 {
        return encode_pixel(light, look, at)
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
/// It averages the light over the shutter in one pass over the region. Bloom or aberration adds a
/// second, and bloom also those of its pyramid.
fn apply_look(
    light: vec4, // linear and premultiplied, an expression of `pixel_index`
    aov: Aov, // an expression of `pixel_index`
    is_bare: bool, // true only where the light is surely the background
    look: Look,
) -> array {
    return accumulate_shutter(vec4(apply_exposure(light.rgb, look), light.a), fn(mean) {
        let passes = aov_passes(aov)
        if !surely(look.bloom == 0 && look.aberration == 0) {
            let lens = record(light: mean.rgb, alpha: stored_alpha(mean.a), passes: passes)
            let means = map(region_size, per_pixel(record(lens: lens, alpha: mean.a)))
            return [means.lens.light, means.alpha, apply_lens_effects(means.lens, look)]
        }
        let stays_bare = is_bare && samples_per_frame() <= 1
        let own = encode_over_background(mean, stays_bare, look, pixel_index)
        let pixel = Pixel(stored_word(own.word), stored_light(own.light), passes)
        let all = record(light: mean.rgb, alpha: mean.a, pixel: pixel)
        let pixels = map(region_size, per_pixel(all))
        return [pixels.light, pixels.alpha, pixels.pixel]
    })
}
