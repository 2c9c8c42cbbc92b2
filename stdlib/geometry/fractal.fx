// What the fractals share: orbit traps, and distance estimates for escape-time sets.

import std.core.exponential (ln2)
import std.core.intrinsics (primitive)
import std.geometry.shape (Shape, field, point)

/// Adds a point of an orbit to an orbit trap, which starts as vec4(1e18).
/// The trap holds the least |z.x|, |z.y| and |z.z| so far, and the least `square`, which is |z|^2.
fn update_trap(trap: vec4, z: vec3, square: float) -> vec4 => min(trap, vec4(abs(z), square))

/// An orbit trap as `orbit_trap` shows it, with the least length in place of its square.
fn finish_trap(trap: vec4) -> vec4 => vec4(trap.xyz, sqrt(trap.w))

/// What a fractal's formula gives for one position.
record Estimate(
    distance: float, // to the set; it should not overstate that
    trap: vec4, // as `finish_trap` gives it
)

/// A fractal as a Shape, from its distance estimate and orbit trap as expressions of `point`.
fn estimated_shape(
    distance: float,
    trap: vec4,
    radius: float, // all of it is within this of the origin
    epsilon: float = 0.002 * radius, // the normal comes from the distance this far to each side
) -> Shape {
    return with(field(distance, epsilon, radius), trap: trap, is_rough: true)
}

/// The escape radius for z^power + c: past it, the power dwarfs what is added.
fn bailout_for(power: float) -> float => min(exp2(8 / power), 32)

/// The square root of a number that cannot be negative, without `sqrt`'s guard against that.
fn unchecked_sqrt(x: float) -> float => primitive(.fsqrt, x)

// The logarithm to base 2, to within 0.008. It rises steadily and has no steps.
private fn rough_log2(x: float) {
    let bits = floatBitsToInt(x)
    let part = float(bits & 8_388_607)
    let unit = 1 / 8_388_608
    return float(bits - (127 << 23)) * unit + part * (0.3466 * unit - 0.3466 * unit * unit * part)
}

/// One point on the orbit of an escape-time fractal. `orbit_at` makes it.
record Orbit(
    z: number, // a vec2, vec3 or vec4
    squares: number, // z * z, part by part
    square: float, // |z|^2
    growth: float, // the running derivative: how much a small step from the start is magnified
)

/// The Orbit that is at `z`, a vector, and has magnified a step from its start by `growth`.
fn orbit_at(z: number, growth: float) -> Orbit {
    return Orbit(z, z * z, dot(z, z), min(growth, 1e30))
}

/// Estimates the distance to the set of starts whose orbits stay within `bailout`.
/// It is the potential, less that at which the last iteration just escapes, over its gradient. So
/// it passes through 0 at the surface with no step.
fn escape_time_estimate(
    start: number, // a vec2, vec3 or vec4
    power: float, // about the power of |z| that each iteration grows by
    bailout: float, // the escape radius
    const iterations: int,
    advance: function, // fn(orbit) => the next Orbit
) -> Estimate {
    var orbit = orbit_at(start, 1)
    var trap = vec4(1e18)
    var level = 0.0
    for iteration in range(0, iterations) {
        trap = update_trap(
            trap,
            (orbit.z.x, orbit.z.y, orbit.z[min(len(start), 3) - 1]),
            orbit.square,
        )
        orbit = advance(orbit)
        level =
            iteration == iterations - 1 ? 1 : iteration == iterations - 2 ? 1 / power : 0
        if orbit.square > bailout * bailout {
            break
        }
    }
    let least = rough_log2(bailout * bailout) * level
    let potential = rough_log2(min(orbit.square, 1e38)) - least
    // The root and the division do not wait for the logarithm.
    let per_growth = (ln2 / 4) / max(orbit.growth, 1e-20)
    let estimate = potential * (unchecked_sqrt(max(orbit.square, 0.25)) * per_growth)
    return Estimate(max(estimate, -0.05), finish_trap(trap))
}

/// A fractal as a Shape, from a function that estimates the distance to it.
/// An estimate holds only nearby. So farther out than 1.6 * radius it is taken there, and the rest
/// of the way is added.
///
/// Example: fractal.bounded_fractal(1, fn(p) => fractal.Estimate(length(p) - 1, trap: 0))
fn bounded_fractal(
    radius: float, // all of it is within this of the origin
    estimate: function, // fn(position) => an Estimate
) -> Shape {
    let near = 1.6 * radius
    var position = point
    var beyond = 0.0
    if dot(point, point) > near * near {
        position *= near / length(point)
        beyond = length(point) - near
    }
    let found = estimate(position)
    return estimated_shape(found.distance + beyond, found.trap, radius)
}
