// Integrals over time, which the host computes by adaptive quadrature.

import std.core.exponential (log, sqrt)
import std.core.math (abs, all, max, min)
import std.core.time (bind_time, scene_time, time, track_clock)

// Kronrod's seven-point rule on -1 to 1, and Lobatto's four-point rule, which shares its nodes.
private quadrature_nodes = [
    -1,
    -sqrt(2 / 3),
    -sqrt(1 / 5),
    0,
    sqrt(1 / 5),
    sqrt(2 / 3),
    1,
]
private fine_weights = [11 / 210, 72 / 245, 125 / 294, 16 / 35, 125 / 294, 72 / 245, 11 / 210]
private rough_weights = [1 / 6, 0, 5 / 6, 0, 5 / 6, 0, 1 / 6]

// The integral over an interval of time, and whether the two rules agree on it.
private fn integrate_interval(signal: number, from: float, to: float) {
    let half = (to - from) / 2
    var fine = bind_time(signal, from) * 0
    var rough = fine
    var size = fine
    for i in range(0, 7) {
        let value = bind_time(signal, from + half * (1 + quadrature_nodes[i]))
        fine += value * fine_weights[i]
        rough += value * rough_weights[i]
        size = max(size, abs(value))
    }
    return record(
        area: fine * half,
        has_converged: all(abs((fine - rough) * half) <= 1e-9 * size),
    )
}

// How many of the widest intervals lie before a time.
private fn intervals_before(moment: float) {
    return moment <= 4096 ? 4 * moment : 16_384 * (1 + log(moment / 4096))
}

/// The integral of a number or vector from time 0 until now: a speed gives a distance.
/// It samples the signal at least every 60ms, or past the first hour every 70,000th of the time
/// there. It closes in on each corner and jump that it finds, so that the integral of `keys` is
/// right to about eight digits.
///
/// Example: orbit(azimuth: integral(keys(0s: 0, 4s: 30deg)))
fn integral(uniform signal: number) {
    let integrand = signal * 1.0
    let direction = time < 0 ? -1.0 : 1.0
    let end = abs(time)
    var total = bind_time(integrand, 0) * 0
    var reached = 0.0
    var width = 0.25
    for tries in range(0, 1 << 21) {
        if reached >= end {
            break
        }
        let widest = max(0.25, reached / 16_384)
        let next = min(reached + width, end)
        let interval = integrate_interval(integrand, direction * reached, direction * next)
        // A signal that is rough everywhere would never converge, so the effort has a budget.
        let is_spent = tries > 4096 + 16 * intervals_before(reached) && width <= widest / 16
        if interval.has_converged || is_spent {
            total += interval.area
            reached = next
            width = min(2 * width, interval.has_converged ? widest : widest / 16)
        } else {
            width /= 2
        }
    }
    return total
}

/// The `integral` of a float, or just signal * time, at no cost, for one that is steady.
fn integrate_if_varying(signal: float) -> float {
    let varies = used(time, signal) || used(scene_time, signal) || used(track_clock, signal)
    return varies ? integral(signal) : signal * time
}
