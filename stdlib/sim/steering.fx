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

/// Pulls particles toward `position`, or pushes them away if `strength` is negative. With a
/// `falloff` of .smooth or .linear the pull fades to nothing at `radius`. With .inverse it is
/// 1 / (1 + (distance / radius)^2) of `strength`, and with .none it is the same everywhere.
fn attractor(
    position: vec3 = 0,
    strength: float = 20,
    radius: float = 150 in 0..unbounded,
    falloff: .smooth | .none | .linear | .inverse,
) -> Force {
    let offset = position - particle.position
    let pull = normalize(offset) * (strength * falloff_weight(falloff, length(offset), radius))
    return outlined_force(pull, ball_outline(position, radius))
}

/// Swirls particles about the line through `center` along `axis`: anticlockwise, seen from where
/// the axis points. It also pulls them toward that line, by `inward` times as much. `radius` and
/// `falloff` are as for `attractor`, by the distance from the line.
fn vortex(
    center: vec3 = 0,
    axis: vec3 = (0, 1, 0),
    strength: float = 30,
    radius: float = 120 in 0..unbounded,
    inward: float = 0.3,
    falloff: .smooth | .none | .linear | .inverse,
) -> Force {
    let up = normalize(axis)
    let offset = particle.position - center
    let out = offset - up * dot(offset, up)
    let swirl = cross(up, normalize(out)) * strength - normalize(out) * (inward * abs(strength))
    let spindle = line_outline(center - up * radius, center + up * radius)
    let outline = join_outlines(ring_outline(center, up, radius), spindle)
    return outlined_force(swirl * falloff_weight(falloff, length(out), radius), outline)
}

/// A spring to `target`: it pulls by `stiffness` times the distance. A particle's home is its place
/// on a grid, mask or model, or else its emitter's centre. Add `drag` for them to settle there.
fn home_pull(stiffness: float = 0.6, target: vec3 = particle.home) -> Force {
    return force((target - particle.position) * stiffness)
}

// More damping than this stops a particle no sooner, and could overflow.
private max_damping = 1e9

/// Slows each particle by `amount` times its velocity, so that it falls as e^(-amount × time).
fn drag(amount: float = 0.4 in 0..unbounded) -> Force {
    let rate = min(amount, max_damping)
    return Force(particle.velocity * -rate, damping: (rate, 0))
}

/// Speeds each particle up or slows it down, by `strength` times how far it is from `speed`.
fn cruise(
    speed: float = 25 in 0..unbounded,
    strength: float = 2 in 0..unbounded,
) -> Force {
    let rate = min(strength, max_damping)
    return Force(particle_heading() * ((speed - particle.speed) * rate), damping: (0, rate))
}

/// Pushes particles along `direction`. Gusts travel down the wind, and make it stronger or weaker
/// than `strength` by up to `gust` of that.
fn wind(
    direction: vec3 = (1, 0, 0),
    strength: float = 10,
    gust: float = 0.3,
) -> Force {
    let way = normalize(direction)
    let gusts = noise_from(-way * (0.7 * time), particle.position * 0.01, 0)
    return force(way * (strength * (1 + gust * gusts)))
}

/// Gathers particles about `count` anchors, which they are dealt to in turn by id or by group. The
/// anchors lie about `spread` from `center`, and drift to new places `wander` times a second. The
/// pull rises from nothing at an anchor to `strength` at `radius` from it, and beyond.
fn clusters(
    count: int = 6 in 1..1_000_000,
    by: .id | .group,
    center: vec3 = 0,
    spread: float = 70 in 0..unbounded,
    wander: float = 0.15,
    strength: float = 8,
    radius: float = 60 in 0..unbounded,
) -> Force {
    let nth = ((by == .id ? particle.id : particle.group) % count + count) % count
    let seat = count > 1 ? fibonacci_direction(nth, count, -1) : 0
    let drift = noise3_from(time * wander, random_float(0xc1a5, nth), nth)
    let offset = center + (seat + drift * 0.5) * spread - particle.position
    let pull = offset * (strength * reciprocal(max(length(offset), radius)))
    return outlined_force(pull, ball_outline(center, spread))
}
