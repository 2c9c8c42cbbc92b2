// The post effects that `scene` has parameters for.

import std.core.vector (squared_length)
import std.render.bloom (enlarge_glow, spread_glow)
import std.render.post (Effect)
import std.render.view (frame_size)
import std.film.effect (effect)

private fn light_at(frame: Image, uv: vec2 = pixel.uv) =>
    sample(frame, uv, premultiplied: true)

/// Chromatic aberration, as a post effect: red is drawn larger, and blue smaller.
///
/// Example: shot(5s, points(swarm), post: aberration(0.3))
fn aberration(
    uniform percent: float = 0.2 in 0..10, // by how much
) -> Effect {
    let scale = clamp(percent, 0, 10) / 100
    let shift = (pixel.uv - 0.5) * scale
    let split = fn(frame) {
        let own = light_at(frame)
        return (light_at(frame, pixel.uv - shift).r, own.g, light_at(frame, pixel.uv + shift).b)
    }
    let made = effect(split, reach: frame_size * (scale / 2), premultiplied: true)
    return with(made, name: "aberration", is_on: percent > 0, keeps_flat: true)
}

/// Bloom, as a post effect: it adds strength × blur(max(light - threshold, 0)).
///
/// Example: shot(5s, points(swarm, color: (6, 3, 1)), post: bloom(0.5))
fn bloom(
    uniform strength: float = 0.5 in 0..unbounded,
    uniform threshold: float = 1 in 0..unbounded, // only light above this glows; 1 is white
) -> Effect {
    let made = effect(
        fn(frame, glow) => light_at(frame).rgb + enlarge_glow(glow) * strength,
        gather: fn(frame) => max(light_at(frame).rgb - threshold, 0),
        summary: spread_glow,
        premultiplied: true,
    )
    return with(made, name: "bloom", is_on: strength > 0, keeps_flat: true)
}

/// A vignette, as a post effect.
///
/// Example: shot(5s, points(swarm), post: vignette(0.4))
fn vignette(
    uniform amount: float = 0.3 in 0..unbounded, // the fraction of light that the corners lose
) -> Effect {
    let outward =
        squared_length(pixel.position - frame_size / 2) * (4 / squared_length(frame_size))
    let kept = max(1 - amount * outward * outward * (3 - 2 * outward), 0)
    let made = effect(fn(frame) => light_at(frame).rgb * kept, premultiplied: true)
    return with(made, name: "vignette", is_on: amount != 0)
}

/// Those three as a chain, without any that is surely off.
fn lens_effects(split: float, glow: float, threshold: float, darkening: float) -> [Effect] {
    let splits = surely(split == 0) ? [] : [aberration(split)]
    // A glow is too wide to show the split, so it is gathered from the same picture.
    let glows = surely(glow == 0) ? [] :
        [with(bloom(glow, threshold), shares_picture: len(splits) > 0)]
    return flatten([splits, glows, surely(darkening == 0) ? [] : [vignette(darkening)]])
}
