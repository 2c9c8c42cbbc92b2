// Shapes drawn by marching rays through their fields.
//
// Cones first find how far whole squares of pixels can skip. Each pixel then casts a ray through its
// first sample, and one to the key light. Only the pixels that stand out from those around them
// cast rays through the other three, and those borrow the shadows of the first rays nearby.

/// In a surface's colour: how near the orbit of `point` came to the three planes through a
/// fractal's origin, and in w to the origin itself. Each part is mostly from 0 to 1, and is 0 on
/// other shapes.
orbit_trap = signal(vec4(0), hint: "`orbit_trap` has a value in the colour of a surface")

/// In a surface's colour: the direction that it faces at `point`, in the shape's own space.
surface_normal = signal(vec3(0), hint: "`surface_normal` has a value in the colour of a surface")

// All that decides the colour of a hit.
private record Finish(shape: Shape, color: vec3, gloss: float, fog: float, fog_color: vec3)

// How much of the key light reaches a point, and how much of the light from all around.
private record Shelter(sunlit: float = 1, open: float = 1)

// `steepness` is how fast the field grows there: under 1 where it understates distance.
private record Patch(position: vec3, normal: vec3, steepness: float, trap: vec4)

// From the corners of a tetrahedron as large as the ray is thick, which smooths finer detail away.
private fn patch_at(shape: Shape, ray: Ray, t: float) {
    let position = ray_point(ray, t)
    let reach = max(0.6 * ray_width(ray, t), 4e-6 * largest_part(position))
    var slope = vec3(0)
    var trap = vec4(0)
    for corner in range(0, 4) {
        let way = vec3(ivec3(corner, corner >> 1, corner ^ corner >> 1) & 1) * 2 - 1
        let there = shape_at(shape, position + way * reach)
        slope += way * there.distance
        trap += there.trap * 0.25
    }
    slope *= 0.25 / reach
    let steepness = length(slope)
    let normal = steepness > 1e-6 ? slope * (1 / steepness) : ray.direction * -ray.stretch
    return Patch(position, normal, steepness, trap)
}

// Compares the field along the normal with what it would be over flat ground.
private fn openness(distance: float, patch: Patch, reach: float) {
    let per_reach = 1 / (reach * clamp(patch.steepness, 0.5, 1))
    var total = 0.0
    var part = 1.0
    var per_part = 1.0
    for turn in range(0, 4) {
        let here = distance_at(distance, patch.position + patch.normal * (reach * part))
        total += clamp(here * per_reach * per_part)
        part *= 0.4
        per_part *= 2.5
    }
    return total * total * (1 / 16)
}

private fn finished(finish: Finish, frustum: Frustum, ray: Ray, t: float, patch: Patch, shelter: Shelter) {
    let values = [patch.position, patch.normal, patch.trap]
    let own = bind(finish, [point, surface_normal, orbit_trap], values)
    let depth = frustum.standoff + t
    let position = view.eye + direction_from(placement, ray.direction) * depth
    let normal = normal_in_world(patch.normal)
    let lit = lit_color(own.color, position, normal, own.gloss, shelter.sunlit, shelter.open)
    return own.fog > 0 ? mix(own.fog_color, lit, exp(-own.fog * depth / ray.stretch)) : lit
}

private fn sample_ray(frustum: Frustum, at: ivec2, sample: int) {
    return ray_through(frustum, vec2(at) + (sample_offsets[sample] + 0.5), hit_pixels)
}

// Gives `fn(at, k)`: `record(t, clear)` for the ray `aim(at, k)`, which gives `record(ray, from)`.
private fn sighted(size: ivec2, rays: int, steps: int, frustum: Frustum, distance: float, aim: function) {
    let span = fn(at, k) => ray_span(aim(at, k).ray, frustum.bound, frustum.horizon)
    let start = fn(at, k) {
        let from = max(aim(at, k).from, span(at, k).from)
        return Sight(from, from > span(at, k).to)
    }
    let advance = fn(sight, at, k) => sight_step(sight, distance, aim(at, k).ray, span(at, k).to)
    let ends = marched(size, rays, steps, distance, start, advance)
    return fn(at, k) {
        let sight = ends(at, k)
        return record(t: hit_depth(sight, span(at, k).to), clear: sight.clear)
    }
}

private fn first_hits(frustum: Frustum, distance: float, steps: int) {
    let coarse = clear_depths(frustum, distance, 4, fn(at) => 0.0)
    let fine = clear_depths(frustum, distance, 2, fn(at) => coarse[at >> 2])
    let aim = fn(at, k) => record(ray: sample_ray(frustum, at, 0), from: fine[at >> 2])
    let hit = sighted(resolution, 1, steps, frustum, distance, aim)
    return map(resolution, fn(at) => fine[at >> 2] < endless ? hit(at, 0) : record(t: -1.0, clear: endless))
}

// Gives `fn(at)`: how much of the key light reaches a pixel's first hit.
private fn sunlight(frustum: Frustum, distance: float, hits: array, is_cast: bool, softness: float, steps: int) {
    let toward = normalize(direction_in_layer(-lighting.key.direction) / frustum.unit)
    let widening = max(softness, 0.005)
    let room = Ball(frustum.bound.center, frustum.bound.radius * (1 + widening))
    let aim = fn(at) {
        let sight = sample_ray(frustum, at, 0)
        let width = ray_width(sight, hits[at].t)
        let ray = Ray(ray_point(sight, hits[at].t), toward, 1, 0.5 * width, widening)
        return record(ray: ray, from: 4 * width, to: ray_span(ray, room, frustum.standoff + frustum.horizon).to)
    }
    let start = fn(at, k) => Glimpse(aim(at).from, !is_cast || hits[at].t < 0)
    let advance = fn(glimpse, at, k) => glimpse_step(glimpse, distance, aim(at).ray, aim(at).to)
    let ends = marched(resolution, 1, steps, distance, start, advance)
    return fn(at) => 1 - lighting.key.shadow * smoothstep(1, 0.08, ends(at, 0).share)
}

// The elements on each side of one in a picture, or itself at the border: left, right, above, below.
private fn beside(picture: array, at: ivec2) {
    let ways = [ivec2(-1, 0), ivec2(1, 0), ivec2(0, -1), ivec2(0, 1)]
    return [for way in ways: all(at + way >= 0) && all(at + way < resolution) ? picture[at + way] : picture[at]]
}

// An even slope needs no more rays, so colours are compared with the mean of those on both sides.
private fn stands_out(hits: array, colors: array, at: ivec2) {
    let near = beside(hits.t, at)
    let is_hit = hits[at].t >= 0
    if min(min(near[0], near[1]), min(near[2], near[3])) < 0 || !is_hit {
        return is_hit || max(max(near[0], near[1]), max(near[2], near[3])) >= 0
    }
    let around = beside(colors, at)
    let twice = 2 * colors[at]
    let bend = max(abs(around[0] + around[1] - twice), abs(around[2] + around[3] - twice))
    return any(bend * bend > 0.06 * twice + 3e-5)
}

// A pixel and the two whose first rays lie about another of its samples, by their indices.
private fn about_sample(at: ivec2, sample: int) {
    let toward = ivec2(sign(sample_offsets[sample] - sample_offsets[0]))
    let other = clamp(at + toward, 0, resolution - 1)
    return [for place in [at, (other.x, at.y), (at.x, other.y)]: place.x + place.y * resolution.x]
}

// First rays are thick enough to touch each other, so one between them can start near the first hit.
private fn start_among(hits: array, at: ivec2, sample: int, ray: Ray) {
    var least = endless
    for i in about_sample(at, sample) {
        least = hits[i].t < 0 ? least : min(least, hits[i].t)
    }
    let clear = hits[at].clear
    return least < endless ? max(least - 3 * ray_width(ray, least), clear) : clear
}

// The shelter of the first hit about a sample that is nearest to it in depth.
private fn borrowed_shelter(hits: array, shelters: array, at: ivec2, sample: int, t: float) {
    var best = 0
    var least = unbounded
    for i in about_sample(at, sample) {
        let apart = hits[i].t < 0 ? endless : abs(hits[i].t - t)
        best = apart < least ? i : best
        least = min(apart, least)
    }
    return shelters[best]
}

// The smaller of two slopes that agree, so that a cliff beside a pixel does not tilt it.
private fn gentler(a: float, b: float) => max(min(a, b), 0) + min(max(a, b), 0)

// The depths at the samples of a pixel that cast one ray.
private fn spread_depths(depths: array, at: ivec2) {
    let t = depths[at]
    if t < 0 {
        return vec4(-1)
    }
    let near = beside(depths, at)
    let slope = (gentler(t - near[0], near[1] - t), gentler(t - near[2], near[3] - t))
    let spread = [for offset in sample_offsets: t + dot(slope, offset - sample_offsets[0])]
    return max(vec4(spread[0], spread[1], spread[2], spread[3]), 0)
}

// `record(depths, color)` at `pixel_index`, with three more rays wherever `is_wanted(at)`. Those
// pixels are packed together, so that no lane of the CPU or the GPU waits for its neighbour's rays.
private fn refined(finish: Finish, frustum: Frustum, hits: array, shaded: array, steps: int, is_wanted: function) {
    let wanted = map(resolution, fn(at) => hits[at].clear < endless && is_wanted(at))
    let slots = scan(wanted)
    let owners = scatter(len(wanted), .max, len(wanted), fn(i) => record(at: wanted[i] ? slots[i] : -1, value: i))
    let owner = fn(slot) => owners[slot.x + slot.y * resolution.x]
    let pixel_of = fn(slot) {
        let row = div(owner(slot), resolution.x)
        return ivec2(owner(slot) - row * resolution.x, row)
    }
    let aim = fn(slot, k) {
        let ray = sample_ray(frustum, pixel_of(slot), k + 1)
        return record(ray: ray, from: owner(slot) < 0 ? endless : start_among(hits, pixel_of(slot), k + 1, ray))
    }
    let hit = sighted(resolution, 3, steps, frustum, finish.shape.distance, aim)
    let extra = map(resolution, fn(slot) {
        var depths = vec3(-1)
        var total = vec3(0)
        if owner(slot) < 0 {
            return record(depths: depths, total: total)
        }
        for k in range(0, 3) {
            let t = hit(slot, k).t
            if t >= 0 {
                let ray = aim(slot, k).ray
                let shelter = borrowed_shelter(hits, shaded.shelter, pixel_of(slot), k + 1, t)
                total += finished(finish, frustum, ray, t, patch_at(finish.shape, ray, t), shelter)
                depths = (k == 0 ? t : depths.x, k == 1 ? t : depths.y, k == 2 ? t : depths.z)
            }
        }
        return record(depths: depths, total: total)
    })
    let at = pixel_index
    if !wanted[at] {
        return record(depths: spread_depths(hits.t, at), color: shaded[at].color)
    }
    let more = extra[slots[at.x + at.y * resolution.x]]
    let depths = vec4(hits[at].t, more.depths)
    let count = dot(vec4(depths >= 0), 1)
    return record(depths: depths, color: (shaded[at].color + more.total) * (1 / max(count, 1)))
}

/// Draws a shape, lit by the shot's lights. `color`, `gloss` and the fog may be expressions of
/// `point`, `surface_normal` and `orbit_trap`.
/// With `shadows` it shades itself from the key light, which is `shadow_softness` wide as an angle.
/// With `occlusion` its hollows are darker, as far in as `occlusion_size` times the frame's height.
/// `gloss` is the strength of its highlight. `fog` is the share of its light that turns to
/// `fog_color` in each unit of distance.
/// `antialias` says which pixels cast four rays in place of one. A ray takes at most `steps` steps,
/// and goes no deeper than `reach`.
fn surface(
    shape: Shape,
    color: color = #ffffff,
    uniform shadows: bool = true,
    uniform occlusion: bool = true,
    gloss: float = 0.25 in 0..unbounded,
    fog: float = 0 in 0..unbounded,
    fog_color: color = #000000,
    uniform shadow_softness: float = 5deg in 0..45deg,
    uniform occlusion_size: float = 0.08 in 0..1,
    antialias: .edges | .all | .none,
    const steps: int = 400 in 1..65_536,
    uniform reach: float = unbounded in 0..unbounded,
) -> Layer {
    let turns = most_turns([shape.distance, shape.trap, color, gloss, fog, fog_color])
    require(
        turns <= field_turns,
        "this surface can loop ", turns, " times at one point, but the limit is ", field_turns,
        help: "give its fractals fewer iterations",
    )
    let frustum = frustum_for(shape.bound, min(reach, endless / 16))
    let finish = Finish(shape, color.rgb, gloss, fog, fog_color.rgb)
    let hits = first_hits(frustum, shape.distance, steps)
    let is_cast = shadows && lighting.key.shadow > 0
    let sunlit = sunlight(frustum, shape.distance, hits, is_cast, shadow_softness, steps)
    let shaded = map(resolution, fn(at) {
        let t = hits[at].t
        if t < 0 {
            return record(color: vec3(0), shelter: Shelter())
        }
        let ray = sample_ray(frustum, at, 0)
        let patch = patch_at(shape, ray, t)
        let in_frame = ray_width(ray, t) * max(occlusion_size * resolution.y / hit_pixels, 4)
        let is_facing = dot(normal_in_world(patch.normal), lighting.key.direction) < 0
        let shelter = Shelter(
            !is_cast ? 1.0 : is_facing ? sunlit(at) : 1 - lighting.key.shadow,
            occlusion ? openness(shape.distance, patch, min(in_frame, frustum.bound.radius / 3)) : 1,
        )
        return record(color: finished(finish, frustum, ray, t, patch, shelter), shelter: shelter)
    })
    var seen = record(depths: spread_depths(hits.t, pixel_index), color: shaded[pixel_index].color)
    if antialias != .none {
        let is_wanted = fn(at) => antialias == .all || stands_out(hits, shaded.color, at)
        seen = refined(finish, frustum, hits, shaded, steps, is_wanted)
    }
    let nearness = [for k in 0..4: seen.depths[k] < 0 ? 0 : frustum.unit / (frustum.standoff + seen.depths[k])]
    return Layer(reliefs: Relief(vec4(nearness[0], nearness[1], nearness[2], nearness[3]), seen.color))
}
