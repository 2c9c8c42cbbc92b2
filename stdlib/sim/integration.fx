// How forces change a particle's velocity, and how far it then goes.
//
// Without damping this is the semi-implicit Euler step. With it, the velocity relaxes as its
// equation's exact solution does, the particle moves by the mean of that velocity over the step,
// and forces are felt halfway along the move. So steady forces give the same motion at any rate,
// and a spring neither gains nor loses by the step.

import std.core.math (reciprocal)
import std.core.vector (clamp_length)
import std.sim.collision (Move)
import std.sim.particle (particle, particle_heading)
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

/// The share of its first acceleration that it keeps over the step, on average: (1 - e^-h) / h.
fn mean_decay(h: float) => 1 / (1 + h * (1 - lag_share(h)))

private fn total_damping(setup: SimulationSetup) {
    return vec2(sum([for force in setup.forces: force.selected ? force.damping : 0]))
}

// `v` times `share(h)`, where h is the damping over `span`: across the heading, and along it.
private fn by_damping(setup: SimulationSetup, span: float, share: function, v: vec3) {
    let h = total_damping(setup) * span
    if surely(total_damping(setup).y == 0) {
        return v * share(h.x)
    }
    let along = particle_heading() * dot(v, particle_heading())
    return (v - along) * share(h.x) + along * share(h.x + h.y)
}

private fn total_pull(setup: SimulationSetup) {
    let pulls = [for force in setup.forces: force.selected ? force.acceleration : 0]
    return vec3(sum(pulls)) * setup.plane
}

/// The velocity that the forces leave `particle` with after `span` seconds.
fn accelerate(setup: SimulationSetup, span: float) {
    let pull = total_pull(setup)
    let mean = setup.is_damped ? by_damping(setup, span, mean_decay, pull) : pull
    return particle.velocity + clamp_length(mean, setup.max_acceleration) * span
}

// The mean velocity of `particle`, in a step that it ends with `velocity`.
private fn mean_velocity(setup: SimulationSetup, span: float, velocity: vec3) {
    return velocity + by_damping(setup, span, lag_share, particle.velocity - velocity)
}

/// A solver finds velocities from where the particles are, so each must be the mean over the move
/// that follows. That is the leapfrog method, whose first step takes only half a kick.
fn accelerate_for_solver(setup: SimulationSetup, span: float) {
    let velocity = accelerate(setup, span)
    return particle.age == 0 ? mean_velocity(setup, span, velocity) : velocity
}

fn moves_by_mean(setup: SimulationSetup) => setup.is_damped && setup.solving == none

/// Where forces find a body.
fn force_position(setup: SimulationSetup, body: ParticleState, span: float) {
    return moves_by_mean(setup) ? body.position + body.velocity * (span / 2) : body.position
}

/// The move of `particle`, which is `body`, given the velocity that the forces leave it with.
fn free_move(
    setup: SimulationSetup,
    body: ParticleState,
    span: float,
    wanted: vec3,
    shift: vec3 | none,
) {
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
    )
    if moves_by_mean(setup) {
        let mean = clamp_length(mean_velocity(setup, span, velocity), setup.max_speed)
        move.offset = mean * span
        move.gain = velocity - particle.velocity + mean * (total_damping(setup).x * span)
    }
    for extra in [shift, body.residue] {
        move.offset = extra == none ? move.offset : move.offset + extra
    }
    return move
}

fn turn_toward(forward: vec3, velocity: vec3, turn: float) {
    let speed = length(velocity)
    let blend = 1 - exp(-turn)
    let between = forward * (speed * (1 - blend)) + velocity * blend
    return dot(between, between) > 1e-30 ? normalize(between) : forward
}
