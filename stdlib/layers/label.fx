// Labels: flat layers of text.

import std.core.image (image_from_file)
import std.core.text (Text, font_list)
import std.render.flat (FlatElement)
import std.render.layer (Layer, join_layers)
import std.render.lettering (Lettering, em)
import std.layers.picture (picture)
import std.layers.rect (anchor_fraction, flat_layer)

// Sets a text, in units of `em`. Gives `record(words, align, pictures, layouts)`.
//
// `align` is 0 for the left and 1 for the right; as an argument it may be -1, for the side that the
// text starts on. `pictures` has a `record(image, low, high)` for each glyph with colours.
//
// If `width` varies there is a layout for each way to break the lines, widest first. A layout is
// `record(least_width, first, size, low, high, places)`: the narrowest width that gives it, where
// its lettering starts among the words, the size of its box, the corners of its outlines, and a
// `record(at, opacity)` for each picture.
private fn read_lettering(
    text: string,
    fonts: [Font],
    const align: float,
    const line_height: float,
    const tracking: float,
    width: float | none,
)

// The widest that fits, or else the narrowest.
private fn layout_within(layouts: list, width: float | none) {
    if len(layouts) == 1 {
        return layouts[0]
    }
    return layouts[sum([for i in 0..len(layouts) - 1: int(layouts[i].least_width > width)])]
}

/// Draws text, as a flat layer. It is placed and stacked as `rect` is. A label can also be an
/// emitter's `mask`.
///
/// Text is set when the scene is compiled, with the font's kerning and ligatures. In a list of
/// fonts each draws what those before it lack, and an installed font draws what they all lack, with
/// a warning. Emoji keep their own colours. With a `width`, lines are aligned by default to the
/// side that the text starts on, and without one to the left.
///
/// Example: label("First light", position: frame_size / 2, anchor: .center, size: 96)
fn label(
    text: string, // \n starts a new line
    uniform position: vec2 = 0, // in screen pixels, right and down from the frame's top left
    uniform size: float = 48 in 0..unbounded, // the font's em, in screen pixels
    uniform color: color = #ffffff,
    font: [Font | string | none] = none, // a `font`, a file's name, or a list; none is Roboto
    align: none | .left | .center | .right = none, // of the lines, within their box
    uniform anchor: .top_left | .top | .top_right | .left | .center | .right | .bottom_left |
        .bottom | .bottom_right | vec2, // the point of the box that is at `position`
    uniform opacity: float = 1 in 0..1,
    const line_height: float = 1.25 in 0..100, // from one line to the next, in ems
    const tracking: float = 0 in -1..100, // added between letters, in ems
    uniform width: float | none = none in 0..unbounded, // lines wrap at this, in screen pixels
) -> Layer {
    let fonts = font_list(font)
    let natural = width == none ? 0.0 : -1.0
    let alignment = align == none ? natural : align == .left ? 0.0 : align == .center ? 0.5 : 1.0
    let wrap_width = width == none ? none : width * em / max(size, 1e-6)
    let set = read_lettering(text, fonts, alignment, line_height, tracking, wrap_width)
    let layout = layout_within(set.layouts, wrap_width)
    let scale = size / em
    let spare = width == none ? 0 : width - layout.size.x * scale
    let corner = position - layout.size * anchor_fraction(anchor) * scale +
        (spare * (set.align - anchor_fraction(anchor).x), 0)
    let flat =
        FlatElement(.text, corner, (scale, 0), (0, scale), layout.low, layout.high, color)
    let count = len(set.pictures)
    let colored = fn(glyph, place) => picture(
        image_from_file(glyph.image),
        position: corner + (place.at + glyph.low) * scale,
        size: (glyph.high - glyph.low) * scale,
        opacity: clamp(color.a * opacity * place.opacity),
    )
    let layer = join_layers(flatten([
        flat_layer(with(flat, content: Lettering(set.words, layout.first)), opacity),
        [for i in 0..count: colored(set.pictures[i], layout.places[i])],
    ]))
    return with(layer, text: Text(text, fonts, alignment, line_height, tracking, wrap_width))
}
