// Labels: flat layers of text, and their fonts.

/// What `font` gives.
record Font(
    file: string | none,
    const face: int | string = 0,
    style: string | none = none,
    const weight: float | none = none,
    const width: float | none = none,
    const slant: float | none = none,
    const italic: float | none = none,
    const optical_size: float | none = none,
    const axes: record | none = none,
)

/// The font in a TrueType, OpenType, WOFF or WOFF2 file, which is looked for beside the scene and
/// then in each -I folder; with no file, the default font. `face` picks one of a collection, by
/// name or by number from 0. In a variable font, `style` picks a named instance, and the numbers
/// then set its axes in the font's own units. Only the glyphs that are used go into the pack.
///
/// `font("Flex.woff2", style: "Bold", width: 75, axes: record(GRAD: 50))`
fn font(
    file: string | none = none,
    const face: int | string = 0,
    style: string | none = none,
    const weight: float | none = none,
    const width: float | none = none,
    const slant: float | none = none,
    const italic: float | none = none,
    const optical_size: float | none = none,
    const axes: record | none = none, // any others, by their tags
) -> Font {
    return Font(file, face, style, weight, width, slant, italic, optical_size, axes)
}

private fn font_list(given: [Font | string | none]) {
    let fonts = [for each in given: type_of(each) == "Font" ? each : Font(each)]
    return len(fonts) > 0 ? fonts : [Font(none)]
}

// What a label says, and how it is set: see `read_lettering`. Its flat is followed by those of its
// `picture_count` coloured glyphs.
private record Text(
    text: string,
    fonts: [Font],
    const align: float,
    const line_height: float,
    const tracking: float,
    width: float | none,
    words: array,
    first: int,
    const picture_count: int,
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
    let corner = position - layout.size * anchor_of(anchor) * scale +
        (spare * (set.align - anchor_of(anchor).x), 0)
    let flat = Flat(.text, corner, (scale, 0), (0, scale), layout.low, layout.high, color)
    let count = len(set.pictures)
    let content =
        Text(text, fonts, share, line_height, tracking, room, set.words, layout.first, count)
    let colored = fn(glyph, place) => picture(
        image_from(glyph.image),
        position: corner + (place.at + glyph.low) * scale,
        size: (glyph.high - glyph.low) * scale,
        opacity: clamp(color.a * opacity * place.opacity),
    )
    return joined(flatten([
        flat_layer(with(flat, content: content), opacity),
        [for i in 0..count: colored(set.pictures[i], layout.places[i])],
    ]))
}

// Text is cropped to its ink, so a label's place and colour do not matter, and its size only to
// where it wraps.
private fn mask_image(mask: Image | Layer | string) {
    if type_of(mask) == "Image" {
        return mask
    }
    let layer = type_of(mask) == "string" ? label(mask, align: .center) : mask
    require(
        !has_depth(layer) && len(layer.over) > 0 && layer.over[0].kind == .text &&
            len(layer.over) == 1 + layer.over[0].content.picture_count,
        "a layer can only be a mask if it is one `label`",
        help: "part its lines with \\n",
    )
    let t = layer.over[0].content
    return image_from(read_text_image(t.text, t.fonts, t.align, t.line_height, t.tracking, t.width))
}
