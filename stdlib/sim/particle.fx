// What an expression can know about a particle.

bank_size = 32

/// Bit n of `kept` is set if the attribute that starts at word n is there.
record AttributeBank(kept: uint = 0, words: list = [for i in 0..bank_size: uint(0)])

/// A particle, as forces and layers see it.
record Particle(
    position: vec3 = 0,
    velocity: vec3 = 0,
    forward: vec3 = 0, // of length 1; it follows the velocity at the simulation's turn rate
    speed: float = 0,
    age: float = 0, // seconds since its birth
    life: float = 0, // the part of its lifetime that has passed; 0 if it lives for ever
    lifetime: float = 0,
    generation: int = 0, // how many lives it has had before this one
    id: int = 0,
    group: int = 0,
    random: float = 0, // from 0 up to 1, the same all its lives
    neighbors: int = 0, // how many the widest search finds, up to `neighbor_limit`; else 0
    home: vec3 = 0,
    uv: vec2 = 0, // its place in a picture, from the top left
    alive: bool = false,
    attributes: AttributeBank = AttributeBank(), // read through `attribute`
)

/// The particle that a force acts on or a layer draws. In an emitter it is not born yet, and has
/// only its `id`, `group` and `random`.
particle = signal(
    Particle(),
    hint: "`particle` has a value in forces, emitters and particle layers",
)

/// The way that `particle` is going, or faces if it is still.
fn particle_heading() {
    return particle.speed > 0 ? particle.velocity * (1 / particle.speed) : particle.forward
}
