// Converts a video's coded colours to linear light with sRGB's primaries.

import std.core.exponential (exp, exp2, log2, pow)
import std.core.math (max)
import std.core.srgb (decode_srgb_level)
import std.core.vector (dot, max_abs_component)

/// The transfer functions of video, by the numbers that the compiler gives them.
video_transfers = [.srgb, .linear, .hlg, .pq]

/// How a video's samples stand for colours.
record VideoColor(
    matrix: [vec4], // coded red, green and blue: each is a row times (the three samples, 1)
    gamut: [vec3], // the rows that give sRGB's linear light from its own
    alpha: vec2, // opacity is sample * x + y
    transfer: int, // an index into `video_transfers`
    siting: vec2, // where chroma lies among the pixels that share it, from 0 to 1
    is_wide: bool, // whether its primaries differ from sRGB's
    is_deep: bool, // whether its samples have more than 8 bits
    is_premultiplied: bool,
)

// In candelas a square metre: BT.2408's white of graphics, and the display that HLG is shown on.
private reference_white = 203
private hlg_peak = 1000

// BT.2100's inverse OETF, from 0 to 1.
private componentwise fn decode_hlg(signal: float) {
    let bright = (exp((signal - 0.55991073) * (1 / 0.17883277)) + 0.28466892) * (1 / 12)
    return signal <= 0.5 ? signal * signal * (1 / 3) : bright
}

// BT.2100's EOTF, in candelas a square metre.
private componentwise fn decode_pq(signal: float) {
    let root = exp2(log2(max(signal, 1e-9)) * (1 / 78.84375))
    let ratio = (root - 0.8359375) / (18.8515625 - 18.6875 * root)
    return ratio > 0 ? 10_000 * exp2(log2(ratio) * (1 / 0.1593017578125)) : 0
}

// The steps in a transfer function's table: twice as many as 12-bit video has.
private transfer_steps = 8192

private fn transfer_curve(transfer: .srgb | .linear | .hlg | .pq, signal: float) {
    if transfer == .hlg {
        // The display's gamma is applied to each channel, as FFmpeg's zscale does by default.
        return pow(decode_hlg(signal), 1.2) * (hlg_peak / reference_white)
    }
    if transfer == .pq {
        return decode_pq(signal) * (1 / reference_white)
    }
    return transfer == .linear ? signal : decode_srgb_level(signal * 255)
}

// Light above this is brought under 1, with its hue.
private highlight_knee = 0.6

private fn soften_highlights(light: vec3) {
    let over = max(max_abs_component(light) - highlight_knee, 0)
    let room = 1 - highlight_knee
    return light * ((highlight_knee + room * over / (room + over)) / (highlight_knee + over))
}

/// The linear light of a video's coded red, green and blue, which are from 0 to 1.
/// It reads the transfer function from an array of 8,193 floats, which is made once.
fn decode_video_color(
    coded: vec3,
    color: VideoColor,
    highlights: .keep | .soften, // .soften rolls off those of HLG and PQ below 1
) -> vec3 {
    let transfer = video_transfers[color.transfer]
    let curve = map(transfer_steps + 1, fn(i) => transfer_curve(transfer, i / transfer_steps))
    let steps = ivec3(coded * transfer_steps + 0.5)
    var light = (curve[steps.x], curve[steps.y], curve[steps.z])
    if color.is_wide {
        let rows = color.gamut
        light = max((dot(rows[0], light), dot(rows[1], light), dot(rows[2], light)), 0)
    }
    return highlights == .soften && (transfer == .hlg || transfer == .pq) ?
            soften_highlights(light) :
        light
}
