// One mesh: a model where a group puts it, or a cloth.

import std.core.axes (Axes, determinant)
import std.geometry.mesh (Mesh, face_normal)
import std.sim.cloth (particle_between, weave_of)
import std.sim.particle (Particle, particle)
import std.sim.simulate (Particles)
import std.render.aov (Aov)
import std.render.instance (Finish, MeshCopy, place_instance)
import std.render.layer (Layer)
import std.render.material (Material)
import std.render.primitives (Footprint, primitive_index, raster_place, sample_offsets)
import std.render.shadow (shadow_caster)
import std.render.triangles (
    Triangle, barycentrics, interpolate_corners, set_up_triangle, triangle_solid,
)
import std.render.view (in_view, in_world, normal_in_world, placement, showing, view)
import std.layers.source (is_selected_in, particle_source)

private fn model_layer(
    model: Mesh,
    uniform size: float,
    uniform color: color,
    uniform lit: bool,
    uniform gloss: float,
) {
    let instance = place_instance(Axes(), size, color.rgb, 0, true)
    let copy = MeshCopy(model, instance, Finish(lit, gloss, determinant(placement) < 0))
    return Layer(solids: copy, casters: surely(!lit) ? [] : [copy])
}

private fn particle_among(cloth: Particles, corners: list, weights: vec3) {
    let share = weights.y / max(weights.x + weights.y, 1e-9)
    let on_edge = particle_between(cloth, corners[0], corners[1], share)
    return particle_between(cloth, on_edge, corners[2], weights.z)
}

// A colour that varies over a cloth is the mean of those at a pixel's samples, so that a pattern
// has smooth edges.
private fn color_over_pixel(color: vec3, here: Particle) {
    let at = fn(offset) => bind(color, particle, bind(here, raster_place, raster_place + offset))
    if !used([particle.uv, particle.home, particle.position], color) {
        return bind(color, particle, here)
    }
    var total = vec3(0)
    for k in range(0, len(sample_offsets)) {
        total += at(sample_offsets[k])
    }
    return total / len(sample_offsets)
}

// The smooth normal on the side that is seen, in the world. A model's faces may wind either way.
private fn normal_seen(corners: list, normals: list, weights: vec3, position: vec3) {
    let flat = face_normal([for corner in corners: corner.position])
    let smooth = interpolate_corners([for each in normals: faceforward(each, -flat)], weights)
    let is_back = dot(normal_in_world(flat), position - view.eye) > 0
    return normal_in_world(is_back ? -smooth : smooth)
}

private fn cloth_layer(cloth: Particles, size: float, color: color, lit: bool, gloss: float) {
    let weave = weave_of(cloth)
    require(
        weave != none && weave.triangles != none,
        "`mesh` draws a model or a `cloth`, but this is another simulation",
        help: weave == none ? "`instances` draws a mesh at each particle" : "`curves` draws a rope",
    )
    let source = particle_source(cloth)
    let shown = source.particles
    let normals = map(len(shown), fn(id) => normalize(weave.axis(shown.position, weave.leader(id))))
    let ids_of = fn(face) => [for k in 0..3: weave.triangles[face][k]]
    let faces = map(len(weave.triangles), fn(face) {
        let corners = [for id in ids_of(face): in_view(shown[id].position * size)]
        let is_drawn =
            showing && sum([for id in ids_of(face): int(is_selected_in(source, id))]) == 3
        return is_drawn ? set_up_triangle(corners, false) : Triangle()
    })
    let triangle = faces[primitive_index]
    let ids = ids_of(primitive_index)
    let corners = [for id in ids: shown[id]]
    let weights = barycentrics(triangle)
    let here = particle_among(cloth, corners, weights)
    let position = in_world(here.position * size)
    let normal = normal_seen(corners, [for id in ids: normals[id]], weights, position)
    let albedo = color_over_pixel(color.rgb, here) * here.color.rgb
    let material = Material(albedo, lit, position, normal, bind(gloss, particle, here))
    let solid = triangle_solid(len(faces), triangle, material, Aov(normal: normal), 2)
    let caster = shadow_caster(with(solid, footprint: lit ? solid.footprint : Footprint()))
    return Layer(solids: solid, casters: surely(!lit) ? [] : [caster], sources: source)
}

/// Draws one model, about the origin, or a cloth. A `group` moves and turns it.
///
/// A cloth is smooth, and is seen from both sides. Its `color` and `gloss` may be expressions of
/// `particle`, which is blended for each pixel: `sample(image, particle.uv)` prints a picture.
///
/// Example: mesh(model("boat.obj"), size: 60, gloss: 0.3)
fn mesh(
    model: Mesh | Particles, // a `model("file")`, a built-in one such as `cube`, or a `cloth`
    uniform size: float = 1 in 0..unbounded, // its length, in units; a cloth is scaled by it
    color: color = #ffffff, // multiplies the model's own colours
    uniform lit: bool = true, // whether it takes the shot's lights, and casts shadows
    gloss: float = 0 in 0..unbounded, // the strength of its highlight, if it is lit
) -> Layer {
    return (type_of(model) == "Mesh" ? model_layer : cloth_layer)(
        model,
        size,
        color,
        lit,
        gloss,
    )
}
