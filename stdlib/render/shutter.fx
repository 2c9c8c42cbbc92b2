// Motion blur: the mean of the samples that the player draws of a frame.

import std.core.intrinsics (carried_over, input)
import std.render.region (pixel_index, region_size)
import std.render.request (is_aov_run, is_transparent, samples_per_frame)

/// Light that does not change keeps its bits. A probe's run may come between two samples.
fn running_mean(before: number, here: number) {
    let sample = input("sample", 0)
    return sample > 0 ? before + (here - before) * (is_aov_run() ? 0 : 1 / (sample + 1)) :
        here
}

/// `light` is an expression of `pixel_index`. `expose(mean)` is given its mean over the frame's
/// samples so far. It lists an array of that colour, one of that alpha, and the picture, which this
/// gives.
fn accumulate_shutter(light: vec4, expose: function) {
    let is_blurred = samples_per_frame() > 1
    let nothing = map(region_size, fn(at) => record(color: vec3(0), alpha: 0.0))
    let means = carried_over(is_blurred, nothing.color, fn(colors) {
        let rest = carried_over(is_blurred && is_transparent(), nothing.alpha, fn(alphas) {
            let alpha = is_transparent() ? running_mean(alphas[pixel_index], light.a) : 1
            let arrays = expose(vec4(running_mean(colors[pixel_index], light.rgb), alpha))
            return [arrays[1], [arrays[0], arrays[2]]]
        })
        return rest
    })
    return means
}
