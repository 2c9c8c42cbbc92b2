// Film grain.

import std.core.random (hash_combine)
import std.core.srgb (unpack_bytes)
import std.render.post (Effect)
import std.film.effect (effect)
import std.film.timeline (frame_moment)

// The spacing of the random values whose blend has features 1 wide: the integral of the square of
// a quadratic B-spline.
private spacing = 0.55

// The standard deviation of a random byte.
private byte_deviation = sqrt((256 * 256 - 1) / 12)

// The weights of the three values nearest to a place, from its offset to the middle one. Their
// squares sum to 1, so that the noise is as strong between values as on them and shows no grid.
private fn spline_weights(offset: float) {
    let weights = (0.5 * pow(0.5 - offset, 2), 0.75 - offset * offset, 0.5 * pow(0.5 + offset, 2))
    return normalize(weights)
}

// Four independent noises with features 1 wide, a mean of 0 and a standard deviation of 1.
private fn speckle(place: vec2, key: uint) {
    let nearest = floor(place / spacing + 0.5)
    let offset = place / spacing - nearest
    let across = spline_weights(offset.x)
    let down = spline_weights(offset.y)
    var total = vec4(0)
    for y in 0..3 {
        let row = hash_combine(key, int(nearest.y) + y)
        for x in 0..3 {
            let bytes = unpack_bytes(int(hash_combine(row, int(nearest.x) + x)))
            total += (vec4(bytes) - 127.5) * (across[x] * down[y])
        }
    }
    return total * (1 / byte_deviation)
}

// The standard deviation of a light's grain, up to a factor. In a screen's levels, which go nearly
// as the root of the light, it is a parabola from black to white.
private componentwise fn graininess(light: float) => light * (1 - sqrt(light))

/// Film grain, as a post effect. It acts after the tone map, and is new in each frame.
///
/// It is strongest in the mid tones, leaves black and white alone, and keeps the mean of the light.
/// A pixel that is wider than the grains averages them, so a small picture has less.
///
/// Example: shot(5s, points(swarm), background: #606870, post: grain(0.2, size: 3))
fn grain(
    amount: float = 0.15 in 0..1, // the standard deviation of mid grey, as a share of its light
    uniform size: float = 2 in 0.01..1000, // the width of a grain, in screen pixels
    saturation: float = 0 in 0..1, // at 1, red, green and blue each have grain of their own
) -> Effect {
    let key = hash_combine(hash(int(frame_moment())), int(fract(frame_moment()) * 1e6))
    let width = max(size, pixel.width)
    let noises = speckle(pixel.position / width, key)
    let own = clamp(saturation)
    let noise = surely(saturation == 0) ? vec3(noises.a) :
        noises.a * sqrt(1 - own) + noises.rgb * sqrt(own)
    let strength = amount * (size / width) * (0.18 / graininess(0.18))
    let apply = fn(frame) {
        let light = sample(frame, pixel.uv).rgb
        let shown = clamp(light)
        // Held alike on both sides, so that clipping does not move the mean.
        let room = min(shown, 1 - shown)
        return light + clamp(noise * strength * graininess(shown), -room, room)
    }
    return with(effect(apply, stage: .display), name: "grain")
}
