// Shapes drawn by marching rays through their fields.
//
// Cones first find how far whole squares of pixels can skip. Each pixel then casts a ray through
// its first sample, and one to the key light. See march.fx, and surface_edges.fx for other samples.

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
        let way = vec3(ivec3(corner, corner >> 1, corner ^ (corner >> 1)) & 1) * 2 - 1
        let there = shape_at(shape, position + way * reach)
        slope += way * there.distance
        trap += there.trap * 0.25
    }
    slope *= 0.25 / reach
    let steepness = length(slope)
    let normal = steepness > 1e-6 ? slope * (1 / steepness) : ray.direction * -ray.stretch
    return Patch(position, normal, steepness, trap)
}

// Compares the field along the normal with what it would be over flat ground. A fractal's field
// is less steep than that, and any other's is so only in a crease, which must not show as open.
private fn openness(shape: Shape, patch: Patch, reach: float) {
    let steepness = clamp(patch.steepness, 0.5, 1)
    let per_reach = (shape.is_rough ? 1 / steepness : pow(steepness, 3)) / reach
    var total = 0.0
    var part = 1.0
    var per_part = 1.0
    for turn in range(0, 4) {
        let here = distance_at(shape.distance, patch.position + patch.normal * (reach * part))
        total += clamp(here * per_reach * per_part)
        part *= 0.4
        per_part *= 2.5
    }
    return 0.1 + total * total * (0.9 / 16)
}

// For a probe it gives the normal instead, as a colour.
private fn finished(
    finish: Finish,
    frustum: Frustum,
    ray: Ray,
    t: float,
    patch: Patch,
    shelter: Shelter,
) {
    let values = [patch.position, patch.normal, patch.trap]
    let own = bind(finish, [point, surface_normal, orbit_trap], values)
    let depth = frustum.standoff + t
    let position = view.eye + direction_from(placement, ray.direction) * depth
    let normal = normal_in_world(patch.normal)
    if is_probing() {
        return 0.5 + 0.5 * normal
    }
    let shaded = lit_color(own.color, position, normal, own.gloss, shelter.sunlit, shelter.open)
    let lit = bind(shaded, lighting.shadows, lighting.solid_shadows)
    return own.fog > 0 ? mix(own.fog_color, lit, exp(-own.fog * depth / ray.stretch)) : lit
}

private fn sample_ray(frustum: Frustum, at: ivec2, sample: int) {
    let place = vec2(frame_pixel(at)) + (sample_offsets[sample] + 0.5)
    return ray_through(frustum, place, hit_pixels)
}

// Gives `fn(at, k)`: `record(t, clear)` for the ray `aim(at, k)`, which gives `record(ray, from)`.
private fn sighted(
    size: ivec2,
    rays: int,
    steps: int,
    frustum: Frustum,
    distance: float,
    aim: function,
) {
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
    let fine = clear_depths(frustum, distance, 2, fn(at) => coarse(at >> 2))
    let clear = fn(at) => fine(frame_pixel(at) >> 2)
    let aim = fn(at, k) => record(ray: sample_ray(frustum, at, 0), from: clear(at))
    let hit = sighted(region_size, 1, steps, frustum, distance, aim)
    return map(region_size, fn(at) {
        return clear(at) < endless ? hit(at, 0) : record(t: -1.0, clear: endless)
    })
}

// Gives `fn(at)`: how much of the key light reaches a pixel's first hit.
private fn sunlight(
    frustum: Frustum,
    distance: float,
    hits: array,
    is_cast: bool,
    softness: float,
    steps: int,
) {
    let toward = normalize(direction_in_layer(-lighting.key.direction) / frustum.unit)
    let widening = max(softness, 0.005)
    let room = Ball(frustum.bound.center, frustum.bound.radius * (1 + widening))
    let aim = fn(at) {
        let sight = sample_ray(frustum, at, 0)
        let width = ray_width(sight, hits[at].t)
        let ray = Ray(ray_point(sight, hits[at].t), toward, 1, 0.5 * width, widening)
        let end = ray_span(ray, room, frustum.standoff + frustum.horizon).to
        return record(ray: ray, from: 4 * width, to: end)
    }
    let start = fn(at, k) => Glimpse(aim(at).from, !is_cast || hits[at].t < 0)
    let advance = fn(glimpse, at, k) => glimpse_step(glimpse, distance, aim(at).ray, aim(at).to)
    let ends = marched(region_size, 1, steps, distance, start, advance)
    return fn(at) => 1 - lighting.key.shadow * smoothstep(1, 0.08, ends(at, 0).share)
}

private fn nearness_at(frustum: Frustum, t: float) {
    return t < 0 ? 0 : frustum.unit / (frustum.standoff + t)
}

// A shape as the key light sees it, in a picture half as wide as the shadow map.
private fn shade_of(shape: Shape, steps: int) {
    let frustum = frustum_for(shape.bound, endless / 16)
    let nearness = nearness_at(frustum, first_hits(frustum, shape.distance, steps)[pixel_index].t)
    return in_picture(bind(nearness, view, shadow_view), ivec2(shadow_side >> 1))
}

/// Draws a shape, lit by the shot's lights. `color`, `gloss` and the fog may be expressions of
/// `point`, `surface_normal` and `orbit_trap`.
/// With `shadows` it shades itself from the key light, which is `shadow_softness` wide as an angle,
/// and shades meshes and particles too. Only shapes joined by `union` shade each other.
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
        "this surface can loop ",
        turns,
        " times at one point, but the limit is ",
        field_turns,
        help: "give its fractals fewer iterations",
    )
    let frustum = frustum_for(shape.bound, min(reach, endless / 16))
    let finish = Finish(shape, color.rgb, gloss, fog, fog_color.rgb)
    let hits = first_hits(frustum, shape.distance, steps)
    let is_cast = shadows && lighting.key.shadow > 0
    let sunlit = sunlight(frustum, shape.distance, hits, is_cast, shadow_softness, steps)
    let shaded = map(region_size, fn(at) {
        let t = hits[at].t
        if t < 0 {
            return record(color: vec3(0), shelter: Shelter())
        }
        let ray = sample_ray(frustum, at, 0)
        let patch = patch_at(shape, ray, t)
        let in_frame = ray_width(ray, t) * max(occlusion_size * resolution.y / hit_pixels, 4)
        let hollow = min(in_frame, frustum.bound.radius / 3)
        let is_facing = dot(normal_in_world(patch.normal), lighting.key.direction) < 0
        let shelter = Shelter(
            !is_cast ? 1.0 : is_facing ? sunlit(at) : 1 - lighting.key.shadow,
            occlusion ? openness(shape, patch, hollow) : 1,
        )
        return record(color: finished(finish, frustum, ray, t, patch, shelter), shelter: shelter)
    })
    var seen = record(depths: spread_depths(hits.t, pixel_index), color: shaded[pixel_index].color)
    if antialias != .none {
        let is_wanted = fn(at) => antialias == .all || stands_out(hits, shaded.color, at)
        seen = refined(finish, frustum, hits, shaded, steps, is_wanted)
    }
    let nearness = [for k in 0..4: nearness_at(frustum, seen.depths[k])]
    let probe = Probe(normal: normalize(2 * seen.color - 1))
    let relief = Relief(
        vec4(nearness[0], nearness[1], nearness[2], nearness[3]),
        seen.color,
        probe,
    )
    let shades = surely(!shadows) ? [] : [shadows ? shade_of(shape, steps) : 0]
    return Layer(reliefs: relief, shades: shades)
}
