// Dithering of sRGB levels to bytes.

import std.core.math (clamp, max, round)
import std.core.random (r2_sequence)
import std.core.vector (max_abs_component)

// A level this near to a byte is taken for that byte, so a colour that bytes hold is not dithered.
// It covers the error of `srgb_level` and that of an image's 16 bits, which come to 0.027.
private dither_margin = 1 / 32

/// What a pixel adds to a level before it drops the fraction. Outside the margins, the mean of the
/// bytes is the level. The first pixel is rounded.
fn dither_threshold(at: ivec2) {
    let even = float(int((r2_sequence(at) + 0x80000000) >> 8)) * (1 / 16_777_216)
    return clamp(even, dither_margin, 1 - dither_margin)
}

/// For levels that are made from dithered bytes, which the same pattern again would bias.
fn second_dither_threshold(at: ivec2) => dither_threshold(at.yx)

/// An opaque pixel.
fn pack_levels(levels: vec3, dither: float) {
    let bytes = uvec3(ivec3(levels + dither))
    return bytes.x | (bytes.y << 8) | (bytes.z << 16) | 0xff000000
}

/// A flat background is rounded. Levels nearer to it than its bytes are take a share of that
/// rounding, or a halo would end in a step.
fn ease_to_background(levels: vec3, background: vec3) {
    let rounding = round(background) - background
    let reach = max_abs_component(rounding)
    if reach < dither_margin / 2 {
        return levels
    }
    return levels +
        rounding * max(1 - max_abs_component(levels - background) * (1 / reach), 0)
}
