// What a scene offers the preview and other tools, beside its picture. None of it is hashed.

import std.core.axes (Axes)
import std.core.intrinsics (extended, input, is_on_host)
import std.core.morph (bind_scene_time)
import std.core.precise (PrecisePoint)
import std.core.rows (alike)
import std.geometry.outline (Outline, strand, strand_fraction)
import std.render.camera (Camera)
import std.render.layer (Layer)
import std.render.view (anchor, bind_camera, placement, view)
import std.layers.named (layer_parents)
import std.film.flight (interpolate_cameras)
import std.film.places (Places, places_of, places_on_host)
import std.film.shot (Shot, viewpoints_of)
import std.film.timeline (Cue)

/// What a scene offers the preview and other tools. Each field is an output of the pack.
record PreviewAids(
    shot_starts: [float], // the second at which each shot starts, and then that of the scene's end
    layers: record, // an int for each named layer: its parent's number, or -1
    viewpoints: record, // a bool for each viewpoint's name: whether the shot on show has it
    outlines: [Outline], // the guides of emitters and forces, in the camera's space
    places: [Places], // those of each morph, then those of each shot
)

// The names of all the shots' viewpoints, once each. The preview counts them from 1.
private fn viewpoint_names(shots: list) {
    let names = flatten([for shot in shots: [for place in viewpoints_of(shot): place.name]])
    return [for uses in alike(names): names[uses[0]]]
}

/// A shot's camera, as the preview's flight from one viewpoint to another has moved it.
///
/// The inputs "view_from" and "view_to" number the viewpoints of all the shots from 1. Number 0, or
/// one that this shot lacks, is its own camera. Untouched, the inputs change no bit.
fn preview_camera(shots: [Shot], shot: Shot) -> Camera {
    let places = bind(viewpoints_of(shot), [placement, anchor], [Axes(), PrecisePoint()])
    if len(places) == 0 {
        return shot.camera
    }
    let names = viewpoint_names(shots)
    let numbered = fn(number) {
        var camera = shot.camera
        for place in places {
            let own = [for i in 0..len(names) if names[i] == place.name: i + 1][0]
            camera = number == own ? place.camera : camera
        }
        return camera
    }
    let from = numbered(input("view_from", 0))
    let u = input("view_flight", 0)
    let camera = u > 0 ? interpolate_cameras(from, numbered(input("view_to", 0)), u) : from
    return surely(shot.camera.aperture == 0) ? with(camera, aperture: shot.camera.aperture) :
        camera
}

// A field for each name: whether the shot on show has such a viewpoint.
private fn viewpoints_offered(shots: list, cue: Cue) {
    var offered = record()
    for name in viewpoint_names(shots) {
        let has = fn(i) =>
            len([for place in viewpoints_of(shots[i]) if place.name == name: i]) > 0
        let matches = [for i in 0..len(shots) if has(i): int(cue.shot == i)]
        offered = extended(offered, name, sum(matches) > 0)
    }
    return offered
}

// An outline in the camera's space: x / z and y / z are in heights of the picture, right of and
// below its centre.
private fn outline_in_view(outline: Outline, is_shown: bool) {
    let at = outline.at - view.eye
    let across = (dot(at, view.right), -dot(at, view.up)) * (view.focal / 2)
    let strands = is_shown ? outline.strands : 0
    return Outline(strands, vec3(across, dot(at, view.forward)), outline.role)
}

private fn shot_outlines(shots: list, i: int, cue: Cue, start: float) {
    let sources = flatten([for layer in shots[i].layers: layer.sources])
    let outlines = flatten([for source in sources: source.outlines])
    if len(outlines) == 0 {
        return []
    }
    let seen = [for outline in outlines: outline_in_view(outline, cue.shot == i)]
    return bind_scene_time(bind_camera(seen, preview_camera(shots, shots[i])), cue.now, start)
}

/// Gathers what a scene offers the preview and other tools, at the moment of a cue.
fn preview_aids(
    shots: [Shot],
    overlay: [Layer], // the scene's
    starts: [float], // as `shot_starts` gives them
    cue: Cue,
    morphs: [Places], // one for each morph
) -> PreviewAids {
    return PreviewAids(
        shot_starts: starts,
        layers: layer_parents(flatten([[for shot in shots: shot.layers], overlay])),
        viewpoints: viewpoints_offered(shots, cue),
        outlines: flatten([for i in 0..len(shots): shot_outlines(shots, i, cue, starts[i])]),
        places: flatten([morphs, places_of(shots, starts, cue)]),
    )
}

// The compiler calls this on `Scene.aids`. What differs by particle, or follows an array, has no
// one place, and is left out.
private fn export_aids(aids: PreviewAids) {
    let wanted = [int(input("outline_strand", 0)), input("outline_fraction", 0)]
    let outlines = bind(aids.outlines, [strand, strand_fraction], wanted)
    let kept = [for outline in outlines if is_on_host(outline): outline]
    return with(aids, outlines: kept, places: places_on_host(aids.places))
}
