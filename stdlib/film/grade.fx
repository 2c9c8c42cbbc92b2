// Colour grading, in linear light.

import std.core.math (polynomial)
import std.core.srgb (luminance)
import std.render.post (Effect)
import std.film.effect (effect)

private mid_grey = 0.18

// The temperature that `grade` leaves alone, in kelvin.
private daylight = 6500

// For `color * matrix`: from linear sRGB to CIE XYZ, and from that to Bradford's cone responses.
private srgb_to_xyz = mat3(
    (0.4123908, 0.3575843, 0.1804808),
    (0.2126390, 0.7151687, 0.0721923),
    (0.0193308, 0.1191948, 0.9505322),
)
private xyz_to_cones =
    mat3((0.8951, 0.2664, -0.1614), (-0.7502, 1.7135, 0.0367), (0.0389, -0.0685, 1.0296))

// The cones' response to a black body of luminance 1, by Krystek's fit to its CIE 1960 u and v.
private fn black_body(kelvin: float) {
    let u = polynomial(kelvin, [0.860117757, 1.54118254e-4, 1.28641212e-7]) /
        polynomial(kelvin, [1.0, 8.42420235e-4, 7.08145163e-7])
    let v = polynomial(kelvin, [0.317398726, 4.22806245e-5, 4.20481691e-8]) /
        polynomial(kelvin, [1.0, -2.89741816e-5, 1.61456053e-7])
    return (1.5 * u / v, 1, (2 - 0.5 * u) / v - 5) * xyz_to_cones
}

// Here and below, a step is written as a change to the light, so that none at all keeps its bits.
private fn adapt(light: vec3, kelvin: float) {
    let excess = black_body(daylight) / black_body(clamp(kelvin, 2000, 15_000)) - 1
    let to_cones = srgb_to_xyz * xyz_to_cones
    let scaled = mat3((excess.x, 0, 0), (0, excess.y, 0), (0, 0, excess.z))
    let change = to_cones * scaled * inverse(to_cones)
    return max(light + light * change, 0) * (1 / (1 + luminance(vec3(1) * change)))
}

private fn apply_tint(light: vec3, tint: float) {
    let change = (0, exp2(-0.5 * tint) - 1, 0)
    return light * ((1 + change) / (1 + luminance(change)))
}

// pivot × (light / pivot)^power, held short of overflow.
private componentwise fn bend(light: float, pivot: float, power: float) {
    return min(light, 1e18) * exp2(min((power - 1) * log2(light * (1 / pivot)), 64))
}

/// A colour grade, as a post effect in linear light. The steps are in the order of the parameters.
///
/// Each may vary with `time` and `pixel`, and one that is left at its default costs nothing.
///
/// Example: shot(5s, points(swarm), post: grade(temperature: 8000, contrast: 1.2, lift: 0.01))
fn grade(
    exposure: float = 1 in 0..unbounded, // multiplies the light, so 2 is one stop up
    temperature: float = 6500 in 2000..15_000, // kelvin to balance for; more is warmer
    tint: float = 0 in -1..1, // toward magenta, or under 0 toward green
    contrast: float = 1 in 0..4, // multiplies each channel's stops from mid grey, which is 0.18
    saturation: float = 1 in 0..unbounded, // 0 is grey, of the same luminance
    lift: color = 0, // what black becomes, while white stays
    gain: color = 1, // multiplies each channel
    gamma: vec3 = 1 in 0.1..10, // raises each channel to the power 1 / gamma, so more is lighter
) -> Effect {
    let apply = fn(frame) {
        var light = sample(frame, pixel.uv).rgb
        light = surely(exposure == 1) ? light : light * exposure
        light = surely(temperature == daylight) ? light : adapt(light, temperature)
        light = surely(tint == 0) ? light : apply_tint(light, tint)
        light = surely(contrast == 1) ? light : bend(light, mid_grey, contrast)
        light = surely(saturation == 1) ? light :
            max(light + (light - luminance(light)) * (saturation - 1), 0)
        light = surely(lift.rgb == 0) ? light : max(light + lift.rgb * (1 - light), 0)
        light = surely(gain.rgb == 1) ? light : light * gain.rgb
        return surely(gamma == 1) ? light : bend(light, 1, 1 / max(gamma, 0.1))
    }
    return with(effect(apply), name: "grade")
}
