// The opaque stage: visibility, then each visible primitive's material, then the lights.
//
// The three are one kernel, since buffers between them would cost more than they do.

import std.core.list (branch_by_range, sum)
import std.render.aov (nearer_aov)
import std.render.blend (over)
import std.render.depth_layers (join_depth_layers)
import std.render.material (light_material)
import std.render.picture (Picture)
import std.render.primitives (
    DepthLayer, OpaquePrimitives, Sample, bind_pixel, nearer_sample, nearest_of, primitive_aov,
    sample_offsets, unpack_color,
)
import std.render.region (pixel_index)
import std.render.request (has_passes)
import std.render.visibility (nearest_solids, solid_kinds, sort_solids)

// The premultiplied colour of the samples that show a solid. Each solid in a pixel is shaded once.
private fn shade_solids(kinds: list, shown: ivec4) {
    let counts = [for kind in kinds: kind.count]
    var left = shown
    var light = vec4(0)
    if len([for kind in kinds if !surely(kind.flat == 0): kind]) > 0 && any(shown < -1) {
        light = sum([
            for k in 0..4: vec4(unpack_color(shown[k]), 1) * (shown[k] < -1 ? 0.25 : 0)
        ])
    }
    if all(shown < 0) {
        return light
    }
    for iteration in range(0, 4) {
        let i = max(max(left.x, left.y), max(left.z, left.w))
        if i < 0 {
            break
        }
        let material = branch_by_range(counts, i, fn(k, index) {
            return bind_pixel(kinds[k].material, index, pixel_index)
        })
        light += vec4(light_material(material), 1) * dot(vec4(left >= i), 0.25)
        left |= -ivec4(left >= i)
    }
    return light
}

private fn opaque_aov(kinds: list, nearest: Sample, marched: DepthLayer | none) {
    let aov = primitive_aov(kinds, nearest.shown, fn(kind) => nearest.inverse_depth)
    if marched == none {
        return aov
    }
    return nearer_aov(aov, with(marched.aov, inverse_depth: nearest_of(marched.inverse_depth)))
}

/// Draws opaque primitives and depth layers over a picture, whose own opaque things hide them.
/// It costs one `tile_lists`, and what `join_depth_layers` does.
fn draw_opaque(batches: [OpaquePrimitives], depth_layers: [DepthLayer], below: Picture) -> Picture {
    let solids = sort_solids(batches)
    let kinds = solid_kinds(solids)
    let marched = len(depth_layers) > 0 ? join_depth_layers(depth_layers) : none
    let outside = below.opaque_depth
    let front = marched == none ? outside : max(outside, marched.inverse_depth)
    let drawn = nearest_solids(solids, sample_offsets, fn(samples) {
        var opaque_depth = front
        var shown = ivec4(-1)
        for k in 0..len(samples) {
            shown[k] = samples[k].inverse_depth >= front[k] ? samples[k].shown : -1
            opaque_depth[k] = max(samples[k].inverse_depth, front[k])
        }
        let open = vec4(shown >= -1) * vec4(shown < 0) * vec4(front > outside)
        let lights = flatten([
            surely(shown == -1) ? [] : [shade_solids(kinds, shown)],
            marched == none ? [] : [vec4(marched.color, 1) * dot(open, 0.25)],
        ])
        let nearest = nearer_sample(
            nearer_sample(samples[0], samples[1]),
            nearer_sample(samples[2], samples[3]),
        )
        return record(
            light: len(lights) > 0 ? over(sum(lights), below.light) : below.light,
            opaque_depth: opaque_depth,
            is_bare: len(lights) == 0,
            nearest: has_passes() ? nearest : Sample(),
        )
    })
    let aov = opaque_aov(kinds, drawn.nearest, marched)
    // The edges of a surface look at the next pixel.
    let margin = max(below.margin, int(marched != none))
    return Picture(drawn.light, drawn.opaque_depth, aov, below.is_bare && drawn.is_bare, margin)
}
