// The scene, which plays shots.

import std.core.audio (track_playback)
import std.core.morph (bind_scene_time)
import std.render.layer (Layer, has_depth, join_layers)
import std.render.region (Margin)
import std.render.sky (make_sky)
import std.layers.source (resolve_selections)
import std.film.aids (preview_aids)
import std.film.drawing (resize_drawings)
import std.film.film (current_transition, render_film)
import std.film.look (Look)
import std.film.shot (Backdrop, Shot)
import std.film.timeline (current_cue, shot_starts)

/// What `main` must be. `image` is its picture at `scene_time`, and `plan` says what that is made
/// of. `margin` is for drawing parts of it, `aids` are for the preview, and `playback` and `sound`
/// are its audio.
record Scene(
    size: ivec2,
    fps: float,
    duration: float,
    image: array,
    margin: Margin,
    plan: record,
    aids: record,
    playback: vec4 | none = none,
    sound: array | none = none,
)

/// Plays shots back to back, at `size` pixels and `fps` frames a second. `fps: 30000/1001` is
/// exact. `audio` is heard in the preview and in exported videos. `overlay` is flat layers that lie
/// over every shot and transition.
///
/// Behind them is `background`, or a `sky`, which also lights them: an equirectangular image, or a
/// colour such as `gradient_sky()`. `sky_rotation` turns it about Y, or is angles about X, Y and Z.
///
/// The look is applied in this order. Light is multiplied by `exposure`. `aberration` draws red
/// that many hundredths larger, and blue smaller. Light over `bloom_threshold` is spread, and added
/// times `bloom`. `vignette` is the share of light that the corners lose. `tonemap` eases bright
/// light into the range of a screen, where `.none` clips it.
fn scene(
    shots: [Shot],
    fixed size: ivec2 = (1920, 1080) in 1..16_384,
    fixed fps: float = 30 in 0.001..1000,
    uniform background: color = #000000,
    audio: Track | none = none,
    overlay: [Layer] = [],
    tonemap: .none | .reinhard | .reinhard_extended | .aces,
    uniform exposure: float = 1 in 0..unbounded,
    uniform bloom: float = 0 in 0..unbounded,
    uniform bloom_threshold: float = 1 in 0..unbounded,
    uniform vignette: float = 0 in 0..unbounded,
    uniform aberration: float = 0 in 0..10,
    sky: Image | color | none = none,
    uniform sky_rotation: float | vec3 = 0,
) -> Scene {
    require(
        len(shots) > 0,
        "`scene` needs at least one shot",
        help: "write `shots: [shot(duration: 10s)]`",
    )
    let durations = [for shot in shots: shot.duration]
    let starts = shot_starts(durations)
    require(
        starts[len(shots)] > 0,
        "the scene has no length",
        help: "give a shot a positive duration",
    )
    let windows = [for shot in shots: shot.transition == .cut ? 0 : shot.transition_time]
    let cue = current_cue(durations, windows)
    let backdrop = Backdrop(background.rgb, sky == none ? none : make_sky(sky, sky_rotation))
    let sharp = resize_drawings(shots, overlay_flats(overlay), starts, size)
    let lens = Look(tonemap, exposure, bloom, bloom_threshold, vignette, aberration)
    let look = bind_scene_time(with(lens, flats: sharp.overlay), cue.now)
    let film = render_film(sharp.shots, bind(backdrop, time, scene_time), look, cue)
    let plan = record(
        time: cue.now,
        shot: cue.shot,
        from: cue.from,
        blend: cue.blend,
        transition: current_transition(shots, cue),
    )
    let sound = track_playback(audio)
    let aids = preview_aids(shots, overlay, starts, cue, film.morphs)
    return Scene(
        size,
        fps,
        starts[len(shots)],
        film.image,
        film.margin,
        plan,
        aids,
        sound.playback,
        sound.samples,
    )
}

private fn overlay_flats(layers: list) {
    let layer = resolve_selections(join_layers(layers))
    require(
        !has_depth(layer),
        "an overlay has no camera, so it takes only flat layers",
        help: "put the other layers in a shot",
    )
    return layer.over
}
