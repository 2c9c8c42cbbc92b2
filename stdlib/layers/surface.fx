// Shapes drawn by marching rays through their distance fields.
//
// Cones first find how far whole squares of pixels can skip. Each pixel then casts a ray through
// its first sample, and one to the key light. See render/cones.fx and render/march.fx, and
// render/surface_edges.fx for the other samples.

import std.core.math (far_distance)
import std.core.rows (stored)
import std.geometry.shape (Shape)
import std.render.aov (Aov)
import std.render.layer (Layer)
import std.render.lighting (lighting)
import std.render.march (frustum_for, hit_pixels, ray_width)
import std.render.primitives (DepthLayer)
import std.render.region (frame_pixel, pixel_index, region_size)
import std.render.surface_edges (spread_depths, supersample_edges)
import std.render.surface_rays (
    Occlusion, SurfaceMaterial, ambient_occlusion, first_hits, inverse_depth_at, sample_ray,
    shade_hit, surface_point, surface_shadow_caster, trace_shadows,
)
import std.render.view (normal_in_world, resolution)

/// Draws a shape or a fractal as a lit, opaque surface, by marching rays through its field.
/// `color`, `gloss`, `fog` and `fog_color` may be expressions of `point`, `surface_normal` and
/// `orbit_trap`.
///
/// With `shadows` it shades itself from the key light, and shades meshes and particles too. Two
/// surfaces do not shade each other, so join their shapes by `union`. At a distance d, fog leaves
/// exp(-`fog` * d) of its light, and the rest is `fog_color`.
///
/// Example: surface(place(mandelbulb(), scale: 80), color: #e0b080, gloss: 0.5)
fn surface(
    shape: Shape,
    color: color = #ffffff,
    uniform shadows: bool = true, // whether it casts shadows in the key light
    uniform occlusion: bool = true, // ambient occlusion, which darkens its hollows
    gloss: float = 0.25 in 0..unbounded, // the strength of its highlight
    fog: float = 0 in 0..unbounded, // its density, for each of the shape's units of distance
    fog_color: color = #000000,
    uniform shadow_softness: float = 5deg in 0..45deg, // the angle that the key light spans
    uniform occlusion_size: float = 0.08 in 0..1, // its reach, as a share of the frame's height
    antialias: .edges | .all | .none, // which pixels cast four rays in place of one
    const steps: int = 400 in 1..65_536, // the most that a ray takes
    uniform reach: float = unbounded in 0..unbounded, // the depth at which rays stop, in units
) -> Layer {
    let frustum = frustum_for(shape.bound, min(reach, far_distance / 16))
    let material = SurfaceMaterial(shape, color.rgb, gloss, fog, fog_color.rgb)
    let hits = first_hits(frustum, shape, steps)
    let is_cast = shadows && lighting.key.shadow > 0
    let shadow_at = trace_shadows(frustum, shape.distance, is_cast, shadow_softness, steps)
    let shaded = stored(map(region_size, fn(at) {
        let t = hits(at)
        if t < 0 {
            return record(t: t, color: vec3(0), occlusion_terms: Occlusion())
        }
        let ray = sample_ray(frustum, frame_pixel(at), 0)
        let hit_point = surface_point(shape, ray, t)
        let in_frame = ray_width(ray, t) * max(occlusion_size * resolution.y / hit_pixels, 4)
        let occlusion_reach = min(in_frame, frustum.bound.radius / 3)
        let is_facing = dot(normal_in_world(hit_point.normal), lighting.key.direction) < 0
        let occlusion_terms = Occlusion(
            !is_cast ? 1.0 : is_facing ? shadow_at(ray, t) : 1 - lighting.key.shadow,
            occlusion ? ambient_occlusion(shape, hit_point, occlusion_reach) : 1,
        )
        return record(
            t: t,
            color: shade_hit(material, frustum, ray, t, hit_point, occlusion_terms),
            occlusion_terms: occlusion_terms,
        )
    }))
    var seen = record(
        depths: spread_depths(shaded.t, pixel_index),
        color: shaded[pixel_index].color,
    )
    if antialias != .none {
        seen = supersample_edges(material, frustum, shaded, steps, antialias == .all)
    }
    let inverse_depth = [for k in 0..4: inverse_depth_at(frustum, seen.depths[k])]
    let aov = Aov(normal: normalize(2 * seen.color - 1))
    let depth_layer = DepthLayer(
        vec4(inverse_depth[0], inverse_depth[1], inverse_depth[2], inverse_depth[3]),
        seen.color,
        aov,
    )
    let shades = surely(!shadows) ? [] : [shadows ? surface_shadow_caster(shape, steps) : 0]
    return Layer(depth_layers: depth_layer, marched_casters: shades)
}
