// Values to drive parameters with.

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
    return offset +
        amplitude * unit_wave(shape, part_of_cycle(at, frequency) + phase * (0.5 / pi))
}

// The product of two of these is exact in a float.
private fn leading_bits(x: float) => uintBitsToFloat(floatBitsToUint(x) & 0xfffff000)

// fract(seconds * rate), to a float's precision however late it is. For a rate that only a kernel
// has, the host cuts the time into pieces whose products lose nothing.
private fn part_of_cycle(seconds: float, rate: float) {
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

/// A blend of colours that are spread evenly from `by` 0 to 1. It holds the first and the last
/// outside that range.
fn palette(colors: [color], by: float) -> color {
    require(len(colors) > 0, "`palette` needs at least one colour")
    let place = by * (len(colors) - 1)
    var blend = colors[0]
    for i in 1..len(colors) {
        blend = mix(blend, colors[i], clamp(place - (i - 1)))
    }
    return blend
}

// Kronrod's seven-point rule on -1 to 1, and Lobatto's four-point rule, which shares its places.
private rule_places = [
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

private fn at_moment(signal: number, moment: float) {
    let moments = [moment, scene_time - time + moment, track_clock - time + moment]
    return bind(signal, [time, scene_time, track_clock], moments)
}

// `integral`, at no cost for a signal that is steady.
private fn summed_so_far(signal: float) {
    let varies = used(time, signal) || used(scene_time, signal) || used(track_clock, signal)
    return varies ? integral(signal) : signal * time
}

// The integral over a stretch of time, and whether the two rules agree on it.
private fn stretch_area(signal: number, from: float, to: float) {
    let half = (to - from) / 2
    var fine = at_moment(signal, from) * 0
    var rough = fine
    var size = fine
    for i in range(0, 7) {
        let value = at_moment(signal, from + half * (1 + rule_places[i]))
        fine += value * fine_weights[i]
        rough += value * rough_weights[i]
        size = max(size, abs(value))
    }
    return record(area: fine * half, is_sure: all(abs((fine - rough) * half) <= 1e-9 * size))
}

// How many of the widest stretches lie before a time.
private fn stretches_until(moment: float) {
    return moment <= 4096 ? 4 * moment : 16_384 * (1 + log(moment / 4096))
}

/// A number or vector that varies with time, summed from time 0 until now: a speed gives a
/// distance. It looks at the signal at least every 60ms, or past the first hour every 70,000th of
/// the time there. It closes in on each corner and jump that it finds, so that the integral of
/// `keys` is right to about eight digits.
fn integral(uniform signal: number) {
    let rising = signal * 1.0
    let way = time < 0 ? -1.0 : 1.0
    let end = abs(time)
    var total = at_moment(rising, 0) * 0
    var reached = 0.0
    var width = 0.25
    for tries in range(0, 1 << 21) {
        if reached >= end {
            break
        }
        let widest = max(0.25, reached / 16_384)
        let next = min(reached + width, end)
        let stretch = stretch_area(rising, way * reached, way * next)
        // A signal that is rough everywhere would never be sure, so the effort has a budget.
        let is_spent = tries > 4096 + 16 * stretches_until(reached) && width <= widest / 16
        if stretch.is_sure || is_spent {
            total += stretch.area
            reached = next
            width = min(2 * width, stretch.is_sure ? widest : widest / 16)
        } else {
            width /= 2
        }
    }
    return total
}
