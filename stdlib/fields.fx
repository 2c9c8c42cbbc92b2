// Forces that depend on where a particle is.

/// Stirs particles with smooth noise. Its eddies are about 1 / `frequency` across, and are renewed
/// `evolution` times a second.
fn turbulence(strength: float = 25, frequency: float = 0.02, evolution: float = 0.3, seed: int = 0) -> Force {
    // Blending the corners of a cell evens the noise out; twice it is about 1 long.
    return force(noise3(vec4(particle.position * frequency, time * evolution), seed) * (2 * strength))
}
