// The antialiasing of surfaces.
//
// Only the pixels that stand out from those around them cast rays through their other three
// samples. Those rays start beside the first hits around them, and borrow their shadows. The
// other pixels take their colour from the first samples about their centres.

import std.core.math (far_distance)
import std.geometry.shape (Shape)
import std.render.march (Frustum, PrimaryRay, Ray, ray_width)
import std.render.primitives (sample_offsets)
import std.render.region (frame_pixel, pixel_index, region_size)
import std.render.surface_rays (SurfaceMaterial, sample_ray, shade_hit, surface_point, trace_ray)

// The elements on each side of one in a picture, or itself at the border: left, right, above,
// below.
private fn four_neighbors(picture: array, at: ivec2) {
    let ways = [ivec2(-1, 0), ivec2(1, 0), ivec2(0, -1), ivec2(0, 1)]
    let is_within = fn(place) => all(place >= 0) && all(place < region_size)
    return [for way in ways: is_within(at + way) ? picture[at + way] : picture[at]]
}

// Whether a pixel stands out from its neighbours. An even slope needs no more rays, so colours are
// compared with the mean of those on both sides. A rough shape's own detail hides small steps.
private fn stands_out(shape: Shape, colors: array, at: ivec2) {
    let around = four_neighbors(colors, at)
    let twice = 2 * colors[at]
    let bend =
        max(abs(around[0] + around[1] - twice), abs(around[2] + around[3] - twice))
    return any(bend * bend > (shape.is_rough ? 0.1 : 0.06) * twice + 3e-5)
}

private fn needs_more_rays(shape: Shape, shaded: array, at: ivec2, const is_all: bool) {
    let near = four_neighbors(shaded.t, at)
    let is_hit = shaded[at].t >= 0
    if min(min(near[0], near[1]), min(near[2], near[3])) < 0 || !is_hit {
        return is_hit || max(max(near[0], near[1]), max(near[2], near[3])) >= 0
    }
    return is_all || stands_out(shape, shaded.color, at)
}

// The four first rays about another sample of a pixel, as `record(index, t)`. One that missed is at
// `far_distance`.
private fn hits_about(depths: array, at: ivec2, sample: int) {
    let toward = ivec2(sign(sample_offsets[sample] - sample_offsets[0]))
    let other = clamp(at + toward, 0, region_size - 1)
    let places = [at, (other.x, at.y), (at.x, other.y), other]
    let indices = [for place in places: place.x + place.y * region_size.x]
    return [for i in indices: record(index: i, t: depths[i] < 0 ? far_distance : depths[i])]
}

// The nearest of those hits that is past `t`, or `unbounded`.
private fn next_hit(about: list, t: float) {
    var least = unbounded
    for hit in about {
        least = hit.t > t ? min(least, hit.t) : least
    }
    return least
}

// First rays are thick enough to touch each other, so one between them can start at the nearest of
// their hits, and go straight on to the next once it has passed that one by.
private fn trace_among(frustum: Frustum, shape: Shape, steps: int, about: list, ray: Ray) {
    let nearest = next_hit(about, -1)
    let skip = fn(before: PrimaryRay, after: PrimaryRay) {
        if after.gap < max(before.gap, 4 * ray_width(ray, before.t)) {
            return 0.0
        }
        let next = next_hit(about, before.t)
        return next < unbounded ? next - 3 * ray_width(ray, next) : 0.0
    }
    return trace_ray(frustum, shape, steps, ray, nearest - ray_width(ray, nearest), skip)
}

// The shadow and occlusion terms of the first hit about a sample that is nearest to it in depth.
private fn borrow_occlusion(occlusions: array, about: list, t: float) {
    var best = 0
    var least = unbounded
    for hit in about {
        best = abs(hit.t - t) < least ? hit.index : best
        least = min(abs(hit.t - t), least)
    }
    return occlusions[best]
}

// The colour at the centre of a pixel whose neighbours all hit. Its first sample is above that, and
// to the left.
private fn color_at_center(colors: array, at: ivec2) {
    let around = four_neighbors(colors, at)
    let way = -sample_offsets[0]
    return colors[at] + (around[1] - colors[at]) * way.x + (around[3] - colors[at]) * way.y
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
    shaded: array, // of record(t, color, occlusion_terms), at each pixel's first sample
    steps: int,
    const is_all: bool, // whether they are wanted all over the surface
) {
    let wanted = map(region_size, fn(at) => needs_more_rays(material.shape, shaded, at, is_all))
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
            let ray = sample_ray(frustum, frame_pixel(pixel_of(slot)), k + 1)
            let about = hits_about(shaded.t, pixel_of(slot), k + 1)
            let t = trace_among(frustum, material.shape, steps, about, ray)
            if t >= 0 {
                let occlusion_terms = borrow_occlusion(shaded.occlusion_terms, about, t)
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
        let color = shaded[at].t < 0 ? vec3(0) : color_at_center(shaded.color, at)
        return record(depths: spread_depths(shaded.t, at), color: color)
    }
    let more = extra[slots[at.x + at.y * region_size.x]]
    let depths = vec4(shaded[at].t, more.depths)
    let count = dot(vec4(depths >= 0), 1)
    return record(
        depths: depths,
        color: (shaded[at].color + more.total) * (1 / max(count, 1)),
    )
}
