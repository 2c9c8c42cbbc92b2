// A Gaussian blur of any picture, at a cost that does not grow with its width.
//
// A narrow blur is a convolution along each axis. A wider one reduces the picture, down a pyramid,
// until it is narrow there; convolves that level with the variance that resampling does not supply;
// and enlarges it again. The host chooses the level, so only the passes on the way to it are run.
//
// Levels lie on the grid of the whole picture, so any part of it gives the same bits. Each has a
// border of texels that see only the picture's edge, so clamping a level extends that edge exactly.

import std.core.intrinsics (as_data)
import std.render.line_filters (bell)

// In standard deviations. The weight there is 3e-7, so even a light of 10,000 fades to black.
private cutoff = 5.5

// A level serves a blur whose standard deviation is at least this many of its texels.
private least_deviation = 1.5

// The log2 of each level's reduction from the one before. The coarser ones cost next to nothing
// however wide their kernels are, so they go in longer strides, which saves passes.
private pyramid_shifts = [2, 2, 3, 3, 3]

// In texels of the last level, and the most that the strides above leave to any other.
private most_deviation = 12

// A level has this many texels before those that cover the finer one, and one more after.
private border = 4

// The CPU's lanes lie within blocks of so many columns, and share what a whole block does.
private block_columns = 16

// A picture, or a level of it.
private record Source(
    read: function, // fn(at) => the light, where `at` is inside and counts from `origin`
    size: ivec2,
    origin: ivec2, // in the whole of its level
    has_alpha: bool,
)

// Half of a symmetric filter, from its middle outward.
private record Kernel(
    weight: function, // fn(tap) => a float
    taps: int,
)

// Resampling

// The filter between two levels is a Gaussian while the blur is narrow in the coarser. Beyond that
// the cubic B-spline, with two thirds of the taps, aliases as little.
private record Resampler(
    shift: int, // the log2 of the ratio of the levels
    is_spline: bool,
)

private resampler_variances = record(gaussian: 0.52, spline: 1 / 3)

private fn resampler_weight(x: float, is_spline: bool) {
    return is_spline ? bell(x) : exp(x * x * (-0.5 / resampler_variances.gaussian))
}

// In texels of the coarser level.
private fn resampler_reach(resampler: Resampler) => resampler.is_spline ? 2 : 3

// For a pixel of the finer level, the weights of the texels about it, which add up to 1. It gives
// fn(phase, tap), where `phase` counts pixels from the middle of the texel before, which is tap 2.
// Phases repeat along a row, so that a block of columns loads its weights side by side.
private fn resampler_weights(resampler: Resampler) {
    let factor = 1 << resampler.shift
    let weights = map((block_columns + factor, 6, 2), fn(at) {
        let place = ((at.x & (factor - 1)) + 0.5) * (1 / factor)
        let weight = fn(tap) => resampler_weight(tap - 2 - place, at.z == 1)
        var total = 0.0
        for tap in range(0, 6) {
            total += weight(tap)
        }
        return weight(at.y) / total
    })
    return fn(phase, tap) => weights[phase, tap, int(resampler.is_spline)]
}

// The same filter for reducing. Its weights add up to the ratio of the levels.
private fn resampler_kernel(resampler: Resampler) {
    let weight = resampler_weights(resampler)
    let shift = resampler.shift
    return Kernel(
        fn(tap) => weight(tap & ((1 << shift) - 1), 2 - (tap >> shift)),
        resampler_reach(resampler) << shift,
    )
}

// The level that a blur ends at

private record Step(
    resampler: Resampler, // into a level
    scale: int, // the pixels that one of its texels is wide
    is_taken: bool,
)

private fn step_to(deviation: float, scale: int, shift: int) {
    let resampler = Resampler(as_data(shift), deviation >= 2 * least_deviation * scale)
    return Step(resampler, scale, deviation >= least_deviation * scale)
}

private fn pyramid_steps(deviation: float) {
    let scale = fn(k) => 1 << sum([for j in 0..k + 1: pyramid_shifts[j]])
    return [for k in 0..len(pyramid_shifts): step_to(deviation, scale(k), pyramid_shifts[k])]
}

// A half-size level serves what is too narrow for the pyramid. Wider blurs skip it.
private fn half_step(deviation: float) {
    let step = step_to(deviation, 2, 1)
    return with(step, is_taken: step.is_taken && !pyramid_steps(deviation)[0].is_taken)
}

// What is left to do at the last level that is reached, and how far the whole blur reads.
private fn remainder(deviation: float) {
    var variance = deviation * deviation
    var scale = 1
    var reach = 0
    for step in flatten([half_step(deviation), pyramid_steps(deviation)]) {
        if step.is_taken {
            let own =
                step.resampler.is_spline ? resampler_variances.spline : resampler_variances.gaussian
            variance -= 2 * own * step.scale * step.scale
            scale = step.scale
            reach += 2 * resampler_reach(step.resampler) * step.scale
        }
    }
    let left = min(sqrt(variance) / scale, most_deviation)
    let texels = int(ceil(cutoff * left))
    return record(deviation: left, texels: texels, reach: reach + texels * scale)
}

// The middle tap is taken from both sides, so it has half its weight.
private fn gaussian_kernel(deviation: float, texels: int) {
    let falloff = -0.5 / max(deviation * deviation, 1e-4)
    let weights = map(int(ceil(cutoff * most_deviation)) + 1, fn(tap) {
        let weight = fn(i) => i == 0 ? 0.5 : exp(max(i * i * falloff, -60))
        var total = 0.0
        for i in range(0, texels + 1) {
            total += weight(i)
        }
        return weight(tap) / (2 * total)
    })
    return Kernel(fn(tap) => weights[tap], texels + 1)
}

// Passes

// The sum of `term(i)`. An alpha that may be left out has a loop of its own.
private fn sum_light(count: int, has_alpha: bool, term: function) {
    let total = fn(part) {
        var light = part(vec4(0))
        for i in range(0, count) {
            light += part(term(i))
        }
        return light
    }
    if surely(has_alpha) {
        return total(fn(light) => light)
    }
    return vec4(total(fn(light) => light.rgb), has_alpha ? total(fn(light) => light.a) : 0)
}

// For `map`. An alpha that is left out takes no memory.
private fn storing(read: function, has_alpha: bool) {
    return fn(at) {
        let light = read(at)
        return vec4(light.rgb, has_alpha ? light.a : 0)
    }
}

private fn reading(texels: array, like: Source) => with(like, read: fn(at) => texels[at])

// A kernel's two halves, which start at `before` and `after` of a line.
private fn convolve(line: function, before: int, after: int, kernel: Kernel, has_alpha: bool) {
    let pair = fn(tap) => (line(before - tap) + line(after + tap)) * kernel.weight(tap)
    return sum_light(kernel.taps, has_alpha, pair)
}

private fn convolve_column(source: Source, at: ivec2, gap: int, kernel: Kernel) {
    let line = fn(y) => source.read(ivec2(at.x, clamp(y, 0, source.size.y - 1)))
    return convolve(line, at.y - gap, at.y, kernel, source.has_alpha)
}

// About column `at.x + offset`. Clamping turns loads into gathers, so only the blocks that
// need it have it.
private fn convolve_row(source: Source, at: ivec2, offset: int, gap: int, kernel: Kernel) {
    let along = fn(column) {
        let line = fn(x) => source.read(ivec2(column(x), at.y))
        return convolve(line, at.x + offset - gap, at.x + offset, kernel, source.has_alpha)
    }
    let block = (at.x & -block_columns) + offset
    let is_inside = block >= kernel.taps && block + block_columns + kernel.taps <= source.size.x
    return is_inside ? along(fn(x) => x) : along(fn(x) => clamp(x, 0, source.size.x - 1))
}

private fn convolved(source: Source, kernel: Kernel, axes: enum) {
    let across = fn(at) => convolve_row(source, at, 0, 0, kernel)
    if axes == .across {
        return with(source, read: across)
    }
    let rows = map(source.size, storing(across, source.has_alpha))
    let before = axes == .down ? source : reading(rows, source)
    return with(source, read: fn(at) => convolve_column(before, at, 0, kernel))
}

// The texels of the next level along one axis, and the pixel just past the middle of the first.
private fn coarser(source: Source, axis: int, shift: int) {
    var level = source
    level.origin[axis] = (source.origin[axis] >> shift) - border
    level.size[axis] = ((source.size[axis] - 1) >> shift) + 2 * border + 2
    let middle = (level.origin[axis] << shift) + (1 << (shift - 1)) - source.origin[axis]
    return record(level: level, middle: middle)
}

private fn reduced_down(source: Source, kernel: Kernel, shift: int) {
    let next = coarser(source, 1, shift)
    let mean = fn(at) {
        let middle = ivec2(at.x, next.middle + (at.y << shift))
        return convolve_column(source, middle, 1, kernel) * (1 / (1 << shift))
    }
    let rows = map(next.level.size, storing(mean, source.has_alpha))
    return reading(rows, next.level)
}

// Filtering at every column and then picking some is faster than a gather for each tap.
private fn reduced_across(source: Source, kernel: Kernel, shift: int) {
    let next = coarser(source, 0, shift)
    let total = fn(at) => convolve_row(source, at, next.middle, 1, kernel)
    let sums = map((next.level.size.x << shift, source.size.y), storing(total, source.has_alpha))
    let mean = fn(at) => sums[at.x << shift, at.y] * (1 / (1 << shift))
    let texels = map(next.level.size, storing(mean, source.has_alpha))
    return reading(texels, next.level)
}

private fn reduced(source: Source, resampler: Resampler, axes: enum) {
    let kernel = resampler_kernel(resampler)
    let rows = axes == .across ? source : reduced_down(source, kernel, resampler.shift)
    return axes == .down ? rows : reduced_across(rows, kernel, resampler.shift)
}

// `level` at the pixels of `finer` along one axis. Its border has all that this reads.
private fn enlarged_along(level: Source, finer: Source, axis: int, resampler: Resampler) {
    let weight = resampler_weights(resampler)
    let reach = resampler_reach(resampler)
    let middle = coarser(finer, axis, resampler.shift).middle
    let texels = map(level.size, storing(level.read, level.has_alpha))
    let stride = axis == 0 ? 1 : level.size.x
    var larger = level
    larger.origin[axis] = finer.origin[axis]
    larger.size[axis] = finer.size[axis]
    return with(larger, read: fn(at) {
        let first = ((at[axis] - middle) >> resampler.shift) + 1 - reach
        let phase =
            (at[axis] & (block_columns - 1)) + (-middle & ((1 << resampler.shift) - 1))
        let start = axis == 0 ? at.y * level.size.x + first : first * level.size.x + at.x
        return sum_light(reach, level.has_alpha, fn(pair) {
            let index = start + 2 * pair * stride
            let tap = 3 - reach + 2 * pair
            return texels[index] * weight(phase, tap) +
                texels[index + stride] * weight(phase, tap + 1)
        })
    })
}

private fn enlarged(level: Source, finer: Source, resampler: Resampler, axes: enum) {
    let rows = axes == .down ? level : enlarged_along(level, finer, 0, resampler)
    return axes == .across ? rows : enlarged_along(rows, finer, 1, resampler)
}

private fn either(is_first: bool, first: Source, second: Source) {
    return with(first, read: fn(at) => is_first ? first.read(at) : second.read(at))
}

private fn blurred_along(source: Source, deviation: float, axes: .both | .across | .down) {
    let left = remainder(deviation)
    let kernel = gaussian_kernel(left.deviation, left.texels)
    let steps = pyramid_steps(deviation)
    var levels = [for k in 0..len(steps) + 1: source]
    for k in 0..len(steps) {
        levels[k + 1] = reduced(levels[k], steps[k].resampler, axes)
    }
    var result = convolved(levels[len(steps)], kernel, axes)
    for back in 0..len(steps) {
        let k = len(steps) - 1 - back
        let wide = enlarged(result, levels[k], steps[k].resampler, axes)
        result = either(steps[k].is_taken, wide, convolved(levels[k], kernel, axes))
    }
    let half = half_step(deviation)
    let small = convolved(reduced(source, half.resampler, axes), kernel, axes)
    return either(half.is_taken, enlarged(small, source, half.resampler, axes), result)
}

private componentwise fn bounded(deviation: float) => clamp(deviation, 0, 1e6)

/// How many pixels `gaussian_blur` reads to each side, and up and down: 5.5 to 9.3 standard
/// deviations.
fn gaussian_reach(deviation: vec2) -> ivec2 {
    return (remainder(bounded(deviation.x)).reach, remainder(bounded(deviation.y)).reach)
}

/// A picture blurred by a Gaussian, as a function of the pixel. Its edges extend outward.
///
/// If the picture is a part of a larger one, its pixels have the bits of the whole's, except within
/// `gaussian_reach` of an edge that the two do not share. A narrow blur costs a pass over the
/// picture, and a wide one five over each of up to five smaller ones. A vec2 blurs each axis in
/// turn, which costs more. A deviation over about 100,000 is taken as that.
fn gaussian_blur(
    light: function, // fn(at) => a premultiplied vec4; `at` counts from the top left, and is inside
    size: ivec2, // in pixels
    uniform deviation: float | vec2, // the standard deviation, in pixels
    origin: ivec2 = 0, // where the picture lies in a larger one
    has_alpha: bool = true, // fixed for a run; without it alpha is not blurred, and comes out as 0
) -> function {
    let source = Source(light, size, origin, has_alpha)
    let own = bounded(deviation)
    if type_of(deviation) == "float" {
        return blurred_along(source, own, .both).read
    }
    let across = map(size, storing(blurred_along(source, own.x, .across).read, has_alpha))
    return blurred_along(reading(across, source), own.y, .down).read
}
