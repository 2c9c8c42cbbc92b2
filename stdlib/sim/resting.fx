// Particles that rest on solids, or are stuck to them.
//
// A move that friction cancels is not made and then undone, which would creep by its rounding. The
// particle is held instead: it stays just where it is, or goes with the material that it lies on.

import std.core.math (far_distance, reciprocal)
import std.core.row_list (fold_rows, map_rows)
import std.sim.collision (
    Contact, Solids, Surface, clearance_at, collider_at, nearest_contact, response_to, surface_of,
)
import std.sim.rebound (Move, Sweep, along_surface, way_off)
import std.sim.response (Impact, Touch, apart, lying, stuck, wedged)
import std.sim.sweep (skin_at, sweep_move)

// The Contact with the nearest solid, or if `is_bound`, with the one of that number.
private fn contact_at(
    solids: Solids,
    position: vec3,
    fraction: float,
    is_bound: bool,
    number: int,
) {
    let chosen = map_rows(solids.colliders, fn(each) {
        let distance = is_bound && each.number != number ? far_distance : each.wall.distance
        return with(each, wall: with(each.wall, distance: distance))
    })
    return nearest_contact(with(solids, colliders: chosen), position, fraction, 1)
}

// The move of a particle that keeps its place on a surface.
private record Ride(offset: vec3, velocity: vec3, normal: vec3)

// A surface may also move in ways that it does not declare, as an animated `field` does.
private fn ride_on(solids: Solids, move: Move, near: Contact, surface: Surface) {
    let carry = surface.carry * move.plane
    if surface.stride == 0 {
        return Ride(carry, carry * move.solid_rate, near.normal)
    }
    let there = contact_at(solids, move.start + carry, 1, true, near.number)
    let skin = skin_at(move.start, surface.stride)
    let way = way_off(move, there.normal)
    let rise =
        abs(near.distance - there.distance) > 2 * skin ? near.distance - there.distance : 0
    return Ride(
        carry + way * (2 * skin - there.distance),
        (carry + way * rise) * move.solid_rate,
        there.normal,
    )
}

// Whether friction cancels a velocity, which is relative to the surface, and nothing else happens.
private fn is_gripped(solids: Solids, move: Move, near: Contact, velocity: vec3) {
    let slip = along_surface(move, near.normal, velocity)
    let met = Impact(move.start, near.normal, -dot(near.normal, velocity), slip)
    let response = response_to(solids, near.number, met)
    let grip = response.friction * met.speed * length(way_off(move, near.normal))
    return met.speed >= 0 && length(slip) <= grip && !response.kills && !response.sticks &&
        response.kick == vec3(0)
}

// Whether no other solid, nor another part of its own, can meet a particle on its ride.
private fn is_undisturbed(solids: Solids, move: Move, near: Contact, surface: Surface, ride: Ride) {
    if surely(solids.stride == 0 && surface.carry == vec3(0)) {
        return true
    }
    return fold_rows(solids.colliders, true, fn(so_far, each) {
        let here = collider_at(each, move.start, move.began)
        let reach = length(ride.offset) + 2 * here.stride
        return so_far && (
            reach == 0 || reach < here.wall.distance ||
                here.number == near.number && surface.is_rigid
        )
    })
}

// In a corner no one surface holds a particle. It is at rest if its move came to nothing, and it
// gained no speed.
private fn is_wedged(move: Move, ride: Ride, swept: Sweep, residue: vec3, tolerance: float) {
    let slip_before = distance(move.velocity - move.pull, ride.velocity)
    return swept.touch.status == lying &&
        distance(swept.offset - residue, ride.offset) <= tolerance &&
        distance(swept.velocity, ride.velocity) <= slip_before + length(move.pull) / 512
}

/// As `sweep_move`, among solids that `settle`. The result's `touch` is for the next step.
///
/// A particle that is held on a still solid evaluates each field and its normal once.
fn settle_move(
    solids: Solids,
    wanted: Move,
    before: Touch, // as the last step left it
    shift: vec3, // the part of the move's offset that a solver added
    residue: vec3, // the part that rounding has left over from earlier moves
    is_reviewed: bool, // whether to make sure that it is still wedged, for a host may steer a solid
) -> Sweep {
    let move = with(wanted, was_touching: before.status != apart)
    let fall = length(move.pull) * move.span
    let skin = skin_at(move.start, fall)
    // What is this near to a surface lies on it.
    let slack = fall / 8 + 32 * skin
    var near = Contact(far_distance, 0, 0, 0)
    if move.was_touching || clearance_at(solids, move.start, move.began) <= slack {
        near = contact_at(solids, move.start, move.began, before.status == stuck, before.solid)
    }
    let is_lying = abs(near.distance) <= slack
    var ride = Ride(0, 0, near.normal)
    var traced = move
    var is_stuck = false
    var is_held = false
    var is_settled = false
    if near.distance < far_distance {
        let surface = surface_of(solids, near.number, move.start, move.began)
        let lift = way_off(move, near.normal) * (2 * skin - near.distance)
        is_stuck = before.status == stuck && surface.holds
        if is_stuck || is_lying {
            ride = ride_on(solids, move, near, surface)
            ride.offset += is_lying || surface.stride > 0 ? vec3(0) : lift
            let load = move.velocity + shift * reciprocal(move.span) - ride.velocity
            let is_as_wedged = solids.are_steady && !is_reviewed && before.status == wedged &&
                length(load + before.normal * length(load)) <= length(load) / 1024
            is_held = is_stuck ||
                move.was_touching && (is_as_wedged || is_gripped(solids, move, near, load))
            ride.normal = is_as_wedged ? before.normal : ride.normal
            is_settled = is_stuck || is_held && is_undisturbed(solids, move, near, surface, ride)
        } else if near.distance < 0 && surface.ejects {
            traced.offset += lift
        }
    }
    let status =
        is_stuck ? stuck : before.status == wedged && ride.normal == before.normal ? wedged : lying
    let held = Sweep(
        0,
        ride.velocity,
        ride.offset + residue,
        touch: Touch(status, ride.normal, near.number),
    )
    if is_settled {
        return held
    }
    if is_held {
        traced = with(traced, offset: held.offset, velocity: held.velocity)
    }
    let swept = sweep_move(solids, traced)
    let tolerance = fall / 256 + 8 * skin + length(ride.offset) / 128
    if is_lying && swept.killed_at > 1 && swept.touch.status != stuck {
        if is_held && distance(swept.offset, held.offset) <= tolerance {
            return held
        }
        if move.was_touching && fall > 0 && is_wedged(move, ride, swept, residue, tolerance) {
            return with(held, touch: Touch(wedged, -normalize(move.pull), near.number))
        }
    }
    if swept.touched <= 1 {
        return swept
    }
    let stays = is_lying && abs(dot(near.normal, swept.offset - ride.offset)) <= slack
    return with(
        swept,
        touch: stays ? Touch(lying, near.normal, near.number) : with(before, status: apart),
    )
}
