// Meshes as the bodies of particles.

import std.core.axes (determinant)
import std.core.vector (max_abs_component)
import std.geometry.bodies (krill)
import std.geometry.mesh (Mesh)
import std.sim.particle (particle)
import std.sim.simulate (Particles)
import std.render.aov (Aov)
import std.render.instance (Finish, place_instance)
import std.render.layer (Layer)
import std.render.meshes (instance_layer)
import std.render.view (placement)
import std.layers.orientation (body_axes, mirrors)
import std.layers.particle_set (particle_set)
import std.layers.source (is_selected_in, particle_source)
import std.layers.swimming (stroke_cycle)

/// Draws each particle as a small mesh, such as a fish, that points along its `forward`. Any number
/// or colour may be an expression of `particle`, and so may `lit`.
///
/// A body faces +Z with +Y up. It is scaled, then rotated, and then turned to face `forward`. So
/// `forward: (0, 0, 1)` leaves it unturned, and a `quad` lies flat where `forward` is the normal.
///
/// A body swims by bending from side to side, each out of step with the others. Bodies are opaque;
/// a `group` can fade them.
///
/// Example: instances(swarm, model: fish, size: 4, color: mix(#4080c0, #e0f0ff, particle.random))
fn instances(
    particles: Particles | array | list, // a simulation, or any positions or Particles
    model: Mesh = krill, // or `fish`, `arrow`, `tetra`, `cube`, `ball`, `quad` or `model("file")`
    size: float = 2 in 0..unbounded, // its length, in units
    color: color = #ffffff, // multiplies the model's own colours
    swim: float = 0.2 in 0..1, // how far it bends, as a share of its length; 0 is rigid
    swim_rate: float = 2, // strokes a simulated second
    lit: bool = true, // whether it takes the shot's lights, and casts shadows
    gloss: float = 0.35 in 0..unbounded, // the strength of its highlight, if it is lit
    rotation: vec3 = 0, // about its own X, then Y, then Z; see `tumble`
    scale: vec3 = 1, // multiplies `size` along each of its own axes; a negative one mirrors it
    forward: vec3 | none = none, // the way that it faces, if not `particle.forward`
    up: vec3 | none = none, // where its top leans as it faces that way, if not +Y
) -> Layer {
    let set = particle_set(particles)
    let source = particle_source(set)
    let phase = 2 * pi * (stroke_cycle(set.clock, swim_rate) + particle.random)
    let body = place_instance(
        body_axes(rotation, scale, forward, up),
        surely(scale == 1) ? size : size * max_abs_component(scale),
        color.rgb,
        (sin(phase), cos(phase)) * (swim / 2),
        particle.alive,
    )
    let bodies = map(set.count, fn(id) {
        let own = bind(body, particle, set.shown[id])
        return with(own, is_drawn: own.is_drawn && is_selected_in(source, id))
    })
    // A Finish is worked out for each pixel, so it reads this and not all that `scale` needs.
    let flips = map(set.count, fn(id) => bind(mirrors(scale), particle, set.shown[id]))
    let finish_of = fn(id) {
        let is_flipped = used(particle, scale) ? flips[id] : mirrors(scale)
        let finish = Finish(lit, gloss, (determinant(placement) < 0) != is_flipped)
        return bind(finish, particle, source.particles[id])
    }
    let aov_of = fn(copy) => Aov(item: set.id_at(copy))
    return with(instance_layer(model, bodies, finish_of, aov_of), sources: source)
}
