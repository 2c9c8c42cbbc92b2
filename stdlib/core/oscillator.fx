// Periodic waves, whose phase stays exact however late it is.

import std.core.intrinsics (on_host)
import std.core.math (abs, floatBitsToUint, fract, pi, uintBitsToFloat)
import std.core.time (time)
import std.core.trigonometry (sin)

/// A wave about `offset` that repeats `frequency` times a second and reaches `amplitude` to each
/// side. Every shape is above `offset` for the first half of a cycle and below it for the second.
/// `phase` is the angle that it starts at. `at` may differ by particle. For a frequency that
/// changes, write `oscillator(at: integral(frequency))`.
fn oscillator(
    frequency: float = 1,
    amplitude: number = 1,
    offset: number = 0,
    phase: float = 0,
    shape: .sine | .triangle | .square | .saw,
    at: float = time,
) {
    return offset + amplitude * unit_wave(shape, cycle_phase(at, frequency) + phase * (0.5 / pi))
}

// The product of two of these is exact in a float.
private fn leading_bits(x: float) => uintBitsToFloat(floatBitsToUint(x) & 0xfffff000)

/// fract(seconds * rate), to a float's precision however late it is. For a rate that only a kernel
/// has, the host cuts the time into pieces whose products lose nothing.
fn cycle_phase(seconds: float, rate: float) {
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
