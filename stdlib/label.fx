// Labels: flat layers of text, and their fonts.

/// A TrueType or OpenType font.
record Font(file: string)

/// The font in a .ttf, .otf or .ttc file, which is looked for beside the scene and then in each -I
/// folder. Only the outlines of the glyphs that are used go into the pack.
fn font(file: string) -> Font => Font(file)

// What a label says, and how it is set. `file` is its font's.
private record Text(
    text: string,
    file: string | none,
    const align: float,
    const line_height: float,
    const tracking: float,
    words: array,
)

/// Lines of text, parted by \n, in a box that is placed as `rect` is. `size` is the font's em in
/// screen pixels. Lines are `line_height` ems apart, and `tracking` adds ems between letters. Text
/// is set when the scene is compiled, with the font's kerning and ligatures, in any script that the
/// font has. The default font is Roboto. A label can also be an emitter's `mask`.
fn label(
    text: string,
    uniform position: vec2 = 0,
    uniform size: float = 48 in 0..unbounded,
    uniform color: color = #ffffff,
    font: Font | string | none = none,
    align: .left | .center | .right,
    uniform anchor: .top_left | .top | .top_right | .left | .center | .right | .bottom_left |
        .bottom | .bottom_right | vec2,
    uniform opacity: float = 1 in 0..1,
    const line_height: float = 1.25 in 0..100,
    const tracking: float = 0 in -1..100,
) -> Layer {
    let file = type_of(font) == "Font" ? font.file : font
    let share = align == .left ? 0.0 : align == .center ? 0.5 : 1.0
    let set = read_lettering(text, file, share, line_height, tracking)
    let scale = size / em
    let corner = position - set.size * anchor_of(anchor) * scale
    let flat = Flat(.text, corner, (scale, 0), (0, scale), set.low, set.high, color)
    let content = Text(text, file, share, line_height, tracking, set.words)
    return flat_layer(with(flat, content: content), opacity)
}

// Text is cropped to its ink, so a label's place, size and colour do not matter.
private fn mask_image(mask: Image | Layer | string) {
    if type_of(mask) == "Image" {
        return mask
    }
    let layer = type_of(mask) == "string" ? label(mask, align: .center) : mask
    require(
        !has_depth(layer) && len(layer.over) == 1 && layer.over[0].kind == .text,
        "a layer can only be a mask if it is one `label`",
        help: "part its lines with \\n",
    )
    let text = layer.over[0].content
    let read = read_text_image(text.text, text.file, text.align, text.line_height, text.tracking)
    return image_from(read)
}
