// The elements of flat layers, and how they are moved and blended.

import std.core.texture (Texture)
import std.render.lettering (Lettering)
import std.render.view (showing)

/// `x` and `y` are its own units in screen pixels, and `low` and `high` its box in those. The flats
/// between an .opening and its .closing are drawn apart, and blended as the latter says.
record FlatElement(
    kind: .box | .text | .picture | .opening | .closing,
    origin: vec2 = 0,
    x: vec2 = (1, 0),
    y: vec2 = (0, 1),
    low: vec2 = 0,
    high: vec2 = 0,
    color: vec4 = 1, // not premultiplied
    radius: float = 0,
    stroke: float = 0,
    content: Lettering | Texture | none = none,
    blend: enum = .normal,
    const partner: int = 0, // how far on an opening's closing is, or back a closing's opening
)

flat_blends = [.normal, .add, .multiply, .screen]

fn signed_area(x: vec2, y: vec2) => x.x * y.y - x.y * y.x

/// `x` and `y` are what become of a screen pixel's width and height.
fn transform_flat(flat: FlatElement, position: vec2, x: vec2, y: vec2) {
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

fn blend_flats(flats: list, opacity: float, blend: enum) {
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

fn is_bracket(flat: FlatElement) => flat.kind == .opening || flat.kind == .closing
