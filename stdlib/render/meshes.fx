// How copies of a mesh become shaded triangles.

import std.core.axes (Axes, transform_direction)
import std.core.list (binary_search)
import std.geometry.bending (normal_in_stroke, swim_position)
import std.geometry.mesh (Mesh, triangle_corners)
import std.render.instance (Instance)
import std.render.layer (Layer)
import std.render.lod (choose_lods, has_errors, largest_scale, triangle_capacity)
import std.render.material (Material, light_material)
import std.render.primitives (
    Footprint, OpaquePrimitives, pack_color, primitive_index, sample_offsets,
)
import std.render.region (frame_pixel, pixel_index)
import std.render.screen_door (screen_door_solid)
import std.render.shadow (shadow_caster)
import std.render.triangle_batches (batch_triangles, nearest_in_batches, solid_of_samples)
import std.render.triangles (
    Triangle, barycentrics, interpolate_corners, point_on_triangle, set_up_triangle, triangle_solid,
)
import std.render.view (focal_pixels, resolution, view, world_to_view)

// A copy under this many pixels long is shaded once for each triangle, not for each pixel, unless
// its levels are measured.
private flat_shading_length = 64

// An instance in view space; the square of its length in pixels, which is 0 if it is out of sight;
// and how far it bends. Without errors to go by, one that stands alone is drawn as if it were huge.
private fn instance_in_view(mesh: Mesh, instance: Instance, is_alone: bool) {
    let axes = instance.axes
    let origin = instance.origin_in_view
    let size = instance.size
    let radius = size * (0.9 + length(instance.stroke))
    let reach = radius * 1.5
    let limit = resolution / 2 * (origin.z + reach) + reach * focal_pixels()
    let is_in_sight = instance.is_drawn && origin.z > -reach && all(abs(origin.xy) <= limit)
    let pixels = has_errors(mesh) ? min(size * largest_scale(origin, radius), 1e9) :
        is_alone ? 1e6 :
        size * focal_pixels() / max(origin.z, size * 0.1 + 1e-20)
    return record(
        axes: Axes(
            world_to_view(axes.x * size),
            world_to_view(axes.y * size),
            world_to_view(axes.z * size),
            origin,
        ),
        area: is_in_sight ? pixels * pixels : 0,
        bend: length(instance.stroke) * length(mesh.sway),
    )
}

// The vertex that lies between those of a face, at rest, and whether they all have its normal.
private fn interpolate_vertex(mesh: Mesh, face: int, weights: vec3) {
    let vertices = [for k in 0..3: mesh.vertices[mesh.triangles[face][k]]]
    let normals = [for vertex in vertices: vertex.normal]
    return record(
        position: interpolate_corners([for vertex in vertices: vertex.position], weights),
        color: interpolate_corners([for vertex in vertices: vertex.color], weights),
        normal: interpolate_corners(normals, weights),
        is_flat: normals[0] == normals[1] && normals[0] == normals[2],
    )
}

// The copies of a mesh in one frame.
private record InstanceSet(
    mesh: Mesh,
    instances: array, // of Instance
    finish: function, // fn(copy): its Finish
    aov: function, // fn(copy): its Aov
    rank: function, // fn(copy): as in OpaquePrimitives
    are_alone: bool,
    seen: array, // `instance_in_view` of each
    lods: array, // `choose_lods` of those
    capacity: int, // the most triangles that they have
)

private fn corners_in_view(copies: InstanceSet, copy: int, face: int) {
    let axes = copies.seen[copy].axes
    let stroke = copies.instances[copy].stroke
    let bent = [
        for position in triangle_corners(copies.mesh, face):
            swim_position(copies.mesh, position, stroke)
    ]
    return [for position in bent: axes.origin + transform_direction(axes, position)]
}

private fn set_up_face(copies: InstanceSet, copy: int, corners: list) {
    return set_up_triangle(corners, copies.mesh.is_closed, copies.finish(copy).is_mirrored)
}

// `position` is in the world. A smooth normal may lean a little away from the eye at an outline.
private fn material_at(copies: InstanceSet, copy: int, face: int, surface, position: vec3) {
    let instance = copies.instances[copy]
    let finish = copies.finish(copy)
    let axes = instance.axes
    let cofactors = Axes(cross(axes.y, axes.z), cross(axes.z, axes.x), cross(axes.x, axes.y))
    let own = normal_in_stroke(copies.mesh, face, surface, instance.stroke)
    let outward =
        normalize(transform_direction(cofactors, own)) * (finish.is_mirrored ? -1 : 1)
    let sight = position - view.eye
    let lean = surface.is_flat ? 0 : 0.3 * length(sight)
    let is_back = !copies.mesh.is_closed && dot(outward, sight) > lean
    let normal = is_back ? -outward : outward
    let color = instance.color * surface.color
    return Material(color, finish.is_lit, position, normal, finish.gloss, finish.tint)
}

// `record(material, aov)` of a face at `raster_place`.
private fn shade_pixel(copies: InstanceSet, copy: int, face: int, triangle: Triangle) {
    let surface = interpolate_vertex(copies.mesh, face, barycentrics(triangle))
    let material = material_at(copies, copy, face, surface, point_on_triangle(triangle))
    return record(material: material, aov: with(copies.aov(copy), normal: material.normal))
}

private fn thinned(solid: OpaquePrimitives, opacity: float) {
    return surely(opacity == 1) ? solid :
        screen_door_solid(solid, opacity, frame_pixel(pixel_index))
}

// `record(solid, caster)`, with all the triangles set up at once.
private fn draw_all_triangles(copies: InstanceSet) {
    let mesh = copies.mesh
    let count = len(copies.instances)
    let may_be_flat = !copies.are_alone && !has_errors(mesh)
    let spread = expand(copies.lods.y, copies.capacity)
    let middles = map(len(mesh.triangles), fn(face) => interpolate_vertex(mesh, face, 1 / 3))
    let faces = map(copies.capacity, fn(slot) {
        let owner = spread.owners[slot]
        if owner >= count {
            return record(triangle: Triangle(), face: 0, flat: 0)
        }
        let face = copies.lods[owner].x + slot - spread.starts[owner]
        let is_small =
            may_be_flat && copies.seen[owner].area < flat_shading_length * flat_shading_length
        let center = copies.instances[owner].axes.origin
        let flat = light_material(material_at(copies, owner, face, middles[face], center))
        let triangle = set_up_face(copies, owner, corners_in_view(copies, owner, face))
        return record(triangle: triangle, face: face, flat: is_small ? pack_color(flat) : 0)
    })
    let own = faces[primitive_index]
    let copy = spread.owners[primitive_index]
    let smooth = shade_pixel(copies, copy, own.face, own.triangle)
    let shaded = triangle_solid(copies.capacity, own.triangle, smooth.material, smooth.aov, 1.25)
    let finish = copies.finish(copy)
    let solid = thinned(
        with(shaded, flat: may_be_flat ? own.flat : 0, rank: copies.rank(copy)),
        finish.opacity,
    )
    let caster = with(solid, footprint: finish.is_lit ? solid.footprint : Footprint())
    return record(solid: solid, caster: caster)
}

// `record(solid, caster)`, with the triangles set up a batch at a time.
private fn draw_triangle_batches(copies: InstanceSet) {
    let count = len(copies.instances)
    let corners_for = fn(copy, nth) => corners_in_view(copies, copy, copies.lods[copy].x + nth)
    let set_up = fn(copy, corners) => set_up_face(copies, copy, corners)
    let thin = fn(copy, solid) => thinned(solid, copies.finish(copy).opacity)
    let nearest = fn(starts, offsets) =>
        nearest_in_batches(starts, copies.capacity, corners_for, set_up, thin, offsets)
    let starts = scan(copies.lods.y)
    let solid = solid_of_samples(nearest(starts, sample_offsets), fn(number) {
        let copy = binary_search(starts, number, count + 1)
        let nth = number - starts[copy]
        let triangle = set_up(copy, corners_for(copy, nth))
        return shade_pixel(copies, copy, copies.lods[copy].x + nth, triangle)
    })
    let casting = scan(map(count, fn(i) => copies.finish(i).is_lit ? copies.lods[i].y : 0))
    let depth = with(nearest(casting, [vec2(0)])[0], shown: 0)
    return record(
        solid: solid,
        caster: OpaquePrimitives(1, Footprint(), Material(), 0, resolved: [depth]),
    )
}

/// Copies of a mesh, each at its own level of detail, as `record(solid, caster)`. The second is for
/// `shadow_caster`. Each costs a few passes over the copies, and the rasteriser's over their
/// triangles.
fn draw_instances(
    mesh: Mesh,
    instances: array, // of Instance
    finish: function, // fn(copy): its Finish
    aov: function, // fn(copy): its layer and item
    are_alone: bool, // whether each has all the detail that it can show
    rank: function, // fn(copy): as in OpaquePrimitives
) {
    let count = len(instances)
    let capacity = triangle_capacity(mesh, count, are_alone)
    let seen = map(count, fn(i) => instance_in_view(mesh, instances[i], are_alone))
    let lods = choose_lods(mesh, seen, capacity)
    let copies = InstanceSet(mesh, instances, finish, aov, rank, are_alone, seen, lods, capacity)
    // Room that is left empty costs time. A budget is mostly used, and room for errors seldom is.
    let is_batched = capacity > batch_triangles * (has_errors(mesh) ? 1 : 8)
    return (is_batched ? draw_triangle_batches : draw_all_triangles)(copies)
}

/// A layer that draws copies of a mesh, which share a budget of triangles. See `draw_instances`.
fn instance_layer(
    mesh: Mesh,
    instances: array, // of Instance
    finish: function, // fn(copy): its Finish
    aov: function, // fn(copy): its item
) -> Layer {
    let drawn =
        draw_instances(mesh, instances, finish, aov, len(instances) == 1, fn(copy) => 0)
    let casts = !surely(!finish(primitive_index).is_lit)
    return Layer(solids: drawn.solid, casters: casts ? [shadow_caster(drawn.caster)] : [])
}
