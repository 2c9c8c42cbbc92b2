// Shaders: flat layers with a colour for each pixel.

import std.core.image (premultiply)
import std.render.flat (FlatElement, Shading)
import std.render.layer (Layer)
import std.render.view (frame_size)
import std.layers.rect (anchor_fraction, flat_layer)

/// Draws any expression of `pixel`, as a flat layer. It covers the frame, or is placed and stacked
/// as `rect` is. `pixel` counts from its own top left corner, and moves and turns with it.
///
/// Example: shader(mix(#102040, #ff8040, noise(vec3(pixel.centered * 3, time)) * 0.5 + 0.5))
fn shader(
    color: color, // linear, and may be over 1
    uniform position: vec2 = 0, // in screen pixels, right and down from the frame's top left
    uniform size: vec2 = frame_size, // its width and height, in screen pixels
    uniform anchor: .top_left | .top | .top_right | .left | .center | .right | .bottom_left |
        .bottom | .bottom_right | vec2, // the point of its rectangle that is at `position`
    uniform opacity: float = 1 in 0..1,
    uniform radius: float = 0 in 0..unbounded, // of its corners, in screen pixels
    const premultiplied: bool = false, // whether `color` is already times its opacity
) -> Layer {
    let center = position + size * (0.5 - anchor_fraction(anchor))
    let reach = abs(size) / 2
    let shading = Shading(premultiplied ? color : premultiply(color))
    let flat = FlatElement(.shader, center, low: -reach, high: reach, radius: radius)
    return flat_layer(with(flat, content: shading), opacity)
}
