// The antialiasing of surfaces.
//
// Only the pixels that stand out from those around them cast rays through their other three
// samples. Those rays start beside the first hits around them, and borrow their shadows.

import std.core.math (far_distance)
import std.render.march (Frustum, Ray, ray_width)
import std.render.primitives (sample_offsets)
import std.render.region (pixel_index, region_size)
import std.render.surface_rays (SurfaceMaterial, sample_ray, shade_hit, surface_point, trace_ray)

// The elements on each side of one in a picture, or itself at the border: left, right, above,
// below.
private fn four_neighbors(picture: array, at: ivec2) {
    let ways = [ivec2(-1, 0), ivec2(1, 0), ivec2(0, -1), ivec2(0, 1)]
    let is_within = fn(place) => all(place >= 0) && all(place < region_size)
    return [for way in ways: is_within(at + way) ? picture[at + way] : picture[at]]
}

/// Whether a pixel of a surface stands out from its neighbours, and so needs more rays. An even
/// slope needs none, so colours are compared with the mean of those on both sides.
fn is_edge_pixel(
    hits: array, // from `first_hits`
    colors: array, // of vec3, for each pixel
    at: ivec2,
) -> bool {
    let near = four_neighbors(hits.t, at)
    let is_hit = hits[at].t >= 0
    if min(min(near[0], near[1]), min(near[2], near[3])) < 0 || !is_hit {
        return is_hit || max(max(near[0], near[1]), max(near[2], near[3])) >= 0
    }
    let around = four_neighbors(colors, at)
    let twice = 2 * colors[at]
    let bend =
        max(abs(around[0] + around[1] - twice), abs(around[2] + around[3] - twice))
    return any(bend * bend > 0.06 * twice + 3e-5)
}

// A pixel and the two whose first rays lie about another of its samples, by their indices.
private fn about_sample(at: ivec2, sample: int) {
    let toward = ivec2(sign(sample_offsets[sample] - sample_offsets[0]))
    let other = clamp(at + toward, 0, region_size - 1)
    let places = [at, (other.x, at.y), (at.x, other.y)]
    return [for place in places: place.x + place.y * region_size.x]
}

// First rays are thick enough to touch each other, so one between them can start near the first
// hit.
private fn start_among(hits: array, at: ivec2, sample: int, ray: Ray) {
    var least = far_distance
    for i in about_sample(at, sample) {
        least = hits[i].t < 0 ? least : min(least, hits[i].t)
    }
    let clear = hits[at].clear
    return least < far_distance ? max(least - 3 * ray_width(ray, least), clear) : clear
}

// The shadow and occlusion terms of the first hit about a sample that is nearest to it in depth.
private fn borrow_occlusion(hits: array, occlusions: array, at: ivec2, sample: int, t: float) {
    var best = 0
    var least = unbounded
    for i in about_sample(at, sample) {
        let apart = hits[i].t < 0 ? far_distance : abs(hits[i].t - t)
        best = apart < least ? i : best
        least = min(apart, least)
    }
    return occlusions[best]
}

// The smaller of two slopes that agree, so that a cliff beside a pixel does not tilt it.
private fn minmod(a: float, b: float) => max(min(a, b), 0) + min(max(a, b), 0)

/// The depths at the four samples of a pixel that cast one ray, by the slope about it.
fn spread_depths(
    depths: array, // of float: each pixel's first hit, or -1
    at: ivec2,
) -> vec4 {
    let t = depths[at]
    if t < 0 {
        return vec4(-1)
    }
    let near = four_neighbors(depths, at)
    let slope = (minmod(t - near[0], near[1] - t), minmod(t - near[2], near[3] - t))
    let spread = [for offset in sample_offsets: t + dot(slope, offset - sample_offsets[0])]
    return max(vec4(spread[0], spread[1], spread[2], spread[3]), 0)
}

/// A surface's `record(depths, color)` at `pixel_index`, with three more rays where wanted. Those
/// pixels are compacted, so that no lane of the CPU or the GPU waits for its neighbour's rays. It
/// costs a scan, a scatter and two passes over the region, beside the rays.
fn supersample_edges(
    material: SurfaceMaterial,
    frustum: Frustum,
    hits: array, // from `first_hits`
    shaded: array, // of record(color, occlusion_terms), for each pixel
    steps: int,
    is_wanted: function, // fn(at)
) {
    let wanted = map(region_size, fn(at) => hits[at].clear < far_distance && is_wanted(at))
    let slots = scan(wanted)
    let owners = scatter(len(wanted), .max, len(wanted), fn(i) {
        return record(at: wanted[i] ? slots[i] : -1, value: i)
    })
    let owner = fn(slot) => owners[slot.x + slot.y * region_size.x]
    let pixel_of = fn(slot) {
        let row = div(owner(slot), region_size.x)
        return ivec2(owner(slot) - row * region_size.x, row)
    }
    let extra = map(region_size, fn(slot) {
        var depths = vec3(-1)
        var total = vec3(0)
        if owner(slot) < 0 {
            return record(depths: depths, total: total)
        }
        for k in range(0, 3) {
            let ray = sample_ray(frustum, pixel_of(slot), k + 1)
            let from = start_among(hits, pixel_of(slot), k + 1, ray)
            let t = trace_ray(frustum, material.shape.distance, steps, ray, from).t
            if t >= 0 {
                let occlusion_terms =
                    borrow_occlusion(hits, shaded.occlusion_terms, pixel_of(slot), k + 1, t)
                total += shade_hit(
                    material,
                    frustum,
                    ray,
                    t,
                    surface_point(material.shape, ray, t),
                    occlusion_terms,
                )
                depths = (
                    k == 0 ? t : depths.x,
                    k == 1 ? t : depths.y,
                    k == 2 ? t : depths.z,
                )
            }
        }
        return record(depths: depths, total: total)
    })
    let at = pixel_index
    if !wanted[at] {
        return record(depths: spread_depths(hits.t, at), color: shaded[at].color)
    }
    let more = extra[slots[at.x + at.y * region_size.x]]
    let depths = vec4(hits[at].t, more.depths)
    let count = dot(vec4(depths >= 0), 1)
    return record(
        depths: depths,
        color: (shaded[at].color + more.total) * (1 / max(count, 1)),
    )
}
