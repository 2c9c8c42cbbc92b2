// Selections of particles, for `where:`.

import std.core.random (random_float)
import std.geometry.shape (Shape, shape_at)
import std.sim.particle (particle)

/// Selects a random fraction of the particles, and always the same ones.
///
/// A larger fraction includes every smaller one.
///
/// Example: points(swarm, color: #ff8040, where: fraction(0.1))
fn fraction(
    part: float in 0..1, // the chance that a particle is selected
) -> bool => random_float(0x51ed270b, particle.id) < part

/// Selects the particles that are inside a shape.
///
/// Example: turbulence(strength: 80, where: inside(sphere(radius: 30)))
fn inside(shape: Shape) -> bool => shape_at(shape, particle.position).distance < 0
