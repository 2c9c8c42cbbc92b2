// Strokes that show how particles move.

import std.sim.particle (particle)
import std.sim.simulate (Particles)
import std.render.layer (Layer)
import std.render.marks (paint)
import std.render.primitives (primitive_index)
import std.render.segments (line_end, segment, segment_layer)
import std.layers.source (map_particles, particle_source)

/// Draws a line from each particle to where its velocity would take it in `scale` seconds, or to
/// where it came from if that is negative. `of` shows another vector in the velocity's place. The
/// line is `width` screen pixels wide. At its far end it has lost `taper` of that width and `fade`
/// of its opacity. `blend` is as for `points`.
fn vectors(
    particles: Particles,
    scale: float = 0.15s,
    width: float = 1.2 in 0..unbounded,
    color: color = #ffffff,
    opacity: float = 1 in 0..1,
    blend: .alpha | .add | .opaque,
    taper: float = 0 in 0..1,
    fade: float = 0 in 0..1,
    of: vec3 = particle.velocity,
) -> Layer {
    let source = particle_source(particles.shown, particles.setup)
    let root = line_end(particle.position, width, paint(color, opacity, 1, blend))
    let far = particle.position + of * scale
    let tip = line_end(far, width * (1 - taper), paint(color, opacity, 1 - fade, blend))
    let segments = map_particles(source, segment(root, tip, particle.alive, blend))
    return segment_layer(segments, primitive_index, blend, 16, [source])
}
