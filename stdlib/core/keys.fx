// Keyframe animation.

import std.core.list (binary_search)
import std.core.math (clamp, max, min, mix)
import std.core.time (time)

/// The two inner control points of a Bezier ease, as `handles` gives them.
record Handles(
    leaving: vec2, // (part of the time, part of the change), near the key before
    arriving: vec2, // the same, near the key after
)

/// A custom ease for one key: the cubic Bezier curve from (0, 0) to (1, 1) with these two handles.
/// x is the part of the time, and y the part of the change. A y outside 0..1 overshoots.
///
/// Example: keys(0s handles(0.2, 0, 0.4, 1): 0, 2s: 100)
fn handles(x1: float in 0..1, y1: float, x2: float in 0..1, y2: float) -> Handles {
    return Handles((x1, y1), (x2, y2))
}

private fn bezier_point(handles: Handles, t: float) {
    return 3 * t * (1 - t) * mix(handles.leaving, handles.arriving, t) + t * t * t
}

// x never falls along the curve, so bisection finds it, and a time of 0 gives exactly 0.
private fn ease_by_handles(handles: Handles, u: float) {
    var t = 0.0
    var step = 0.5
    for iteration in range(0, 44) {
        t = bezier_point(handles, t + step).x < u ? t + step : t
        step *= 0.5
    }
    return bezier_point(handles, t).y
}

// An ease as an int, so that it can be picked by an index that varies.
private fn ease_code(ease: none | .ease_in | .ease_out | .ease_in_out | Handles) {
    return ease == none ? 0 :
        ease == .ease_in ? 1 :
        ease == .ease_out ? 2 :
        ease == .ease_in_out ? 3 :
        4
}

private fn apply_ease(u: float, code: int) {
    let both = u * u * (3 - 2 * u)
    return code == 1 ? u * u : code == 2 ? 1 - (1 - u) * (1 - u) : code == 3 ? both : u
}

private record Key(time: float, value: number, ease: int)

/// The Catmull-Rom spline through four values, from b at u = 0 to c at u = 1.
///
/// Example: keys.catmull_rom(0, 10, 20, 30, 0.5) // is 15
fn catmull_rom(a: number, b: number, c: number, d: number, u: float) {
    return b +
        0.5 * u * (c - a + u * (2 * a - 5 * b + 4 * c - d + u * (3 * (b - c) + d - a)))
}

/// A number, vector or colour that passes through keyframes, each written `time: value`.
/// It holds the first and last values outside them. `2s ease_in: 3` reshapes the stretch that
/// starts at that key; the eases are ease_in, ease_out, ease_in_out and `handles(...)`. The `curve`
/// then applies: .bezier comes to rest at each key, .catmull_rom flows through them, and .hold
/// steps.
///
/// Example: orbit(distance: keys(0s ease_out: 400, 2s: 200, 6s: 240))
fn keys(
    frames: keyed, // in order of time
    curve: .linear | .bezier | .catmull_rom | .hold,
    at: float = time, // where the keys are read; it may differ by particle
) {
    require(len(frames) > 0, "`keys` needs at least one key", help: "write `keys(0s: 1, 2s: 3)`")
    return interpolate_keys(frames, curve, at)
}

/// What `keys` gives, for keyframes that are in a list.
fn interpolate_keys(
    frames: list, // one or more of record(time, ease, value), as a `keyed` parameter collects them
    curve: .linear | .bezier | .catmull_rom | .hold,
    at: float,
) {
    let all_keys = [
        for frame in frames: Key(frame.time, frame.value * 1.0, ease_code(frame.ease))
    ]
    let times = [for key in all_keys: key.time]
    let values = [for key in all_keys: key.value]
    let last = len(frames) - 1
    for i in 0..len(frames) - 1 {
        require(
            times[i] <= times[i + 1],
            "the key at ",
            times[i + 1],
            "s comes after the one at ",
            times[i],
            "s",
            help: "list the keys in order of time",
        )
    }
    let i = binary_search(times, at)
    if curve == .hold {
        return values[i]
    }
    let next = min(i + 1, last)
    let span = times[next] - times[i]
    let code = [for key in all_keys: key.ease][i]
    var u = apply_ease(span > 0 ? clamp((at - times[i]) / span) : 0, code)
    if len([for key in all_keys if key.ease == 4: key]) > 0 && code == 4 {
        let shapes = [
            for key in frames: type_of(key.ease) == "Handles" ? key.ease : Handles(0, 1)
        ]
        u = ease_by_handles(shapes[i], u)
    }
    if curve == .catmull_rom {
        let beyond = values[min(i + 2, last)]
        return catmull_rom(values[max(i - 1, 0)], values[i], values[next], beyond, u)
    }
    return values[i] +
        (values[next] - values[i]) * (curve == .bezier ? u * u * (3 - 2 * u) : u)
}
