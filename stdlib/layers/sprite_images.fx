// The pictures that sprites show.
//
// A pixel is a box in the sprite's own axes. It is covered by the part of that box that lies within
// the picture, so a sprite has the same light at any size, place and blur.

import std.core.flipbook (Flipbook, FlipbookPage, flipbook, flipbook_page, sample_flipbook)
import std.core.image_choice (choices_of, choose_or, chosen_index, shown_size)
import std.core.video (as_image)

/// What the sprites of a layer may show. Each number may be an expression of `particle`.
record SpriteImage(
    books: [Flipbook],
    chosen: int, // an index into those
    frame: float,
    proportions: vec2, // of a frame: its width and height over the greater of them
)

/// The SpriteImage of what `points` is given.
fn sprite_image(image: Image | Video, const frames: ivec2, frame: float) -> SpriteImage {
    let choices = choices_of(image)
    let sides = [for each in choices: max(shown_size(each), 1) / frames]
    let proportions = [for size in sides: size / max(size.x, size.y)]
    return SpriteImage(
        [for each in choices: flipbook(as_image(each), frames)],
        chosen_index(image),
        frame,
        choose_or(proportions, chosen_index(image), vec2(1)),
    )
}

/// What one sprite shows. Lengths are in picture pixels.
record SpriteFace(
    chosen: int,
    page: FlipbookPage,
    reach: vec2, // half the picture's width and height
    scale: vec2, // 1 / that width and height
    blur: float, // the side of the box that a pixel averages
    mean: vec4, // of the whole picture, premultiplied
)

private fn light_at(image: SpriteImage, chosen: int, page: FlipbookPage, uv: vec2) {
    let lights = [for book in image.books: sample_flipbook(book, page, uv)]
    return choose_or(lights, len(lights) == 1 ? 0 : chosen, vec4(0))
}

private fn page_for(image: SpriteImage, width: vec2) {
    let pages = [for book in image.books: flipbook_page(book, image.frame, width)]
    return choose_or(pages, image.chosen, pages[0])
}

/// The face of the sprite of `particle`.
fn sprite_face(
    image: SpriteImage,
    radius: float, // half its longer side
    confusion: float, // the radius of the lens's blur
) -> SpriteFace {
    // A box of this side spreads light as far as that disc does.
    let blur = max(confusion * sqrt(3), 1)
    let reach = image.proportions * radius
    let scale = 0.5 / reach
    let mean = light_at(image, image.chosen, page_for(image, 16_384), 0.5)
    return SpriteFace(image.chosen, page_for(image, blur * scale), reach, scale, blur, mean)
}

/// What a face gives the pixel at an offset from its centre, right and down along its own axes.
/// That is `record(light, coverage)`: its premultiplied light there, and the share that it covers.
fn face_at(image: SpriteImage, face: SpriteFace, offset: vec2) {
    let low = clamp(offset - face.blur / 2, -face.reach, face.reach)
    let high = clamp(offset + face.blur / 2, -face.reach, face.reach)
    let span = high - low
    return record(
        light: light_at(image, face.chosen, face.page, (low + high) * (0.5 * face.scale) + 0.5),
        coverage: span.x * span.y * (1 / (face.blur * face.blur)),
    )
}
