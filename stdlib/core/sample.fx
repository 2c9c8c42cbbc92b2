// Reading an image at any place.

import std.core.image (Image, sampled_texture)
import std.core.image_choice (read_chosen)
import std.core.math (abs, all, clamp, floatBitsToUint, fract, max, min, round)
import std.core.pixel (dFdx, dFdy, is_differentiable, pixel)
import std.core.texture (Texture, cubic_texture, fetch_texel_clamped, sample_texture)
import std.core.video (Video)

/// The colour and opacity that give some premultiplied light.
/// A glow has light and no alpha, so the opacity is raised until the colour is at most `brightest`.
///
/// Example: sample.straight_color((0.25, 0, 0, 0.5)) // is (0.5, 0, 0, 0.5)
fn straight_color(light: vec4, brightest: float = 1) -> color {
    if light.a >= 1 {
        return light
    }
    let alpha = max(light.a, min(max(max(light.r, light.g), light.b) * (1 / brightest), 1))
    return color(light.rgb * (alpha > 0 ? 1 / alpha : 0), alpha)
}

/// The colour of some light that was read from a texture.
/// An effect works on colours as they look, so the frame's glows are opaque enough to show theirs.
/// Any other image keeps its alpha, so that it is the same when it is drawn again.
fn sampled_color(texture: Texture, light: vec4) -> color {
    return straight_color(light, brightest: texture.source != none ? 1 : 1024)
}

// What one pixel covers of an image with mipmaps, if that is cheap to work out. A jump by a whole
// image, as `fract` makes, is no distance.
private fn pixel_footprint(texture: Texture, uv: vec2) {
    if !texture.has_mipmaps || !used(pixel, uv) || most_turns(uv) > 0 ||
            !is_differentiable(uv) {
        return vec2(0)
    }
    let nearest = fn(change) => abs(change - round(change))
    return max(nearest(dFdx(uv)), nearest(dFdy(uv)))
}

private fn filtered_light(texture: Texture, uv: vec2, wrap: enum, filter: enum, footprint) {
    let inside = wrap == .clamp ? clamp(uv) :
        wrap == .repeat ? fract(uv) :
        1 - abs(1 - 2 * fract(uv * 0.5))
    let size = vec2(texture.size)
    if filter == .nearest {
        return fetch_texel_clamped(texture, ivec2(inside * size))
    }
    if filter == .cubic {
        return cubic_texture(texture, inside * size, [wrap, wrap])
    }
    let width = footprint == none ? pixel_footprint(texture, uv) : clamp(abs(footprint))
    return sample_texture(texture, inside * size, width * size, [wrap, wrap])
}

private fn sampled_light(texture: Texture, uv: vec2, wrap: enum, filter: enum, footprint) {
    let light = filtered_light(texture, uv, wrap, filter, footprint)
    if texture.source == none || footprint != none {
        return light
    }
    // The same expression on both sides leaves nothing of the filter in the kernel.
    let is_own = all(floatBitsToUint(uv) == floatBitsToUint(texture.source.own_uv))
    return is_own ? texture.source.own_light : light
}

/// The colour of an image, or of a video's frame, at a place in it.
///
/// The nearest four texels are blended in linear light. Where a file's picture is shrunk in a
/// `shader` or an `effect`, it is averaged over the pixel, through its mipmaps.
///
/// Example: shader(sample(image("photo.png"), pixel.uv * 3, wrap: .mirror))
fn sample(
    image: Image | Video,
    uv: vec2, // from (0, 0) at the top left corner to (1, 1) at the bottom right
    wrap: .clamp | .repeat | .mirror, // what lies beyond the edges
    filter: .linear | .nearest | .cubic, // from four texels, one, or 16 for a smooth slope
    footprint: vec2 | none = none, // the size of a box to average over, in the units of `uv`
    const premultiplied: bool = false, // gives the light as it is stored, times its opacity
) -> color {
    let read = fn(each) {
        let texture = sampled_texture(each)
        let light = sampled_light(texture, uv, wrap, filter, footprint)
        return premultiplied ? color(light) : sampled_color(texture, light)
    }
    return read_chosen(image, read, color(0, 0, 0, 0))
}
