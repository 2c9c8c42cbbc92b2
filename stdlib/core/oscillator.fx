// Periodic waves, whose phase stays exact however late it is.

import std.core.intrinsics (on_host)
import std.core.math (abs, floatBitsToUint, fract, pi, uintBitsToFloat)
import std.core.time (time)
import std.core.trigonometry (sin)

/// A value that swings to and fro: a sine, triangle, square or saw wave.
/// Every shape is above `offset` for the first half of a cycle, and below it for the second. For a
/// frequency that changes, write `oscillator(at: integral(frequency))`.
///
/// Example: points(swarm, size: oscillator(frequency: 2, amplitude: 1, offset: 3))
fn oscillator(
    frequency: float = 1, // cycles a second
    amplitude: number = 1, // how far it reaches to each side
    offset: number = 0, // the value that it swings about
    phase: float = 0, // the angle that it starts at, in radians
    shape: .sine | .triangle | .square | .saw,
    at: float = time, // in seconds; it may differ by particle
) {
    return offset + amplitude * unit_wave(shape, cycle_phase(at, frequency) + phase * (0.5 / pi))
}

// The top 12 bits of a float's significand. The product of two of these is exact in a float.
private fn leading_bits(x: float) => uintBitsToFloat(floatBitsToUint(x) & 0xfffff000)

/// fract(seconds * rate), to a float's precision however late it is.
/// For a rate that only a kernel has, the host cuts the time into pieces whose products are exact.
fn cycle_phase(seconds: float, rate: float) -> float {
    return on_host(fract(seconds * rate), otherwise: fn() {
        let first = leading_bits(seconds)
        let second = leading_bits(seconds - first)
        let high = leading_bits(rate)
        let whole = fract(first * high) + fract(first * (rate - high)) + fract(second * high)
        return fract(whole + (second * (rate - high) + (seconds - first - second) * rate))
    })
}

private fn unit_wave(shape: enum, cycles: float) -> float {
    if shape == .sine {
        return sin(2 * pi * cycles)
    }
    if shape == .triangle {
        return 1 - 4 * abs(fract(cycles + 0.25) - 0.5)
    }
    return shape == .saw ? 2 * fract(cycles + 0.5) - 1 : fract(cycles) < 0.5 ? 1.0 : -1.0
}
