// Rectangles, and the placing that they share with pictures and labels.

import std.render.flat (FlatElement)
import std.render.layer (Layer)
import std.render.view (frame_size, showing)

/// The share of a box that lies left of and above an anchor: (0.5, 1) for .bottom.
fn anchor_fraction(
    anchor: enum | vec2, // a choice, as for `rect`, or the share itself
) -> vec2 {
    if type_of(anchor) != "enum" {
        return anchor
    }
    let names = [
        .top_left,
        .top,
        .top_right,
        .left,
        .center,
        .right,
        .bottom_left,
        .bottom,
        .bottom_right,
    ]
    return [for i in 0..9 if names[i] == anchor: vec2(i % 3, div(i, 3)) / 2][0]
}

/// A layer of one flat element, times `opacity`. It is clear while the layer is not `showing`.
fn flat_layer(flat: FlatElement, opacity: float) -> Layer {
    let alpha = showing ? clamp(flat.color.a * opacity) : 0
    return Layer(over: with(flat, color: vec4(max(flat.color.rgb, 0), alpha)))
}

/// Draws a rectangle, filled or as a border, as a flat layer. By default it covers the frame. An
/// `anchor` may also be a share of the size, such as (0.5, 1) for .bottom.
///
/// Flat layers are 2D. Those listed before the 3D layers lie under them. Those listed after lie
/// over the finished picture, untouched by bloom and tone mapping. A `group` moves them by the x
/// and y of its own `position`, in screen pixels, and turns them clockwise by its angle about Z.
///
/// Example: rect(position: (60, 880), size: (720, 140), color: #000000a0, radius: 20)
fn rect(
    uniform position: vec2 = 0, // in screen pixels, right and down from the frame's top left
    uniform size: vec2 = frame_size, // its width and height, in screen pixels
    uniform color: color = #ffffff,
    uniform anchor: .top_left | .top | .top_right | .left | .center | .right | .bottom_left |
        .bottom | .bottom_right | vec2, // the point of the rectangle that is at `position`
    uniform opacity: float = 1 in 0..1,
    uniform radius: float = 0 in 0..unbounded, // of its corners, in screen pixels
    uniform stroke: float = 0 in 0..unbounded, // a border's width, in screen pixels; 0 fills it
) -> Layer {
    let center = position + size * (0.5 - anchor_fraction(anchor))
    let reach = abs(size) / 2
    let flat = FlatElement(.box, center, low: -reach, high: reach, color: color)
    return flat_layer(with(flat, radius: radius, stroke: stroke), opacity)
}
