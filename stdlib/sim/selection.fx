// Selections of particles.

import std.core.random (random_float)
import std.geometry.shape (Shape, shape_at)
import std.sim.particle (particle)

/// Selects about this part of the particles, and always the same ones.
fn fraction(part: float in 0..1) -> bool => random_float(0x51ed270b, particle.id) < part

/// Selects the particles inside a shape.
fn inside(shape: Shape) -> bool => shape_at(shape, particle.position).distance < 0
