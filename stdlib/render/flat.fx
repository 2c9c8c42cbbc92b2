// The elements of flat (2D) layers, and how they are moved and blended.

import std.core.texture (Texture)
import std.render.lettering (Lettering)
import std.render.view (showing)

/// What a shader draws.
record Shading(
    light: vec4, // premultiplied, an expression of `pixel`
)

/// A box, a text, a picture or a shader of a flat layer, or a bracket about some of those. The
/// elements between an .opening and its .closing are drawn off screen, and blended as the closing
/// says.
record FlatElement(
    kind: .box | .text | .picture | .shader | .opening | .closing,
    origin: vec2 = 0, // in screen pixels, from the frame's top left
    x: vec2 = (1, 0), // its own units, in screen pixels
    y: vec2 = (0, 1),
    low: vec2 = 0, // the corners of its box, in its own units
    high: vec2 = 0,
    color: vec4 = 1, // not premultiplied
    radius: float = 0, // of its corners, in screen pixels
    stroke: float = 0, // the width of its border, in screen pixels; 0 fills it
    content: Lettering | Texture | Shading | none = none,
    blend: .normal | .add | .multiply | .screen = .normal, // of a closing
    const partner: int = 0, // how far on an opening's closing is, or back a closing's opening
    const is_overlay: bool = false, // whether it lies over the finished picture in any shot
)

/// The blend modes, in the order in which draw items number them.
flat_blends = [.normal, .add, .multiply, .screen]

/// The area of the parallelogram that two vectors span, which is negative if they mirror.
fn signed_area(x: vec2, y: vec2) -> float => x.x * y.y - x.y * y.x

/// A flat element under an affine transform.
fn transform_flat(
    flat: FlatElement,
    position: vec2, // what becomes of the frame's top left
    x: vec2, // and of a screen pixel's width
    y: vec2, // and of its height
) -> FlatElement {
    let turned = fn(v) => x * v.x + y * v.y
    let scale = sqrt(abs(signed_area(x, y)))
    return with(
        flat,
        origin: position + turned(flat.origin),
        x: turned(flat.x),
        y: turned(flat.y),
        radius: flat.radius * scale,
        stroke: flat.stroke * scale,
    )
}

/// A list of flat elements, faded and blended as one picture. It gains a pair of brackets if it
/// needs them.
fn blend_flats(
    flats: [FlatElement],
    opacity: float,
    blend: .normal | .add | .multiply | .screen,
) {
    let alpha = clamp(opacity)
    if len(flats) == 1 && blend == .normal {
        return [with(flats[0], color: flats[0].color * (1, 1, 1, alpha))]
    }
    let inside = bind(flats, showing, showing && alpha > 0)
    let closing = FlatElement(
        .closing,
        color: (1, 1, 1, alpha),
        blend: blend,
        partner: -len(flats) - 1,
    )
    return flatten([FlatElement(.opening, partner: len(flats) + 1), inside, closing])
}

/// Whether a flat element shows light that the scene works out: a shader, or an image of floats.
fn is_computed(flat: FlatElement) -> bool {
    return flat.kind == .shader || flat.kind == .picture && flat.content.encoding == .floats
}

/// Whether a flat element is an .opening or a .closing.
fn is_bracket(flat: FlatElement) -> bool => flat.kind == .opening || flat.kind == .closing
