// What an expression can know about a particle.

import std.core.intrinsics (as_data)
import std.core.rows (identical)

/// The `position` of a Particle that was given none. It is 0, but `is_placed` tells it from others.
nowhere = as_data(vec3(0))

/// Whether a position is not `nowhere` itself, as a constant.
fn is_placed(position: vec3) -> bool => len(identical([position, nowhere])) > 1

/// A particle, as forces and layers see it through `particle` and `neighbors`.
///
/// A particle layer also draws any array of these. It works out `forward`, `speed` and `life` where
/// they are 0, and `id`, `random` and `uv` where they are -1. One that is given no `position`
/// stands for no particle: it is all zeros, and not alive.
///
/// Example: points(map(1000, fn(i) => Particle(position: (i / 10 - 50, 20 * sin(i / 40), 0))))
record Particle(
    position: vec3 = nowhere, // in the simulation's own space, before any `group` moves it
    velocity: vec3 = 0, // in units/s
    forward: vec3 = 0, // of length 1; it follows the velocity at the simulation's `turn_rate`
    speed: float = 0, // the length of the velocity
    age: float = 0, // seconds since its birth
    life: float = 0, // age / lifetime, from 0 to 1; 0 if it lives for ever
    lifetime: float = 0, // the seconds that this life lasts; 0 is for ever
    generation: int = 0, // how many lives it has had before this one
    id: int = is_placed(position) ? -1 : 0, // from 0, through the emitters; the same all its lives
    group: int = 0, // its emitter's `group`
    random: float = is_placed(position) ? -1 : 0, // from 0 up to 1; it is kept through a `respawn`
    neighbors: int = 0, // how many the widest search finds, up to `neighbor_limit`; else 0
    home: vec3 = position, // its birthplace on a grid, mask, model or point; else the `center`
    uv: vec2 = is_placed(position) ? -1 : 0, // its place in a picture: 0 to 1, from the top left
    alive: bool = is_placed(position), // false before its birth and after its death
    attributes: uint = 0, // stands for all that it carries; read them through `attribute`
    index: int = id, // its place in the array that a layer was given; in a simulation, its id
    element: int = is_placed(position) ? -1 : 0, // its index in its emitter's `points`; else -1
    color: color = is_placed(position) ? #ffffff : #00000000, // that point's `color`; else white
    touching: bool = false, // whether it lies on a solid that has `bounce`, `friction` or `stick`
    stuck: bool = false, // whether it is stuck to one
    contact_normal: vec3 = 0, // of the last such solid that it met, or 0 if it has met none
)

/// The particle that a force acts on or a layer draws; `Particle` lists its fields.
///
/// In an emitter it is not born yet, and has only its `id`, `group` and `random`, and with
/// `points` its `element` and `color`.
///
/// Example: points(swarm, color: mix(#2060ff, #ffffff, clamp(particle.speed / 40)))
particle = signal(
    Particle(),
    hint: "`particle` has a value in forces, emitters and particle layers",
)

/// The unit vector along which `particle` is moving, or its `forward` if it is still.
///
/// Example: force(particle.particle_heading() * 20)
fn particle_heading() -> vec3 {
    return particle.speed > 0 ? particle.velocity * (1 / particle.speed) : particle.forward
}
