// From shots to the picture of a frame. Every shot and every morph has a picture of its own, which
// is drawn only for the frames that read it.

import std.core.intrinsics (Aside)
import std.core.morph (bind_scene_time, morph_between)
import std.render.depth_of_field (render_with_lens)
import std.render.flat_stack (accumulate_flats, draw_flats)
import std.render.layer (join_layers, number_layers)
import std.render.lighting (lighting)
import std.render.pixels (encode_outputs)
import std.render.region (pixel_index)
import std.render.request (is_transparent)
import std.render.shot_lighting (shot_lighting)
import std.render.sky (integrate_skylight, sky_behind)
import std.render.view (bind_camera)
import std.layers.source (resolve_selections)
import std.film.aids (preview_camera)
import std.film.look (Look, apply_look, look_margin)
import std.film.places (morph_places)
import std.film.shot (Backdrop, Take)
import std.film.timeline (Cue, shot_starts)
import std.film.transition (blend_shots)

// `is_frozen` says whether the shot on show has the one before it stand still.
private fn make_take(shots: list, i: int, starts, is_frozen: bool, backdrop: Backdrop, cue: Cue) {
    let shot = shots[i]
    let moment = cue.shot != i && is_frozen ? starts[i + 1] : cue.now
    let selected = resolve_selections(join_layers(number_layers(shot.layers)))
    let layer = with(
        selected,
        sources: [],
        viewpoints: [],
        names: [],
        groups: Aside(),
        text: none,
    )
    let own = shot.background == none ? backdrop :
        Backdrop(shot.background.rgb, backdrop.sky, shows_sky: false)
    let take = Take(layer, shot.camera, own, preview_camera(shots, shot))
    return bind_scene_time(take, moment, starts[i])
}

private fn with_preview_camera(take: Take) => with(take, camera: take.flown)

// Gives `record(pixels, margin)`.
private fn render_take(take: Take, look: Look) {
    let seen = bind_camera(take.layer, take.camera)
    let layer = seen.subject
    let backdrop = take.backdrop
    let behind = backdrop.shows_sky ? sky_behind(backdrop.sky, seen.camera) : backdrop.color
    let ground = is_transparent() ? vec4(0) : vec4(behind, 1)
    let lamps = shot_lighting(layer, seen.camera)
    let lit =
        backdrop.sky == none ? lamps : with(lamps, skylight: integrate_skylight(backdrop.sky))
    let base = draw_flats(layer.under, ground, pixel_index)
    let drawn = bind(render_with_lens(layer, base, seen.camera), lighting, lit)
    let flats = flatten([layer.over, look.flats])
    let means = len(flats) > 0 ? accumulate_flats(flats) : none
    let background = backdrop.shows_sky ? none : backdrop.color
    let own = with(look, background: background, flats: flats, flat_means: means)
    let is_bare = len(layer.under) == 0 && drawn.is_bare
    let pixels = apply_look(drawn.light, drawn.aov, is_bare, own)
    return record(pixels: pixels, margin: look_margin(look, drawn.margin))
}

/// Which kind of transition a cue is in, if any.
fn current_transition(shots: list, cue: Cue) {
    let is_in = fn(kind) {
        let matches = [
            for i in 1..len(shots) if shots[i].transition == kind: int(cue.shot == i)
        ]
        return cue.from >= 0 && sum(matches) > 0
    }
    return record(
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

// `record(from, to, take)` for each pair of shots that can morph.
private fn find_morphs(shots: list, takes: list, blend: float) {
    let tried = flatten([
        for to in 1..len(shots) if shots[to].transition == .morph: [
            for from in possible_outgoing(shots, to):
                record(from: from, to: to, take: morph_between(takes[from], takes[to], blend))
        ]
    ])
    return [
        for morph in tried if morph.take != none:
            with(morph, take: orthonormalise_camera(morph.take))
    ]
}

/// Gives `record(image, margin, morphs)`.
fn render_film(shots: list, backdrop: Backdrop, look: Look, cue: Cue) {
    let starts = shot_starts([for shot in shots: shot.duration])
    let is_frozen = [for shot in shots: shot.outgoing == .frozen][cue.shot]
    let takes = [for i in 0..len(shots): make_take(shots, i, starts, is_frozen, backdrop, cue)]
    let tonemaps = [for shot in shots: shot.tonemap == none ? look.tonemap : shot.tonemap]
    let toned_for = fn(from, to) {
        return with(look, tonemap: tonemaps[to], outgoing_tonemap: tonemaps[from], blend: cue.blend)
    }
    let morphs = find_morphs(shots, takes, cue.blend)
    let pictures = flatten([
        [for i in 0..len(shots): render_take(with_preview_camera(takes[i]), toned_for(i, i))],
        [for morph in morphs: render_take(morph.take, toned_for(morph.from, morph.to))],
    ])
    var shown = cue.shot
    for k in 0..len(morphs) {
        shown = cue.from == morphs[k].from && cue.shot == morphs[k].to ? len(shots) + k : shown
    }
    let kinds = current_transition(shots, cue)
    let is_blended = kinds.crossfade || kinds.light_sweep || kinds.morph && shown == cue.shot
    let all = [for picture in pictures: picture.pixels]
    let margins = [for picture in pictures: picture.margin.pixels]
    let widest = max(margins[shown], is_blended ? margins[max(cue.from, 0)] : 0)
    return record(
        image: encode_outputs(blend_shots(all, shown, cue, is_blended, kinds.light_sweep)),
        margin: with(pictures[0].margin, pixels: widest),
        morphs: [
            for k in 0..len(morphs): morph_places(morphs[k].take, shown == len(shots) + k)
        ],
    )
}
