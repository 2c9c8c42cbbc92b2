// Transitions between shots: morphs blend their values, and the others their pictures.

import std.core.dither (pack_levels, second_dither_threshold)
import std.core.morph (morph_between)
import std.core.rows (stored)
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

// Which of some pictures to show, and which to mix it with.
private record Choice(
    shown: int,
    from: int,
    is_blended: bool,
    weight: float, // of `shown`; an expression of `pixel_index`
)

// Only the picture with this number is drawn.
private fn pixel_among(pictures: list, index: int) {
    var element = pictures[0][pixel_index]
    for i in 1..len(pictures) {
        element = index == i ? pictures[i][pixel_index] : element
    }
    return element
}

// `kept(array)` is given each form of pixel.
private fn mix_pictures(pictures: list, choice: Choice, kept: function) {
    let word = fn(number) => pixel_among([for each in pictures: each.word], number)
    let own_word = word(choice.shown)
    let faded = mix(decode_srgb_word(word(choice.from)), decode_srgb_word(own_word), choice.weight)
    let dither = second_dither_threshold(frame_pixel(pixel_index))
    let mixed = choice.is_blended ? pack_levels(srgb_level(faded), dither) : own_word
    // Light that will be clipped is clipped before it is mixed, as words are.
    let light = fn(number) {
        let own = pixel_among([for each in pictures: each.light], number)
        return straight_levels() > 0 ? clamp(own) : own
    }
    let own_light = light(choice.shown)
    let mixed_light =
        choice.is_blended ? mix(light(choice.from), own_light, choice.weight) : own_light
    let passes = pixel_among([for each in pictures: each.passes], choice.shown)
    let picture = fn(pixel) => kept(map(region_size, per_pixel(pixel)))
    return with(
        picture(Pixel(stored_word(mixed))),
        light: picture(stored_light(mixed_light)),
        passes: picture(has_passes() ? passes : Passes()),
    )
}

// A pass can read only so many arrays. Two pictures are mixed in the first group that has both, so
// that no more than three are needed at once. It gives `record(pictures, choice)`.
private fn mix_groups(pictures: list, choice: Choice) {
    let size = pictures_per_pass
    let own = div(choice.shown, size)
    let other = div(choice.from, size)
    let mix_group = fn(g) {
        let within = with(
            choice,
            shown: (own == g ? choice.shown : choice.from) % size,
            from: choice.from % size,
            is_blended: choice.is_blended && own == other,
        )
        let group = [for i in g * size..min((g + 1) * size, len(pictures)): pictures[i]]
        return mix_pictures(group, within, stored)
    }
    return record(
        pictures: [for g in 0..div(len(pictures) + size - 1, size): mix_group(g)],
        choice: Choice(own, other, choice.is_blended && own != other, choice.weight),
    )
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
    let u = (frame_pixel(pixel_index).x + 0.5) * (1 / resolution.x)
    let weight = is_sweep ? sweep_weight(cue.blend, u) : cue.blend
    var left = record(pictures: pictures, choice: Choice(shown, cue.from, is_blended, weight))
    for level in 0..3 {
        if len(left.pictures) > pictures_per_pass {
            left = mix_groups(left.pictures, left.choice)
        }
    }
    return mix_pictures(left.pictures, left.choice, fn(form) => form)
}
