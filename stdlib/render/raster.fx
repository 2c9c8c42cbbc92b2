// The rasteriser: what a layer puts at each pixel.
//
// Opaque primitives come first. They are tested at four samples a pixel, the nearest winning and
// the earlier one in a tie. Blended ones follow from far to near, each hidden by the samples that
// are nearer than it. Groups that are blended as a whole come last.

import std.core.list (prefix_sums)
import std.render.aov (Aov, counts_in_aovs, nearer_aov)
import std.render.blend (composite, over)
import std.render.layer (Layer)
import std.render.primitives (
    BlendedPrimitives, pixel, pixel_center, primitive_index, sample_offset, unpack_color,
)
import std.render.region (frame_pixel, pixel_index, region_size)
import std.render.request (has_passes, is_aov_run)
import std.render.tiles (fold_over_tile, tile_lists)

/// A rotated grid, so that edges near the horizontal and the vertical get four steps.
sample_offsets = [(-0.125, -0.375), (0.375, -0.125), (-0.375, 0.125), (0.125, 0.375)]

// 1 / depth at each sample, for the opaque things outside the group being drawn: at `pixel_index`,
// and as a picture, which is only made if some other pixel is asked about.
private record Occluders(here: vec4, exist: bool, picture: array)

occluders = signal(Occluders(0, false, map((1, 1), fn(at) => vec4(0))))

private fn occluders_of(walls: vec4) {
    return Occluders(
        walls,
        !surely(walls == 0),
        map(region_size, fn(at) => walls_at(walls, at)),
    )
}

private fn walls_at(walls: vec4, at: ivec2) {
    if used(pixel_index, at) {
        return walls
    }
    let outside = occluders.exist ? occluders.picture[at] : 0
    return bind(walls, [pixel_index, occluders.here], [at, outside])
}

/// `shown` is the number of a solid, or its flat colour, or -1 for nothing.
record Sample(inverse_depth: float = 0, shown: int = -1)

fn nearer_sample(old: Sample, new: Sample) {
    let shown = new.inverse_depth > old.inverse_depth ? new.shown : old.shown
    return Sample(max(new.inverse_depth, old.inverse_depth), shown)
}

fn bind_pixel(value, index: int, at: ivec2, offset: vec2 = 0) {
    let corner = vec2(frame_pixel(at))
    let places = [corner + (offset + 0.5), corner + 0.5, offset]
    return bind(value, [primitive_index, [pixel, pixel_center, sample_offset]], [index, places])
}

private fn non_empty(primitives: list) => [for batch in primitives if batch.count > 0: batch]

private fn needing_tiles(solids: list) =>
    [for solid in solids if len(solid.resolved) == 0: solid]

/// The solids that have any primitives, in the order in which those are numbered.
fn draw_order(solids: list) {
    let resolved = [for solid in solids if len(solid.resolved) > 0: solid]
    return non_empty(flatten([needing_tiles(solids), resolved]))
}

/// Gives `finish` of the nearest of some `draw_order` solids at each of some samples of
/// `pixel_index`.
fn nearest_solids(solids: list, offsets: list, finish: function) {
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

fn nearest_in_tiles(solids: list, offsets: list, finish: function) {
    let nothing = [for offset in offsets: Sample()]
    if len(solids) == 0 {
        return finish(nothing)
    }
    let counts = [for solid in solids: solid.count]
    let join = fn(a, b) => [for k in 0..len(offsets): nearer_sample(a[k], b[k])]
    let visit = fn(samples, i, at) => join(samples, among(counts, i, fn(k, index) {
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
        let color =
            among(counts, i, fn(k, index) => bind_pixel(solids[k].color, index, pixel_index))
        light += vec4(color, 1) * dot(vec4(left >= i), 0.25)
        left |= -ivec4(left >= i)
    }
    return light
}

// The premultiplied colour of each depth layer, for those of the `open` samples at which it is the
// wall.
private fn shade_depth_layers(reliefs: list, walls: vec4, open: vec4) {
    var left = open
    var lights = [for depth_layer in reliefs: vec4(0)]
    for k in 0..len(reliefs) {
        let taken = left * vec4(reliefs[k].inverse_depth >= walls)
        lights[k] = vec4(reliefs[k].color, 1) * dot(taken, 0.25)
        left -= taken
    }
    return lights
}

// The light so far, and the last primitive that a probe would see, or -1.
private record Blend(light: vec4 = 0, front: int = -1)

private fn blend_fragment(
    so_far: Blend,
    batch: BlendedPrimitives,
    i: int,
    index: int,
    at: ivec2,
    walls: vec4,
) {
    let fragment = bind_pixel(batch.fragment, index, at)
    let open = dot(vec4(bind_pixel(batch.inverse_depth, index, at) >= walls), 0.25)
    let light = over(surely(walls == 0) ? fragment : fragment * open, so_far.light)
    return Blend(light, has_passes() ? (counts_in_aovs(fragment) ? i : so_far.front) : so_far.front)
}

// The probe at `pixel_index` of one of the primitives in some batches or solids, or of none for -1.
private fn primitive_aov(parts: list, i: int, inverse_depth: function) {
    let found = among([for part in parts: part.count], i, fn(k, index) {
        return bind_pixel(
            with(parts[k].aov, inverse_depth: inverse_depth(parts[k])),
            index,
            pixel_index,
        )
    })
    return i >= 0 ? found : Aov()
}

// `record(light, aov, is_bare)` of the blended primitives at `pixel_index`, over the light
// `below` and in front of `walls`, which are expressions of it.
private fn blend_primitives(batches: list, below: vec4, walls: vec4) {
    let drawn = non_empty(batches)
    if len(drawn) == 0 {
        return record(light: below, aov: Aov(), is_bare: true)
    }
    let counts = [for batch in drawn: batch.count]
    let visit = fn(so_far, i, at) {
        let hiding = surely(walls == 0) ? vec4(0) : walls_at(walls, at)
        let step = fn(k, index) => blend_fragment(so_far, drawn[k], i, index, at, hiding)
        return among(counts, i, step)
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

private fn opaque_aov(solids: list, nearest: Sample, reliefs: list) {
    var aov = Aov()
    if len(solids) > 0 {
        aov = primitive_aov(solids, nearest.shown, fn(solid) => nearest.inverse_depth)
    }
    for depth_layer in reliefs {
        aov = nearer_aov(
            aov,
            with(depth_layer.aov, inverse_depth: nearest_of(depth_layer.inverse_depth)),
        )
    }
    return aov
}

/// A layer over `ground`, behind what `outside` hides. Gives `record(light, inverse depth, probe,
/// is_bare)` at `pixel_index`: the premultiplied colour, and 1 / depth of the nearest opaque thing,
/// or 0. `is_bare` holds for a whole tile that shows only the ground.
fn rasterise(layer: Layer, ground: vec4, outside: vec4 = 0) {
    let solids = draw_order(layer.solids)
    var front = outside
    for depth_layer in layer.reliefs {
        front = max(front, depth_layer.inverse_depth)
    }
    let opaque = nearest_solids(solids, sample_offsets, fn(samples) {
        var walls = front
        var shown = ivec4(-1)
        for k in 0..len(samples) {
            shown[k] = samples[k].inverse_depth >= front[k] ? samples[k].shown : -1
            walls[k] = max(samples[k].inverse_depth, front[k])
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
            walls: walls,
            is_bare: len(lights) == 0,
            nearest: has_passes() ? nearest : Sample(),
        )
    })
    let walls = opaque.walls
    let blend = blend_primitives(layer.batches, opaque.light, walls)
    var light = blend.light
    var aov = nearer_aov(opaque_aov(solids, opaque.nearest, layer.reliefs), blend.aov)
    for overlay in layer.overlays {
        let own = bind(overlay, occluders, occluders_of(walls))
        light = composite(own.light, own.blend, light)
        aov = nearer_aov(aov, own.aov)
    }
    let is_bare = len(layer.overlays) == 0 && opaque.is_bare && blend.is_bare
    return record(light: light, inverse_depth: nearest_of(walls), aov: aov, is_bare: is_bare)
}
