// From shots to the picture of a frame. Every shot and every morph has a picture of its own, which
// is drawn only for the frames that read it.

// A sky gives light even if it is not shown.
private record Backdrop(color: vec3, sky: Sky | none, const shows_sky: bool = sky != none)

// All that a shot shows at one moment. `flown` is its camera where the preview has taken it.
private record Take(layer: Layer, camera: Camera, backdrop: Backdrop, flown: Camera)

private fn at_scene_time(subject, moment: float, start: float = 0) {
    let clocks = [as_written(moment - start), as_written(moment), moment]
    return bind(subject, [time, scene_time, track_clock], clocks)
}

// `is_frozen` says whether the shot on show has the one before it stand still.
private fn take_of(shots: list, i: int, starts, is_frozen: bool, backdrop: Backdrop, cue: Cue) {
    let shot = shots[i]
    let moment = cue.shot != i && is_frozen ? starts[i + 1] : cue.now
    let selected = as_selected(joined(counted_layers(shot.layers)))
    let layer = with(selected, sources: [], viewpoints: [], names: [], groups: Aside())
    let own = shot.background == none ? backdrop :
        Backdrop(shot.background.rgb, backdrop.sky, shows_sky: false)
    let take = Take(layer, shot.camera, own, flown_camera(shots, shot))
    return at_scene_time(take, moment, starts[i])
}

private fn as_flown(take: Take) => with(take, camera: take.flown)

// Gives `record(pixels, margin)`.
private fn picture_of(take: Take, look: Look) {
    let seen = as_seen(take.layer, take.camera)
    let layer = seen.subject
    let backdrop = take.backdrop
    let behind = backdrop.shows_sky ? sky_behind(backdrop.sky, seen.camera) : backdrop.color
    let ground = is_transparent() ? vec4(0) : vec4(behind, 1)
    let lamps = lighting_for(layer, seen.camera)
    let lit = backdrop.sky == none ? lamps : with(lamps, skylight: skylight_of(backdrop.sky))
    let base = drawn_flats(layer.under, ground, pixel_index)
    let drawn = bind(in_focus(layer, base, seen.camera), lighting, lit)
    let flats = flatten([layer.over, look.flats])
    let means = len(flats) > 0 ? flats_over_shutter(flats) : none
    let background = backdrop.shows_sky ? none : backdrop.color
    let own = with(look, background: background, flats: flats, flat_means: means)
    let is_bare = len(layer.under) == 0 && drawn.is_bare
    let pixels = with_look(drawn.light, drawn.probe, is_bare, own)
    return record(pixels: pixels, margin: margin_of(look, drawn.margin))
}

// Which kind of transition a cue is in, if any.
private fn transition_of(shots: list, cue: Cue) {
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
private fn squared_up(take: Take) {
    let forward = normalize(take.camera.forward)
    let right = normalize(cross(forward, take.camera.up))
    let up = cross(right, forward)
    return with(take, camera: with(take.camera, right: right, up: up, forward: forward))
}

// `record(from, to, take)` for each pair of shots that can morph.
private fn morphs_of(shots: list, takes: list, blend: float) {
    let tried = flatten([
        for to in 1..len(shots) if shots[to].transition == .morph: [
            for from in possible_outgoing(shots, to):
                record(from: from, to: to, take: morph_between(takes[from], takes[to], blend))
        ]
    ])
    return [for morph in tried if morph.take != none: with(morph, take: squared_up(morph.take))]
}

// Gives `record(image, margin, morphs)`.
private fn film_of(shots: list, backdrop: Backdrop, look: Look, cue: Cue) {
    let starts = shot_starts([for shot in shots: shot.duration])
    let is_frozen = [for shot in shots: shot.outgoing == .frozen][cue.shot]
    let takes = [for i in 0..len(shots): take_of(shots, i, starts, is_frozen, backdrop, cue)]
    let tonemaps = [for shot in shots: shot.tonemap == none ? look.tonemap : shot.tonemap]
    let toned_for = fn(from, to) {
        return with(look, tonemap: tonemaps[to], outgoing_tonemap: tonemaps[from], blend: cue.blend)
    }
    let morphs = morphs_of(shots, takes, cue.blend)
    let pictures = flatten([
        [for i in 0..len(shots): picture_of(as_flown(takes[i]), toned_for(i, i))],
        [for morph in morphs: picture_of(morph.take, toned_for(morph.from, morph.to))],
    ])
    var shown = cue.shot
    for k in 0..len(morphs) {
        shown = cue.from == morphs[k].from && cue.shot == morphs[k].to ? len(shots) + k : shown
    }
    let kinds = transition_of(shots, cue)
    let is_blended = kinds.crossfade || kinds.light_sweep || kinds.morph && shown == cue.shot
    let all = [for picture in pictures: picture.pixels]
    let margins = [for picture in pictures: picture.margin.pixels]
    let widest = max(margins[shown], is_blended ? margins[max(cue.from, 0)] : 0)
    return record(
        image: in_all_forms(edited(all, shown, cue, is_blended, kinds.light_sweep)),
        margin: with(pictures[0].margin, pixels: widest),
        morphs: [
            for k in 0..len(morphs): morph_places(morphs[k].take, shown == len(shots) + k)
        ],
    )
}
