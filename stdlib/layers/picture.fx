// Images and videos as flat layers.

import std.core.image (texture_of)
import std.core.image_choice (choices_of, chosen_index, shown_size)
import std.core.video (as_image)
import std.render.flat (FlatElement)
import std.render.layer (Layer, join_layers)
import std.render.view (frame_size)
import std.layers.rect (anchor_fraction, flat_layer)

// The size to draw some texels at.
private fn picture_size(texels: vec2, size: vec2 | none) {
    if size == none {
        return texels * max(frame_size.x / texels.x, frame_size.y / texels.y)
    }
    return (
        size.x == 0 ? abs(size.y) * texels.x / texels.y : size.x,
        size.y == 0 ? abs(size.x) * texels.y / texels.x : size.y,
    )
}

// A layer is one picture or another, and so its `image` may vary only with time.
private fn is_shown(uniform image: int, choice: int) => image == choice

/// Draws an image or a video, as a flat layer. It is placed and stacked as `rect` is.
///
/// With no `size` it covers the frame, and what does not fit is cut off evenly. A width or height
/// of 0 keeps its proportions, and a negative one mirrors it.
///
/// Example: picture(image("photo.png"), position: (60, 60), size: (480, 0), radius: 16)
fn picture(
    image: Image | Video,
    uniform position: vec2 = 0, // in screen pixels, right and down from the frame's top left
    uniform size: vec2 | none = none, // its width and height, in screen pixels
    uniform anchor: .top_left | .top | .top_right | .left | .center | .right | .bottom_left |
        .bottom | .bottom_right | vec2, // the point of the picture that is at `position`
    uniform color: color = #ffffff, // multiplies it
    uniform opacity: float = 1 in 0..1,
    uniform radius: float = 0 in 0..unbounded, // of its corners, in screen pixels
) -> Layer {
    let choices = choices_of(image)
    let layer_of = fn(k) {
        let texels = shown_size(choices[k])
        let drawn = picture_size(texels, size)
        let center =
            position + (size == none ? frame_size : abs(drawn)) * (0.5 - anchor_fraction(anchor))
        let scale = drawn / texels
        let flat = FlatElement(
            .picture,
            center,
            (scale.x, 0),
            (0, scale.y),
            -texels / 2,
            texels / 2,
            color,
            radius,
            content: texture_of(as_image(choices[k])),
        )
        return flat_layer(flat, is_shown(chosen_index(image), k) ? opacity : 0)
    }
    return len(choices) == 1 ? layer_of(0) :
        join_layers([for k in 0..len(choices): layer_of(k)])
}
