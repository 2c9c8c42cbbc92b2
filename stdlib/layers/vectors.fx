// Lines that show the velocity of particles, or another vector.

import std.sim.particle (particle)
import std.sim.simulate (Particles)
import std.render.coverage (paint)
import std.render.layer (Layer)
import std.render.primitives (primitive_index)
import std.render.segments (line_end, segment, segment_layer)
import std.layers.particle_set (particle_set)
import std.layers.source (map_particles, particle_source)

/// Draws a line from each particle along its velocity, or along another vector. It ends at
/// position + `of` * `scale`. Any number, vector or colour may be an expression of `particle`.
///
/// Example: vectors(swarm, scale: -0.2s, color: #ffd080, taper: 1, fade: 1)
fn vectors(
    particles: Particles | array | list, // a simulation, or any positions or Particles
    scale: float = 0.15s, // seconds of travel; under 0 the line trails behind
    width: float = 1.2 in 0..unbounded, // at the particle, in screen pixels
    color: color = #ffffff,
    opacity: float = 1 in 0..1,
    blend: .alpha | .add | .opaque, // as for `points`
    taper: float = 0 in 0..1, // the share of that width that is lost at the far end
    fade: float = 0 in 0..1, // the share of the opacity that is lost at the far end
    of: vec3 = particle.velocity, // the vector to show
) -> Layer {
    let set = particle_set(particles)
    let source = particle_source(set)
    let root = line_end(particle.position, width, paint(color, opacity, 1, blend))
    let far = particle.position + of * scale
    let tip = line_end(far, width * (1 - taper), paint(color, opacity, 1 - fade, blend))
    let segments = map_particles(source, segment(root, tip, particle.alive, blend))
    return segment_layer(segments, set.id_at(primitive_index), blend, 16, [source])
}
