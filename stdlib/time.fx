// Clocks, and values that follow them.

/// Seconds: from the scene's start in `scene`, from the shot's start in a `shot`, and a
/// simulation's own source time in its inputs.
time = signal(0.0, .time, "`time` has a value in what `scene`, `shot` and `simulate` are given")

/// Seconds from the scene's start, wherever it is used.
scene_time = signal(
    0.0,
    .time,
    "a simulation runs on its own clock, whatever shows it; use `time` in it",
)

/// The seconds that one step of a simulation covers: its `pace` over its `rate`.
dt = signal(0.0, .time, "`dt` has a value in the forces of a simulation")

private fn ease_code(ease: none | .ease_in | .ease_out | .ease_in_out) {
    return ease == none ? 0 : ease == .ease_in ? 1 : ease == .ease_out ? 2 : 3
}

private fn eased(u: float, code: int) {
    let both = u * u * (3 - 2 * u)
    return code == 1 ? u * u : code == 2 ? 1 - (1 - u) * (1 - u) : code == 3 ? both : u
}

private record Key(time: float, value: number, ease: int)

private fn catmull_rom(a: number, b: number, c: number, d: number, u: float) {
    return b + 0.5 * u * (c - a + u * (2 * a - 5 * b + 4 * c - d + u * (3 * (b - c) + d - a)))
}

/// A number, vector or colour that passes through each key, written `time: value`, and holds the
/// first and last outside them. `2s ease_in: 3` reshapes the stretch that starts at that key; the
/// eases are ease_in, ease_out and ease_in_out. `at` may differ by particle.
fn keys(frames: keyed, curve: .linear | .bezier | .catmull_rom | .hold, at: float = time) {
    require(len(frames) > 0, "`keys` needs at least one key", help: "write `keys(0s: 1, 2s: 3)`")
    let all_keys = [for frame in frames: Key(frame.time, frame.value * 1.0, ease_code(frame.ease))]
    let times = [for key in all_keys: key.time]
    let values = [for key in all_keys: key.value]
    let last = len(frames) - 1
    for i in 0..len(frames) - 1 {
        require(times[i] <= times[i + 1],
            "the key at ", times[i + 1], "s comes after the one at ", times[i], "s",
            help: "list the keys in order of time")
    }
    let i = last_not_after(times, at)
    if curve == .hold {
        return values[i]
    }
    let next = min(i + 1, last)
    let span = times[next] - times[i]
    let u = eased(span > 0 ? clamp((at - times[i]) / span) : 0, [for key in all_keys: key.ease][i])
    if curve == .catmull_rom {
        let beyond = values[min(i + 2, last)]
        return catmull_rom(values[max(i - 1, 0)], values[i], values[next], beyond, u)
    }
    return values[i] + (values[next] - values[i]) * (curve == .bezier ? u * u * (3 - 2 * u) : u)
}
