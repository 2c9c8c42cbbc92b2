// What an emitter is made of.

import std.geometry.outline (Outline)
import std.sim.supply (Supply)

/// What an emitter decides for one birth, as expressions of `birth`, `particle` and `time`.
record Launch(
    position: vec3,
    velocity: vec3, // in units/s
    forward: vec3, // of length 1
    home: vec3, // becomes `particle.home`
    uv: vec2, // becomes `particle.uv`
    group: int, // becomes `particle.group`
    lifetime: float, // in seconds; 0 is for ever
    rank: float, // its place in the emitter's order, from 0 up to 1
    active: float, // the rank under which particles should be alive now
    stagger: float, // the seconds that births take to pass through all ranks
    respawn: bool, // whether it is born again when it dies
    center: vec3, // the emitter's
    normal: vec3, // the way that a flat emitter faces; 0 for the others
    columns: int, // of a grid; 0 for the others
    volume: float, // its share of the emitter's volume, or 0 if that has none
    has_place: bool, // false while its mask is empty, so that its birth must wait
    kept: vec4, // what the particle must store of its birthplace, if anything: see `Birth`
    is_too_far: bool, // whether floats at `center` are too coarse for the emitter's size and speed
    element: int, // becomes `particle.element`
    color: color, // becomes `particle.color`
    drift: vec3 = 0, // what it has of its parent's velocity, on top of its own
    is_supplied: bool = false, // whether it is born only when its emitter's Supply says
)

/// The distance from the origin, along any axis, past which an emitter counts as far.
///
/// A simulation with a far emitter sums its moves with compensation for rounding.
near_origin = 256

/// A source of particles for `simulate`. `emitter` makes one.
record Emitter(
    const count: int, // of particles, alive or not
    const seed: int, // of its random numbers
    launch: Launch, // what it decides for each birth
    outline: Outline = Outline(), // the guide that the preview draws for it
    supply: Supply | none = none, // when its particles are born, if not by their own life cycles
    is_far: bool = false, // whether they can be born past `near_origin`
)
