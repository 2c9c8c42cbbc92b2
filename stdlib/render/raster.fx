// The rasteriser: what a layer puts at each pixel.
//
// Opaque primitives come first. They are tested at four samples a pixel, the nearest winning and
// the earlier one in a tie. Blended ones follow from far to near, each hidden by the samples that
// are nearer than it. Offscreen groups come last.

import std.core.list (branch_by_range, prefix_sums)
import std.render.aov (Aov, counts_in_aovs, nearer_aov)
import std.render.blend (composite, over)
import std.render.layer (Layer)
import std.render.primitives (
    BlendedPrimitives, OpaquePrimitives, Sample, pixel, pixel_center, primitive_index,
    sample_offset, unpack_color,
)
import std.render.region (frame_pixel, pixel_index, region_size)
import std.render.request (has_passes, is_aov_run)
import std.render.tiles (fold_over_tile, tile_lists)

/// The four samples of a pixel, from its centre. They are a rotated grid, so that edges near the
/// horizontal and the vertical get four steps.
sample_offsets = [(-0.125, -0.375), (0.375, -0.125), (-0.375, 0.125), (0.125, 0.375)]

/// The opaque things outside the group being drawn, as 1 / depth at each sample.
record Occluders(
    here: vec4, // at `pixel_index`
    exist: bool,
    picture: array, // of vec4: at every pixel; only made if another is asked about
)

/// The `Occluders` that can hide an offscreen group.
occluders = signal(Occluders(0, false, map((1, 1), fn(at) => vec4(0))))

private fn occluders_of(opaque_depth: vec4) {
    return Occluders(
        opaque_depth,
        !surely(opaque_depth == 0),
        map(region_size, fn(at) => opaque_depth_at(opaque_depth, at)),
    )
}

private fn opaque_depth_at(opaque_depth: vec4, at: ivec2) {
    if used(pixel_index, at) {
        return opaque_depth
    }
    let outside = occluders.exist ? occluders.picture[at] : 0
    return bind(opaque_depth, [pixel_index, occluders.here], [at, outside])
}

/// The nearer of two samples, or `old` in a tie.
fn nearer_sample(old: Sample, new: Sample) -> Sample {
    let shown = new.inverse_depth > old.inverse_depth ? new.shown : old.shown
    return Sample(max(new.inverse_depth, old.inverse_depth), shown)
}

/// An expression of `primitive_index` and `pixel`, for one primitive at one place.
fn bind_pixel(
    value,
    index: int, // the primitive's number in its batch
    at: ivec2, // a pixel of the region
    offset: vec2 = 0, // from that pixel's centre
) {
    let corner = vec2(frame_pixel(at))
    let places = [corner + (offset + 0.5), corner + 0.5, offset]
    return bind(value, [primitive_index, [pixel, pixel_center, sample_offset]], [index, places])
}

private fn non_empty(primitives: list) => [for batch in primitives if batch.count > 0: batch]

private fn needing_tiles(solids: list) =>
    [for solid in solids if len(solid.resolved) == 0: solid]

/// The batches that are not empty, in the order in which their primitives are numbered.
fn draw_order(solids: [OpaquePrimitives]) {
    let resolved = [for solid in solids if len(solid.resolved) > 0: solid]
    return non_empty(flatten([needing_tiles(solids), resolved]))
}

/// The nearest opaque primitive at some samples of `pixel_index`. It costs what `tile_lists` and
/// `fold_over_tile` do.
fn nearest_solids(
    solids: [OpaquePrimitives], // from `draw_order`
    offsets: [vec2], // of the samples, from the pixel's centre
    finish: function, // is given a Sample for each, and makes the result
) {
    let firsts = prefix_sums(flatten([[for solid in solids: solid.count], 0]))
    return nearest_in_tiles(needing_tiles(solids), offsets, fn(found) {
        var samples = found
        for i in 0..len(solids) {
            for k in 0..len(solids[i].resolved) {
                let own = solids[i].resolved[k]
                samples[k] = nearer_sample(samples[k], with(own, shown: firsts[i] + own.shown))
            }
        }
        return finish(samples)
    })
}

/// `nearest_solids` for batches of which none is `resolved`.
fn nearest_in_tiles(solids: [OpaquePrimitives], offsets: [vec2], finish: function) {
    let nothing = [for offset in offsets: Sample()]
    if len(solids) == 0 {
        return finish(nothing)
    }
    let counts = [for solid in solids: solid.count]
    let join = fn(a, b) => [for k in 0..len(offsets): nearer_sample(a[k], b[k])]
    let visit = fn(samples, i, at) => join(samples, branch_by_range(counts, i, fn(k, index) {
        let flat = bind(solids[k].flat, primitive_index, index)
        let shown = flat != 0 && !is_aov_run() ? flat : i
        let inverse_depth = fn(offset) => bind_pixel(solids[k].inverse_depth, index, at, offset)
        return [for offset in offsets: Sample(inverse_depth(offset), shown)]
    }))
    return fold_over_tile(tile_lists(solids, false), nothing, visit, finish)
}

// The premultiplied colour of the samples that show a solid. Each solid in a pixel is shaded once.
private fn shade_solids(solids: list, shown: ivec4) {
    let counts = [for solid in solids: solid.count]
    var left = shown
    var light = vec4(0)
    if len([for solid in solids if !surely(solid.flat == 0): solid]) > 0 && any(shown < -1) {
        light = sum([
            for k in 0..4: vec4(unpack_color(shown[k]), 1) * (shown[k] < -1 ? 0.25 : 0)
        ])
    }
    for iteration in range(0, 4) {
        let i = max(max(left.x, left.y), max(left.z, left.w))
        if i < 0 {
            break
        }
        let color = branch_by_range(
            counts,
            i,
            fn(k, index) => bind_pixel(solids[k].color, index, pixel_index),
        )
        light += vec4(color, 1) * dot(vec4(left >= i), 0.25)
        left |= -ivec4(left >= i)
    }
    return light
}

// The premultiplied colour of each depth layer, for those of the `open` samples at which it is the
// nearest.
private fn shade_depth_layers(depth_layers: list, opaque_depth: vec4, open: vec4) {
    var left = open
    var lights = [for depth_layer in depth_layers: vec4(0)]
    for k in 0..len(depth_layers) {
        let taken = left * vec4(depth_layers[k].inverse_depth >= opaque_depth)
        lights[k] = vec4(depth_layers[k].color, 1) * dot(taken, 0.25)
        left -= taken
    }
    return lights
}

// The light so far, and the last primitive that counts in the AOVs, or -1.
private record Blend(light: vec4 = 0, front: int = -1)

private fn blend_fragment(
    so_far: Blend,
    batch: BlendedPrimitives,
    i: int,
    index: int,
    at: ivec2,
    opaque_depth: vec4,
) {
    let fragment = bind_pixel(batch.fragment, index, at)
    let open = dot(vec4(bind_pixel(batch.inverse_depth, index, at) >= opaque_depth), 0.25)
    let light = over(surely(opaque_depth == 0) ? fragment : fragment * open, so_far.light)
    return Blend(light, has_passes() ? (counts_in_aovs(fragment) ? i : so_far.front) : so_far.front)
}

// The AOV at `pixel_index` of primitive `i` of some batches, or of none for -1.
private fn primitive_aov(parts: list, i: int, inverse_depth: function) {
    let found = branch_by_range([for part in parts: part.count], i, fn(k, index) {
        return bind_pixel(
            with(parts[k].aov, inverse_depth: inverse_depth(parts[k])),
            index,
            pixel_index,
        )
    })
    return i >= 0 ? found : Aov()
}

// `record(light, aov, is_bare)` of the blended primitives at `pixel_index`, over the light `below`
// and in front of `opaque_depth`, which are expressions of it.
private fn blend_primitives(batches: list, below: vec4, opaque_depth: vec4) {
    let drawn = non_empty(batches)
    if len(drawn) == 0 {
        return record(light: below, aov: Aov(), is_bare: true)
    }
    let counts = [for batch in drawn: batch.count]
    let visit = fn(so_far, i, at) {
        let hiding = surely(opaque_depth == 0) ? vec4(0) : opaque_depth_at(opaque_depth, at)
        let step = fn(k, index) => blend_fragment(so_far, drawn[k], i, index, at, hiding)
        return branch_by_range(counts, i, step)
    }
    let finish = fn(so_far) {
        let is_bare = surely(so_far.light == 0)
        let light = is_bare ? below : over(so_far.light, below)
        return record(light: light, front: so_far.front, is_bare: is_bare)
    }
    let blend = fold_over_tile(tile_lists(drawn, true), Blend(), visit, finish)
    let aov = primitive_aov(drawn, blend.front, fn(batch) => batch.inverse_depth)
    return record(light: blend.light, aov: aov, is_bare: blend.is_bare)
}

private fn nearest_of(samples: vec4) => max(max(samples.x, samples.y), max(samples.z, samples.w))

private fn opaque_aov(solids: list, nearest: Sample, depth_layers: list) {
    var aov = Aov()
    if len(solids) > 0 {
        aov = primitive_aov(solids, nearest.shown, fn(solid) => nearest.inverse_depth)
    }
    for depth_layer in depth_layers {
        aov = nearer_aov(
            aov,
            with(depth_layer.aov, inverse_depth: nearest_of(depth_layer.inverse_depth)),
        )
    }
    return aov
}

/// Draws the 3D parts of a layer, as expressions of `pixel_index`. Gives `record(light,
/// inverse_depth, aov, is_bare)`. `light` is premultiplied, `inverse_depth` is that of the nearest
/// opaque thing or 0, and `is_bare` holds for a whole tile that shows only the ground. It costs one
/// `tile_lists` for the opaque primitives, and one for the blended.
fn rasterise(
    layer: Layer,
    ground: vec4, // the premultiplied light behind it
    outside: vec4 = 0, // 1 / depth at each sample of other opaque things, which hide it
) {
    let solids = draw_order(layer.solids)
    var front = outside
    for depth_layer in layer.reliefs {
        front = max(front, depth_layer.inverse_depth)
    }
    let opaque = nearest_solids(solids, sample_offsets, fn(samples) {
        var opaque_depth = front
        var shown = ivec4(-1)
        for k in 0..len(samples) {
            shown[k] = samples[k].inverse_depth >= front[k] ? samples[k].shown : -1
            opaque_depth[k] = max(samples[k].inverse_depth, front[k])
        }
        let open = vec4(shown >= -1) * vec4(shown < 0) * vec4(front > outside)
        let lights = flatten([
            surely(shown == -1) ? [] : [shade_solids(solids, shown)],
            shade_depth_layers(layer.reliefs, front, open),
        ])
        let nearest = nearer_sample(
            nearer_sample(samples[0], samples[1]),
            nearer_sample(samples[2], samples[3]),
        )
        return record(
            light: len(lights) > 0 ? over(sum(lights), ground) : ground,
            opaque_depth: opaque_depth,
            is_bare: len(lights) == 0,
            nearest: has_passes() ? nearest : Sample(),
        )
    })
    let opaque_depth = opaque.opaque_depth
    let blend = blend_primitives(layer.batches, opaque.light, opaque_depth)
    var light = blend.light
    var aov = nearer_aov(opaque_aov(solids, opaque.nearest, layer.reliefs), blend.aov)
    for group in layer.overlays {
        let own = bind(group, occluders, occluders_of(opaque_depth))
        light = composite(own.light, own.blend, light)
        aov = nearer_aov(aov, own.aov)
    }
    let is_bare = len(layer.overlays) == 0 && opaque.is_bare && blend.is_bare
    return record(light: light, inverse_depth: nearest_of(opaque_depth), aov: aov, is_bare: is_bare)
}
