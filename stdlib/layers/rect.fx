// Flat layers: rects, pictures and labels, placed in screen pixels from the top left.

import std.render.flat (FlatElement)
import std.render.layer (Layer)
import std.render.view (frame_size, showing)

/// The share of its box that lies left of and above an anchor.
fn anchor_fraction(anchor: enum | vec2) {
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

fn flat_layer(flat: FlatElement, opacity: float) {
    let alpha = showing ? clamp(flat.color.a * opacity) : 0
    return Layer(over: with(flat, color: vec4(max(flat.color.rgb, 0), alpha)))
}

/// A rectangle of `size` screen pixels, whose `anchor` is at `position`, right and down from the
/// top left of the frame. An anchor may also be a share of the size, such as (0.5, 1) for .bottom.
/// `radius` rounds its corners. With a `stroke`, only a border that wide is drawn.
///
/// Flat layers listed before the 3D ones lie under them. Those listed after lie over the finished
/// picture, untouched by bloom and tone mapping. A `group` moves them by the x and y of its own
/// `position`, in screen pixels, and turns them clockwise by its angle about Z.
fn rect(
    uniform position: vec2 = 0,
    uniform size: vec2 = frame_size,
    uniform color: color = #ffffff,
    uniform anchor: .top_left | .top | .top_right | .left | .center | .right | .bottom_left |
        .bottom | .bottom_right | vec2,
    uniform opacity: float = 1 in 0..1,
    uniform radius: float = 0 in 0..unbounded,
    uniform stroke: float = 0 in 0..unbounded,
) -> Layer {
    let center = position + size * (0.5 - anchor_fraction(anchor))
    let reach = abs(size) / 2
    let flat = FlatElement(.box, center, low: -reach, high: reach, color: color)
    return flat_layer(with(flat, radius: radius, stroke: stroke), opacity)
}
