// Mandelbulbs: powers of a vector in spherical coordinates, and formulas of your own.

import std.core.bits (bits_for)
import std.core.exponential (integer_power)
import std.core.morph (is_morphing)
import std.geometry.csg (intersect)
import std.geometry.fractal (
    Orbit, bailout_for, bounded_fractal, escape_time_estimate, orbit_at, unchecked_sqrt,
)
import std.geometry.primitives (sphere)
import std.geometry.shape (Shape, point)

// A complex number to a whole power from 1 to 63, by squaring. `square` is its length squared. Its
// second part counts in units whose square is `-unit`.
private fn complex_power(z: vec2, square: float, const power: int, unit: float = 1) {
    var result = z
    var size = square
    let bits = bits_for(power + 1)
    for back in 1..bits {
        let twice = result.x + result.x
        result = (twice * result.x - size, twice * result.y)
        size *= size
        if ((power >> (bits - 1 - back)) & 1) == 1 {
            result = (result.x * z.x - result.y * z.y * unit, result.x * z.y + result.y * z.x)
            size *= square
        }
    }
    return result
}

// The two functions below give `record(around, up, slope)`: the cosine and sine of `power` times
// the angle about the pole; those of `power` times the other angle, times the radius to the power;
// and the radius to one less than the power.
private fn multiply_angles(orbit: Orbit, power: float, form: enum) {
    let z = orbit.z
    let across = unchecked_sqrt(orbit.squares.x + orbit.squares.y)
    let around = power * atan(z.y, z.x)
    let up = power * (form == .polar ? atan(across, z.z) : atan(z.z, across))
    let slope = exp2(log2(orbit.square) * ((power - 1) / 2))
    let radius = slope * unchecked_sqrt(orbit.square)
    return record(around: (cos(around), sin(around)), up: (cos(up), sin(up)) * radius, slope: slope)
}

// An even power starts from doubled angles, for which no root need be waited for. On the pole the
// angle about it is 0, as `atan` has it.
private fn multiply_angles_by_integer(orbit: Orbit, const power: int, form: enum) {
    let z = orbit.z
    let square = orbit.square
    let x_square = orbit.squares.x + 1e-30
    let flat = x_square + orbit.squares.y
    let across = unchecked_sqrt(flat)
    let slope = integer_power(square, (power - 1) >> 1) *
        (power % 2 == 0 ? unchecked_sqrt(square) : 1)
    if power % 2 == 1 {
        let up = complex_power(form == .polar ? (z.z, across) : (across, z.z), square, power)
        return record(
            around: complex_power(z.xy * (1 / across), 1, power),
            up: up,
            slope: slope,
        )
    }
    let around = (x_square - orbit.squares.y, (z.x + z.x) * z.y) * (1 / flat)
    let doubled = (form == .polar ? orbit.squares.z - flat : flat - orbit.squares.z, z.z + z.z)
    let up = complex_power(doubled, square * square, power >> 1, flat)
    let turned = complex_power(around, 1, power >> 1)
    return record(around: turned, up: (up.x, up.y * across), slope: slope)
}

// Gives `record(z, slope)`. The pole is along z.
private fn raise_bulb(orbit: Orbit, power: float, form: enum) {
    let is_whole = surely(floor(power) == power && power <= 32)
    let general = multiply_angles(orbit, power, form)
    let angles = !is_whole ? general :
        is_morphing ? general :
        multiply_angles_by_integer(orbit, int(power), form)
    let up = form == .polar ? angles.up.yx : angles.up
    return record(z: vec3(angles.around * up.x, up.y), slope: angles.slope)
}

/// The power of a vector that makes a Mandelbulb, for the formula of a `user_bulb`.
/// Its length is raised to `power`, and its two angles about the Z axis are multiplied by that.
///
/// Example: length(bulb_power((0, 2, 0), power: 3)) // is 8
fn bulb_power(
    z: vec3,
    power: float = 8 in 1..32,
    form: .polar | .latitude, // whether the second angle counts from the pole or the equator
) -> vec3 {
    return raise_bulb(orbit_at(z, 1), power, form).z
}

// A bulb's own coordinates, whose pole is up.
private fn pole_up(position: vec3) => (position.x, -position.z, position.y)

/// The Mandelbulb fractal: the points c for which z^power + c stays bounded.
/// Its pole is up, and its radius is about 1.1, rising to 2 at power 2.
///
/// Example: surface(place(mandelbulb(power: 8), scale: 60))
fn mandelbulb(
    power: float = 8 in 1.5..32, // a whole, constant one needs no trigonometry, and is faster
    const iterations: int = 12 in 1..2000,
    form: .polar | .latitude, // whether the multiplied angle counts from the pole or the equator
) -> Shape {
    let radius = iterations < 4 ? bailout_for(power) : 1.02 * exp2(1 / (power - 1))
    let bulb = bounded_fractal(radius, fn(position) {
        let c = pole_up(position)
        return escape_time_estimate(c, power, bailout_for(power), iterations, fn(orbit) {
            let next = raise_bulb(orbit, power, form)
            return orbit_at(next.z + c, next.slope * power * orbit.growth + 1)
        })
    })
    // The estimate is about half the true distance.
    return with(bulb, slack: 0.6)
}

/// A fractal of your own: the points c for which z = step(z, c) stays bounded, from z = c.
/// The formula's Z axis is up, as a Mandelbulb's is. If a formula twists space so much that its
/// surface has holes, raise `caution`.
///
/// Example: surface(place(user_bulb(fn(z, c) => bulb_power(abs(z), 8) + c), scale: 60))
fn user_bulb(
    step: function, // fn(z: vec3, c: vec3) => the next z
    power: float = 8 in 1.5..32, // about the power of |z| that `step` grows by
    const iterations: int = 12 in 1..2000,
    radius: float = 2 in 0.001..1000, // it is cut off this far from the origin
    caution: float = 1 in 1..100, // the steps of rays are divided by this
) -> Shape {
    require(type_of(step(point, point)) == "vec3", "`step` must be a `fn(z, c)` that gives a vec3")
    let bulb = bounded_fractal(radius, fn(position) {
        let c = pole_up(position)
        let found = escape_time_estimate(
            c,
            power,
            max(bailout_for(power), radius),
            iterations,
            fn(orbit) {
                // A step straight outward crosses none of the seams that angles have.
                let next = step(orbit.z, c)
                let apart = step(orbit.z * (1 + 1 / 1024), c) - next
                let slope = 1024 * sqrt(dot(apart, apart) / max(orbit.square, 1e-12))
                return orbit_at(next, slope * orbit.growth + 1)
            },
        )
        return with(found, distance: found.distance * (1 / caution))
    })
    return intersect([bulb, sphere(radius)])
}
