// Clocks.

/// Seconds: from the scene's start in `scene`, from the shot's start in a `shot`, and a
/// simulation's own source time in its inputs.
time = signal(0.0, .time, "`time` has a value in what `scene`, `shot` and `simulate` are given")

/// Seconds from the scene's start, wherever it is used.
scene_time =
    signal(0.0, .time, "a simulation runs on its own clock, whatever shows it; use `time` in it")

/// The seconds that one step of a simulation covers: its `pace` over its `rate`. For a particle
/// that is born within the step, it is what remains of them.
dt = signal(0.0, .time, "`dt` has a value in the forces of a simulation")

/// The clock of every track: the scene's time, but a simulation's source time in its inputs.
track_clock = signal(0.0, .time, "a track plays in what `scene` or `simulate` is given")

fn bind_time(signal: number, moment: float) {
    let moments = [moment, scene_time - time + moment, track_clock - time + moment]
    return bind(signal, [time, scene_time, track_clock], moments)
}
