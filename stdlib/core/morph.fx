// Morphs: the way from one value to another of the same structure.

import std.core.time (scene_time, time, track_clock)

// What is `blend` of the way from one value to another, or none if they differ in more than numbers
// that the host has. Each number that the scene wrote moves as a whole.
private fn morphed(from, to, uniform blend: float)

// The number itself, which `morphed` now moves as a whole.
private fn as_written(value: number)

/// True in a morph between shots whose code differs only because each was made for its own values.
/// Such code should then be the kind that serves any value.
is_morphing = signal(false, .fixed, optional: true)

/// What is `blend` of the way between two things, or none if they differ in structure.
fn morph_between(from, to, blend: float) {
    let tried = fn(is_general) {
        let ends = bind([from, to], is_morphing, is_general)
        return morphed(ends[0], ends[1], blend)
    }
    let special = tried(false)
    return special != none ? special : tried(true)
}

fn bind_scene_time(subject, moment: float, start: float = 0) {
    let clocks = [as_written(moment - start), as_written(moment), moment]
    return bind(subject, [time, scene_time, track_clock], clocks)
}
