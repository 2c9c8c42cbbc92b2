// Flows: fields that stir particles without gathering them.
//
// A flow is a sum of plane waves, each of which pushes at right angles to the way that it runs.
// Such a wave has no divergence, and is the curl of a like wave, its potential. Their directions
// and lengths have no common measure, so the sum never repeats. Time changes only their phases,
// which the host works out.

import std.core.axes (rotate_euler)
import std.core.math (reciprocal)
import std.core.random (fibonacci_direction, random_float)
import std.geometry.outline (ball_outline)
import std.sim.force (Force)
import std.sim.particle (particle)

// One plane wave.
private record Wave(
    across: vec3, // its wave vector, in cycles for each unit of space
    push: vec3, // the amplitude of its flow
    potential: vec3, // and of its vector potential
    pace: float, // in cycles for each unit of time
    phase: float, // in cycles
)

// A curve much like sin(2 pi x) / (2 pi) for x from -0.5 to 0.5, whose ends join with three
// derivatives, and its exact slope.
private fn wave_shape(x: float) => x * (1 + x * x * (-40 / 7 + x * x * (48 / 7)))
private fn wave_slope(x: float) => 1 + x * x * (-120 / 7 + x * x * (240 / 7))

private wave_slope_rms = sqrt(192 / 343)

// One of `count` waves that span an octave from `longest`. Together they push about 1.
private fn octave_wave(nth: int, count: int, longest: float, tilt: vec3) {
    let direction = rotate_euler(fibonacci_direction(nth, count, 0), tilt)
    let across = direction * (pow(2, fract(nth * sqrt(2))) / longest)
    let side = normalize(cross(direction, (0.36, 0.48, 0.8)))
    let twist = pi * nth * sqrt(3)
    let size = 1 / (wave_slope_rms * sqrt(count))
    let push = (side * cos(twist) + cross(direction, side) * sin(twist)) * size
    let pace = (nth % 2 - 0.5) * (0.4 + 0.8 * fract(nth * sqrt(7)))
    return Wave(
        across,
        push,
        cross(push, across) / dot(across, across),
        pace,
        random_float(0x77a1, nth),
    )
}

private broad_waves = [for nth in 0..12: octave_wave(nth, 12, 2, (0.4, 0, 0.7))]
private fine_waves = [for nth in 0..8: octave_wave(nth, 8, 0.85, (1.9, 0.8, 0))]

private record Flow(push: vec3, potential: vec3)

// The sum of some waves at a place and a moment. `seed` shifts each one's phase.
private fn flow_of(waves: list, at: vec3, moment: float, seed: int) {
    var push = vec3(0)
    var potential = vec3(0)
    for nth in 0..len(waves) {
        let wave = waves[nth]
        let phase = fract(wave.phase + wave.pace * moment + random_float(hash(seed), nth))
        let cycles = dot(at, wave.across) + phase
        let x = cycles - floor(cycles) - 0.5
        push += wave.push * wave_slope(x)
        potential += wave.potential * wave_shape(x)
    }
    return Flow(push, potential)
}

/// Stirs particles with random eddies that change over time.
///
/// Example: simulate(emitter(), [turbulence(strength: 60, frequency: 0.03), drag(1)])
fn turbulence(
    strength: float = 25, // the typical acceleration, in units/s^2
    frequency: float = 0.02, // an eddy is about 1 / frequency across
    evolution: float = 0.3, // how many times a second the eddies are renewed
    seed: int = 0, // each gives other eddies
) -> Force {
    let flow = flow_of(broad_waves, particle.position * frequency, time * evolution, seed)
    return Force(flow.push * strength, role: .wind)
}

/// Pushes particles along curl noise: a smooth flow that folds them and does not clump them.
///
/// The flow has no divergence, even where a `radius` fades it.
///
/// Example: simulate(emitter(shape: .grid, speed: 0), [curl_flow(strength: 60), drag(2)])
fn curl_flow(
    strength: float = 40, // the typical acceleration, in units/s^2
    frequency: float = 0.008 in 0..unbounded, // a fold is about 1 / frequency across
    evolution: float = 0.15, // how many times a second the folds are renewed
    detail: float = 0.35, // the strength of finer folds, as a fraction of that of the broad ones
    offset: vec3 = 0, // moves the pattern, in folds
    center: vec3 = 0, // of the pattern, and of the ball that `radius` keeps it in
    radius: float = 0 in 0..unbounded, // the distance at which it has faded out; 0 for no fade
) -> Force {
    let from_center = particle.position - center
    let per_square = radius > 0 ? 1 / max(radius * radius, 1e-18) : 0
    let inner = 1 - dot(from_center, from_center) * per_square
    let flow_at = fn(at) {
        let broad = flow_of(broad_waves, at, time * evolution, 0)
        let fine = flow_of(fine_waves, at, time * evolution * 1.6, 1)
        return Flow(broad.push + fine.push * detail, broad.potential + fine.potential * detail)
    }
    let flow = flow_at(from_center * frequency + offset)
    // The curl of fade * potential is fade * push + grad(fade) x potential. The fade is inner^3.
    // Counting the potential from the centre keeps a small flow as gentle as a wide one.
    let potential = flow.potential - flow_at(offset).potential
    let steepness = -6 * per_square / max(frequency, 1e-3 * reciprocal(radius))
    let rim = cross(from_center, potential) * steepness
    let faded = inner > 0 ? (flow.push * inner + rim) * (inner * inner) : 0
    let outline = with(ball_outline(center, radius), strands: radius > 0 ? 3 : 0)
    return Force((radius > 0 ? faded : flow.push) * strength, outline: outline, role: .wind)
}
