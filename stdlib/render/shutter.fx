// Motion blur: the mean of the samples that the player draws of a frame.

import std.core.intrinsics (carried_over, input)
import std.render.region (pixel_index, region_size)
import std.render.request (is_aov_run, is_transparent, samples_per_frame)

/// The mean over a frame's samples so far, from the mean `before` and this sample's value. Light
/// that does not change keeps its bits. A run for the AOVs may come between two samples, and adds
/// nothing.
fn running_mean(before: number, here: number) {
    let sample = input("sample", 0)
    return sample > 0 ? before + (here - before) * (is_aov_run() ? 0 : 1 / (sample + 1)) :
        here
}

/// Averages light over a frame's samples, and gives the picture that `expose` makes of it. With
/// motion blur it keeps three floats a pixel between runs, or four with alpha.
fn accumulate_shutter(
    light: vec4, // an expression of `pixel_index`
    expose: function, // fn(mean): lists an array of its colour, one of its alpha, and a picture
) {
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
