// The tone maps: from a scene's linear light to the linear light of a screen.

import std.core.intrinsics (on_host)
import std.core.srgb (luminance)

// The light that .reinhard_extended takes to white.
private white_point = 4

private fn least_part(v: vec3) => min(v.r, min(v.g, v.b))
private fn greatest_part(v: vec3) => max(v.r, max(v.g, v.b))

// Khronos PBR Neutral.
private fn neutral(light: vec3) {
    let reflectance = 0.04
    let shoulder = 0.8 - reflectance
    let desaturation = 0.15
    let toe = min(least_part(light), 2 * reflectance)
    let base = light - (toe - toe * toe * (1 / (4 * reflectance)))
    let peak = greatest_part(base)
    let new_peak = 1 - pow(1 - shoulder, 2) / (max(peak, shoulder) + (1 - 2 * shoulder))
    let kept = 1 / (desaturation * max(peak - new_peak, 0) + 1)
    let compressed = new_peak * (base * (kept / max(peak, shoulder)) + (1 - kept))
    return peak <= shoulder ? base : compressed
}

// Into AgX's working primaries and out of them, for `color * matrix`. Each is AgX's inset or outset
// of Rec. 2020, joined with the change from or to sRGB's primaries.
private agx_inset = mat3(
    (0.54481475, 0.37378740, 0.08139786),
    (0.14041695, 0.75413755, 0.10544550),
    (0.08881042, 0.17887176, 0.73231782),
)
private agx_outset = mat3(
    (1.96488741, -0.85598850, -0.10889892),
    (-0.29931336, 1.32639796, -0.02708460),
    (-0.16435274, -0.23818397, 1.40253671),
)

// AgX's curve: a sigmoid of the stops from mid grey, raised to the power 2.4.
private fn agx_sigmoid(light: float) {
    let stops_below = 10
    let stops_above = 6.5
    let slope = 2.4 / (stops_below + stops_above)
    let pivot = pow(0.18, 1 / 2.4)
    // How hard each side must bend to reach black, or white, at its last stop.
    let toe = pow(pivot, -1.5) - pow(slope * stops_below, -1.5)
    let shoulder = pow(1 - pivot, -1.5) - pow(slope * stops_above, -1.5)
    let rise = slope * log2(light * (1 / 0.18))
    let bend = 1 + (rise < 0 ? toe : shoulder) * abs(rise) * sqrt(abs(rise))
    return pow(max(pivot + rise * exp2(log2(bend) * (-1 / 1.5)), 0), 2.4)
}

// Kernels read that from a table, indexed by a float's exponent and the top of its mantissa.
// It has 256 entries a stop, from where the curve is 0 to where every colour is white.
private agx_darkest = exp2(-13)
private agx_stops = 23
private agx_table = map(
    agx_stops * 256 + 2,
    fn(i) => agx_sigmoid(intBitsToFloat(floatBitsToInt(agx_darkest) + (i << 15))),
)

private componentwise fn agx_curve(light: float) {
    let held = clamp(light, agx_darkest, agx_darkest * exp2(agx_stops))
    return on_host(agx_sigmoid(held), otherwise: fn() {
        let bits = floatBitsToInt(held) - floatBitsToInt(agx_darkest)
        return mix(agx_table[bits >> 15], agx_table[(bits >> 15) + 1], (bits & 32_767) * exp2(-15))
    })
}

// Adds white until no part is negative, at the same luminance.
private fn into_gamut(light: vec3) {
    let lack = max(-least_part(light), 0)
    let own = max(luminance(light), 1e-20)
    return (light + lack) * (own / (own + lack))
}

// Blender's AgX, with no look. It takes 40% of the turn in hue that the curve makes.
private fn agx(light: vec3) {
    let inset = light * agx_inset
    let curved = agx_curve(inset)
    // The curve keeps the parts' order, so a hue is where the middle one lies between the others.
    let hue = (inset - least_part(inset)) / max(greatest_part(inset) - least_part(inset), 1e-20)
    let same_hue = least_part(curved) + hue * (greatest_part(curved) - least_part(curved))
    return min(into_gamut(mix(same_hue, curved, 0.4) * agx_outset), 1)
}

/// The linear light that a screen shows for a scene's, by a choice of `scene`'s `tonemap`.
/// It may be over 1, which a screen clips.
///
/// Example: tonemap.tone_curve((4, 1, 0.1), .agx)
fn tone_curve(light: vec3, tonemap: enum) -> vec3 {
    let x = clamp(light, 0, 1e9)
    if tonemap == .reinhard {
        return x / (1 + x)
    }
    if tonemap == .reinhard_extended {
        return x * (1 + x * (1 / (white_point * white_point))) / (1 + x)
    }
    if tonemap == .agx {
        return agx(x)
    }
    if tonemap == .neutral {
        return neutral(x)
    }
    // Narkowicz's fit to the ACES curve.
    return tonemap == .aces ? x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14) : light
}
