// Labels: flat layers of text.

import std.core.image (image_from_file)
import std.core.text (Text, font_list)
import std.render.flat (FlatElement)
import std.render.layer (Layer, join_layers)
import std.render.lettering (Lettering, em)
import std.layers.picture (picture)
import std.layers.rect (anchor_fraction, flat_layer)

// `record(words, align, pictures, layouts)`: a text that has been set, in units of `em`. `align` is
// 0 for the left, 1 for the right, and as an argument -1 for the side that the text starts on. A
// glyph with colours is a `record(image, low, high)`. If `width` varies there is a layout for each
// way to break the lines, widest first. Its `record(least_width, first, size, low, high, places)`
// has where its lettering starts among the words, the size of its box, the corners of its outlines,
// and a `record(at, opacity)` for each picture.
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

/// Lines of text, parted by \n, in a box that is placed as `rect` is. `size` is the font's em in
/// screen pixels. Lines are `line_height` ems apart, and `tracking` adds ems between letters. With
/// a `width` in screen pixels the box is that wide and lines wrap in it, and by default they are
/// aligned to the side that the text starts on.
///
/// Text is set when the scene is compiled, with the font's kerning and ligatures. The default font
/// is Roboto. In a list of fonts each draws what those before it lack, and an installed font draws
/// what they all do, with a warning. Emoji keep their own colours. A label can also be an emitter's
/// `mask`.
fn label(
    text: string,
    uniform position: vec2 = 0,
    uniform size: float = 48 in 0..unbounded,
    uniform color: color = #ffffff,
    font: [Font | string | none] = none,
    align: none | .left | .center | .right = none,
    uniform anchor: .top_left | .top | .top_right | .left | .center | .right | .bottom_left |
        .bottom | .bottom_right | vec2,
    uniform opacity: float = 1 in 0..1,
    const line_height: float = 1.25 in 0..100,
    const tracking: float = 0 in -1..100,
    uniform width: float | none = none in 0..unbounded,
) -> Layer {
    let fonts = font_list(font)
    let natural = width == none ? 0.0 : -1.0
    let share = align == none ? natural : align == .left ? 0.0 : align == .center ? 0.5 : 1.0
    let room = width == none ? none : width * em / max(size, 1e-6)
    let set = read_lettering(text, fonts, share, line_height, tracking, room)
    let layout = layout_within(set.layouts, room)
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
    return with(layer, text: Text(text, fonts, share, line_height, tracking, room))
}
