// The timeline: which shot a frame shows, at what times, and what it is blended with.

import std.core.intrinsics (input)
import std.core.list (prefix_sums)

// Times this close count as the same, so that rounding never moves a cut by a frame.
private time_margin = 1e-9

/// A frame's shot and the scene time of the sample being drawn. In a transition, `from` is the shot
/// before and `blend` is under 1; otherwise they are -1 and 1.
record Cue(shot: int, now: float, from: int, blend: float)

/// When each shot starts, and then when the last ends.
fn shot_starts(durations: list) => prefix_sums([for each in durations: max(each, 0)])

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

/// The player names a frame's midpoint and draws each of its samples in turn. Without a midpoint it
/// asks for one instant, which is not held to the film's length.
fn current_cue(durations: list, windows: list) {
    let midpoint = input("midpoint", -1)
    let cue = cue_at(durations, windows, midpoint < 0 ? scene_time : midpoint, scene_time)
    return with(cue, now: midpoint < 0 ? scene_time : cue.now)
}
