// The forms in which the player can ask for a picture.
//
// The usual one is opaque sRGB bytes. Any other starts from precise light. The columns of a form
// that is not asked for are zero, and so they are neither computed nor stored.

import std.core.dither (dither_threshold)
import std.core.srgb (encode_srgb)
import std.render.aov (Passes)
import std.render.region (frame_pixel, region_size)
import std.render.request (
    Plane, Setting, blends_levels, is_color_run, is_precise, is_transparent, straight_levels,
)

/// An alpha as it is stored: 0, which takes no memory, unless the picture is transparent.
fn stored_alpha(alpha: float) -> float => is_transparent() ? alpha : 0

/// An alpha as it is read back from `stored_alpha`.
fn loaded_alpha(kept: float) -> float => is_transparent() ? kept : 1

/// A pixel of a finished picture.
record Pixel(
    word: uint = 0x0, // opaque sRGB bytes
    light: vec4 = 0, // linear and premultiplied
    passes: Passes = Passes(),
)

/// A pixel's sRGB bytes as they are stored: 0 if precise light is asked for instead.
fn stored_word(word: uint) -> uint => is_precise() ? 0x0 : word

/// A pixel's light as it is stored: 0 unless precise light is asked for.
fn stored_light(light: vec4) -> vec4 => is_precise() ? light : 0

// A glow's colour and alpha for blending levels. Only the light beyond what is covered is encoded,
// so that this meets the plain straight form where there is none. The product of the two is what is
// dithered, since a host rounds it again.
private fn level_glow(light: vec4, peak: float, levels: float, dither: float) {
    let open = max(1 - light.a, 1e-9)
    let needed = min(light.a + open * encode_srgb(max(peak - light.a, 0) / open), 1)
    let alpha = floor(needed * levels + dither)
    let added = encode_srgb(light.rgb) / encode_srgb(peak)
    let hue = mix(added, encode_srgb(light.rgb / peak), light.a / peak)
    let product = floor(hue * (needed * levels) + dither)
    return vec4(min(product / max(alpha, 1), 1) * levels, alpha) + 0.5
}

// Light that only adds has no alpha, and so no straight colour. It gets the lowest level of alpha
// that can carry it, which over black gives the same light back. That alpha makes the steps of its
// colour finer than a level, so it is not dithered.
private fn unpremultiply(light: vec4, levels: float, dither: float) {
    let own = clamp(light)
    let peak = max(own.r, max(own.g, own.b))
    let glows = peak > own.a * 1.0001
    let alpha = glows ? ceil(peak * levels) * (1 / levels) : own.a
    let color = alpha > 0 ? min(own.rgb / alpha, 1) : 0
    let straight = blends_levels() && glows ? level_glow(own, peak, levels, dither) :
        vec4(encode_srgb(color), alpha) * levels + (glows ? 0.5 : dither)
    return uvec4(ivec4(straight))
}

// Four bytes in one word, or four halves in two.
private fn straight_words(light: vec4, at: ivec2) {
    let levels = straight_levels()
    let dither = levels > 255 ? 0.5 : dither_threshold(frame_pixel(at))
    let parts = is_color_run() ? unpremultiply(light, max(levels, 1), dither) : uvec4(0)
    let bytes = parts.r | (parts.g << 8) | (parts.b << 16) | (parts.a << 24)
    let first = levels > 255 ? parts.r | (parts.g << 16) : bytes
    return uvec2(levels > 0 ? first : 0x0, levels > 255 ? parts.b | (parts.a << 16) : 0x0)
}

/// A scene's "image" output, from an array of Pixel. It costs one pass, if straight alpha is asked
/// for.
fn encode_outputs(pixels: array) -> array {
    let straight = map(region_size, fn(at) => straight_words(pixels.light[at], at))
    let like = record(word: 0x0, light: vec4(0), straight: uvec2(0), passes: Passes())
    return with(
        map(region_size, fn(at) => like),
        word: pixels.word,
        light: pixels.light,
        straight: straight,
        passes: pixels.passes,
    )
}

private fn precise_plane(name: string, fields: string, levels: int, alpha: [Setting] = []) {
    let settings = flatten([Setting("precise", 1), Setting("levels", levels), alpha])
    return Plane(name, fields, settings, is_aov: false)
}

private with_alpha = [Setting("transparent", 1)]
private with_srgb_alpha = [Setting("transparent", 1), Setting("blends_levels", 1)]

/// The forms of the colour in that output, by the names that docs/pack.md gives them.
color_planes = [
    Plane("rgba8", "word", is_aov: false),
    precise_plane("rgba8_alpha", "straight.x", 255, with_alpha),
    precise_plane("rgba8_srgb_alpha", "straight.x", 255, with_srgb_alpha),
    precise_plane("rgba16", "straight", 65535),
    precise_plane("rgba16_alpha", "straight", 65535, with_alpha),
    precise_plane("rgba16_srgb_alpha", "straight", 65535, with_srgb_alpha),
    precise_plane("float", "light", 0),
    precise_plane("float_alpha", "light", 0, with_alpha),
]
