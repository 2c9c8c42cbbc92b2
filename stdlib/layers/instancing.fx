// How copies of a mesh become shaded triangles.

import std.core.axes (Axes, longest_axis, transform_direction)
import std.core.list (binary_search)
import std.geometry.mesh (Mesh, triangle_corners)
import std.sim.particle (particle)
import std.render.aov (Aov)
import std.render.layer (Layer, ParticleSource)
import std.render.lighting (shade)
import std.render.lod (choose_lods, has_errors, largest_scale, triangle_capacity)
import std.render.primitives (Footprint, OpaquePrimitives, pack_color, primitive_index)
import std.render.raster (sample_offsets)
import std.render.shadow (shadow_caster)
import std.render.triangle_batches (batch_triangles, nearest_in_batches, solid_of_samples)
import std.render.triangles (
    Triangle, barycentrics, interpolate_corners, point_on_triangle, set_up_triangle, triangle_solid,
)
import std.render.view (
    direction_in_view, focal_pixels, in_view, in_world, normal_in_world, placement, resolution,
    showing, view,
)
import std.layers.swimming (normal_in_stroke, swim_position)

/// One copy of a mesh.
record Instance(
    axes: Axes, // in the layer's space; each has length 1
    size: float, // its length, in units
    color: vec3, // multiplies the mesh's own colours
    stroke: vec2, // the sine and cosine of its swimming phase, times how far it bends
    is_drawn: bool,
)

// A copy under this many pixels long is shaded once for each triangle, not for each pixel, unless
// its levels are measured.
private flat_shading_length = 64

// An instance in view space; the square of its length in pixels, which is 0 if it is out of sight;
// and how far it bends. Without errors to go by, one that stands alone is drawn as if it were huge.
private fn instance_in_view(mesh: Mesh, instance: Instance, is_alone: bool) {
    let axes = instance.axes
    let origin = in_view(axes.origin)
    let size = instance.size * longest_axis(placement)
    let radius = size * (0.9 + length(instance.stroke))
    let reach = radius * 1.5
    let limit = resolution / 2 * (origin.z + reach) + reach * focal_pixels()
    let is_in_sight =
        showing && instance.is_drawn && origin.z > -reach && all(abs(origin.xy) <= limit)
    let pixels = has_errors(mesh) ? min(size * largest_scale(origin, radius), 1e9) :
        is_alone ? 1e6 :
        size * focal_pixels() / max(origin.z, size * 0.1 + 1e-20)
    return record(
        axes: Axes(
            direction_in_view(axes.x * instance.size),
            direction_in_view(axes.y * instance.size),
            direction_in_view(axes.z * instance.size),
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

// `position` is in the world. A smooth normal may lean a little away from the eye at an outline.
private fn shade_surface(
    mesh: Mesh,
    instance: Instance,
    face: int,
    surface,
    position: vec3,
    lit: bool,
    gloss: float,
) {
    let color = instance.color * surface.color
    let own = normal_in_stroke(mesh, face, surface, instance.stroke)
    let outward = normal_in_world(transform_direction(instance.axes, own))
    let sight = position - view.eye
    let is_back = !mesh.is_closed && dot(outward, sight) > 0.3 * length(sight)
    let normal = is_back ? -outward : outward
    return record(color: lit ? shade(color, position, normal, gloss) : color, normal: normal)
}

// The copies of a mesh in one frame.
private record InstanceSet(
    mesh: Mesh,
    instances: array, // of Instance
    seen: array, // `instance_in_view` of each
    lods: array, // `choose_lods` of those
    capacity: int, // the most triangles that they have
    lit: function, // fn(copy)
    gloss: function, // fn(copy)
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

private fn shade_instance(copies: InstanceSet, copy: int, face: int, surface, position: vec3) {
    let instance = copies.instances[copy]
    let lit = copies.lit(copy)
    return shade_surface(copies.mesh, instance, face, surface, position, lit, copies.gloss(copy))
}

// `record(color, aov)` of a face at `pixel`.
private fn shade_pixel(copies: InstanceSet, copy: int, face: int, triangle: Triangle) {
    let surface = interpolate_vertex(copies.mesh, face, barycentrics(triangle))
    let position = point_on_triangle(triangle)
    let shaded = shade_instance(copies, copy, face, surface, position)
    return record(color: shaded.color, aov: Aov(normal: shaded.normal, item: copy))
}

// `record(solid, caster)`, with all the triangles set up at once.
private fn draw_all_triangles(copies: InstanceSet) {
    let mesh = copies.mesh
    let count = len(copies.instances)
    let may_be_flat = count > 1 && !has_errors(mesh)
    let spread = expand(copies.lods.y, copies.capacity)
    let middles = map(len(mesh.triangles), fn(face) => interpolate_vertex(mesh, face, 1 / 3))
    let centers = map(count, fn(i) => in_world(copies.instances[i].axes.origin))
    let faces = map(copies.capacity, fn(slot) {
        let owner = spread.owners[slot]
        if owner >= count {
            return record(triangle: Triangle(), face: 0, flat: 0)
        }
        let face = copies.lods[owner].x + slot - spread.starts[owner]
        let is_small =
            may_be_flat && copies.seen[owner].area < flat_shading_length * flat_shading_length
        let flat = shade_instance(copies, owner, face, middles[face], centers[owner]).color
        let triangle = set_up_triangle(corners_in_view(copies, owner, face), mesh.is_closed)
        return record(triangle: triangle, face: face, flat: is_small ? pack_color(flat) : 0)
    })
    let own = faces[primitive_index]
    let copy = spread.owners[primitive_index]
    let smooth = shade_pixel(copies, copy, own.face, own.triangle)
    let shaded = triangle_solid(copies.capacity, own.triangle, smooth.color, smooth.aov, 1.25)
    let solid = with(shaded, flat: may_be_flat ? own.flat : 0)
    let caster = with(solid, footprint: copies.lit(copy) ? solid.footprint : Footprint())
    return record(solid: solid, caster: caster)
}

// `record(solid, caster)`, with the triangles set up a batch at a time.
private fn draw_triangle_batches(copies: InstanceSet) {
    let count = len(copies.instances)
    let is_closed = copies.mesh.is_closed
    let corners_for = fn(copy, nth) => corners_in_view(copies, copy, copies.lods[copy].x + nth)
    let nearest = fn(starts, offsets) =>
        nearest_in_batches(starts, copies.capacity, corners_for, is_closed, offsets)
    let starts = scan(copies.lods.y)
    let solid = solid_of_samples(nearest(starts, sample_offsets), fn(number) {
        let copy = binary_search(starts, number, count + 1)
        let nth = number - starts[copy]
        let triangle = set_up_triangle(corners_for(copy, nth), is_closed)
        return shade_pixel(copies, copy, copies.lods[copy].x + nth, triangle)
    })
    let casting = scan(map(count, fn(i) => copies.lit(i) ? copies.lods[i].y : 0))
    let depth = with(nearest(casting, [vec2(0)])[0], shown: 0)
    return record(
        solid: solid,
        caster: OpaquePrimitives(1, Footprint(), 0, 0, resolved: [depth]),
    )
}

/// A layer that draws copies of a mesh, each at its own level of detail. It costs a few passes over
/// the copies, and those of the rasteriser over the triangles that are drawn.
fn instance_layer(
    mesh: Mesh,
    instances: array, // of Instance
    lit: bool, // may be an expression of `particle`, if there is a source
    gloss: float, // may be one too
    sources: [ParticleSource], // none, or one with a particle for each copy
) -> Layer {
    let count = len(instances)
    let own = fn(x) =>
        fn(i) => len(sources) > 0 ? bind(x, particle, sources[0].particles[i]) : x
    let capacity = triangle_capacity(mesh, count)
    let seen = map(count, fn(i) => instance_in_view(mesh, instances[i], count == 1))
    let lods = choose_lods(mesh, seen, capacity)
    let copies = InstanceSet(mesh, instances, seen, lods, capacity, own(lit), own(gloss))
    // Room that is left empty costs time. A budget is mostly used, and room for errors seldom is.
    let is_batched = capacity > batch_triangles * (has_errors(mesh) ? 1 : 8)
    let drawn = (is_batched ? draw_triangle_batches : draw_all_triangles)(copies)
    let casters = surely(!lit) ? [] : [shadow_caster(drawn.caster)]
    return Layer(solids: drawn.solid, casters: casters, sources: sources)
}
