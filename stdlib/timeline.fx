// The timeline: which shot a frame shows, at what times, and what it is blended with.

// Times this close count as the same, so that rounding never moves a cut by a frame.
private time_margin = 1e-9

// A frame's shot and the scene time of the sample being drawn. In a transition, `from` is the shot
// before and `blend` is under 1; otherwise they are -1 and 1.
private record Cue(shot: int, now: float, from: int, blend: float)

// When each shot starts, and then when the last ends.
private fn shot_starts(durations: list) => running_sums([for each in durations: max(each, 0)])

// The cue of a frame with this midpoint. `windows` are the times that the transitions ask for.
private fn cue_at(durations: list, windows: list, midpoint: float, sample: float) {
    let starts = shot_starts(durations)
    var shot = -1
    var before = -1
    for i in 0..len(durations) {
        let has_begun = durations[i] > 0 && (shot < 0 || midpoint >= starts[i] - time_margin)
        before = has_begun ? shot : before
        shot = has_begun ? i : shot
    }
    shot = max(shot, 0)
    let window = min(windows[shot], durations[shot])
    let passed = max(midpoint - starts[shot], 0)
    let is_blended = before >= 0 && passed < window - time_margin
    let now = clamp(sample, starts[shot], starts[shot + 1])
    return Cue(shot, now, is_blended ? before : -1, is_blended ? passed / window : 1)
}

// The player names a frame's midpoint and draws each of its samples in turn. Without a midpoint it
// asks for one instant, which is not held to the film's length.
private fn current_cue(durations: list, windows: list) {
    let midpoint = input("midpoint", -1)
    let cue = cue_at(durations, windows, midpoint < 0 ? scene_time : midpoint, scene_time)
    return with(cue, now: midpoint < 0 ? scene_time : cue.now)
}

private fn samples_per_frame() => input("samples", 1, .fixed)

private fn is_last_sample() => input("sample", 0) >= samples_per_frame() - 1

// Light that does not change keeps its bits. A probe's run may come between two samples.
private fn running_mean(before: number, here: number) {
    let sample = input("sample", 0)
    return sample > 0 ? before + (here - before) * (is_probing() ? 0 : 1 / (sample + 1)) :
        here
}

// `light` is an expression of `pixel_index`. `expose(mean)` is given its mean over the frame's
// samples so far. It lists an array of that colour, one of that alpha, and the picture, which this
// gives.
private fn over_shutter(light: vec4, expose: function) {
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
