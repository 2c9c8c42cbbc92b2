// The whole renderer: from layers and a camera to linear light.

import std.render.camera (Camera)
import std.render.depth_of_field (render_with_lens)
import std.render.flat (FlatElement)
import std.render.flat_stack (draw_flats)
import std.render.layer (Layer)
import std.render.lighting (lighting)
import std.render.mesh_copies (mesh_casters, mesh_solids)
import std.render.picture (Picture)
import std.render.region (pixel_index)
import std.render.request (is_transparent)
import std.render.shot_lighting (shot_lighting)
import std.render.sky (Sky, integrate_skylight, sky_behind)
import std.render.view (camera_bindings)

/// What is behind a shot's layers.
record Backdrop(
    color: vec3, // linear; seen unless it `shows_sky`
    sky: Sky | none, // gives light even if it is not shown
    const shows_sky: bool = sky != none,
)

/// What a camera sees of some layers.
record Frame(
    picture: Picture, // expressions of `pixel_index`, for any size of picture and any region of it
    over: [FlatElement], // still to be drawn, after the look
)

// Under the default lights, nothing casts a shadow unless there is a region for the map.
private fn light_sources(layer: Layer) {
    let lights = Layer(lamps: layer.lamps, shadow_regions: layer.shadow_regions)
    if len(layer.lamps) + len(layer.shadow_regions) == 0 {
        return lights
    }
    return with(
        lights,
        casters: mesh_casters(layer.casters),
        marched_casters: layer.marched_casters,
    )
}

private fn visible_parts(layer: Layer) {
    let meshed = fn(parts) => with(parts, solids: mesh_solids(parts.solids))
    let offscreen = [for group in layer.offscreen: meshed(group)]
    return with(meshed(layer), offscreen: offscreen, casters: [], marched_casters: [])
}

/// Draws a layer through a camera, under its own lights. docs/renderer.md follows it.
fn render_frame(given: Layer, camera: Camera, backdrop: Backdrop) -> Frame {
    let seen = camera_bindings(camera)
    let lamps = shot_lighting(bind(light_sources(given), seen.signals, seen.values), seen.camera)
    let lit =
        backdrop.sky == none ? lamps : with(lamps, skylight: integrate_skylight(backdrop.sky))
    // Each `bind` copies a layer's code, so the camera and the lights share one.
    let layer = bind(visible_parts(given), [seen.signals, lighting], [seen.values, lit])
    let behind = backdrop.shows_sky ? sky_behind(backdrop.sky, seen.camera) : backdrop.color
    let ground = draw_flats(
        layer.under,
        is_transparent() ? vec4(0) : vec4(behind, 1),
        pixel_index,
    )
    let drawn = bind(render_with_lens(layer, ground, seen.camera), lighting, lit)
    let is_bare = len(layer.under) == 0 && drawn.is_bare
    return Frame(with(drawn, is_bare: is_bare), layer.over)
}
