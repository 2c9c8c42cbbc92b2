// Flat layers: rects, pictures and labels, placed in screen pixels from the top left.

// The share of its box that lies left of and above an anchor.
private fn anchor_of(anchor: enum | vec2) {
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

private fn flat_layer(flat: Flat, opacity: float) {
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
    let center = position + size * (0.5 - anchor_of(anchor))
    let reach = abs(size) / 2
    let flat = Flat(.box, center, low: -reach, high: reach, color: color)
    return flat_layer(with(flat, radius: radius, stroke: stroke), opacity)
}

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

/// An image or a video, placed as `rect` is and multiplied by `color`. A width or height of 0 keeps
/// its proportions, and a negative one mirrors it. With no `size` it covers the frame, and what
/// does not fit is cut off evenly.
fn picture(
    image: Image | Video,
    uniform position: vec2 = 0,
    uniform size: vec2 | none = none,
    uniform anchor: .top_left | .top | .top_right | .left | .center | .right | .bottom_left |
        .bottom | .bottom_right | vec2,
    uniform color: color = #ffffff,
    uniform opacity: float = 1 in 0..1,
    uniform radius: float = 0 in 0..unbounded,
) -> Layer {
    let texels = vec2(image.size)
    let drawn = picture_size(texels, size)
    let center = position + (size == none ? frame_size : abs(drawn)) * (0.5 - anchor_of(anchor))
    let scale = drawn / texels
    let flat =
        Flat(.picture, center, (scale.x, 0), (0, scale.y), -texels / 2, texels / 2, color)
    return flat_layer(with(flat, radius: radius, content: image), opacity)
}
