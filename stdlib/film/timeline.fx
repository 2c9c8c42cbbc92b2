// The timeline: which shot a frame shows, at what times, and what it is blended with.

import std.core.intrinsics (input)
import std.core.list (prefix_sums)

// Times this close count as the same, so that rounding never moves a cut by a frame.
private time_margin = 1e-9

/// Where a frame is on the timeline.
record Cue(
    shot: int, // the one on show, from 0
    now: float, // the scene time of the sample being drawn, in seconds
    from: int, // in a transition, the shot before; else -1
    blend: float, // in a transition, how far it has gone, from 0 up to 1; else 1
)

/// The second at which each shot starts, and then that at which the last ends.
fn shot_starts(durations: [float]) => prefix_sums([for each in durations: max(each, 0)])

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

// The middle of the frame being drawn, or under 0 if the player asks for one instant.
private fn frame_midpoint() => input("midpoint", -1)

/// A time in the scene that is the same for all the samples of a frame.
fn frame_moment() -> float => frame_midpoint() < 0 ? scene_time : frame_midpoint()

/// The Cue of the sample at `scene_time`.
///
/// The player names a frame's midpoint, which chooses the shot, and draws each of the frame's
/// samples in turn. Without a midpoint it asks for one instant, which is not held to the film's
/// length.
fn current_cue(
    durations: [float], // of the shots, in seconds
    windows: [number], // the seconds that each one's transition asks for
) -> Cue {
    let cue = cue_at(durations, windows, frame_moment(), scene_time)
    return with(cue, now: frame_midpoint() < 0 ? scene_time : cue.now)
}
