// What the fractals share: orbit traps, and the distance to a set whose orbits never escape.

import std.core.exponential (ln2)
import std.core.intrinsics (primitive)
import std.geometry.shape (field, point)

/// The trap holds the least of each |z| and of the squared length, until `finish_trap` reads it.
fn update_trap(trap: vec4, z: vec3, square: float) => min(trap, vec4(abs(z), square))

fn finish_trap(trap: vec4) => vec4(trap.xyz, sqrt(trap.w))

/// A fractal that lies within `radius` of the origin.
fn estimated_shape(distance: float, trap: vec4, radius: float, epsilon: float = 0.002 * radius) {
    return with(field(distance, epsilon, radius), trap: trap, is_rough: true)
}

/// The radius past which an orbit has escaped: the power of it dwarfs what is added.
fn bailout_for(power: float) => min(exp2(8 / power), 32)

/// The root of a number that cannot be negative.
fn unchecked_sqrt(x: float) => primitive(.fsqrt, x)

// The logarithm to base 2, to within 0.008. It rises steadily and has no steps.
private fn rough_log2(x: float) {
    let bits = floatBitsToInt(x)
    let part = float(bits & 8_388_607) * (1 / 8_388_608)
    return float((bits >> 23) - 127) + part * (1.3466 - 0.3466 * part)
}

/// A place on an orbit, with the square of each part and their sum. `growth` is how much the orbit
/// has magnified a small step from its start.
fn orbit_at(z: number, growth: float) {
    return record(z: z, squares: z * z, square: dot(z, z), growth: min(growth, 1e30))
}

/// Gives `record(distance, trap)` for the starts whose orbits stay within `bailout` for
/// `iterations` turns of `advance(orbit)`. The distance is the potential over its gradient, less
/// the potential at which the last turn just escapes, so it passes through 0 at the surface with no
/// step.
fn escape_time_estimate(
    start: number,
    power: float,
    bailout: float,
    const iterations: int,
    advance: function,
) {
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
    let potential = rough_log2(clamp(orbit.square, 1e-20, 1e38)) - least
    let estimate =
        potential * (ln2 / 4) * unchecked_sqrt(max(orbit.square, 0.25)) / max(orbit.growth, 1e-20)
    return record(distance: max(estimate, -0.05), trap: finish_trap(trap))
}

/// A fractal from `estimate(position)`, which gives `record(distance, trap)`. An estimate holds
/// only nearby, so farther out it is taken at `near`, and the rest of the way is added.
fn bounded_fractal(radius: float, estimate: function) {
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
