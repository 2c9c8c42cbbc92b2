// The scene, which plays shots.

import std.core.audio (track_playback)
import std.core.morph (bind_scene_time)
import std.render.aov (aov_planes)
import std.render.frame (Backdrop)
import std.render.layer (Layer)
import std.render.pixels (color_planes)
import std.render.post (Effect)
import std.render.region (Margin)
import std.render.request (Plane)
import std.render.sky (make_sky)
import std.render.view (showing)
import std.film.aids (PreviewAids, preview_aids)
import std.film.drawing (resize_drawings)
import std.film.film (render_film)
import std.film.lens_effects (lens_effects)
import std.film.look (Look)
import std.film.shot (Shot, overlay_layer)
import std.film.timeline (current_cue, shot_starts)
import std.film.transition (TransitionFlags, current_transition)

/// Which shots a frame is made of, as `fxplay --plan` prints it.
record FramePlan(
    time: float, // of the sample being drawn, in seconds from the scene's start
    shot: int, // the one on show, from 0
    from: int, // in a transition, the shot before; else -1
    blend: float, // in a transition, how far it has gone, from 0 up to 1; else 1
    transition: TransitionFlags, // which kind that is
)

/// A whole film: what `main` must be. `scene` makes one.
///
/// Its values are expressions of `scene_time`, and become the outputs of the pack.
record Scene(
    size: ivec2, // of a frame, in pixels
    fps: float, // frames a second
    duration: float, // in seconds
    image: array, // the pixels of the frame, or of the region of it that is asked for
    margin: Margin, // how far outside a region its pixels look
    plan: FramePlan, // which shots the frame is made of
    aids: PreviewAids, // what the preview and other tools read
    playback: vec4 | none = none, // the audio's sample rate, start, fade in and fade out
    sound: array | none = none, // the audio's samples
    planes: [Plane] = flatten([color_planes, aov_planes]), // what a player can ask of `image`
)

/// A film: shots that play back to back, with a background or sky and post effects.
///
/// A file's `main` is a scene. In what it is given, `time` counts from its start.
///
/// A `sky` is an equirectangular image, or a colour such as `gradient_sky()`. It takes the place of
/// `background`, and also lights the shots.
///
/// A shot's light goes through its own `post`, the scene's, and then the look: `exposure`,
/// `aberration`, `bloom`, `vignette` and `tonemap`. One that is left at its default costs nothing.
/// Bloom adds bloom × blur(max(light - threshold, 0)). The tone map eases bright light into the
/// range of a screen, where .none clips it.
///
/// Example: scene(shots: [shot(10s, points(swarm))], fps: 60, bloom: 0.5, tonemap: .aces)
fn scene(
    shots: [Shot], // in the order that they play
    fixed size: ivec2 = (1920, 1080) in 1..16_384, // the frame's width and height, in pixels
    fixed fps: float = 30 in 0.001..1000, // frames a second; 30000/1001 is exact
    uniform background: color = #000000, // behind every shot that has none of its own
    audio: Track | none = none, // heard in the preview and in exported videos
    overlay: [Layer] = [], // flat layers that lie over every shot and transition
    tonemap: .none | .reinhard | .reinhard_extended | .aces | .agx | .neutral, // or a shot's own
    uniform exposure: float = 1 in 0..unbounded, // multiplies the light, so 2 is one stop up
    uniform bloom: float = 0 in 0..unbounded, // the strength of the glow around bright light
    uniform bloom_threshold: float = 1 in 0..unbounded, // only light above this glows; 1 is white
    uniform vignette: float = 0 in 0..unbounded, // the fraction of light that the corners lose
    uniform aberration: float = 0 in 0..10, // the percent that red is drawn larger and blue smaller
    sky: Image | Video | color | none = none, // what is seen in each direction behind everything
    uniform sky_rotation: float | vec3 = 0, // an angle about Y, or angles about X, Y and Z
    post: [Effect] = [], // effects on every shot, in order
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
    let resized = resize_drawings(shots, overlay_flats(overlay), starts, size)
    let lens = lens_effects(aberration, bloom, bloom_threshold, vignette)
    let look = bind_scene_time(Look(tonemap, exposure, post, lens, flats: resized.overlay), cue.now)
    let film = render_film(resized.shots, bind(backdrop, time, scene_time), look, cue)
    let plan = FramePlan(cue.now, cue.shot, cue.from, cue.blend, current_transition(shots, cue))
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

private fn overlay_flats(layers: list) => bind(overlay_layer(layers).over, showing, true)
