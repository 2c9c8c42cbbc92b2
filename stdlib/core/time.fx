// The signals that tell the time.

/// The time in seconds, on the clock of whatever it is given to.
/// In `scene` it counts from the scene's start, and in a `shot` from the shot's. In what `simulate`
/// is given, it is the simulation's own source time. It has no value inside a function that is
/// called later: give it to a `Solver` in `settings`, and in a `state` use step / rate.
///
/// Example: points(swarm, size: 2 + sin(time))
time = signal(0.0, .time, "`time` has a value in scenes, shots and forces; see `fxc --ops time`")

/// The seconds since the scene's start, in any shot. A simulation cannot use it.
///
/// Example: points(swarm, color: mix(#ffffff, #ff8040, clamp(scene_time / 60s)))
scene_time =
    signal(0.0, .time, "a simulation runs on its own clock, whatever shows it; use `time` in it")

/// The seconds that one step of a simulation covers: its `pace` over its `rate`.
/// For a particle that is born within the step, it is what remains of them.
///
/// Example: miles = attribute(0.0); odometer = update(miles, miles + particle.speed * dt)
dt = signal(
    0.0,
    .time,
    "`dt` has a value in forces and feedback; a solver has `input.dt`, and a `state` 1 / rate",
)

/// The seconds by which sound plays: the scene's time, or in a simulation its source time.
track_clock = signal(0.0, .time, "a track plays in what `scene` or `simulate` is given")

/// True in what a simulation reads, which sees the warm-up of others before time 0.
sees_warmups = signal(false, .fixed, optional: true)

/// True in what `simulate` is given, which knows no frame.
is_read_by_simulation = signal(false, .fixed, optional: true)

/// An expression as it is when `time` is `moment`, with the other clocks shifted to match.
fn bind_time(subject: number, moment: float) {
    let moments = [moment, scene_time - time + moment, track_clock - time + moment]
    return bind(subject, [time, scene_time, track_clock], moments)
}
