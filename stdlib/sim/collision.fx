// Continuous collision detection, among solids that may be thin or moving.
//
// A distance field proves only that a ball about a place is empty. So the move is made by a probe
// that never leaves its ball. On a surface that ball is nothing, so there the probe rises and
// travels above the particle, which slides on the planes that the probe sees. At the end the probe
// comes down again, and the particle is wherever it gets to.

import std.core.math (far_distance, reciprocal)
import std.core.row_list (RowList, fold_rows, map_rows, reduce_rows, row_list)
import std.core.rows (item_of)
import std.core.substep (bind_step_fraction, interpolate_over_step, step_fraction)
import std.core.vector (clamp_length, max_abs_component)
import std.geometry.shape (Facet, Shape, fastest_change, point)
import std.sim.particle (particle)
import std.sim.response (Hit, Impact, Response, impact)

/// A solid as one step meets it.
///
/// Its numbers are expressions of `point` and `step_fraction`, and may be of `particle`.
record Collider(
    wall: Facet, // the distance to its surface, and the normal there
    stride: float, // the farthest that any part of it near `point` moves in the step
    is_rough: bool, // whether its distance says too little inside it, as a fractal's does
    number: int = 0, // its place among the Solids that it is one of
)

/// The Collider of a shape that may move with `time`. It is nowhere unless `is_selected`.
fn collider_of(solid: Shape, is_selected: bool) -> Collider {
    let wall = interpolate_over_step(solid.wall, jumps: false)
    let wall_if_selected = with(wall, distance: is_selected ? wall.distance : far_distance)
    return Collider(wall_if_selected, solid.stride, solid.is_rough)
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
    return with(collider, wall: wall, stride: max(collider.stride, stride))
}

private hit_number = signal(0)

/// The colliders that a particle may meet, taken together. `solids_of` makes them.
record Solids(
    colliders: RowList,
    stride: float, // the greatest of theirs
    response: Response, // that of the one which is hit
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
    return Solids(
        row_list([for k in 0..len(colliders): with(colliders[k], number: k)]),
        reduce_rows(row_list(strides), 0.0, max),
        item_of(responses, hit_number),
    )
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

// The approach is measured over a time of `lapse` steps, in which the surface must not pass by.
private fn contact_with(collider: Collider, position: vec3, fraction: float, lapse: float) {
    let here = collider_at(collider, position, fraction)
    let wall = here.wall
    let approach = !used(step_fraction, collider.wall) ? 0 :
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

/// The straight move that a particle would make in a step if it met no solid.
record Move(
    start: vec3,
    offset: vec3, // from its start to its end
    velocity: vec3, // at its end, in units/s
    span: float, // the seconds that it takes
    began: float = 0, // the fraction of the step at which it starts
    gain: vec3 = 0, // how much of that velocity the particle has yet to gain as it sets out
    plane: vec3 = 1, // 0 on an axis along which nothing moves
    solid_rate: float = 0, // turns a solid's move in a step into a speed, in 1/s
    pull: vec3 = 0, // how much of its velocity the step's forces gave it
)

// A particle that begins well inside a solid is not thrown out, but gets no deeper. Nothing holds
// one inside a rough solid, whose distance says too little there.
private fn allow_penetration(collider: Collider, move: Move, depth: float) {
    let here = collider_at(collider, move.start, move.began)
    let distance = here.wall.distance
    let allowed = distance >= -depth ? 0 : here.is_rough ? -far_distance : distance
    return with(collider, wall: with(collider.wall, distance: collider.wall.distance - allowed))
}

/// A move among colliders, as far as it has been traced. Places count from the move's start.
record Sweep(
    travel: vec3, // what a whole move would be, at the particle's present pace
    velocity: vec3, // in units/s, after the contacts so far
    offset: vec3 = 0, // where the particle is
    probe: vec3 = 0, // where the probe is
    part: float = 0, // the fraction of the move's time that has passed
    touched: float = 2, // that fraction at the first contact; over 1 if there was none
    bounce: float = 0, // of the last contact
    killed_at: float = 2, // the fraction of the step at which a contact kills; else over 1
    hit: Hit = Hit(), // the first contact that was a collision
    leap: vec3 = 0, // the probe's last move, if that is still to be proved
    may_leap: bool = true, // false once a leap has failed
)

// The least shift that the particle can make to gain a unit of height over a surface.
private fn way_off(move: Move, normal: vec3) {
    let flat = normal * move.plane
    return surely(all(move.plane == 1)) || dot(flat, flat) < 1e-6 ? normal :
        flat / dot(flat, flat)
}

// How fast the particle and a surface close, in units/s.
private fn closing_speed(sweep: Sweep, move: Move, near: Contact) {
    return max(near.approach * move.solid_rate - dot(near.normal, sweep.velocity), 0)
}

private fn impact_on(sweep: Sweep, move: Move, near: Contact) {
    let slip = sweep.velocity - near.normal * dot(near.normal, sweep.velocity)
    return Impact(move.start + sweep.offset, near.normal, closing_speed(sweep, move, near), slip)
}

// The particle takes on the surface's motion, and then answers it. A bounce gives back the speed
// that it has at the height where it ends.
private fn rebound(sweep: Sweep, move: Move, near: Contact, approach: float, response: Response) {
    let overshoot = approach - dot(near.normal, sweep.travel)
    let closing = closing_speed(sweep, move, near)
    let lost =
        -4 * dot(near.normal, move.gain) * overshoot * (1 - sweep.part) * reciprocal(move.span)
    let way = way_off(move, near.normal)
    let parting = closing > 0 ? sqrt(closing * closing - lost) : 0
    var next = with(
        sweep,
        travel: sweep.travel + way * (overshoot * (1 + response.bounce)),
        velocity: sweep.velocity + way * (closing + response.bounce * parting),
        touched: min(sweep.touched, sweep.part),
        bounce: response.bounce,
    )
    if !surely(response.kick == 0) {
        let flat = response.kick * move.plane
        let kick = flat - way * min(dot(near.normal, flat), 0)
        next = with(next, travel: next.travel + kick * move.span, velocity: next.velocity + kick)
    }
    if response.kills {
        let moment = move.began + sweep.part * (1 - move.began)
        next = with(next, travel: way * approach, killed_at: min(sweep.killed_at, moment))
    }
    return next
}

// Forces press a resting particle on a solid, and a curve turns a sliding one. A collision is more.
private fn note_hit(sweep: Sweep, move: Move, met: Impact, kills: bool, was_touching: bool) {
    let pressed = was_touching ? 1.5 * length(move.pull) + length(met.slip) / 4 :
        -1.01 * dot(met.normal, move.pull)
    let is_first = sweep.hit.at > 1 && (kills || met.speed > pressed)
    return is_first ? Hit(mix(move.began, 1, sweep.part), met, sweep.velocity) : sweep.hit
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
    was_touching: bool, // whether the move starts on a surface
)

private fn scales_of(solids: Solids, move: Move) {
    let stride = stride_near(solids, move.start)
    let reach = length(move.offset) + stride * (1 - move.began)
    let skin = 4e-7 * max_abs_component(move.start) + 1e-6 * reach + 1e-20
    let precision = reach * probe_precision + 2 * skin
    let was_touching = clearance_at(solids, move.start, move.began) <= 4 * precision
    return Scales(stride, skin, precision, min(512 * skin, stride), was_touching)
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
    let met = impact_on(sweep, move, seen.near)
    let asked = bind(solids.response, [impact, hit_number], [met, seen.near.number])
    let response = with(asked, bounce: max(asked.bounce, 0))
    let height = height_over(sweep, seen.near, scales)
    let is_touching =
        height <= scales.skin / 2 && (sweep.part < 1 || height < -scales.precision)
    let has_hit =
        seen.is_gauged && is_touching && seen.approach > dot(seen.near.normal, sweep.travel)
    let back = min(height, 0) * (has_hit ? 1 + response.bounce : 1)
    var turned = sweep
    if has_hit {
        turned = rebound(sweep, move, seen.near, seen.approach, response)
        turned.hit = note_hit(sweep, move, met, response.kills, scales.was_touching)
    }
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
    return is_clear ? Sweep(move.offset, move.velocity, move.offset) : trace_move(solids, move)
}

private fn trace_move(solids: Solids, move: Move) {
    let rest = 1 - move.began
    let scales = scales_of(solids, move)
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
