// From shots to the picture of a frame.
//
// Every shot and every morph has a picture of its own, which is drawn only for the frames that read
// it.

import std.core.morph (clock_bindings)
import std.render.flat (is_computed)
import std.render.flat_stack (accumulate_flats)
import std.render.frame (Backdrop, render_frame)
import std.render.layer (Layer, drawn_parts, has_depth, join_layers, number_layers)
import std.render.pixels (encode_outputs)
import std.render.region (Margin, Prepass)
import std.layers.source (selection_bindings)
import std.film.aids (preview_camera)
import std.film.look (Look, apply_look, look_margin)
import std.film.places (Places, morph_places)
import std.film.shot (Shot, Take)
import std.film.timeline (Cue, shot_starts)
import std.film.transition (blend_shots, current_transition, find_morphs)

/// A film's picture at one moment, with what the tools need to know of it.
record RenderedFilm(
    image: array, // the pixels of the region that is asked for, as `encode_outputs` gives them
    margin: Margin, // how far outside that region they look
    morphs: [Places], // the camera of each morph
)

// `is_frozen` says whether the shot on show has the one before it stand still.
private fn make_take(
    shots: list,
    i: int,
    starts: list,
    is_frozen: bool,
    backdrop: Backdrop,
    cue: Cue,
) {
    let shot = shots[i]
    let moment = cue.shot != i && is_frozen ? starts[i + 1] : cue.now
    let joined = join_layers(number_layers(shot.layers))
    let layer = drawn_parts(joined)
    let own = shot.background == none ? backdrop :
        Backdrop(shot.background.rgb, backdrop.sky, shows_sky: false)
    let take = Take(layer, shot.camera, own, preview_camera(shots, shot), shot.post)
    let clocks = clock_bindings(moment, starts[i])
    let all = selection_bindings(joined)
    return bind(take, [clocks.signals, all.signals], [clocks.values, all.values])
}

private fn with_preview_camera(take: Take) => with(take, camera: take.preview_camera)

// With no 3D layer, flat ones are the picture if it has post effects, or if they show light that
// the scene works out. Otherwise they lie over it, as they do over a 3D layer.
private fn lower_flats(layer: Layer, has_post: bool) {
    let own = [for flat in layer.over if !flat.is_overlay: flat]
    if has_depth(layer) ||
            !has_post && len([for flat in own if is_computed(flat): flat]) == 0 {
        return layer
    }
    return with(layer, under: own, over: [for flat in layer.over if flat.is_overlay: flat])
}

// Gives `record(pixels, margin)`: an array of Pixels, and the Margin that it needs.
private fn render_take(take: Take, look: Look) {
    let backdrop = take.backdrop
    let post = flatten([take.post, look.post])
    let frame = render_frame(lower_flats(take.layer, len(post) > 0), take.camera, backdrop)
    let drawn = frame.picture
    let flats = flatten([frame.over, look.flats])
    let means = len(flats) > 0 ? accumulate_flats(flats) : none
    let background = backdrop.shows_sky ? none : backdrop.color
    let own = with(look, post: post, background: background, flats: flats, flat_means: means)
    let pixels = apply_look(drawn.light, drawn.aov, drawn.is_bare, own)
    return record(pixels: pixels, margin: look_margin(own, drawn.margin))
}

// The Margin of picture `shown` of some, and of `from` too unless that is -1. The pictures share
// the player's prepasses: the first of each is made in the same runs, and so on.
private fn frame_margin(margins: [Margin], shown: int, from: int) {
    let pixels = [for margin in margins: margin.pixels]
    var most = 0
    for margin in margins {
        most = max(most, len(margin.prepasses))
    }
    let shared = fn(k) {
        let needs = [for each in margins: k < len(each.prepasses) && each.prepasses[k].is_needed]
        let name = [for each in margins if k < len(each.prepasses): each.prepasses[k].name][0]
        return Prepass(name, needs[shown] || from >= 0 && needs[max(from, 0)])
    }
    return Margin(
        max(pixels[shown], from >= 0 ? pixels[max(from, 0)] : 0),
        [for k in 0..most: shared(k)],
    )
}

/// Draws the frame at a cue: its shot, blended with the one before if it is in a transition.
///
/// A frame runs the passes of one shot or morph, or of two shots in a crossfade or a light sweep. A
/// film of several shots adds a pass over the pixels to choose or mix their pictures.
fn render_film(shots: [Shot], backdrop: Backdrop, look: Look, cue: Cue) -> RenderedFilm {
    let starts = shot_starts([for shot in shots: shot.duration])
    let is_frozen = [for shot in shots: shot.outgoing == .frozen][cue.shot]
    let takes = [for i in 0..len(shots): make_take(shots, i, starts, is_frozen, backdrop, cue)]
    let tonemaps = [for shot in shots: shot.tonemap == none ? look.tonemap : shot.tonemap]
    let look_between = fn(from, to) {
        return with(look, tonemap: tonemaps[to], outgoing_tonemap: tonemaps[from], blend: cue.blend)
    }
    let morphs = find_morphs(shots, takes, cue.blend)
    let pictures = flatten([
        [
            for i in 0..len(shots):
                render_take(with_preview_camera(takes[i]), look_between(i, i))
        ],
        [for morph in morphs: render_take(morph.take, look_between(morph.from, morph.to))],
    ])
    var shown = cue.shot
    for k in 0..len(morphs) {
        shown = cue.from == morphs[k].from && cue.shot == morphs[k].to ? len(shots) + k : shown
    }
    let kinds = current_transition(shots, cue)
    let is_blended = kinds.crossfade || kinds.light_sweep || kinds.morph && shown == cue.shot
    let all = [for picture in pictures: picture.pixels]
    let margins = [for picture in pictures: picture.margin]
    return RenderedFilm(
        image: encode_outputs(blend_shots(all, shown, cue, is_blended, kinds.light_sweep)),
        margin: frame_margin(margins, shown, is_blended ? cue.from : -1),
        morphs: [
            for k in 0..len(morphs): morph_places(morphs[k].take, shown == len(shots) + k)
        ],
    )
}
