// The look: what a lens and a film do to the light of a shot.

import std.core.dither (dither_threshold, ease_to_background, pack_levels)
import std.core.grid (bilinear)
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

/// In a morph, `outgoing_tonemap` gives way to `tonemap` by `blend`.
record Look(
    tonemap: enum,
    exposure: float,
    bloom: float,
    bloom_threshold: float,
    vignette: float,
    aberration: float,
    background: vec3 | none = none, // before the exposure; none under a sky
    outgoing_tonemap: enum = tonemap,
    blend: float = 1,
    flats: [FlatElement] = [], // over the finished picture
    flat_means: array | none = none,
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

// Red is drawn larger and blue smaller, by this much.
private fn aberration_scale(look: Look) => clamp(look.aberration, 0, 10) / 100

private fn apply_aberration(picture: array, look: Look, at: ivec2) {
    let shift = from_center(at) * aberration_scale(look)
    let read = fn(pixel) => picture[clamp(pixel - region_origin, 0, region_size - 1)]
    let place = vec2(frame_pixel(at))
    return (bilinear(read, place - shift).r, picture[at].g, bilinear(read, place + shift).b)
}

/// What a look adds to the margin of the light that it is given.
fn look_margin(look: Look, margin: int) {
    let fringe =
        look.aberration > 0 ? ivec2(resolution * (aberration_scale(look) / 2)) + 2 : 0
    return Margin(fringe + margin, look.bloom > 0)
}

// The last linear light of a pixel, premultiplied, after all that looks at other pixels.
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

// The bytes of light that is tone mapped.
private fn dithered_word(light: vec3, look: Look, at: ivec2) {
    var levels = srgb_level(light)
    if look.background != none && look.vignette == 0 {
        levels = ease_to_background(levels, background_levels(look))
    }
    return pack_levels(levels, dither_threshold(frame_pixel(at)))
}

// Both forms of a developed pixel, of which the one that is not asked for is zero.
private fn encode_pixel(light: vec4, look: Look, at: ivec2) {
    let finished = finish_light(light, look, at)
    if is_precise() {
        return Pixel(light: finished)
    }
    return Pixel(dithered_word(finished.rgb, look, at))
}

// The light of a pixel with its fringes and its glow.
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

/// An array of the pixels of a region, from a light and a probe that are expressions of
/// `pixel_index`. Where it `is_bare`, the light is surely the background.
fn apply_look(light: vec4, aov: Aov, is_bare: bool, look: Look) {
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
