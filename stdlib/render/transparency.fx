// The transparent stage: blended primitives from far to near, and then offscreen groups.
//
// Each primitive is hidden by the opaque samples that are nearer than it.

import std.core.list (branch_by_range)
import std.core.rows (staged, stored)
import std.render.aov (counts_in_aovs, nearer_aov)
import std.render.batches (primitive_table)
import std.render.blend (composite, over)
import std.render.picture (OpaquePicture, Picture, opaque_picture, pass_on)
import std.render.primitives (BlendedPrimitives, OffscreenGroup, bind_pixel, primitive_aov)
import std.render.region (per_pixel, pixel_index, region_size)
import std.render.request (has_passes)
import std.render.tiles (fold_over_tile, tile_lists)

// The opaque things outside the offscreen group that is being drawn.
private record Occluders(
    exist: bool,
    opaque_depth: array, // as in a Picture, for each pixel of the region
)

private occluders = signal(Occluders(false, map((1, 1), fn(at) => vec4(0))))

/// The Picture that an offscreen group starts from. It is clear, but what is opaque outside the
/// group can hide it.
fn offscreen_picture() -> Picture {
    return Picture(0, occluders.exist ? occluders.opaque_depth[pixel_index] : vec4(0))
}

// The light so far, and the last primitive that counts in the AOVs, or -1.
private record Blend(light: vec4 = 0, front: int = -1)

private fn blend_fragment(
    so_far: Blend,
    kind: BlendedPrimitives,
    i: int,
    index: int,
    hiding: vec4,
) {
    let fragment = bind_pixel(kind.fragment, index, pixel_index)
    let open = dot(vec4(bind_pixel(kind.inverse_depth, index, pixel_index) >= hiding), 0.25)
    let light = over(surely(hiding == 0) ? fragment : fragment * open, so_far.light)
    return Blend(light, has_passes() ? (counts_in_aovs(fragment) ? i : so_far.front) : so_far.front)
}

private fn greatest(margins: list) {
    var most = 0.0
    for margin in margins {
        most = max(most, margin)
    }
    return most
}

/// Draws blended primitives over a picture, which they may read as `opaque_picture`. It costs one
/// `tile_lists`.
fn draw_blended(batches: [BlendedPrimitives], below: Picture) -> Picture {
    let whole =
        map(region_size, per_pixel(record(light: below.light, opaque_depth: below.opaque_depth)))
    let behind = OpaquePicture(whole.light, whole.opaque_depth)
    let primitives = primitive_table(bind(batches, opaque_picture, behind))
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
        margin: below.margin + int(ceil(greatest(asked(opaque_picture, batches)))),
    )
}

/// Composites offscreen groups over a picture, one at a time. Each costs a pass over the region.
fn draw_groups(groups: [OffscreenGroup], below: Picture) -> Picture {
    if len(groups) == 0 {
        return below
    }
    var picture = pass_on(below, stored)
    let opaque_depth = picture.opaque_depth
    let outside =
        Occluders(!surely(opaque_depth == 0), map(region_size, per_pixel(opaque_depth)))
    let hidden = bind(groups, occluders, outside)
    for k in 0..len(hidden) {
        let light = composite(hidden[k].light, hidden[k].blend, picture.light)
        let both = Picture(light, aov: nearer_aov(picture.aov, hidden[k].aov))
        picture = pass_on(both, k + 1 < len(hidden) ? stored : staged)
    }
    let margin = below.margin + int(greatest([for group in groups: group.margin]))
    return with(picture, opaque_depth: opaque_depth, margin: margin)
}
