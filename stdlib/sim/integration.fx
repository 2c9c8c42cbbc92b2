// Integration: how forces change a particle's velocity, and how far it then goes.
//
// Without damping this is the semi-implicit Euler step. With it, the velocity relaxes as its
// equation's exact solution does, the particle moves by the mean of that velocity over the step,
// and forces are sampled halfway along the move. So steady forces give the same motion at any rate,
// and a spring neither gains nor loses by the step.

import std.core.intrinsics (is_on_host)
import std.core.math (reciprocal)
import std.core.vector (clamp_length)
import std.sim.particle (particle, particle_heading)
import std.sim.rebound (Move)
import std.sim.state (ParticleState, SimulationSetup)

private fn enforce_min_speed(velocity: vec3, min_speed: float) {
    if surely(min_speed == 0) {
        return velocity
    }
    let square = dot(velocity, velocity)
    if square >= min_speed * min_speed {
        return velocity
    }
    return square > 0 ? velocity * (min_speed / sqrt(square)) : particle.forward * min_speed
}

// For a velocity that relaxes by e^-h in a step: the share of the first velocity in the step's
// mean, the rest being the last's. It is 1 / h - 1 / (e^h - 1).
private fn lag_share(h: float) {
    let series = 0.5 - h * (1 / 12 - h * h * (1 / 720 - h * h * (1 / 30_240)))
    return h < 0.5 ? series : 1 / h - 1 / (exp(min(h, 60)) - 1)
}

/// The mean over a step of a decay from 1 to e^-h: (1 - e^-h) / h, and 1 at h = 0.
///
/// A force that closes a gap at a rate k never overshoots if it is scaled by `mean_decay(k * dt)`.
///
/// Example: integration.mean_decay(1) // is 0.632
fn mean_decay(h: float) -> float => 1 / (1 + h * (1 - lag_share(h)))

// A function of a particle's span. All but the newborn have the whole step, and the host's answer.
private fn of_span(setup: SimulationSetup, span: float, value: function) {
    if !setup.has_life_cycle || !is_on_host(value(setup.dt)) {
        return value(span)
    }
    return span == setup.dt ? value(setup.dt) : value(span)
}

// `v` times `share(h)`, where h is the damping over `span`: across the heading, and along it.
private fn scale_by_damping(setup: SimulationSetup, span: float, share: function, v: vec3) {
    let damping = setup.force.damping
    let across = of_span(setup, span, fn(seconds) => share(damping.x * seconds))
    if surely(damping.y == 0) {
        return v * across
    }
    let along = particle_heading() * dot(v, particle_heading())
    let ahead =
        of_span(setup, span, fn(seconds) => share(damping.x * seconds + damping.y * seconds))
    return (v - along) * across + along * ahead
}

/// The velocity that the forces leave `particle` with after `span` seconds.
fn accelerate(setup: SimulationSetup, span: float) -> vec3 {
    let pull = setup.force.acceleration * setup.plane
    let mean = setup.is_damped ? scale_by_damping(setup, span, mean_decay, pull) : pull
    return particle.velocity + clamp_length(mean, setup.max_acceleration) * span
}

// The mean velocity of `particle`, in a step that it ends with `velocity`.
private fn mean_velocity(setup: SimulationSetup, span: float, velocity: vec3) {
    return velocity + scale_by_damping(setup, span, lag_share, particle.velocity - velocity)
}

/// The velocity that a solver is given for `particle`: its mean over the move that follows.
///
/// A solver finds velocities from where the particles are. That is the leapfrog method, whose first
/// step takes only half a kick.
fn accelerate_for_solver(setup: SimulationSetup, span: float) -> vec3 {
    let velocity = accelerate(setup, span)
    return particle.age == 0 ? mean_velocity(setup, span, velocity) : velocity
}

/// Whether particles move by the step's mean velocity, as under damping, and not by its last.
fn moves_by_mean(setup: SimulationSetup) -> bool => setup.is_damped && len(setup.solvers) == 0

/// Where forces are sampled for a particle: where it is, or under damping half a move ahead.
fn force_position(setup: SimulationSetup, body: ParticleState, span: float) -> vec3 {
    return moves_by_mean(setup) ? body.position + body.velocity * (span / 2) : body.position
}

/// The move that `particle` makes in a step if it meets no solid, within the speed limits.
fn free_move(
    setup: SimulationSetup,
    body: ParticleState, // what is stored for `particle`
    span: float, // the seconds for which it moves
    wanted: vec3, // the velocity that the forces leave it with
    shift: vec3 | none, // a solver's correction to its position
) -> Move {
    let velocity = clamp_length(enforce_min_speed(wanted, setup.min_speed), setup.max_speed)
    let began = setup.has_life_cycle ? max(1 - span * reciprocal(setup.dt), 0) : 0
    var move = Move(
        body.position,
        velocity * span,
        velocity,
        span,
        began,
        plane: setup.plane,
        solid_rate: setup.solid_rate,
        pull: velocity - particle.velocity,
        lag: moves_by_mean(setup) ? 0 : (velocity - particle.velocity) / 2,
        shift: shift == none ? 0 : shift,
        residue: body.residue == none ? 0 : body.residue,
    )
    if moves_by_mean(setup) {
        let mean = clamp_length(mean_velocity(setup, span, velocity), setup.max_speed)
        move.offset = mean * span
        move.gain = velocity - particle.velocity + mean * (setup.force.damping.x * span)
    }
    for extra in [shift, body.residue] {
        move.offset = extra == none ? move.offset : move.offset + extra
    }
    return move
}

/// Turns a unit vector toward a velocity for `span` seconds. It stays if the velocity is 0.
fn turn_toward(setup: SimulationSetup, span: float, forward: vec3, velocity: vec3) -> vec3 {
    let speed = length(velocity)
    let blend = of_span(setup, span, fn(seconds) => 1 - exp(-(setup.turn_rate * seconds)))
    let between = forward * (speed * (1 - blend)) + velocity * blend
    return dot(between, between) > 1e-30 ? normalize(between) : forward
}
