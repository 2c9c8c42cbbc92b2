// Continuous collision detection, among solids that may be thin or moving.
//
// A distance field proves only that a ball about a place is empty. So the move is made by a probe
// that never leaves its ball. On a surface that ball is nothing, so there the probe rises and
// travels above the particle, which slides on the planes that the probe sees. At the end the probe
// comes down again, and the particle is wherever it gets to.

import std.core.math (far_distance, reciprocal)
import std.core.row_list (map_rows)
import std.core.vector (clamp_length, max_abs_component)
import std.sim.collision (
    Collider, Contact, Solids, clearance_at, collider_at, nearest_contact, stride_near,
)
import std.sim.rebound (Move, Sweep, rebound, way_off)

// A particle that begins well inside a solid is not thrown out, but gets no deeper. Nothing holds
// one inside a rough solid, whose distance says too little there.
private fn allow_penetration(collider: Collider, move: Move, depth: float) {
    let here = collider_at(collider, move.start, move.began)
    let distance = here.wall.distance
    let allowed = distance >= -depth ? 0 : here.is_rough ? -far_distance : distance
    return with(collider, wall: with(collider.wall, distance: collider.wall.distance - allowed))
}

// As fractions of a move's length: the probe's height, and how near a contact must be foreseen.
private probe_height = 1 / 8
private probe_precision = 1 / 1024

// The lengths that a sweep goes by.
private record Scales(
    stride: float, // the farthest that its solids move in all of the step
    skin: float, // the gap kept from surfaces, so that rounding cannot put a particle behind one
    precision: float, // how near a contact must be foreseen
    gauge: float, // a surface's motion is measured over this, and so only from farther off
)

/// A gap that rounding cannot close, in a move of length `reach` from a position.
fn skin_at(position: vec3, reach: float) -> float {
    return 4e-7 * max_abs_component(position) + 1e-6 * reach + 1e-20
}

private fn scales_of(solids: Solids, move: Move) {
    let stride = stride_near(solids, move.start)
    let reach = length(move.offset) + stride * (1 - move.began)
    let skin = skin_at(move.start, reach)
    return Scales(stride, skin, reach * probe_precision + 2 * skin, min(512 * skin, stride))
}

// What the probe finds in one iteration.
private record ProbeResult(
    near: Contact,
    room: float, // the radius of the empty ball about the probe
    approach: float, // of the nearest surface, in units a move
    swing: float, // the fastest that any surface may close in
    is_gauged: bool, // whether `approach` is known
)

// How far the particle is in front of the plane that the probe sees.
private fn height_over(sweep: Sweep, near: Contact, scales: Scales) {
    return near.distance - scales.skin + dot(near.normal, sweep.offset - sweep.probe)
}

// Puts the particle back in front of that plane, and turns it away if it is on it. In a corner it
// may have passed one wall while the probe looked at another.
private fn resolve_contact(
    sweep: Sweep,
    move: Move,
    seen: ProbeResult,
    scales: Scales,
    solids: Solids,
) {
    let height = height_over(sweep, seen.near, scales)
    let is_touching =
        height <= scales.skin / 2 && (sweep.part < 1 || height < -scales.precision)
    let has_hit =
        seen.is_gauged && is_touching && seen.approach > dot(seen.near.normal, sweep.travel)
    let turned = has_hit ? rebound(sweep, move, solids, seen.near) : sweep
    let back = min(height, 0) * (has_hit ? 1 + turned.bounce : 1)
    return with(turned, offset: sweep.offset - way_off(move, seen.near.normal) * back)
}

// Moves the particle on as far as is proved safe, and the probe with it. `hurry` is 0, or the
// number of iterations in which the move must be finished.
private fn advance_sweep(
    sweep: Sweep,
    seen: ProbeResult,
    scales: Scales,
    iteration: int,
    hurry: int,
) {
    let left = 1 - sweep.part
    let room = seen.room
    let pace = length(sweep.travel) + seen.swing
    let height = max(height_over(sweep, seen.near, scales), 0)
    let closing = seen.approach - dot(seen.near.normal, sweep.travel)
    let is_grazing = closing < pace / 2 || height > 2 * room || !seen.is_gauged
    let rise = is_grazing ? max(max(pace * probe_height, 4 * scales.gauge) - room, 0) : 0
    if sweep.may_leap && rise > 8 * room && hurry == 0 {
        let leap = seen.near.normal * rise
        return with(sweep, probe: sweep.probe + leap, leap: leap)
    }
    // The probe shares its room between rising and going on. Where walls move, rising comes first.
    let share = !seen.is_gauged ? 0 : rise > room && seen.swing > 0 ? 0.2 : rise > 0 ? 0.7 : 0.99
    // Contacts in a corner can come ever sooner, so a long sweep may pass a plane and be put back.
    let soonest = float(iteration * iteration) * (1 / 65_536)
    let until_contact = closing > 1e-6 * pace ? max(height / closing, soonest) : left
    let is_close = seen.is_gauged && until_contact * pace <= scales.precision
    let clear =
        !is_close ? share * room * reciprocal(pace) : seen.swing > 0 ? room / seen.swing : 1
    let next = hurry > 0 ? left / hurry : min(left, min(clear, until_contact))
    let wanted = sweep.travel * next + seen.near.normal * min(rise, room)
    let made =
        hurry > 0 ? wanted : clamp_length(wanted, max(0.99 * room - seen.swing * next, 0))
    return with(
        sweep,
        offset: sweep.offset + sweep.travel * next,
        probe: sweep.probe + made,
        part: next < left ? sweep.part + next : 1,
    )
}

// A solid that moves will not wait. So this many iterations finish the move, whatever they can
// prove, and as many more are left for the probe to come down.
private hurried_iterations = 16

// A move that needs more iterations is cut short, which bounds the cost of one deep in a wedge.
private most_iterations = 256

/// Traces a move among solids, with the response of each that it meets.
///
/// The result's `offset` and `velocity` are how the particle ends. A move in open space evaluates
/// each distance field once. One near a surface takes tens of iterations, and at most 256.
fn sweep_move(solids: Solids, move: Move) -> Sweep {
    let clearance = clearance_at(solids, move.start, move.began)
    let is_clear = length(move.offset) + 2 * stride_near(solids, move.start) < clearance
    return is_clear ? Sweep(move.offset, move.velocity, move.offset) :
        trace_move(solids, move, clearance)
}

private fn trace_move(solids: Solids, wanted: Move, clearance: float) {
    let scales = scales_of(solids, wanted)
    let move = wanted.was_touching != none ? wanted :
        with(wanted, was_touching: clearance <= 4 * scales.precision)
    let rest = 1 - move.began
    let lapse = scales.stride > 0 ? scales.gauge / scales.stride : 1
    let depth = 4 * scales.precision + 32 * scales.skin
    let deepened = map_rows(solids.colliders, fn(each) => allow_penetration(each, move, depth))
    let allowing = with(solids, colliders: deepened)
    var sweep = Sweep(move.offset, move.velocity)
    for iteration in range(0, most_iterations) {
        let at = move.start + sweep.probe
        let near = nearest_contact(allowing, at, move.began + sweep.part * rest, lapse)
        let room = max(near.distance, 0)
        // A leap stands if the ball where it lands reaches back to where it began.
        if room + 2 * scales.skin < length(sweep.leap) {
            sweep = with(sweep, probe: sweep.probe - sweep.leap, leap: 0, may_leap: false)
            continue
        }
        let is_hurried =
            scales.stride > 0 && iteration >= most_iterations - 2 * hurried_iterations
        let is_gauged = scales.stride == 0 || room > scales.gauge || is_hurried
        let approach = is_gauged ? near.approach * rest : 0
        let swing = 1.25 * max(stride_near(solids, at) * rest, abs(approach))
        let seen = ProbeResult(near, room, approach, swing, is_gauged)
        sweep = resolve_contact(with(sweep, leap: 0), move, seen, scales, solids)
        let left = 1 - sweep.part
        let last_leg = sweep.offset + sweep.travel * left - sweep.probe
        if length(last_leg) + swing * left <= room {
            sweep = with(sweep, probe: sweep.probe + last_leg, part: 1)
            break
        }
        if left > 0 {
            let hurry =
                is_hurried ? max(most_iterations - hurried_iterations - iteration, 1) : 0
            sweep = advance_sweep(sweep, seen, scales, iteration, hurry)
        } else if room > 0 && length(last_leg) <= 8 * scales.skin {
            break
        } else {
            let is_grazing = dot(last_leg, near.normal) > -length(last_leg) / 4
            let rise = near.normal * (is_grazing ? length(last_leg) / 2 : 0)
            sweep.probe += clamp_length(last_leg + rise, 0.99 * room)
        }
        sweep.probe += near.normal * (room > 0 ? 0 : scales.skin - near.distance)
    }
    // One that slides into a wedge loses the speed that it could not use.
    let kept = sweep.bounce > 0 ? 1 : sweep.part
    return with(sweep, offset: sweep.probe - sweep.leap, velocity: sweep.velocity * kept)
}
