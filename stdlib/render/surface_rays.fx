// What the rays of a surface find: hits, normals, shadow and occlusion, and the colour of each.

import std.core.axes (transform_direction)
import std.core.math (far_distance)
import std.core.vector (max_abs_component)
import std.geometry.shape (BoundingSphere, Shape, point, shape_at)
import std.render.cones (clear_depths, pixel_element, trace_squares)
import std.render.lighting (lighting, shade)
import std.render.march (
    Frustum, PrimaryRay, Ray, ShadowRay, distance_at, frustum_for, hit_depth, hit_pixels, march,
    ray_point, ray_span, ray_through, ray_width, step_primary_ray, step_shadow_ray,
)
import std.render.primitives (sample_offsets)
import std.render.region (bind_picture_size, frame_pixel, pixel_index)
import std.render.request (is_aov_run)
import std.render.shadow (shadow_view)
import std.render.shadow_map (shadow_side)
import std.render.view (direction_in_layer, normal_in_world, placement, view)

/// How near a fractal's orbit came to its planes and its origin, for a surface's colour. x, y and z
/// are the least distances of the orbit of `point` from the three planes through the origin, and w
/// is that from the origin itself. Each is mostly from 0 to 1, and is 0 on other shapes.
///
/// Example: surface(place(mandelbulb(), scale: 80), color: mix(#ff6020, #2060ff, orbit_trap.x))
orbit_trap = signal(vec4(0), hint: "`orbit_trap` has a value in the colour of a surface")

/// The direction that a surface faces at `point`, for its colour. It is in the shape's own space,
/// and has length 1.
///
/// Example: surface(sphere(radius: 40), color: mix(#604020, #ffffff, step(0.6, surface_normal.y)))
surface_normal = signal(vec3(0), hint: "`surface_normal` has a value in the colour of a surface")

/// All that decides the colour of a hit, as the parameters of `surface` say. Each value may be an
/// expression of `point`, `surface_normal` and `orbit_trap`.
record SurfaceMaterial(shape: Shape, color: vec3, gloss: float, fog: float, fog_color: vec3)

/// The shadow and occlusion terms of a point, each from 0 to 1.
record Occlusion(
    shadow: float = 1, // the share of the key light that reaches it
    ambient: float = 1, // and of the light from all around
)

/// Where a ray meets a surface, in the shape's space.
record SurfacePoint(
    position: vec3,
    normal: vec3,
    steepness: float, // how fast the field grows there: under 1 where it understates distance
    trap: vec4, // its `orbit_trap`
)

/// The point of a surface that a ray hits at `t`. It takes the field at the four corners of a
/// tetrahedron as large as the ray is thick, which smooths finer detail away.
fn surface_point(shape: Shape, ray: Ray, t: float) -> SurfacePoint {
    let position = ray_point(ray, t)
    let reach = max(0.6 * ray_width(ray, t), 4e-6 * max_abs_component(position))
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
    return SurfacePoint(position, normal, steepness, trap)
}

/// The share of the light from all around that reaches a point of a surface. It compares four
/// values of the field along the normal, up to `reach`, with those over flat ground. A fractal's
/// field is less steep than that, and any other's is so only in a crease, which must not show as
/// open.
fn ambient_occlusion(shape: Shape, hit_point: SurfacePoint, reach: float) -> float {
    let steepness = clamp(hit_point.steepness, 0.5, 1)
    let per_reach = (shape.is_rough ? 1 / steepness : pow(steepness, 3)) / reach
    var total = 0.0
    var part = 1.0
    var per_part = 1.0
    for iteration in range(0, 4) {
        let here =
            distance_at(shape.distance, hit_point.position + hit_point.normal * (reach * part))
        total += clamp(here * per_reach * per_part)
        part *= 0.4
        per_part *= 2.5
    }
    return 0.1 + total * total * (0.9 / 16)
}

/// The colour of a ray's hit, lit and fogged. In a run for the AOVs it is the normal instead, as a
/// colour.
fn shade_hit(
    material: SurfaceMaterial,
    frustum: Frustum,
    ray: Ray,
    t: float,
    hit_point: SurfacePoint,
    occlusion_terms: Occlusion,
) -> vec3 {
    let values = [hit_point.position, hit_point.normal, hit_point.trap]
    let own = bind(material, [point, surface_normal, orbit_trap], values)
    let depth = frustum.standoff + t
    let position = view.eye + transform_direction(placement, ray.direction) * depth
    let normal = normal_in_world(hit_point.normal)
    if is_aov_run() {
        return 0.5 + 0.5 * normal
    }
    let lit = shade(
        own.color,
        position,
        normal,
        own.gloss,
        occlusion_terms.shadow,
        occlusion_terms.ambient,
        lighting.solid_shadows,
    )
    return own.fog > 0 ? mix(own.fog_color, lit, exp(-own.fog * depth / ray.stretch)) : lit
}

/// The ray through one of the four samples of a pixel of the frame.
fn sample_ray(frustum: Frustum, pixel: ivec2, sample: int) -> Ray {
    return ray_through(frustum, vec2(pixel) + (sample_offsets[sample] + 0.5), hit_pixels)
}

/// Marches a ray from the eye, and gives the depth of its hit, or -1.
fn trace_ray(
    frustum: Frustum,
    shape: Shape,
    steps: int, // the most that it takes
    ray: Ray,
    from: float, // a depth that is known to be clear
    skip: function | none = none, // fn(state before a step, after it): a depth to go on from
) -> float {
    let span = ray_span(ray, frustum.bound, frustum.horizon)
    let starting = fn(t) => PrimaryRay(t, t > span.to)
    let last = march(starting(max(from, span.from)), steps, fn(state) {
        let next = step_primary_ray(state, shape, ray, span.to)
        let resume = skip == none ? next.t : skip(state, next)
        return skip != none && resume > next.t ? starting(resume) : next
    })
    return hit_depth(last, span.to)
}

/// Gives `fn(at)`: what `trace_ray` finds through the first sample of a pixel of the region. The
/// passes of `clear_depths` come before its own.
fn first_hits(frustum: Frustum, shape: Shape, steps: int) {
    let pixels = trace_squares(0, clear_depths(frustum, shape), -1.0, fn(pixel, from) {
        return trace_ray(frustum, shape, steps, sample_ray(frustum, pixel, 0), from)
    })
    let hits = map(pixels.count, pixels.element)
    return fn(at) => pixel_element(hits, frame_pixel(at))
}

/// Gives `fn(primary, t)`: the share of the key light that reaches a ray's hit. Each call marches
/// a ray.
fn trace_shadows(
    frustum: Frustum,
    distance: float, // an expression of `point`
    is_cast: bool,
    softness: float, // the angle that the light spans
    steps: int,
) {
    let toward = normalize(direction_in_layer(-lighting.key.direction) / frustum.unit)
    let widening = max(softness, 0.005)
    let padded = BoundingSphere(frustum.bound.center, frustum.bound.radius * (1 + widening))
    return fn(primary, t) {
        let width = ray_width(primary, t)
        let ray = Ray(ray_point(primary, t), toward, 1, 0.5 * width, widening)
        let end = ray_span(ray, padded, frustum.standoff + frustum.horizon).to
        let last = march(ShadowRay(4 * width, !is_cast), steps, fn(state) {
            return step_shadow_ray(state, distance, ray, end)
        })
        return 1 - lighting.key.shadow * smoothstep(1, 0.08, last.share)
    }
}

/// 1 / depth in the world of a hit at `t`, or 0 for a miss.
fn inverse_depth_at(frustum: Frustum, t: float) -> float {
    return t < 0 ? 0 : frustum.unit / (frustum.standoff + t)
}

/// A shape as the key light sees it, for the `marched_casters` of a Layer. It costs a `first_hits`
/// over a picture half as wide as the shadow map.
fn surface_shadow_caster(shape: Shape, steps: int) -> float {
    let frustum = frustum_for(shape.bound, far_distance / 16)
    let inverse_depth = inverse_depth_at(frustum, first_hits(frustum, shape, steps)(pixel_index))
    return bind_picture_size(bind(inverse_depth, view, shadow_view), ivec2(shadow_side >> 1))
}
