// Sound from files, and values that follow it.
//
// A track is measured at compile time, a hundred times a second, in 40 bands of a quarter octave
// from 20 Hz. Band edges and smoothing are applied here, so they are values like any other.

import std.core.exponential (log2, sqrt)
import std.core.math (abs, ceil, clamp, floor, max, min, mix)
import std.core.time (track_clock)

// The fields of `AudioLevels`, and the file's `duration`.
private fn read_audio(file: string)

// `record(rate, samples)`, as in `TrackPlayback`.
private fn read_samples(file: string)

private moments_per_second = 100
private lowest_frequency = 20
private bands_per_octave = 4
private band_count = 40

/// What the compiler measures of a sound file.
/// A moment is a hundredth of a second, and edge k is the frequency 20 * 2^(k / 4) Hz. Power is
/// scaled so that the track's loudest stretch has 1 in all.
record AudioLevels(
    least_peak: float, // a band whose peak power is under this is mere noise
    power_below: array, // [edge, moment]: the power under that edge, a float
    peaks: array, // [high, low]: the most power that is ever between two edges, a float
    onsets: array, // [moment]: the strength of what begins then, a float
)

/// A sound file, placed in time by `audio`.
record Track(
    file: string,
    start: float, // the seconds into the file at which the scene begins
    fade_in: float, // seconds
    fade_out: float, // seconds
    duration: float, // of the whole file, in seconds
    levels: AudioLevels, // what `loudness`, `band` and `onset` read
)

/// The sound in a file, for a scene to play and for `loudness`, `band` and `onset` to follow.
/// It may be anything that FFmpeg decodes, such as a WAV, MP3, FLAC, Ogg or M4A. Those three follow
/// the scene's time, and in a simulation its source time.
///
/// Example: song = audio("song.wav", fade_out: 0.5s); film = scene([shot(8s)], audio: song)
fn audio(
    file: string, // looked for beside the scene, and then in each -I folder
    fixed start: float = 0s, // the scene begins this far into it; a negative start delays it
    fixed fade_in: float = 0s in 0..unbounded, // over the first that is heard
    fixed fade_out: float = 0s in 0..unbounded, // over the file's own end
) -> Track {
    let read = read_audio(file)
    let levels = AudioLevels(read.least_peak, read.power_below, read.peaks, read.onsets)
    return Track(file, start, fade_in, fade_out, read.duration, levels)
}

/// What a pack keeps of the scene's track. The player applies `playback` as it reads `samples`.
record TrackPlayback(
    playback: vec4 | none, // (samples a second, start, fade_in, fade_out)
    samples: array | none, // of uints: 16 signed bits of the left channel, and then of the right
)
/// A track's samples and timing, for the pack. Without a track, both are none.
fn track_playback(track: Track | none) -> TrackPlayback {
    if track == none {
        return TrackPlayback(none, none)
    }
    let read = read_samples(track.file)
    return TrackPlayback((read.rate, track.start, track.fade_in, track.fade_out), read.samples)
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

/// How loud a track is now, from 0 in silence to 1 at its loudest.
/// It is the RMS amplitude, so half the amplitude gives 0.5. It is averaged over about `smoothing`,
/// centred on now, so it does not lag.
///
/// Example: points(swarm, size: 2 + 6 * loudness(audio("song.wav")))
fn loudness(track: Track, smoothing: float = 50ms in 0..10s) -> float {
    return level_between(track, 0, band_count, smoothing)
}

private fn band_edge(hertz: float) {
    return min(log2(max(hertz / lowest_frequency, 1)) * bands_per_octave, band_count)
}

/// How loud a band of a track's frequencies is now, from 0 to 1 at that band's own loudest.
/// So treble moves as far as bass; but a band that stays 40 dB under the whole track stays near 0.
/// Bands are resolved to a quarter of an octave, and to about 40 Hz.
///
/// Example: turbulence(strength: 80 * band(audio("song.wav"), low: 40, high: 160))
fn band(
    track: Track,
    low: float in 0..unbounded, // hertz
    high: float in 0..unbounded, // hertz
    smoothing: float = 50ms in 0..10s, // the RMS amplitude is averaged over about this long
) -> float {
    require(low <= high, "a band runs upward, but this one is from ", low, " to ", high, " Hz")
    return level_between(track, band_edge(low), band_edge(max(low, high)), smoothing)
}

/// A pulse that jumps up where a note or a hit begins, and falls back to 0 over `decay`.
/// It reaches 1 for the track's strong onsets, and less for the others.
///
/// Example: points(swarm, color: mix(#4060ff, #ffffff, onset(audio("song.wav"))))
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
