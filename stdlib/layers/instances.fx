// Meshes, alone and as the bodies of particles.

import std.core.axes (Axes, longest_axis, transform_direction)
import std.core.integral (integrate_if_varying)
import std.core.intrinsics (is_on_host)
import std.core.list (binary_search)
import std.core.morph (bind_scene_time)
import std.core.oscillator (cycle_phase)
import std.core.time (bind_time)
import std.geometry.bodies (krill)
import std.geometry.mesh (Mesh, face_normal, triangle_corners)
import std.sim.particle (particle)
import std.sim.simulate (Particles)
import std.sim.state (SimulationSetup)
import std.render.aov (Aov)
import std.render.layer (Layer)
import std.render.lighting (shade)
import std.render.lod (choose_lods, has_errors, largest_scale, triangle_capacity)
import std.render.primitives (Footprint, OpaquePrimitives, pack_color, pixel, primitive_index)
import std.render.raster (sample_offsets)
import std.render.shadow (shadow_caster)
import std.render.triangle_batches (batch_triangles, nearest_in_batches, solid_of_samples)
import std.render.triangles (
    Triangle, barycentrics, evaluate_plane, interpolate_corners, set_up_triangle, triangle_solid,
)
import std.render.view (
    direction_in_view, focal_pixels, in_view, in_world, normal_in_world, placement, resolution,
    showing, unproject, view,
)
import std.layers.source (is_selected_in, particle_source)

// One copy of a mesh. Its `axes` have length 1. `stroke` is the sine and cosine of its swimming,
// times how far it bends.
private record Instance(axes: Axes, size: float, color: vec3, stroke: vec2, is_drawn: bool)

// A copy under this many pixels long is shaded once for each triangle, not for each pixel, unless
// its levels are measured.
private flat_shading_length = 64

// `u` runs from 0 at the head to 1 at the tail.
private fn swim_wave(u: float, stroke: vec2) {
    return stroke.x * (1 - 2 * u * u * (3 - 2 * u)) - stroke.y * (4 * u * (1 - u))
}

// A wave runs from the head to the tail, growing.
private fn swim_position(mesh: Mesh, position: vec3, stroke: vec2) {
    let u = clamp(0.5 - position.z)
    return position + mesh.sway * (swim_wave(u, stroke) * (0.15 + 0.85 * u * u))
}

// The normal that a smooth surface has at `position` once it has swum.
private fn swim_normal(mesh: Mesh, position: vec3, normal: vec3, stroke: vec2) {
    let u = clamp(0.5 - position.z)
    let wave_rate = -stroke.x * (12 * u * (1 - u)) - stroke.y * (4 - 8 * u)
    let rate = wave_rate * (0.15 + 0.85 * u * u) + swim_wave(u, stroke) * (1.7 * u)
    let slope = abs(position.z) <= 0.5 ? -rate : 0
    return normal * (1 + slope * mesh.sway.z) - (0, 0, slope * dot(normal, mesh.sway))
}

// The normal of a face that stays flat as its corners go from `rest` to `bent`.
private fn tilted_normal(normal: vec3, rest: list, bent: list) {
    let before = face_normal(rest)
    return normal + (face_normal(bent) - before) * dot(normal, before)
}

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

// The normal of a `surface` from `interpolate_vertex`, in a stroke.
private fn normal_in_stroke(mesh: Mesh, face: int, surface, stroke: vec2) {
    if all(mesh.sway == 0) || all(stroke == 0) {
        return surface.normal
    }
    if surface.is_flat {
        let rest = triangle_corners(mesh, face)
        return tilted_normal(
            surface.normal,
            rest,
            [for at in rest: swim_position(mesh, at, stroke)],
        )
    }
    return swim_normal(mesh, surface.position, surface.normal, stroke)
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

// The copies of a mesh in one frame. `seen` and `details` have an element for each, and `lit(i)`
// and `gloss(i)` are those of one. They have at most `capacity` triangles.
private record InstanceSet(
    mesh: Mesh,
    instances: array,
    seen: array,
    details: array,
    capacity: int,
    lit: function,
    gloss: function,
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
    let position = unproject(pixel, 1 / max(evaluate_plane(triangle.inverse_depth), 1e-30))
    let shaded = shade_instance(copies, copy, face, surface, position)
    return record(color: shaded.color, aov: Aov(normal: shaded.normal, item: copy))
}

// `record(solid, caster)`, with all the triangles set up at once.
private fn draw_all_triangles(copies: InstanceSet) {
    let mesh = copies.mesh
    let count = len(copies.instances)
    let may_be_flat = count > 1 && !has_errors(mesh)
    let spread = expand(copies.details.y, copies.capacity)
    let middles = map(len(mesh.triangles), fn(face) => interpolate_vertex(mesh, face, 1 / 3))
    let centers = map(count, fn(i) => in_world(copies.instances[i].axes.origin))
    let faces = map(copies.capacity, fn(slot) {
        let owner = spread.owners[slot]
        if owner >= count {
            return record(triangle: Triangle(), face: 0, flat: 0)
        }
        let face = copies.details[owner].x + slot - spread.starts[owner]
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

// The same, a batch of triangles at a time.
private fn draw_triangle_batches(copies: InstanceSet) {
    let count = len(copies.instances)
    let is_closed = copies.mesh.is_closed
    let corners_for = fn(copy, nth) => corners_in_view(copies, copy, copies.details[copy].x + nth)
    let nearest = fn(starts, offsets) =>
        nearest_in_batches(starts, copies.capacity, corners_for, is_closed, offsets)
    let starts = scan(copies.details.y)
    let solid = solid_of_samples(nearest(starts, sample_offsets), fn(number) {
        let copy = binary_search(starts, number, count + 1)
        let nth = number - starts[copy]
        let triangle = set_up_triangle(corners_for(copy, nth), is_closed)
        return shade_pixel(copies, copy, copies.details[copy].x + nth, triangle)
    })
    let casting = scan(map(count, fn(i) => copies.lit(i) ? copies.details[i].y : 0))
    let depth = with(nearest(casting, [vec2(0)])[0], shown: 0)
    return record(
        solid: solid,
        caster: OpaquePrimitives(1, Footprint(), 0, 0, resolved: [depth]),
    )
}

private fn instance_layer(mesh: Mesh, instances: array, lit: bool, gloss: float, sources: list) {
    let count = len(instances)
    let own = fn(x) =>
        fn(i) => len(sources) > 0 ? bind(x, particle, sources[0].particles[i]) : x
    let capacity = triangle_capacity(mesh, count)
    let seen = map(count, fn(i) => instance_in_view(mesh, instances[i], count == 1))
    let details = choose_lods(mesh, seen, capacity)
    let copies = InstanceSet(mesh, instances, seen, details, capacity, own(lit), own(gloss))
    // Room that is left empty costs time. A budget is mostly used, and room for errors seldom is.
    let is_batched = capacity > batch_triangles * (has_errors(mesh) ? 1 : 8)
    let drawn = (is_batched ? draw_triangle_batches : draw_all_triangles)(copies)
    let casters = surely(!lit) ? [] : [shadow_caster(drawn.caster)]
    return Layer(solids: drawn.solid, casters: casters, sources: sources)
}

// Level, unless it heads straight up or down.
private fn heading_axes(forward: vec3, origin: vec3) {
    let z = dot(forward, forward) > 0 ? forward : (0, 0, 1)
    let x = normalize((z.z, 0, -z.x) + (1e-4, 0, 0))
    return Axes(x, cross(z, x), z, origin)
}

// In seconds. An age under this is good to a ten-thousandth of one.
private short_life = 1024

// How far `particle` is through a stroke. The simulation's clock counts them, since an age loses
// its fraction as it grows. A particle's own rate may change, and then its stroke jumps by as much
// as the count has grown; so there a short life counts for itself.
private fn stroke_cycle(setup: SimulationSetup, rate: float) {
    let since_start = fn(each_step) => bind_time(each_step, 0) * setup.first_step +
        integrate_if_varying(each_step * setup.rate)
    if is_on_host(bind_scene_time(rate, 0)) {
        return fract(since_start(rate * setup.dt))
    }
    let is_brief = particle.lifetime > 0 && particle.lifetime < short_life
    return is_brief ? fract(particle.age * rate) : cycle_phase(since_start(setup.dt), rate)
}

/// Draws each particle as a body `size` long that points along its `forward`: one of `krill`,
/// `fish`, `arrow`, `tetra`, `cube` and `ball`, or a `model("file")`. `color` tints it. It swims by
/// bending `swim` of its length, `swim_rate` times a simulated second, each out of step with the
/// others. A `lit` one takes the shot's lights, has a highlight of strength `gloss`, and casts
/// shadows. Bodies are opaque; a `group` can fade them.
fn instances(
    particles: Particles,
    model: Mesh = krill,
    size: float = 2 in 0..unbounded,
    color: color = #ffffff,
    swim: float = 0.2 in 0..1,
    swim_rate: float = 2,
    lit: bool = true,
    gloss: float = 0.35 in 0..unbounded,
) -> Layer {
    let source = particle_source(particles.shown, particles.setup)
    let phase = 2 * pi * (stroke_cycle(particles.setup, swim_rate) + particle.random)
    let body = Instance(
        heading_axes(particle.forward, particle.position),
        size,
        color.rgb,
        (sin(phase), cos(phase)) * (swim / 2),
        particle.alive && size > 0,
    )
    let bodies = map(particles.count, fn(id) {
        let own = bind(body, particle, particles.shown[id])
        return with(own, is_drawn: own.is_drawn && is_selected_in(source, id))
    })
    return instance_layer(model, bodies, lit, gloss, [source])
}

/// Draws one model, `size` long, about the origin. A `group` moves and turns it.
fn mesh(
    model: Mesh,
    uniform size: float = 1 in 0..unbounded,
    uniform color: color = #ffffff,
    uniform lit: bool = true,
    uniform gloss: float = 0 in 0..unbounded,
) -> Layer {
    return instance_layer(
        model,
        map(1, fn(i) => Instance(Axes(), size, color.rgb, 0, size > 0)),
        lit,
        gloss,
        [],
    )
}
