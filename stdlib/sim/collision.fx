// Solids as a step meets them: how far each is, how it moves, and how it answers a contact.

import std.core.math (far_distance)
import std.core.row_list (RowList, fold_rows, map_rows, reduce_rows, row_list)
import std.core.rows (item_of)
import std.core.substep (bind_step_fraction, interpolate_over_step, step_fraction, varies_in_time)
import std.geometry.shape (Facet, Shape, fastest_change, point, widest_spacing)
import std.sim.particle (particle)
import std.sim.response (Impact, Response, impact)

/// A solid as one step meets it.
///
/// Its numbers are expressions of `point` and `step_fraction`, and may be of `particle`.
record Collider(
    wall: Facet, // the distance to its surface, and the normal there
    stride: float, // the farthest that any part of it near `point` moves in the step
    is_rough: bool, // whether its distance says too little inside it, as a fractal's does
    number: int = 0, // its place among the Solids that it is one of
    carry: vec3 = 0, // how far its material at `point` has yet to move in the step
    is_rigid: bool = false, // as a Shape's
    spacing: float = 0, // likewise
    const is_sampled: bool = false, // its distance has small steps, so `carry` tells its speed
)

/// The Collider of a shape that may move with `time`. It is nowhere unless `is_selected`.
fn collider_of(solid: Shape, is_selected: bool) -> Collider {
    let wall = interpolate_over_step(solid.wall, jumps: false)
    let wall_if_selected = with(wall, distance: is_selected ? wall.distance : far_distance)
    let carry = interpolate_over_step(solid.carry, jumps: false)
    return Collider(
        wall_if_selected,
        solid.stride,
        solid.is_rough,
        0,
        carry,
        solid.is_rigid,
        solid.spacing,
        !surely(solid.spacing == 0),
    )
}

/// Makes a collider that depends on a particle's age move with that, in a step of `seconds`.
fn follow_age(collider: Collider, seconds: float) -> Collider {
    if !used([particle.age, particle.life], collider.wall) {
        return collider
    }
    let older = step_fraction * seconds
    let life = particle.lifetime > 0 ? clamp(particle.life + older / particle.lifetime) : 0
    let wall = bind(collider.wall, [particle.age, particle.life], [particle.age + older, life])
    let stride = fastest_change(fn(fraction) => bind_step_fraction(wall.distance, fraction))
    return with(collider, wall: wall, stride: max(collider.stride, stride), is_sampled: false)
}

/// What matters of a solid only to a particle that touches it.
record Surface(
    carry: vec3, // as its Collider's
    stride: float, // likewise
    is_rigid: bool, // likewise
    holds: bool, // whether what is stuck to it stays so
    ejects: bool, // whether what is found inside it is put on its surface
)

private hit_number = signal(0)

// Each field is chosen apart, so that a solver can read those that do not depend on `particle`.
private fn surface_hit(colliders: list, responses: list) {
    let choose = fn(field) => item_of(
        [
            for k in 0..len(colliders):
                field(colliders[k], responses[min(k, len(responses) - 1)])
        ],
        hit_number,
    )
    return Surface(
        choose(fn(collider, response) => collider.carry),
        choose(fn(collider, response) => collider.stride),
        choose(fn(collider, response) => collider.is_rigid),
        choose(fn(collider, response) => used(impact, response.sticks) || response.sticks),
        choose(fn(collider, response) => response.settles && !collider.is_rough),
    )
}

/// The colliders that a particle may meet, taken together. `solids_of` makes them.
record Solids(
    colliders: RowList,
    stride: float, // the greatest of theirs
    response: Response, // that of the one which is hit; `response_to` reads it
    surface: Surface, // likewise, for `surface_of`, if they `settle`
    const settle: bool, // whether any response `settles`
    const can_carry: bool, // whether the material of any moves
    const are_steady: bool, // whether they are the same at all times, and for all particles
    spacing: float, // the widest of theirs
)

/// Some colliders as Solids, or none if there are none. Many that are alike share their code.
fn solids_of(
    colliders: [Collider],
    responses: [Response] = Response(), // one for each, or one for all
) -> Solids | none {
    if len(colliders) == 0 {
        return none
    }
    let strides = [for collider in colliders if !surely(collider.stride == 0): collider.stride]
    let walls = [
        for k in 0..len(colliders): with(
            colliders[k],
            number: k,
            spacing: 0,
            carry: colliders[k].is_sampled ? colliders[k].carry : 0,
            is_rigid: false,
        )
    ]
    let settle = len([for response in responses if !surely(!response.settles): response]) > 0
    return Solids(
        row_list(walls),
        reduce_rows(row_list(strides), 0.0, max),
        item_of(responses, hit_number),
        settle ? surface_hit(colliders, responses) : Surface(0, 0, false, false, false),
        settle,
        varies_in_time([for collider in colliders: collider.carry]),
        !varies_in_time([walls, responses]) && !used(particle, [walls, responses]),
        widest_spacing(colliders),
    )
}

/// How the solid with a Contact's `number` answers an Impact.
fn response_to(solids: Solids, number: int, met: Impact) -> Response {
    let asked = bind(solids.response, [impact, hit_number], [met, number])
    return with(asked, bounce: max(asked.bounce, 0), friction: max(asked.friction, 0))
}

/// The Surface of the solid with a Contact's `number`, at a position and a fraction of the step.
fn surface_of(solids: Solids, number: int, position: vec3, fraction: float) -> Surface {
    return bind(solids.surface, [hit_number, point, step_fraction], [number, position, fraction])
}

/// A collider's surface, as seen from one place at one moment.
record Contact(
    distance: float, // negative inside
    normal: vec3, // outward
    approach: float, // how fast the surface comes along that normal, in units a step
    number: int, // the collider's
)

/// A collider with its signals bound to a position, `fraction` of the way through the step.
fn collider_at(collider: Collider, position: vec3, fraction: float) -> Collider {
    return bind(collider, [point, step_fraction], [position, fraction])
}

/// The signed distance from a position to a collider, `fraction` of the way through the step.
fn distance_to(collider: Collider, position: vec3, fraction: float) -> float {
    return bind(collider.wall.distance, [point, step_fraction], [position, fraction])
}

// How fast a collider's material moves along a normal, in units a step.
private fn carried_along(collider: Collider, normal: vec3, position: vec3, fraction: float) {
    let early = min(fraction, 63 / 64)
    return dot(normal, bind(collider.carry, [point, step_fraction], [position, early])) /
        (1 - early)
}

// The approach is measured over a time of `lapse` steps, in which the surface must not pass by.
private fn contact_with(collider: Collider, position: vec3, fraction: float, lapse: float) {
    let here = collider_at(collider, position, fraction)
    let wall = here.wall
    let approach = !used(step_fraction, collider.wall) ? 0 :
        collider.is_sampled ? carried_along(collider, wall.normal, position, fraction) :
        (wall.distance - distance_to(collider, position, fraction + lapse)) / lapse
    return Contact(wall.distance, wall.normal, approach, here.number)
}

/// The Contact with the nearest of some solids.
fn nearest_contact(
    solids: Solids,
    position: vec3,
    fraction: float, // of the way through the step
    lapse: float, // the steps over which `approach` is measured, in which no surface may pass by
) -> Contact {
    return reduce_rows(
        map_rows(solids.colliders, fn(each) => contact_with(each, position, fraction, lapse)),
        Contact(far_distance, 0, 0, 0),
        fn(nearest, next) => next.distance < nearest.distance ? next : nearest,
    )
}

/// The signed distance to the nearest of some solids, `fraction` of the way through the step.
fn clearance_at(solids: Solids, position: vec3, fraction: float) -> float {
    let nearer = fn(least, each) => min(least, distance_to(each, position, fraction))
    return fold_rows(solids.colliders, far_distance, nearer)
}

/// The farthest that any part of some solids near a position moves in the step.
fn stride_near(solids: Solids, position: vec3) -> float => bind(solids.stride, point, position)

/// How fast a solid's surface moves at a Contact, along itself too, in units a step.
fn surface_pace(solids: Solids, near: Contact, position: vec3, fraction: float) -> vec3 {
    let early = min(fraction, 63 / 64)
    let carry = surface_of(solids, near.number, position, early).carry
    let along = surely(carry == 0) ? vec3(0) : carry * (1 / (1 - early))
    return along + near.normal * (near.approach - dot(near.normal, along))
}
