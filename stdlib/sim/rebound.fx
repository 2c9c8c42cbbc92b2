// What a contact with a solid does to a particle's move: the bounce, the friction and the rest.

import std.core.math (reciprocal)
import std.core.vector (clamp_length)
import std.sim.collision (Contact, Solids, response_to, surface_pace)
import std.sim.response (Hit, Impact, Response, Touch, apart, lying, stuck)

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
    lag: vec3 = 0, // what its velocity has yet to gain, where that is the one at its middle
    shift: vec3 = 0, // the part of its offset that a solver added
    residue: vec3 = 0, // the part that rounding has left over from earlier moves
    was_touching: bool | none = none, // whether the last step left it on a solid, if that is known
)

/// Where two surfaces meet.
record Crease(
    direction: vec3 = 0, // of length 1, or 0 for no crease
    grip: float = 0, // the most speed along it that their friction can take in the step
    is_blocked: bool = false, // whether a third surface crosses it
)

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
    touch: Touch = Touch(), // the last contact, or the first that stuck
    friction: float = 0, // of the last contact
    crease: Crease = Crease(), // the last that it was pressed into
    leap: vec3 = 0, // the probe's last move, if that is still to be proved
    may_leap: bool = true, // false once a leap has failed
)

/// The least shift that a particle can make to gain a unit of height over a surface.
fn way_off(move: Move, normal: vec3) -> vec3 {
    let flat = normal * move.plane
    return surely(all(move.plane == 1)) || dot(flat, flat) < 1e-6 ? normal :
        flat / dot(flat, flat)
}

/// The part of a motion that goes along a surface, within the move's plane.
fn along_surface(move: Move, normal: vec3, motion: vec3) -> vec3 {
    return motion * move.plane - way_off(move, normal) * dot(normal, motion * move.plane)
}

// Forces press a resting particle on a solid, and a curve turns a sliding one. A collision is more.
private fn is_collision(move: Move, met: Impact) {
    let pressed = move.was_touching ? 1.5 * length(move.pull) + length(met.slip) / 4 :
        -1.01 * dot(met.normal, move.pull)
    return met.speed > pressed
}

// How a particle leaves a surface.
private record Parting(
    bounce: float, // as a share of its pace toward it
    speed: float, // as the step ends
)

// A bounce gives back the speed that the particle has at the height where it ends. `depth` is how
// far behind the surface it would have ended.
private fn plain_parting(move: Move, met: Impact, depth: float, bounce: float) {
    let lost = -4 * dot(met.normal, move.gain) * depth * reciprocal(move.span)
    return Parting(bounce, met.speed > 0 ? bounce * sqrt(met.speed * met.speed - lost) : 0)
}

// As that, but the energy is just bounce^2 of what it was, wherever in the step the contact falls.
// So bounces die away, and the last is the one that the forces would undo in a few steps.
private fn settling_parting(move: Move, met: Impact, depth: float, bounce: float) {
    let lag = -dot(met.normal, move.lag)
    let gain = 2 * lag - dot(met.normal, move.gain)
    let fallen = 2 * gain * depth * reciprocal(move.span)
    let energy = bounce * bounce * ((met.speed + lag) * (met.speed + lag) - fallen)
    let does_bounce = energy > 4 * gain * max(gain, 0) && is_collision(move, met)
    return does_bounce ?
            Parting(bounce, max(sqrt(max(energy - bounce * fallen, 0)) + lag, 0)) :
        Parting(0, 0)
}

// Coulomb's law: slip is lost in proportion to the push along the normal.
private fn slip_lost(slip: vec3, push: vec3, response: Response) {
    return response.sticks ? slip : clamp_length(slip, response.friction * length(push))
}

// The sine of the least angle between two surfaces that are not taken for one curve.
private least_crease = 0.05

// Two surfaces make a crease if each would bear some of the forces, were there no friction.
private fn note_touch(sweep: Sweep, move: Move, touch: Touch, friction: float) {
    let last = sweep.touch.normal
    let crease = cross(last, touch.normal)
    let pressed = -(dot(move.pull, last), dot(move.pull, touch.normal))
    let borne = pressed - pressed.yx * dot(last, touch.normal)
    var next = with(
        sweep,
        touch: sweep.touch.status == stuck ? sweep.touch : touch,
        friction: friction,
    )
    if length(crease) > least_crease && all(borne > 0) {
        next.crease = Crease(
            normalize(crease),
            dot(borne, (sweep.friction, friction)) / dot(crease, crease),
            sweep.crease.is_blocked ||
                abs(dot(sweep.crease.direction, touch.normal)) > least_crease,
        )
    }
    return next
}

/// A Sweep after its particle has met a surface, taken on its motion, and had its response.
fn rebound(sweep: Sweep, move: Move, solids: Solids, near: Contact) -> Sweep {
    let position = move.start + sweep.offset
    let moment = move.began + sweep.part * (1 - move.began)
    let pace = surface_pace(solids, near, position, moment)
    let met = Impact(
        position,
        near.normal,
        max(near.approach * move.solid_rate - dot(near.normal, sweep.velocity), 0),
        along_surface(move, near.normal, sweep.velocity - pace * move.solid_rate),
    )
    let response = response_to(solids, near.number, met)
    let approach = near.approach * (1 - move.began)
    let overshoot = approach - dot(near.normal, sweep.travel)
    let part = solids.settle ? settling_parting : plain_parting
    let parting = part(
        move,
        met,
        overshoot * (1 - sweep.part),
        response.sticks ? 0 : response.bounce,
    )
    let way = way_off(move, near.normal)
    let shove = way * (overshoot * (1 + parting.bounce))
    let push = way * (met.speed + parting.speed)
    var next = with(
        sweep,
        travel: sweep.travel + shove,
        velocity: sweep.velocity + push,
        touched: min(sweep.touched, sweep.part),
        bounce: parting.bounce,
    )
    if solids.settle {
        let slide = along_surface(move, near.normal, sweep.travel - pace * (1 - move.began))
        next.travel -= slip_lost(slide, shove, response)
        next.velocity -= slip_lost(met.slip, push, response)
        let status = response.sticks ? stuck : parting.bounce > 0 ? apart : lying
        next = note_touch(next, move, Touch(status, near.normal, near.number), response.friction)
    }
    if !surely(response.kick == 0) {
        let flat = response.kick * move.plane
        let kick = flat - way * min(dot(near.normal, flat), 0)
        next = with(next, travel: next.travel + kick * move.span, velocity: next.velocity + kick)
    }
    if response.kills {
        next = with(next, travel: way * approach, killed_at: min(sweep.killed_at, moment))
    }
    let is_first = sweep.hit.at > 1 && (response.kills || is_collision(move, met))
    return with(next, hit: is_first ? Hit(moment, met, sweep.velocity) : sweep.hit)
}
