// The transparent stage: blended primitives from far to near.
//
// Each primitive is hidden by the opaque samples that are nearer than it, or fades into them.

import std.core.list (branch_by_range)
import std.render.aov (counts_in_aovs, nearer_aov)
import std.render.batches (primitive_table)
import std.render.blend (over)
import std.render.picture (OpaquePicture, Picture, opaque_picture)
import std.render.primitives (BlendedPrimitives, bind_pixel, nearest_of, primitive_aov)
import std.render.region (per_pixel, pixel_index, region_size)
import std.render.request (has_passes)
import std.render.tiles (fold_over_tile, tile_lists)

// The light so far, and the last primitive that counts in the AOVs, or -1.
private record Blend(light: vec4 = 0, front: int = -1)

// The share of a primitive that the opaque samples of a pixel leave in sight.
private fn unhidden_share(inverse_depth: float, fade: float, hiding: vec4) {
    var share = dot(vec4(inverse_depth >= hiding), 0.25)
    if fade > 0 {
        if (inverse_depth - nearest_of(hiding)) * fade < 0.5 {
            let ahead = clamp((inverse_depth - hiding) * fade + 0.5)
            share = dot(ahead * ahead, 0.75 - 0.5 * ahead)
        }
    }
    return share
}

private fn blend_fragment(
    so_far: Blend,
    kind: BlendedPrimitives,
    i: int,
    index: int,
    hiding: vec4,
) {
    let fragment = bind_pixel(kind.fragment, index, pixel_index)
    let own = bind_pixel([kind.inverse_depth, kind.depth_fade], index, pixel_index)
    let open = unhidden_share(own[0], own[1], hiding)
    let light = over(surely(hiding == 0) ? fragment : fragment * open, so_far.light)
    return Blend(light, has_passes() ? (counts_in_aovs(fragment) ? i : so_far.front) : so_far.front)
}

private fn bind_behind(batches: list, below: Picture, outside: vec4) {
    let behind = record(light: over(below.light, outside), opaque_depth: below.opaque_depth)
    let whole = map(region_size, per_pixel(behind))
    return bind(batches, opaque_picture, OpaquePicture(whole.light, whole.opaque_depth))
}

/// Draws blended primitives over a picture, which they may read as `opaque_picture`. It costs one
/// `tile_lists`.
fn draw_blended(
    batches: [BlendedPrimitives],
    below: Picture,
    outside: vec4 = 0, // in an offscreen group, the opaque light behind that
) -> Picture {
    let reaches = asked(opaque_picture, batches)
    var reach = 0.0
    for each in reaches {
        reach = max(reach, each)
    }
    let bound = len(reaches) > 0 ? bind_behind(batches, below, outside) : batches
    // With nothing to fade into, batches that differ only in that are one kind.
    let is_open = surely(below.opaque_depth == 0)
    let primitives =
        primitive_table([for batch in bound: is_open ? with(batch, depth_fade: 0) : batch])
    let kinds = primitives.kinds
    if len(kinds) == 0 {
        return below
    }
    let counts = [for kind in kinds: kind.count]
    let visit = fn(so_far, i) => branch_by_range(counts, i, fn(k, index) {
        return blend_fragment(so_far, kinds[k], i, index, below.opaque_depth)
    })
    let finish = fn(so_far) {
        let is_bare = surely(so_far.light == 0)
        let light = is_bare ? below.light : over(so_far.light, below.light)
        return record(light: light, front: so_far.front, is_bare: is_bare)
    }
    let blend = fold_over_tile(tile_lists(primitives, true), Blend(), visit, finish)
    let aov = primitive_aov(kinds, blend.front, fn(kind) => kind.inverse_depth)
    return with(
        below,
        light: blend.light,
        aov: nearer_aov(below.aov, aov),
        is_bare: below.is_bare && blend.is_bare,
        margin: below.margin + int(ceil(reach)),
    )
}
