// Particles that rest on solids, or are stuck to them.
//
// A move that friction cancels is not made and then undone, which would creep by its rounding. The
// particle is held instead: it stays just where it is, or goes with the material that it lies on.

import std.core.math (far_distance, reciprocal)
import std.core.row_list (fold_rows, map_rows)
import std.sim.collision (
    Contact, Solids, Surface, clearance_at, collider_at, nearest_contact, response_to, surface_of,
)
import std.sim.rebound (Crease, Move, Sweep, along_surface, way_off)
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

// The shift that puts a particle just in front of a surface.
private fn lift_onto(move: Move, near: Contact) {
    return way_off(move, near.normal) *
        (2 * skin_at(move.start, abs(near.distance)) - near.distance)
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

// How a particle stands on the solids as its move begins.
private record Footing(
    near: Contact = Contact(far_distance, 0, 0, 0),
    is_lying: bool = false, // whether it is on that surface
    ride: Ride = Ride(0, 0, 0),
    status: int = apart, // what it has if it keeps to that ride; `apart` if nothing holds it
    is_safe: bool = false, // whether it does so with no need of a sweep
)

// A stuck particle follows a solid that jumps, and one that moves with no speed of its own.
private fn stuck_footing(
    solids: Solids,
    move: Move,
    near: Contact,
    surface: Surface,
    slack: float,
) {
    let jump = surface_of(solids, near.number, move.start, 1).carry
    var ride = ride_on(solids, move, near, surface)
    if 2 * length(jump) > length(surface.carry) {
        ride = Ride(surface.carry * move.plane, 0, near.normal)
    } else if surface.stride == 0 && abs(near.distance) > slack {
        ride.offset += lift_onto(move, near)
    }
    return Footing(near, true, ride, stuck, true)
}

// The Contact that a move starts with, and the shift that first takes it out of solids that eject.
private fn starting_contact(solids: Solids, move: Move, before: Touch, slack: float) {
    var found = record(near: Contact(far_distance, 0, 0, 0), lift: vec3(0))
    // Where solids meet, this takes several iterations.
    for iteration in range(0, 16) {
        let at = move.start + found.lift
        found.near = contact_at(solids, at, move.began, before.status == stuck, before.solid)
        if found.near.distance >= -slack || before.status == stuck ||
                !surface_of(solids, found.near.number, at, move.began).ejects {
            break
        }
        found.lift += lift_onto(move, found.near)
    }
    return found
}

private fn footing_on(
    solids: Solids,
    move: Move,
    near: Contact,
    before: Touch,
    slack: float,
    is_reviewed: bool,
) {
    let surface = surface_of(solids, near.number, move.start, move.began)
    if before.status == stuck && near.distance < far_distance && surface.holds {
        return stuck_footing(solids, move, near, surface, slack)
    }
    if abs(near.distance) > slack {
        return Footing(near)
    }
    var ride = ride_on(solids, move, near, surface)
    let load = move.velocity + move.shift * reciprocal(move.span) - ride.velocity
    var status = move.was_touching && is_gripped(solids, move, near, load) ? lying : apart
    // Whatever held a particle against a force still does, if nothing has changed but its size.
    if status == apart && before.status == wedged && solids.are_steady && !is_reviewed &&
            length(load + before.normal * length(load)) <= length(load) / 1024 {
        status = wedged
        ride.normal = before.normal
    }
    let is_safe = status != apart && is_undisturbed(solids, move, near, surface, ride)
    return Footing(near, true, ride, status, is_safe)
}

private fn held_move(move: Move, footing: Footing) {
    let ride = footing.ride
    let touch = Touch(footing.status, ride.normal, footing.near.number)
    return Sweep(0, ride.velocity, ride.offset + move.residue, touch: touch)
}

// The part of a motion that a crease bars, if that is under `most`. Steps would rock a particle
// across it for ever, by as much as the forces give it in one.
private fn rocking(crease: Crease, motion: vec3, most: float) {
    let across =
        crease.is_blocked ? motion : motion - crease.direction * dot(crease.direction, motion)
    return crease.direction != vec3(0) && length(across) < most ? across : 0
}

// A sweep meets a crease's walls in turn, and so spends some of their friction across it. This is
// the slip along it that they would have taken together.
private fn slip_missed(crease: Crease, load: vec3, slip: vec3, pull: float) {
    let along = dot(crease.direction, load)
    let most = max(abs(along) - crease.grip, 0)
    let kept = dot(crease.direction, slip)
    let is_in_crease = distance(load, crease.direction * along) < 2 * pull
    return is_in_crease ? crease.direction * (kept - clamp(kept, -most, most)) : 0
}

// A traced move of a particle that began on a surface. Where no one surface holds it, it is still
// at rest if a crease does, or if its move came to nothing and left it no speed.
private fn settle_sweep(traced: Sweep, move: Move, footing: Footing) {
    if traced.killed_at <= 1 || traced.touch.status == stuck {
        return traced
    }
    let ride = footing.ride
    let held = held_move(move, footing)
    let pull = length(move.pull)
    let fall = pull * move.span
    let slide = traced.offset - held.offset
    let tolerance = fall / 256 + 8 * skin_at(move.start, fall) + length(ride.offset) / 128
    if footing.status != apart {
        return length(slide) <= tolerance ? held : traced
    }
    if !move.was_touching || traced.touch.status == apart {
        return traced
    }
    let crease = traced.crease
    let load = move.velocity - ride.velocity
    var slip = traced.velocity - ride.velocity
    slip -= rocking(crease, slip, pull)
    slip -= slip_missed(crease, load, slip, pull)
    let is_in_crease = length(slide) < fall && abs(dot(crease.direction, load)) < crease.grip
    let is_stopped =
        distance(slide, rocking(crease, slide, fall)) <= tolerance && length(slip) < pull / 512
    return pull > 0 && (is_in_crease || is_stopped) ?
            with(held, touch: Touch(wedged, -move.pull / pull, footing.near.number)) :
        with(traced, velocity: ride.velocity + slip)
}

private fn move_from(
    footing: Footing,
    solids: Solids,
    move: Move,
    before: Touch,
    slack: float,
    keep: function,
) {
    let held = held_move(move, footing)
    let ridden = with(move, offset: held.offset, velocity: held.velocity)
    var swept = keep(
        footing.is_safe ? Sweep(0, 0) :
            sweep_move(solids, footing.status == apart ? move : ridden),
    )
    if footing.is_safe {
        return held
    }
    if swept.touched > 1 {
        let near = footing.near
        let stays =
            footing.is_lying && abs(dot(near.normal, swept.offset - footing.ride.offset)) <= slack
        swept.touch = stays ? Touch(lying, near.normal, near.number) : with(before, status: apart)
    }
    return footing.is_lying ? settle_sweep(swept, move, footing) : swept
}

/// As `sweep_move`, among solids that `settle`. The result's `touch` is for the next step.
///
/// A particle that is held on a still solid evaluates each field and its normal once.
fn settle_move(
    solids: Solids,
    wanted: Move,
    before: Touch, // as the last step left it
    is_reviewed: bool, // whether to make sure that it is still wedged, for a host may steer a solid
    keep: function, // gives back the result of one of its parts, which it may store
) -> Sweep {
    var move = with(wanted, was_touching: before.status != apart)
    let fall = length(move.pull) * move.span
    // What is this near to a surface lies on it.
    let slack = fall / 8 + 32 * skin_at(move.start, fall)
    var footing = Footing()
    var lift = vec3(0)
    if move.was_touching || clearance_at(solids, move.start, move.began) <= slack {
        let found = starting_contact(solids, move, before, slack)
        lift = found.lift
        footing = footing_on(
            solids,
            with(move, start: move.start + lift),
            found.near,
            before,
            slack,
            is_reviewed,
        )
    }
    let start = keep(record(footing: footing, lift: lift))
    move.start += start.lift
    let swept = move_from(start.footing, solids, move, before, slack, keep)
    return with(swept, offset: start.lift + swept.offset)
}
