// Transitions: morphs, which blend the values of two shots, and those that blend their pictures.

import std.core.dither (pack_levels, second_dither_threshold)
import std.core.srgb (decode_srgb_word, srgb_level)
import std.render.aov (Passes)
import std.render.pixels (Pixel, stored_light, stored_word)
import std.render.region (frame_pixel, per_pixel, pixel_index, region_size)
import std.render.request (has_passes, straight_levels)
import std.render.view (resolution)
import std.film.timeline (Cue)

// The share of the frame's width over which a light sweep fades.
private sweep_feather = 0.35

private pictures_per_pass = 12

// The element at `pixel_index` of the picture with this number. Only that picture is drawn.
// `kept(element)` is how one is stored.
private fn select_pixel(pictures: list, number: int, kept: function) {
    var choices = pictures
    var index = number
    for level in 0..3 {
        if len(choices) > pictures_per_pass {
            choices = select_by_groups(choices, index % pictures_per_pass, kept)
            index = div(index, pictures_per_pass)
        }
    }
    return pixel_among(choices, index)
}

private fn pixel_among(pictures: list, index: int) {
    var element = pictures[0][pixel_index]
    for i in 1..len(pictures) {
        element = index == i ? pictures[i][pixel_index] : element
    }
    return element
}

// A pass can read only so many arrays.
private fn select_by_groups(pictures: list, index: int, kept: function) {
    let size = pictures_per_pass
    let groups = [
        for g in 0..div(len(pictures) + size - 1, size):
            [for i in g * size..min((g + 1) * size, len(pictures)): pictures[i]]
    ]
    return [for group in groups: map(region_size, per_pixel(kept(pixel_among(group, index))))]
}

private fn sweep_weight(blend: float, u: float) {
    return clamp(((1 + sweep_feather) * blend - u) * (1 / sweep_feather))
}

/// The picture with the number `shown`, which fades or sweeps in from that of the cue's outgoing
/// shot.
fn blend_shots(pictures: list, shown: int, cue: Cue, is_blended: bool, is_sweep: bool) {
    if len(pictures) == 1 {
        return pictures[0]
    }
    let place = frame_pixel(pixel_index)
    let u = (place.x + 0.5) * (1 / resolution.x)
    let weight = is_sweep ? sweep_weight(cue.blend, u) : cue.blend
    let word = fn(number) => select_pixel([for each in pictures: each.word], number, stored_word)
    let own_word = word(shown)
    let faded = mix(decode_srgb_word(word(cue.from)), decode_srgb_word(own_word), weight)
    let mixed =
        is_blended ? pack_levels(srgb_level(faded), second_dither_threshold(place)) : own_word
    let words = map(region_size, per_pixel(Pixel(stored_word(mixed))))
    // Light that will be clipped is clipped before it is mixed, as words are.
    let light = fn(number) {
        let own = select_pixel([for each in pictures: each.light], number, stored_light)
        return straight_levels() > 0 ? clamp(own) : own
    }
    let own_light = light(shown)
    let mixed_light = is_blended ? mix(light(cue.from), own_light, weight) : own_light
    let lights = map(region_size, per_pixel(stored_light(mixed_light)))
    let kept_passes = fn(passes) => has_passes() ? passes : Passes()
    let own = select_pixel([for each in pictures: each.passes], shown, kept_passes)
    let passes = map(region_size, per_pixel(kept_passes(own)))
    return with(words, light: lights, passes: passes)
}
