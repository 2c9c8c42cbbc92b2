// Layers that a scene writes for itself, from what the library makes public.

import "sheet.fx"
import std.layers.source (map_particles, owner_id, particle_source)
import std.render.coverage (ScreenPrimitive, coverage_layer, paint, stroke_coverage)
import std.render.lighting (shade)
import std.render.primitives (footprint, raster_place, primitive_index)
import std.render.shadow (shadow_caster)
import std.render.triangles (point_on_triangle, set_up_triangle, triangle_solid)
import std.render.view (in_view, near_plane, normal_in_world, project)

fn rings(particles: Particles, radius: float = 4, color: color = #ffffff) -> Layer {
    let source = particle_source(particles)
    let seen = project(particle.position)
    let is_drawn = particle.alive && seen.depth > near_plane
    let box = footprint(seen.at, radius * seen.scale * 1.125 + 1, seen.depth, is_drawn)
    let ring = record(seen: seen, size: radius * seen.scale, box: box, paint: paint(color))
    let own = map_particles(source, ring)[primitive_index]
    let cover =
        stroke_coverage(abs(distance(raster_place, own.seen.at) - own.size), own.size / 4)
    let primitive = ScreenPrimitive(own.box, own.paint, cover, own.seen.inverse_depth)
    return with(coverage_layer(particles.count, primitive, owner_id(source)), sources: source)
}

// It faces +Z, and its area is 900 times the square of its scale.
fn sail(scale: float, z: float, color: color) -> Layer {
    let corners = [for p in [(-20, -15), (25, -15), (5, 25)]: in_view(vec3(p * scale, z))]
    let face = set_up_triangle(corners, is_one_sided: true)
    let lit = shade(color.rgb, point_on_triangle(face), normal_in_world((0, 0, 1)))
    let solid = triangle_solid(1, face, lit)
    return Layer(solids: solid, casters: shadow_caster(solid))
}

param show = 0
param at = (0.0, 0, 0)
param other = (1000.0, 0, 0)
param radius = 12.0
param left_out = -1
param shift = (0.0, 0, 0)
param turn = 0.0
param bulb = 0.0

two = pair(at, other, 0)
tint = particle.id == 0 ? #ff0000 : #00ff00

main = sheet([
    light(direction: (0.6, 0, -0.8), color: 0.5, ambient: 0.1, shadow: 1),
    point_light((10, 5, 20), intensity: bulb, reach: 20, radius: 0),
    group(rings(two, radius, tint, where: particle.id != left_out), shift, enabled: show != 1),
    group(sail(1, 0, #0000ff), rotation: (0, turn, 0), enabled: show > 0),
    sail(10, -40, #00ff00, enabled: show == 3),
])
