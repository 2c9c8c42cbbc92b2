// Shots, and what one shows at a moment.

import std.render.camera (Camera)
import std.render.frame (Backdrop)
import std.render.layer (Layer, Viewpoint, has_depth, join_layers)
import std.render.post (Effect)
import std.film.camera (orbit)

/// A stretch of a scene, seen through one camera. `shot` makes one, and explains its fields.
record Shot(
    duration: float, // in seconds
    layers: [Layer],
    camera: Camera,
    transition: .cut | .crossfade | .light_sweep | .morph, // from the shot before
    transition_time: float, // in seconds
    outgoing: .frozen | .live, // what the shot before does meanwhile
    background: color | none, // none for the scene's
    tonemap: enum | none, // none for the scene's
    post: [Effect] = [],
)

/// Flat layers as one, which lies over a finished picture.
fn overlay_layer(layers: [Layer]) -> Layer {
    let layer = join_layers(layers)
    require(
        !has_depth(layer),
        "an overlay has no camera, so it takes only flat layers",
        help: "put the other layers in a shot",
    )
    return with(layer, over: [for flat in layer.over: with(flat, is_overlay: true)])
}

/// Shows some layers through a camera for a while: an item of a scene's `shots`.
///
/// In its layers and camera, `time` counts from the shot's start. So it shows a simulation from the
/// beginning, unless that is in `clip(layers, at: scene_time)`.
///
/// A .crossfade mixes the shot before into this one all at once, and a .light_sweep from left to
/// right. A .morph moves each value of that shot to this one's if they differ only in values, and
/// is a crossfade if not.
///
/// Example: shot(duration: 8s, layers: [points(swarm)], camera: orbit(azimuth: time * 10deg))
fn shot(
    fixed duration: float, // in seconds; a shot of 0 or less is skipped
    layers: [Layer] = [], // what it draws
    camera: Camera = orbit(), // what it sees them through
    transition: .cut | .crossfade | .light_sweep | .morph, // how it follows the shot before
    fixed transition_time: float = 1s, // the seconds of this shot's start that the transition fills
    outgoing: .frozen | .live, // meanwhile, the shot before holds its end or plays on
    uniform background: color | none = none, // replaces the scene's, and hides its sky
    tonemap: none | .none | .reinhard | .reinhard_extended | .aces | .agx | .neutral = none,
    post: [Effect] = [], // effects on this shot, in order, before the scene's
    overlay: [Layer] = [], // flat layers that lie over its finished picture
) -> Shot {
    return Shot(
        duration,
        [layers, len(overlay) > 0 ? [overlay_layer(overlay)] : []],
        camera,
        transition,
        transition_time,
        outgoing,
        background,
        tonemap,
        post,
    )
}

/// The viewpoints among a shot's layers.
fn viewpoints_of(shot: Shot) -> [Viewpoint] => [for layer in shot.layers: layer.viewpoints]

/// All that a shot shows at one moment, with its clocks bound. A morph interpolates between two.
record Take(
    layer: Layer, // the shot's layers, joined
    camera: Camera,
    backdrop: Backdrop,
    preview_camera: Camera, // the camera where the preview has taken it
    post: [Effect], // the shot's own
)
