// The stages that draw a layer, in their order. docs/renderer.md follows a frame through them.

import std.core.rows (staged)
import std.render.layer (Layer)
import std.render.opaque (draw_opaque)
import std.render.picture (Picture, pass_on)
import std.render.transparency (draw_blended, draw_groups)

/// Whether a layer has anything for the opaque stage.
fn has_opaque(layer: Layer) -> bool => len(layer.solids) + len(layer.depth_layers) > 0

/// Draws what is blended in a layer over a picture: its primitives, and then its offscreen groups.
fn draw_transparent(layer: Layer, below: Picture) -> Picture {
    return draw_groups(layer.offscreen, draw_blended(layer.batches, below))
}

/// Draws the 3D parts of a layer over a picture, whose opaque things hide them. It must have
/// been through `draw_meshes`.
fn rasterise(layer: Layer, below: Picture) -> Picture {
    if !has_opaque(layer) {
        return draw_transparent(layer, below)
    }
    let opaque = draw_opaque(layer.solids, layer.depth_layers, below)
    return draw_transparent(layer, len(layer.batches) > 0 ? pass_on(opaque, staged) : opaque)
}
