// Fonts, and text as a picture.

import std.core.image (Image, image_from_file)

/// A font for `label`, as `font` gives it.
record Font(
    file: string | none,
    const face: int | string = 0,
    style: string | none = none,
    const weight: float | none = none,
    const width: float | none = none,
    const slant: float | none = none,
    const italic: float | none = none,
    const optical_size: float | none = none,
    const axes: record | none = none, // a number for each other axis, by its tag
)

/// The font in a TrueType, OpenType, WOFF or WOFF2 file; with no file, the default font.
/// In a variable font, `style` picks a named instance, and the numbers then set its axes in the
/// font's own units: `font("Flex.woff2", style: "Bold", width: 75, axes: record(GRAD: 50))`. Only
/// the glyphs that are used go into the pack.
///
/// Example: label("Murmuration", font: font("title.ttf"))
fn font(
    file: string | none = none, // looked for beside the scene, and then in each -I folder
    const face: int | string = 0, // one of a collection, by name or by number from 0
    style: string | none = none,
    const weight: float | none = none,
    const width: float | none = none,
    const slant: float | none = none,
    const italic: float | none = none,
    const optical_size: float | none = none,
    const axes: record | none = none, // a number for each other axis, by its tag
) -> Font {
    return Font(file, face, style, weight, width, slant, italic, optical_size, axes)
}

/// Fonts, from any mix of Fonts and file names. `none`, or an empty list, is the default font.
fn font_list(given: [Font | string | none]) -> [Font] {
    let fonts = [for each in given: type_of(each) == "Font" ? each : Font(each)]
    return len(fonts) > 0 ? fonts : [Font(none)]
}

/// What a label says, and how it is set.
record Text(
    text: string,
    fonts: [Font], // one or more: each draws what those before it lack
    const align: float in -1..1, // 0 is left, 1 is right, and -1 the side that the text starts on
    const line_height: float in 0..100, // in ems
    const tracking: float in -1..100, // in ems
    width: float | none, // at which lines wrap, in 4096ths of an em
)

// A picture of the text, in the form that `image_from_file` takes.
private fn read_text_image(
    text: string,
    fonts: [Font],
    const align: float,
    const line_height: float,
    const tracking: float,
    const width: float | none,
)

/// A picture of a text, cropped to its ink. It is made at compile time.
fn text_image(text: Text) -> Image {
    return image_from_file(read_text_image(
        text.text,
        text.fonts,
        text.align,
        text.line_height,
        text.tracking,
        text.width,
    ))
}
