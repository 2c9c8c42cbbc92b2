// Flat layers: rects, pictures and labels, placed in screen pixels from the top left.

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
