// How the body of a particle is scaled, rotated and turned.

import std.core.axes (Axes, axes_from_euler, transform_direction)
import std.core.oscillator (cycle_phase)
import std.core.random (hash, hash_combine, random_float, to_word)
import std.core.vector (max_abs_component)
import std.sim.particle (particle)

private fn unit_or(v: vec3, otherwise: vec3) => dot(v, v) > 1e-30 ? normalize(v) : otherwise

// Level, unless it heads straight up or down.
private fn heading_axes() {
    let z = dot(particle.forward, particle.forward) > 0 ? particle.forward : (0, 0, 1)
    let x = normalize((z.z, 0, -z.x) + (1e-4, 0, 0))
    return Axes(x, cross(z, x), z, particle.position)
}

// Facing very nearly along `up`, as on the normal of a floor, it does not spin with the noise.
private fn facing_axes(forward: vec3, up: vec3) {
    let z = unit_or(forward, (0, 0, 1))
    let side = cross(unit_or(up, (0, 1, 0)), z)
    let spare = cross(abs(z.y) > 0.7 ? (0, 0, -z.y) : (0, 1, 0), z)
    let x = normalize(dot(side, side) > 1e-6 ? side : spare)
    return Axes(x, cross(z, x), z, particle.position)
}

/// The axes of the body of `particle`, from the parameters of `instances`. The longest has length 1
/// unless `scale` is 0.
fn body_axes(rotation: vec3, scale: vec3, forward: vec3 | none, up: vec3 | none) -> Axes {
    let turn = forward == none && up == none ? heading_axes() :
        facing_axes(forward == none ? particle.forward : forward, up == none ? (0, 1, 0) : up)
    let own = axes_from_euler(rotation, 0)
    let turned = fn(axis) => transform_direction(turn, axis)
    let axes = surely(rotation == 0) ? turn :
        Axes(turned(own.x), turned(own.y), turned(own.z), turn.origin)
    if surely(scale == 1) {
        return axes
    }
    let shares = scale / max(max_abs_component(scale), 1e-30)
    return Axes(axes.x * shares.x, axes.y * shares.y, axes.z * shares.z, axes.origin)
}

/// Whether a scale turns a body into its mirror image.
fn mirrors(scale: vec3) -> bool => (scale.x < 0) != (scale.y < 0) != (scale.z < 0)

/// A `rotation` for `instances` that differs by particle, with every orientation equally likely.
///
/// As `angle` grows, each body flips over about its own X at 0.5 to 1.5 times that pace, while that
/// axis swings round more slowly. The three angles stay within 180deg of 0, so scaling them down
/// lays a body flat in at most half a turn.
///
/// Example: instances(swarm, cube, forward: (0, 0, 1), rotation: tumble(3 * particle.age))
fn tumble(
    angle: float = 0, // how far it has tumbled, such as a rate times `time` or `particle.age`
    seed: int = 0, // each gives other orientations
) -> vec3 {
    let key = hash_combine(hash_combine(hash(seed), particle.id), to_word(particle.random))
    let chance = fn(nth) => random_float(key, nth) - 0.5
    let turns = angle * (0.5 / pi)
    let spun = fn(start, pace) => 2 * pi * (fract(start + cycle_phase(turns, pace)) - 0.5)
    return (
        spun(chance(0), 1 + chance(1)),
        asin(2 * chance(2)),
        spun(chance(3), chance(4)),
    )
}
