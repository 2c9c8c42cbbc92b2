// Sound from files, and signals that follow it.
//
// A track is measured at compile time, a hundred times a second, in quarter octaves from 20 Hz.
// `power_below[edge, moment]` is the power under each edge of those bands, where the track's
// loudest stretch has 1 in all. `peaks[high, low]` is the most that is ever between two edges.
// A band whose peak is under `least_peak` is mere noise. `onsets[moment]` is the strength of what
// begins then. Band edges and smoothing are applied here, so they are values like any other.

import std.core.exponential (log2, sqrt)
import std.core.math (abs, ceil, clamp, floor, max, min, mix)
import std.core.time (track_clock)

// `record(duration, least_peak, power_below, peaks, onsets)`: see stdlib/audio.fx.
private fn read_audio(file: string)

// `record(rate, samples)`: a word an instant, with 16 signed bits of the left and then the right.
private fn read_samples(file: string)

private moments_per_second = 100
private lowest_frequency = 20
private bands_per_octave = 4
private band_count = 40

/// A sound file as `audio` places it. `duration` is the whole file's, and `levels` is what the
/// compiler measured.
record Track(
    file: string,
    start: float,
    fade_in: float,
    fade_out: float,
    duration: float,
    levels: record,
)

/// The sound in a file that FFmpeg decodes, such as a WAV, MP3, FLAC, Ogg or M4A, which is looked
/// for beside the scene and then in each -I folder. The scene begins `start` into it, so a negative
/// `start` delays it. It fades in over the first `fade_in` that is heard, and out over its own last
/// `fade_out`. Its signals follow the scene's time, and in a simulation its source time.
fn audio(
    file: string,
    fixed start: float = 0s,
    fixed fade_in: float = 0s in 0..unbounded,
    fixed fade_out: float = 0s in 0..unbounded,
) -> Track {
    let levels = read_audio(file)
    return Track(file, start, fade_in, fade_out, levels.duration, levels)
}

/// What the pack keeps of the scene's track: libfx applies the rest to `samples` as it reads them.
fn track_playback(track: Track | none) {
    if track == none {
        return record(playback: none, samples: none)
    }
    let read = read_samples(track.file)
    let playback = (read.rate, track.start, track.fade_in, track.fade_out)
    return record(playback: playback, samples: read.samples)
}

private fn fade_gain(elapsed: float, fade: float) => fade > 0 ? clamp(elapsed / fade) : 1

private fn track_gain(track: Track) {
    let at = track.start + track_clock
    let heard = at - max(track.start, 0)
    return fade_gain(heard, track.fade_in) * fade_gain(track.duration - at, track.fade_out)
}

private fn track_moment(track: Track) {
    return clamp(track.start + track_clock, -1e5, 1e5) * moments_per_second
}

// `value(edge)`, between whole edges.
private fn interpolate_edges(edge: float, value: function) {
    let below = min(int(edge), band_count - 1)
    return mix(value(below), value(below + 1), edge - below)
}

// The amplitude between two edges, over a triangular window about now, as a part of its peak.
private fn level_between(track: Track, low: float, high: float, smoothing: float) {
    let levels = track.levels
    let now = track_moment(track)
    let reach = clamp(smoothing * moments_per_second, 1, 1000)
    var power = 0.0
    var weights = 0.0
    for moment in range(int(ceil(now - reach)), int(floor(now + reach)) + 1) {
        let weight = max(reach - abs(moment - now), 0)
        let below = fn(edge) => levels.power_below[edge, moment]
        power += (interpolate_edges(high, below) - interpolate_edges(low, below)) * weight
        weights += weight
    }
    let peak = interpolate_edges(
        low,
        fn(row) => interpolate_edges(high, fn(column) => levels.peaks[column, row]),
    )
    return sqrt(clamp(power / (weights * max(peak, levels.least_peak)))) * track_gain(track)
}

/// How loud a track is now: its amplitude (RMS) averaged over about `smoothing`, from 0 in silence
/// to 1 at its loudest. Half the amplitude gives 0.5. The average is centred on now, so it does
/// not lag.
fn loudness(track: Track, smoothing: float = 50ms in 0..10s) -> float {
    return level_between(track, 0, band_count, smoothing)
}

private fn band_edge(hertz: float) {
    return min(log2(max(hertz / lowest_frequency, 1)) * bands_per_octave, band_count)
}

/// Like `loudness`, for the frequencies from `low` to `high`, in hertz. It is 1 where that band is
/// at its own loudest, so treble moves as far as bass; but a band that stays 40 dB under the whole
/// track stays near 0. Bands are resolved to a quarter of an octave, and to about 40 Hz.
fn band(
    track: Track,
    low: float in 0..unbounded,
    high: float in 0..unbounded,
    smoothing: float = 50ms in 0..10s,
) -> float {
    require(low <= high, "a band runs upward, but this one is from ", low, " to ", high, " Hz")
    return level_between(track, band_edge(low), band_edge(max(low, high)), smoothing)
}

/// Jumps where a note or a hit begins, to 1 for the track's strong ones and less for the others,
/// and falls back to 0 over `decay`.
fn onset(track: Track, decay: float = 250ms in 0..10s) -> float {
    let now = track_moment(track)
    let reach = clamp(decay * moments_per_second, 1, 1000)
    var level = 0.0
    for moment in range(int(ceil(now - reach)), int(floor(now + 1e-6)) + 1) {
        let left = clamp(1 - (now - moment) / reach)
        level = max(level, track.levels.onsets[moment] * left * left)
    }
    return level * track_gain(track)
}
