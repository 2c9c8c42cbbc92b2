// Shots, and the scene that plays them.

/// A stretch of a scene.
record Shot(
    duration: float,
    layers: [Layer],
    camera: Camera,
    transition: enum,
    transition_time: float,
    outgoing: enum,
    background: color | none,
    tonemap: enum | none,
)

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

/// Shows some layers through a camera. In them `time` counts from the shot's start. A shot whose
/// duration is not positive is skipped. Its first `transition_time` blends from the shot before,
/// which is `.frozen` at its end or plays on `.live`: all at once in a .crossfade, and from left to
/// right in a .light_sweep. A .morph moves each value of that shot to this one's if they differ
/// only in values, and is a crossfade if not. `background` and `tonemap` replace the scene's, and a
/// background hides its sky.
fn shot(
    fixed duration: float,
    layers: [Layer] = [],
    camera: Camera = orbit(),
    transition: .cut | .crossfade | .light_sweep | .morph,
    fixed transition_time: float = 1s,
    outgoing: .frozen | .live,
    uniform background: color | none = none,
    tonemap: none | .none | .reinhard | .reinhard_extended | .aces = none,
) -> Shot {
    return Shot(
        duration,
        layers,
        camera,
        transition,
        transition_time,
        outgoing,
        background,
        tonemap,
    )
}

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
    let backdrop = Backdrop(background.rgb, sky == none ? none : sky_of(sky, sky_rotation))
    let sharp = with_sharp_drawings(shots, overlay_flats(overlay), starts, size)
    let lens = Look(tonemap, exposure, bloom, bloom_threshold, vignette, aberration)
    let look = at_scene_time(with(lens, flats: sharp.overlay), cue.now)
    let film = film_of(sharp.shots, bind(backdrop, time, scene_time), look, cue)
    let plan = record(
        time: cue.now,
        shot: cue.shot,
        from: cue.from,
        blend: cue.blend,
        transition: transition_of(shots, cue),
    )
    let sound = sound_of(audio)
    let aids = aids_of(shots, overlay, starts, cue, film.morphs)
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
