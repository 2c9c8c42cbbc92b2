// Forces that depend on where a particle is and how it moves.

import std.core.math (reciprocal)
import std.core.noise (noise3_from, noise_from)
import std.core.random (fibonacci_direction, random_float)
import std.geometry.outline (ball_outline, join_outlines, line_outline, ring_outline)
import std.sim.force (Force, force, outlined_force)
import std.sim.particle (particle, particle_heading)

private fn falloff_weight(falloff: enum, distance: float, radius: float) -> float {
    let u = min(distance * reciprocal(radius), 1e9)
    if falloff == .smooth {
        return 1 - smoothstep(0, 1, u)
    }
    return falloff == .linear ? max(1 - u, 0) : falloff == .inverse ? 1 / (1 + u * u) : 1
}

/// Pulls particles toward a point, or pushes them away.
///
/// With u = distance / radius, the pull is `strength` times 1 - smoothstep(0, 1, u) for .smooth,
/// max(1 - u, 0) for .linear, 1 / (1 + u^2) for .inverse, and 1 everywhere for .none.
///
/// Example: attractor(position: (80 * cos(time), 0, 80 * sin(time)), strength: 60)
fn attractor(
    position: vec3 = 0, // the point
    strength: float = 20, // the pull close to it, in units/s^2; a negative one repels
    radius: float = 150 in 0..unbounded, // where the pull ends, or for .inverse has halved
    falloff: .smooth | .none | .linear | .inverse, // how it fades with distance
) -> Force {
    let offset = position - particle.position
    let pull = normalize(offset) * (strength * falloff_weight(falloff, length(offset), radius))
    return outlined_force(pull, ball_outline(position, radius))
}

/// Swirls particles about a line, and draws them toward it.
///
/// They go anticlockwise, seen from where the axis points. The force fades with the distance from
/// the line as an `attractor`'s does with that from its point.
///
/// Example: simulate(emitter(), [vortex(strength: 60, inward: 0.8), drag(0.5)])
fn vortex(
    center: vec3 = 0, // a point on the line
    axis: vec3 = (0, 1, 0), // the line's direction
    strength: float = 30, // the push around it, in units/s^2; a negative one goes clockwise
    radius: float = 120 in 0..unbounded, // where the force ends, or for .inverse has halved
    inward: float = 0.3, // the pull toward the line, as a fraction of that push
    falloff: .smooth | .none | .linear | .inverse, // how both fade with distance
) -> Force {
    let up = normalize(axis)
    let offset = particle.position - center
    let out = offset - up * dot(offset, up)
    let swirl = cross(up, normalize(out)) * strength - normalize(out) * (inward * abs(strength))
    let spindle = line_outline(center - up * radius, center + up * radius)
    let outline = join_outlines(ring_outline(center, up, radius), spindle)
    let push = swirl * falloff_weight(falloff, length(out), radius)
    return Force(push, outline: outline, role: .wind)
}

/// A spring that pulls each particle to its home, or to any target.
///
/// A particle's home is its birthplace on a grid, mask or model, or else its emitter's centre. Add
/// `drag` for them to settle there.
///
/// Example: simulate(emitter(mask: "HOME", size: 200), [home_pull(4), drag(2)])
fn home_pull(
    stiffness: float = 0.6, // in 1/s^2: the acceleration is stiffness × (target - position)
    target: vec3 = particle.home, // where the spring is at rest
) -> Force {
    return force((target - particle.position) * stiffness)
}

// More damping than this stops a particle no sooner, and could overflow.
private max_damping = 1e9

/// Slows each particle in proportion to its velocity, as air does.
///
/// Alone, it makes the speed fall as e^(-amount × time). Against a steady acceleration a, the speed
/// settles at a / amount. It is integrated exactly, so no amount is unstable.
///
/// Example: simulate(emitter(), [force((0, -60, 0)), drag(0.5)])
fn drag(
    amount: float = 0.4 in 0..unbounded, // in 1/s: the acceleration is -amount × velocity
) -> Force {
    let rate = min(amount, max_damping)
    return Force(particle.velocity * -rate, damping: (rate, 0))
}

/// Speeds each particle up or slows it down toward one speed, without turning it.
///
/// The acceleration along its heading is strength × (speed - particle.speed).
///
/// Example: simulate(emitter(), [flock(), cruise(speed: 40)])
fn cruise(
    speed: float = 25 in 0..unbounded, // the speed to settle at, in units/s
    strength: float = 2 in 0..unbounded, // how fast it gets there, in 1/s
) -> Force {
    let rate = min(strength, max_damping)
    return Force(particle_heading() * ((speed - particle.speed) * rate), damping: (0, rate))
}

/// Pushes particles one way, with gusts that travel down the wind.
///
/// Example: simulate(emitter(), [wind(direction: (1, 0.2, 0), strength: 30), drag(1)])
fn wind(
    direction: vec3 = (1, 0, 0), // the way that it blows; its length does not matter
    strength: float = 10, // the mean acceleration, in units/s^2
    gust: float = 0.3, // gusts make it stronger or weaker by up to this fraction
) -> Force {
    let way = normalize(direction)
    let gusts = noise_from(-way * (0.7 * time), particle.position * 0.01, 0)
    return Force(way * (strength * (1 + gust * gusts)), role: .wind)
}

/// Gathers particles into clusters, each about an anchor that drifts.
///
/// The pull toward an anchor is strength × min(distance / radius, 1).
///
/// Example: simulate(emitter(), [clusters(count: 4, strength: 30), drag(1)])
fn clusters(
    count: int = 6 in 1..1_000_000, // of anchors
    by: .id | .group, // a particle's anchor is this number of its own, modulo `count`
    center: vec3 = 0, // what the anchors lie around
    spread: float = 70 in 0..unbounded, // about how far from there they are
    wander: float = 0.15, // how many times a second they drift to new places
    strength: float = 8, // the full pull, in units/s^2
    radius: float = 60 in 0..unbounded, // the distance from an anchor at which the pull is full
) -> Force {
    let nth = ((by == .id ? particle.id : particle.group) % count + count) % count
    let direction = count > 1 ? fibonacci_direction(nth, count, -1) : 0
    let drift = noise3_from(time * wander, random_float(0xc1a5, nth), nth)
    let offset = center + (direction + drift * 0.5) * spread - particle.position
    let pull = offset * (strength * reciprocal(max(length(offset), radius)))
    return outlined_force(pull, ball_outline(center, spread))
}
