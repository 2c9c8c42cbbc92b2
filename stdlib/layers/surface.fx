// Shapes drawn by marching rays through their fields.
//
// Cones first find how far whole squares of pixels can skip. Each pixel then casts a ray through
// its first sample, and one to the key light. See march.fx, and surface_edges.fx for other samples.

import std.core.math (far_distance)
import std.geometry.shape (Shape)
import std.render.aov (Aov)
import std.render.layer (Layer)
import std.render.lighting (lighting)
import std.render.march (frustum_for, hit_pixels, max_field_iterations, ray_width)
import std.render.primitives (DepthLayer)
import std.render.region (pixel_index, region_size)
import std.render.surface_edges (is_edge_pixel, spread_depths, supersample_edges)
import std.render.surface_rays (
    Occlusion, SurfaceMaterial, ambient_occlusion, first_hits, inverse_depth_at, sample_ray,
    shade_hit, surface_point, surface_shadow_caster, trace_shadows,
)
import std.render.view (normal_in_world, resolution)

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
        turns <= max_field_iterations,
        "this surface can loop ",
        turns,
        " times at one point, but the limit is ",
        max_field_iterations,
        help: "give its fractals fewer iterations",
    )
    let frustum = frustum_for(shape.bound, min(reach, far_distance / 16))
    let finish = SurfaceMaterial(shape, color.rgb, gloss, fog, fog_color.rgb)
    let hits = first_hits(frustum, shape.distance, steps)
    let is_cast = shadows && lighting.key.shadow > 0
    let sunlit = trace_shadows(frustum, shape.distance, hits, is_cast, shadow_softness, steps)
    let shaded = map(region_size, fn(at) {
        let t = hits[at].t
        if t < 0 {
            return record(color: vec3(0), occlusion_terms: Occlusion())
        }
        let ray = sample_ray(frustum, at, 0)
        let patch = surface_point(shape, ray, t)
        let in_frame = ray_width(ray, t) * max(occlusion_size * resolution.y / hit_pixels, 4)
        let hollow = min(in_frame, frustum.bound.radius / 3)
        let is_facing = dot(normal_in_world(patch.normal), lighting.key.direction) < 0
        let occlusion_terms = Occlusion(
            !is_cast ? 1.0 : is_facing ? sunlit(at) : 1 - lighting.key.shadow,
            occlusion ? ambient_occlusion(shape, patch, hollow) : 1,
        )
        return record(
            color: shade_hit(finish, frustum, ray, t, patch, occlusion_terms),
            occlusion_terms: occlusion_terms,
        )
    })
    var seen = record(depths: spread_depths(hits.t, pixel_index), color: shaded[pixel_index].color)
    if antialias != .none {
        let is_wanted = fn(at) => antialias == .all || is_edge_pixel(hits, shaded.color, at)
        seen = supersample_edges(finish, frustum, hits, shaded, steps, is_wanted)
    }
    let inverse_depth = [for k in 0..4: inverse_depth_at(frustum, seen.depths[k])]
    let aov = Aov(normal: normalize(2 * seen.color - 1))
    let depth_layer = DepthLayer(
        vec4(inverse_depth[0], inverse_depth[1], inverse_depth[2], inverse_depth[3]),
        seen.color,
        aov,
    )
    let shades = surely(!shadows) ? [] : [shadows ? surface_shadow_caster(shape, steps) : 0]
    return Layer(reliefs: depth_layer, shades: shades)
}
