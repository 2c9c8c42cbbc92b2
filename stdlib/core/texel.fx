// Reading one texel of an image, by its index.

import std.core.image (Image, sampled_texture)
import std.core.image_choice (read_chosen)
import std.core.math (all, clamp, min)
import std.core.sample (sampled_color)
import std.core.texture (fetch_texel, fetch_texel_clamped)
import std.core.video (Video)

private fn wrapped(at: ivec2, size: ivec2, wrap: enum) {
    if wrap == .clamp {
        return clamp(at, 0, size - 1)
    }
    let period = wrap == .repeat ? size : 2 * size
    let within = (at % period + period) % period
    return wrap == .repeat ? within : min(within, period - 1 - within)
}

// Inside the image the index is used as it is, so that neighbouring pixels read with one load.
private fn texel_light(image: Image, at: ivec2, wrap: enum) {
    let texture = sampled_texture(image)
    let held = wrapped(at, image.size, wrap)
    if texture.drawing != none {
        return fetch_texel_clamped(texture, ivec2((held + 0.5) * (texture.size / image.size)))
    }
    if texture.source != none {
        return fetch_texel(texture, held)
    }
    let near = fetch_texel(texture, at)
    return all(uvec2(at) < uvec2(image.size)) ? near : fetch_texel(texture, held)
}

/// The colour of one texel of an image, or of a video's frame.
/// At `pixel.index` plus an offset it is faster than `sample`, as an automaton needs.
///
/// Example: feedback((64, 64), fn(before) => shader(texel(before, pixel.index + (1, 0), .repeat)))
fn texel(
    image: Image | Video,
    at: ivec2, // from (0, 0) at the top left
    wrap: .clamp | .repeat | .mirror, // what lies beyond the edges
    const premultiplied: bool = false, // gives the light as it is stored, times its opacity
) -> color {
    let read = fn(each) {
        let light = texel_light(each, at, wrap)
        return premultiplied ? color(light) : sampled_color(sampled_texture(each), light)
    }
    return read_chosen(image, read, color(0, 0, 0, 0))
}
