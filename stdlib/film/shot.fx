// Shots.

import std.render.camera (Camera)
import std.render.layer (Layer)
import std.render.sky (Sky)
import std.film.camera (orbit)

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

fn viewpoints_of(shot: Shot) => flatten([for layer in shot.layers: layer.viewpoints])

/// A sky gives light even if it is not shown.
record Backdrop(color: vec3, sky: Sky | none, const shows_sky: bool = sky != none)

/// All that a shot shows at one moment. `flown` is its camera where the preview has taken it.
record Take(layer: Layer, camera: Camera, backdrop: Backdrop, flown: Camera)
