// Three-dimensional slices of the four-dimensional Julia and Mandelbrot sets of z^2 + c.

import std.geometry.fractal (
    Estimate, Orbit, bailout_for, bounded_fractal, escape_time_estimate, orbit_at, unchecked_sqrt,
)
import std.geometry.shape (Shape)

// The square of the complex number or quaternion that an orbit is at.
private fn orbit_squared(orbit: Orbit) {
    var squared = orbit.z * (orbit.z.x + orbit.z.x)
    squared.x -= orbit.square
    return squared
}

// `drift` is 1 if c moves with the start, as in a Mandelbrot set, and 0 in a Julia set.
private fn quadratic_estimate(start: number, c: number, drift: float, const iterations: int) {
    return escape_time_estimate(start, 2, bailout_for(2), iterations, fn(orbit) {
        return orbit_at(
            orbit_squared(orbit) + c,
            2 * unchecked_sqrt(orbit.square) * orbit.growth + drift,
        )
    })
}

// No start farther out than this stays bounded.
private fn julia_radius(c: number) => 0.55 + sqrt(0.25 + length(c))

// With few iterations, starts from farther out have not yet escaped.
private fn radius_after(radius: float, const iterations: int) {
    return radius * pow(bailout_for(2), exp2(-iterations))
}

/// A quaternion Julia set: the starts from which z^2 + c stays bounded.
/// X is the real part, and Y and Z are i and j. Its radius is about 1.5.
///
/// Example: surface(place(quaternion_julia(c: (-0.2, 0.6, 0.2, 0.2 * sin(time))), scale: 60))
fn quaternion_julia(
    c: vec4 = (-0.2, 0.6, 0.2, 0.2) in -2..2,
    slice: float = 0, // the fourth part, k
    const iterations: int = 11 in 1..2000,
) -> Shape {
    let radius = radius_after(julia_radius(c), iterations)
    return bounded_fractal(radius, fn(position) {
        return quadratic_estimate(vec4(position, slice), c, 0, iterations)
    })
}

/// The quaternion Mandelbrot set: the c for which z^2 + c stays bounded, from z = `start`.
/// X is the real part, and Y and Z are i and j. From 0 it is the Mandelbrot set spun about X, and
/// reaches from -2 to 0.5; other starts make it lopsided.
///
/// Example: surface(place(quaternion_mandelbrot(start: (0, 0.3, 0, 0)), scale: 60))
fn quaternion_mandelbrot(
    start: vec4 = 0 in -1..1,
    slice: float = 0, // the fourth part, k
    const iterations: int = 16 in 1..2000, // after the first
) -> Shape {
    let radius = radius_after(2.05 + dot(start, start), iterations)
    return bounded_fractal(radius, fn(position) {
        let c = vec4(position, slice)
        return quadratic_estimate(orbit_squared(orbit_at(start, 1)) + c, c, 1, iterations)
    })
}

// A bicomplex number is a pair of complex ones that add and multiply each on its own.
private fn idempotent_parts(z: vec4) => [(z.x + z.w, z.y - z.z), (z.x - z.w, z.y + z.z)]

/// The Mandelbrot set of the bicomplex numbers, called the Tetrabrot, or one of their Julia sets.
/// X is the real part, and Y and Z are the two imaginary ones. Its radius is at most about 2.
///
/// Example: surface(place(bicomplex(), scale: 60))
fn bicomplex(
    c: vec4 | none = none, // with one, it is the Julia set of z^2 + c
    slice: float = 0, // the fourth part, along the product of the two imaginary units
    const iterations: int = 16 in 1..1000,
) -> Shape {
    let radius = radius_after(c == none ? 2.05 : julia_radius(c * sqrt(2)), iterations)
    return bounded_fractal(radius, fn(position) {
        let starts = idempotent_parts(vec4(position, slice))
        let added = c == none ? starts : idempotent_parts(c)
        let halves = [
            for k in 0..2:
                quadratic_estimate(starts[k], added[k], c == none ? 1 : 0, iterations)
        ]
        let distance = max(halves[0].distance, halves[1].distance) * sqrt(0.5)
        return Estimate(distance, (halves[0].trap + halves[1].trap) / 2)
    })
}
