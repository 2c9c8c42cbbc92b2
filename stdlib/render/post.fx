// The post chain: effects in order, on a shot's light.
//
// An effect is an expression of the light that it is given, and declares what it reads beyond its
// own pixel. The chain stores the pictures that are read, and works out the Margin by which a
// region has the same bits as the whole frame.

import std.core.pixel (PixelGrid, bind_fragment)
import std.render.overview (gather_overview, keep_summary)
import std.render.pixels (loaded_alpha, stored_alpha)
import std.render.region (Margin, Prepass, frame_pixel, per_pixel, pixel_index, region_size)
import std.render.request (is_last_sample, is_prepass_run, prepass_rows)
import std.render.view (pixel_scale, resolution, screen_size)

/// A pixel of a picture that effects read.
record StoredLight(color: vec3, alpha: float)

/// Light as it is stored for effects to read.
fn store_light(light: vec4) -> StoredLight => StoredLight(light.rgb, stored_alpha(light.a))

private fn load_light(kept: StoredLight) => vec4(kept.color, loaded_alpha(kept.alpha))

/// The premultiplied light at `pixel_index`, as the effects before this one have left it.
frame_light = signal(vec4(0), hint: "it has a value in a post effect")

private frame_picture = signal(
    map((1, 1), fn(at) => StoredLight(0, 0)),
    hint: "it has a value in a post effect",
)

/// As `frame_light`, at any pixel of the region. An effect must keep within its `reach`.
fn frame_light_at(index: ivec2) -> vec4 {
    return load_light(frame_picture[index.x + index.y * region_size.x])
}

/// Whether something depends on the frame that an effect is given.
fn reads_frame(subject) -> bool => used(frame_light, subject) || used(frame_picture, subject)

/// What an effect with a `gather` has gathered: an array of vec3, of the frame's proportions. In
/// the `light` of one with a `summary`, it is that.
frame_overview = signal(map((1, 1), fn(at) => vec3(0)), hint: "it has a value in a post effect")

/// One step of the post chain. `effect` makes one.
///
/// One with a `reach` or a `gather` costs a pass, to store the picture that it reads.
///
/// Example: post.Effect("dim", post.frame_light * (0.5, 0.5, 0.5, 1))
record Effect(
    name: string,
    light: vec4, // premultiplied; of `pixel`, `pixel_index`, `frame_light` and `frame_light_at`
    is_on: bool = true, // the same for every pixel
    reach: ivec2 | none = none, // how far it reads, in picture pixels across and down
    gather: vec3 | none = none, // of `pixel` and `frame_light`: what `frame_overview` averages
    summary: array | none = none, // of vec3, made of `frame_overview` once a frame
    stage: .linear | .display, // before the look, or after its tone map
    keeps_flat: bool = true, // whether a flat background stays flat, and so needs no dither
    const shares_picture: bool = false, // it gathers from the picture that was last stored
)

/// How the frame lies among its own pixels.
fn frame_grid() -> PixelGrid {
    let step = 1 / vec2(resolution)
    return PixelGrid(
        screen_size(resolution),
        (step.x, 0),
        (0, step.y),
        width: 1 / pixel_scale(),
    )
}

private fn reads_picture(effect: Effect) => effect.reach != none || effect.gather != none

/// How many effects at the start of a list read only their own pixel.
fn count_pixel_effects(effects: [Effect]) -> int {
    return flatten([
        [for i in 0..len(effects) if reads_picture(effects[i]): i],
        len(effects),
    ])[0]
}

/// The Margin of some effects' result, given the margin in pixels that their light needs.
fn effects_margin(effects: [Effect], margin: int) -> Margin {
    var pixels = ivec2(margin)
    for effect in effects {
        if effect.reach != none {
            pixels += effect.is_on ? clamp(effect.reach, 0, resolution) : 0
        }
    }
    return Margin(
        pixels,
        [for effect in effects if effect.gather != none: Prepass(effect.name, effect.is_on)],
    )
}

private fn in_frame(subject) => bind_fragment(subject, frame_grid(), frame_pixel(pixel_index))

private fn apply_effect(effect: Effect, light: vec4, signals: list = [], values: list = []) {
    let own = bind(in_frame(effect.light), [frame_light, signals], [light, values])
    return effect.is_on ? own : light
}

/// Applies effects that each read only their own pixel, to an expression of `pixel_index`.
fn apply_pixel_effects(light: vec4, effects: [Effect]) -> vec4 {
    var result = light
    for effect in effects {
        result = apply_effect(effect, result)
    }
    return result
}

/// Applies any effects to a picture, and gives `record(light, token)`.
///
/// `light` is an expression of `pixel_index`. Only the passes that something reads are run, so a
/// run for a prepass must store `token`, a float that reads that prepass and no other.
fn apply_effects(
    first: array, // of StoredLight, for the region
    effects: [Effect],
) {
    var picture = first
    var light = load_light(first[pixel_index])
    var token = 0.0
    var prepasses = 0
    for i in 0..len(effects) {
        let effect = effects[i]
        if i > 0 && reads_picture(effect) && !effect.shares_picture {
            picture = map(region_size, per_pixel(store_light(light)))
            light = load_light(picture[pixel_index])
        }
        if effect.gather == none {
            light = apply_effect(effect, light, [frame_picture], [picture])
        } else {
            let rows = prepass_rows(prepasses)
            let own = bind(in_frame(effect.gather), frame_light, load_light(picture[pixel_index]))
            let gathered = gather_overview(per_pixel(own), rows)
            let overview = effect.summary == none ? gathered :
                keep_summary(bind(effect.summary, frame_overview, gathered), rows)
            let is_due = is_prepass_run() && is_last_sample() && rows.y > 0 && effect.is_on
            token = is_due ? gathered[0].r + overview[0].r : token
            prepasses += 1
            light =
                apply_effect(effect, light, [frame_picture, frame_overview], [picture, overview])
        }
    }
    return record(light: light, token: token)
}
