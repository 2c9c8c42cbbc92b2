// The colour that a picture gives a particle.

import std.core.image (texture_of)
import std.core.image_choice (read_chosen)
import std.core.interpolation (bilinear)
import std.core.texture (fetch_texel_clamped)
import std.sim.particle (particle)

// Unlike `sample`, it decodes texels exactly, and leaves opacity as it is under light over 1.
private fn blend_texels(image: Image, at: vec2) {
    let texture = texture_of(image)
    let place = clamp(at) * vec2(texture.size) - 0.5
    return bilinear(fn(texel) => fetch_texel_clamped(texture, texel), place)
}

/// The colour and opacity of an image or a video at a place, by default a particle's own `uv`.
///
/// The nearest four pixels are blended in linear light, and the edges extend outward.
///
/// Example: points(simulate(emitter(shape: .grid)), color: pigment(image("photo.png")))
fn pigment(
    image: Image | Video,
    at: vec2 = particle.uv, // from (0, 0) at the top left to (1, 1) at the bottom right
) -> color {
    let blend = read_chosen(image, fn(each) => blend_texels(each, at), vec4(0))
    return color(blend.xyz * (blend.w > 0 ? 1 / blend.w : 0), blend.w)
}
