// The colour that a picture gives a particle.

import std.core.image (texture_of)
import std.core.interpolation (bilinear)
import std.core.texture (fetch_texel_clamped)
import std.sim.particle (particle)

/// The colour and opacity of an image at a place in it, by default a particle's own `uv`.
///
/// The nearest four pixels are blended in linear light, and the edges extend outward.
///
/// Example: points(simulate(emitter(shape: .grid)), color: pigment(image("photo.png")))
fn pigment(
    image: Image,
    at: vec2 = particle.uv, // from (0, 0) at the top left to (1, 1) at the bottom right
) -> color {
    let texture = texture_of(image)
    let place = clamp(at) * vec2(texture.size) - 0.5
    let blend = bilinear(fn(texel) => fetch_texel_clamped(texture, texel), place)
    return color(blend.xyz * (blend.w > 0 ? 1 / blend.w : 0), blend.w)
}
