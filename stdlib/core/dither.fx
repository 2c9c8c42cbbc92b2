// Dithering of sRGB levels to bytes.

import std.core.math (clamp, max, round)
import std.core.random (r2_sequence)
import std.core.vector (max_abs_component)

// A level this near to a byte is taken for that byte, so a colour that bytes hold is not dithered.
// It covers the error of `srgb_level` and that of an image's 16 bits, which come to 0.027.
private dither_margin = 1 / 32

/// The ordered dither of a pixel: what it adds to an sRGB level before the fraction is dropped.
/// The mean of the bytes is then the level, unless that is within 1/32 of a byte, which gives that
/// byte. The pixel at (0, 0) is rounded.
fn dither_threshold(at: ivec2) -> float {
    let even = float(int((r2_sequence(at) + 0x80000000) >> 8)) * (1 / 16_777_216)
    return clamp(even, dither_margin, 1 - dither_margin)
}

/// Another dither pattern, for levels made from dithered bytes, which the first would bias.
fn second_dither_threshold(at: ivec2) -> float => dither_threshold(at.yx)

/// An opaque pixel's four bytes, from red up, given sRGB levels from 0 to 255 and a threshold.
fn pack_levels(levels: vec3, dither: float) -> uint {
    let bytes = uvec3(ivec3(levels + dither))
    return bytes.x | (bytes.y << 8) | (bytes.z << 16) | 0xff000000
}

/// Shifts sRGB levels that are near a flat background's toward the bytes that it is rounded to.
/// Levels nearer to it than its bytes are take a share of that rounding, or a halo would end in a
/// step.
fn ease_to_background(levels: vec3, background: vec3) -> vec3 {
    let rounding = round(background) - background
    let reach = max_abs_component(rounding)
    if reach < dither_margin / 2 {
        return levels
    }
    return levels +
        rounding * max(1 - max_abs_component(levels - background) * (1 / reach), 0)
}
