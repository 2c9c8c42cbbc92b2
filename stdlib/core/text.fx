// Fonts, and text as a picture.

import std.core.image (Image, image_from_file)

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

fn font_list(given: [Font | string | none]) {
    let fonts = [for each in given: type_of(each) == "Font" ? each : Font(each)]
    return len(fonts) > 0 ? fonts : [Font(none)]
}

/// What a label says, and how it is set. `align` is 0 for the left, 1 for the right, and -1 for the
/// side that the text starts on. `width` is in units of `em`.
record Text(
    text: string,
    fonts: [Font],
    const align: float,
    const line_height: float,
    const tracking: float,
    width: float | none,
)

// The same text as `read_image` would give a picture of it.
private fn read_text_image(
    text: string,
    fonts: [Font],
    const align: float,
    const line_height: float,
    const tracking: float,
    const width: float | none,
)

/// A picture of a text, cropped to its ink.
fn text_image(text: Text) -> Image {
    let t = text
    return image_from_file(
        read_text_image(t.text, t.fonts, t.align, t.line_height, t.tracking, t.width),
    )
}
