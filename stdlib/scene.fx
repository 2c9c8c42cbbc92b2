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

/// What `main` must be. `image` is its picture at `scene_time`, and `plan` says what that is made of.
record Scene(size: ivec2, fps: float, duration: float, image: array, plan: record)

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
    return Shot(duration, layers, camera, transition, transition_time, outgoing, background, tonemap)
}

// All that a shot shows. `sky` is an expression of `sky_direction`, or none.
private record Take(layer: Layer, camera: Camera, background: vec3, sky, const shows_sky: bool)

private fn at_scene_time(subject, moment: float, start: float = 0) {
    return bind(subject, [time, scene_time, track_clock], [moment - start, moment, moment])
}

private fn take_of(shot: Shot, start: float, moment: float, background: color, sky) {
    let layer = with(as_selected(joined(shot.layers)), sources: [], viewpoints: [])
    let behind = shot.background == none ? bind(background, time, scene_time) : shot.background
    let shows_sky = sky != none && shot.background == none
    let take = Take(layer, shot.camera, behind.rgb, bind(sky, time, scene_time), shows_sky)
    return at_scene_time(take, moment, start)
}

private fn picture_of(take: Take, look: Look) {
    let seen = seen_through([take.layer], take.camera)
    let ground = take.shows_sky ? sky_behind(take.sky, seen.camera) : take.background
    let lamps = lighting_for(seen.layer, seen.camera)
    let lit = take.sky == none ? lamps : with(lamps, skylight: skylight_of(take.sky))
    let light = bind(rasterised(seen.layer, vec4(ground, 1)).light.rgb, lighting, lit)
    return with_look(light, take.background, with(look, has_sky: take.shows_sky))
}

/// Plays shots back to back, at `size` pixels and `fps` frames a second. `fps: 30000/1001` is exact.
///
/// Behind them is `background`, or a `sky`, which also lights them: an equirectangular image, or a
/// colour such as `gradient_sky()`. `sky_rotation` turns it about Y, or is angles about X, Y and Z.
///
/// The look is applied in this order. Light is multiplied by `exposure`. `aberration` draws red that
/// many hundredths larger, and blue smaller. Light over `bloom_threshold` is spread, and added times
/// `bloom`. `vignette` is the share of light that the corners lose. `tonemap` eases bright light
/// into the range of a screen, where `.none` clips it.
fn scene(
    shots: [Shot],
    fixed size: ivec2 = (1920, 1080) in 1..16_384,
    fixed fps: float = 30 in 0.001..1000,
    uniform background: color = #000000,
    tonemap: .none | .reinhard | .reinhard_extended | .aces,
    uniform exposure: float = 1 in 0..unbounded,
    uniform bloom: float = 0 in 0..unbounded,
    uniform bloom_threshold: float = 1 in 0..unbounded,
    uniform vignette: float = 0 in 0..unbounded,
    uniform aberration: float = 0 in 0..10,
    sky: Image | color | none = none,
    uniform sky_rotation: float | vec3 = 0,
) -> Scene {
    require(len(shots) > 0, "`scene` needs at least one shot", help: "write `shots: [shot(duration: 10s)]`")
    let durations = [for shot in shots: shot.duration]
    let starts = shot_starts(durations)
    require(starts[len(shots)] > 0, "the scene has no length", help: "give a shot a positive duration")
    let cue = current_cue(durations, [for shot in shots: shot.transition == .cut ? 0 : shot.transition_time])
    let is_frozen = [for shot in shots: shot.outgoing == .frozen][cue.shot]
    let heavens = sky == none ? none : turned_sky(sky, sky_rotation)
    let takes = [
        for i in 0..len(shots):
            take_of(shots[i], starts[i], cue.shot != i && is_frozen ? starts[i + 1] : cue.now, background, heavens)
    ]
    let tonemaps = [for shot in shots: shot.tonemap == none ? tonemap : shot.tonemap]
    let look = Look(tonemap, tonemap, 0, exposure, bloom, bloom_threshold, vignette, aberration, false)
    let pictures = [
        for i in 0..len(shots):
            picture_of(takes[i], with(at_scene_time(look, cue.now), tonemap: tonemaps[i], other_tonemap: tonemaps[i]))
    ]
    let kinds = record(
        crossfade: opens_with(shots, .crossfade, cue),
        light_sweep: opens_with(shots, .light_sweep, cue),
        morph: opens_with(shots, .morph, cue),
    )
    let image = edited(pictures, cue, kinds.crossfade || kinds.light_sweep || kinds.morph, kinds.light_sweep)
    let plan = record(time: cue.now, shot: cue.shot, from: cue.from, blend: cue.blend, transition: kinds)
    return Scene(size, fps, starts[len(shots)], image, plan)
}

// Whether a cue is in a transition of some kind.
private fn opens_with(shots: list, kind: enum, cue: Cue) {
    return cue.from >= 0 && sum([for i in 1..len(shots) if shots[i].transition == kind: int(cue.shot == i)]) > 0
}
