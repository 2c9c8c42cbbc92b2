// Transitions between shots: morphs blend their values, and the others their pictures.

import std.core.dither (pack_levels, second_dither_threshold)
import std.core.morph (morph_between)
import std.core.srgb (decode_srgb_word, srgb_level)
import std.render.aov (Passes)
import std.render.pixels (Pixel, stored_light, stored_word)
import std.render.region (frame_pixel, per_pixel, pixel_index, region_size)
import std.render.request (has_passes, straight_levels)
import std.render.view (resolution)
import std.film.shot (Shot, Take)
import std.film.timeline (Cue)

/// Which kind of transition a frame is in. At most one is true, and none outside a transition.
record TransitionFlags(crossfade: bool, light_sweep: bool, morph: bool)

/// Which kind of transition a cue is in, if any.
fn current_transition(shots: [Shot], cue: Cue) -> TransitionFlags {
    let is_in = fn(kind) {
        let matches = [
            for i in 1..len(shots) if shots[i].transition == kind: int(cue.shot == i)
        ]
        return cue.from >= 0 && sum(matches) > 0
    }
    return TransitionFlags(
        crossfade: is_in(.crossfade),
        light_sweep: is_in(.light_sweep),
        morph: is_in(.morph),
    )
}

// The shots that may play just before one: a param can skip those between.
private fn possible_outgoing(shots: list, to: int) {
    let is_next = fn(from) =>
        len([for i in from + 1..to if surely(shots[i].duration > 0): i]) == 0
    return [for from in 0..to if is_next(from) && !surely(shots[from].duration <= 0): from]
}

// Cameras of two kinds have no angles in common, so a morph blends their axes, which bends them.
private fn orthonormalise_camera(take: Take) {
    let forward = normalize(take.camera.forward)
    let right = normalize(cross(forward, take.camera.up))
    let up = cross(right, forward)
    return with(take, camera: with(take.camera, right: right, up: up, forward: forward))
}

/// What is shown on the way between two shots that differ only in values.
record Morph(
    from: int, // the outgoing shot, from 0
    to: int, // the incoming one
    take: Take, // their values, interpolated
)

/// The Morph, at `blend` from 0 to 1, of each pair of shots that asks for one and can have it.
fn find_morphs(shots: [Shot], takes: [Take], blend: float) -> [Morph] {
    let tried = flatten([
        for to in 1..len(shots) if shots[to].transition == .morph: [
            for from in possible_outgoing(shots, to):
                record(from: from, to: to, take: morph_between(takes[from], takes[to], blend))
        ]
    ])
    return [
        for morph in tried if morph.take != none:
            Morph(morph.from, morph.to, orthonormalise_camera(morph.take))
    ]
}

// The share of the frame's width over which a light sweep fades.
private sweep_feather = 0.35

private pictures_per_pass = 12

// The element at `pixel_index` of the picture with this number. Only that picture is drawn.
// `kept(element)` is the form in which one is stored.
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

/// The array of Pixels of a frame: one of some pictures, or a blend of two.
///
/// Only the pictures that a frame reads are drawn. One picture is given as it is. Up to 12 take a
/// pass over the region for each form of pixel that is asked for, and each factor of 12 another.
fn blend_shots(
    pictures: [array], // the Pixels of each shot, and then of each morph
    shown: int, // which of those is on show
    cue: Cue,
    is_blended: bool, // whether it is mixed with the picture of `cue.from`, by `cue.blend`
    is_sweep: bool, // whether that is done from left to right, and not all at once
) -> array {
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
