// Images and videos that are chosen while a scene runs, by a condition or an index.
//
// Arrays cannot be chosen then. So such an Image holds all that it may be, and what reads it has a
// branch for each.

import std.core.image (Image, texture_of)
import std.core.list (prefix_sums)
import std.core.video (Video, as_image)

private fn is_choice(source: Image | Video) =>
    type_of(source) == "Image" && source.texels == none

/// The Images and videos that one may be, none of which is a choice itself.
fn choices_of(source: Image | Video) -> [Image | Video] {
    return is_choice(source) ? source.choices : [source]
}

/// Which of its `choices_of` an Image or a video is, or -1 for none.
fn chosen_index(source: Image | Video) -> int => is_choice(source) ? source.chosen : 0

/// The size by whose proportions one of some `choices_of` is shown. That of an SVG is its
/// texture's, since its own is rounded to whole pixels, which would bend an icon.
fn shown_size(source: Image | Video) -> vec2 {
    let is_drawing = type_of(source) == "Image" && texture_of(source).drawing != none
    return is_drawing ? texture_of(source).size : source.size
}

/// Item number `which` of a list, or `otherwise` if there is no such item.
fn choose_or(items: list, which: int, otherwise) {
    if len(items) == 1 && surely(which == 0) {
        return items[0]
    }
    var found = otherwise
    for k in 0..len(items) {
        found = which == k ? items[k] : found
    }
    return found
}

/// What `read(image)` gives for the one of its `choices_of` that an Image or a video is.
fn read_chosen(source: Image | Video, read: function, otherwise) {
    let results = [for each in choices_of(source): read(as_image(each))]
    return choose_or(results, chosen_index(source), otherwise)
}

/// Item number `which` of some Images and videos. Outside the list, it is clear.
/// The compiler calls it for a condition or an index that varies.
fn choose_image(sources: [Image | Video], which: int) -> Image {
    let choices = [for source in sources: choices_of(source)]
    let starts = prefix_sums([for some in choices: len(some)])
    let index = fn(k) =>
        chosen_index(sources[k]) < 0 ? -1 : starts[k] + chosen_index(sources[k])
    return Image(
        choose_or([for source in sources: source.size], which, ivec2(0)),
        none,
        choices: flatten(choices),
        chosen: choose_or([for k in 0..len(sources): index(k)], which, -1),
    )
}

/// The Image that `change(image)` makes of an Image or a video, or the same choice among those that
/// it makes of each of its `choices_of`.
fn change_chosen(source: Image | Video, change: function) -> Image {
    let changed = [for each in choices_of(source): change(as_image(each))]
    return is_choice(source) ? choose_image(changed, source.chosen) : changed[0]
}
