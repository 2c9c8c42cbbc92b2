// The stages that draw a layer, in their order. docs/renderer.md follows a frame through them.
//
// An offscreen group goes through them by itself, hidden by what is opaque outside it, and is then
// composited on the picture of whatever holds it.

import std.core.rows (staged, stored)
import std.render.aov (nearer_aov)
import std.render.blend (composite, over)
import std.render.layer (Layer, OffscreenGroup)
import std.render.opaque (draw_opaque)
import std.render.picture (Picture, pass_on)
import std.render.transparency (draw_blended)

/// Whether a layer or a group has anything for the opaque stage.
fn has_opaque(parts: Layer | OffscreenGroup) -> bool {
    return len(parts.solids) + len(parts.depth_layers) > 0
}

private fn opaque_stage(parts: Layer | OffscreenGroup, below: Picture) {
    if !has_opaque(parts) {
        return below
    }
    let opaque = draw_opaque(parts.solids, parts.depth_layers, below)
    return len(parts.batches) > 0 ? pass_on(opaque, staged) : opaque
}

// The shot's picture or a group's, while there are groups still to be composited on it.
private record Level(
    picture: Picture,
    opaque_light: vec4, // of all that is opaque in it and outside it
    group: OffscreenGroup | none = none,
)

private fn open_group(group: OffscreenGroup, outer: Level, holds_groups: bool) {
    let clear = Picture(0, outer.picture.opaque_depth, margin: outer.picture.margin)
    let opaque = opaque_stage(group, clear)
    let drawn = draw_blended(group.batches, opaque, outer.opaque_light)
    let picture = holds_groups ? pass_on(drawn, stored) : drawn
    return Level(picture, over(opaque.light, outer.opaque_light), group)
}

private fn close_group(inner: Level, outer: Level, boundary: function) {
    let group = inner.group
    let light = composite(inner.picture.light * group.paint, group.blend, outer.picture.light)
    let nearer = nearer_aov(outer.picture.aov, with(inner.picture.aov, layer: group.aov.layer))
    let both = pass_on(Picture(light, aov: group.has_aovs ? nearer : outer.picture.aov), boundary)
    let margin = max(outer.picture.margin, inner.picture.margin)
    return with(
        outer,
        picture: with(outer.picture, light: both.light, aov: both.aov, margin: margin),
    )
}

// Each group costs a pass over the region, and only the pictures of those that are open are held.
private fn draw_groups(groups: list, shot: Level) {
    var open = [shot]
    for k in 0..len(groups) {
        let next = k + 1 < len(groups) ? groups[k + 1].depth : 0
        let own = groups[k].depth
        open = flatten([open, open_group(groups[k], open[own], next > own)])
        for depth in [for back in next..own + 1: own + next - back] {
            let is_last = k + 1 == len(groups) && depth == 0
            let outer = close_group(open[depth + 1], open[depth], is_last ? staged : stored)
            open = [for i in 0..depth + 1: i < depth ? open[i] : outer]
        }
    }
    return open[0].picture
}

/// Draws what is blended in a layer over a picture: its primitives, and then its offscreen groups.
fn draw_transparent(layer: Layer, below: Picture) -> Picture {
    let drawn = draw_blended(layer.batches, below)
    if len(layer.offscreen) == 0 {
        return drawn
    }
    return draw_groups(layer.offscreen, Level(pass_on(drawn, stored), below.light))
}

/// Draws the 3D parts of a layer over a picture. Its solids must have been through `mesh_solids`.
fn rasterise(layer: Layer, below: Picture) -> Picture {
    return draw_transparent(layer, opaque_stage(layer, below))
}
