// The strokes of particles that swim.

import std.core.integral (integrate_if_varying)
import std.core.intrinsics (is_on_host)
import std.core.morph (bind_scene_time)
import std.core.oscillator (cycle_phase)
import std.core.time (bind_time)
import std.sim.particle (particle)
import std.layers.particle_set (ParticleClock)

// In seconds. An age under this is good to a ten-thousandth of one.
private short_life = 1024

/// How far `particle` is through a stroke, from 0 to 1, at `rate` strokes a simulated second.
///
/// The clock counts the strokes, since an age loses its fraction as it grows. A
/// particle's own rate may change, and then its stroke jumps by as much as the count has grown; so
/// there a short life counts for itself.
fn stroke_cycle(clock: ParticleClock, rate: float) -> float {
    let since_start = fn(each_step) => bind_time(each_step, 0) * clock.first_step +
        integrate_if_varying(each_step * clock.rate)
    if is_on_host(bind_scene_time(rate, 0)) {
        return fract(since_start(rate * clock.dt))
    }
    let is_brief = particle.lifetime > 0 && particle.lifetime < short_life
    return is_brief ? fract(particle.age * rate) : cycle_phase(since_start(clock.dt), rate)
}
