// Solids as a cloth meets them: for a few substeps, each particle knows one plane.

import std.core.math (far_distance)
import std.core.vector (clamp_length)
import std.geometry.shape (Facet)
import std.sim.collision (Solids, collider_of, nearest_contact, response_to, solids_of, surface_of)
import std.sim.force (Force)
import std.sim.response (Impact)

/// The solids of some forces. Cloth keeps a distance from them, so their edges count as round.
fn rounded_solids(forces: [Force]) -> Solids | none {
    let solid = [for force in forces if force.solid != none: force]
    let rounded = fn(shape) => with(shape, wall: Facet(shape.distance, shape.normal))
    return solids_of(
        [for force in solid: collider_of(rounded(force.solid), force.selected)],
        [for force in solid: with(force.response, settles: true)],
    )
}

/// The plane of the solid that is nearest to a particle.
record Wall(
    normal: vec3 = 0,
    velocity: vec3 = 0, // of its material
    gap: float = far_distance,
    friction: float = 0,
    holds: bool = false, // whether the particle is stuck to it
)

/// The Wall of a place, in the scene's units. It `holds` if it is sticky, however far it is.
fn nearest_wall(
    solids: Solids,
    place: vec3,
    fraction: float, // of the way through the step
    lapse: float, // as for `nearest_contact`
    solid_rate: float, // turns a solid's move in a step into a speed
) -> Wall {
    let near = nearest_contact(solids, place, fraction, lapse)
    let response = response_to(solids, near.number, Impact(place, near.normal))
    let carry = surface_of(solids, near.number, place, 0).carry
    let move = carry + near.normal * (near.approach - dot(carry, near.normal))
    return Wall(near.normal, move * solid_rate, near.distance, response.friction, response.sticks)
}

/// `record(velocity, gap)` after a substep in which a particle may meet a wall, with no bounce.
fn meet_wall(wall: Wall, velocity: vec3, gap: float, substep: float) {
    let relative = velocity - wall.velocity
    let rise = dot(relative, wall.normal)
    let push = max(-rise - gap * (1 / substep), 0)
    let slip = relative - wall.normal * rise
    let lost = push > 0 ? clamp_length(slip, wall.friction * push) : 0
    return record(
        velocity: wall.holds ? wall.velocity : velocity + wall.normal * push - lost,
        gap: max(gap + rise * substep, 0),
    )
}
