// Post effects as a scene writes them: a function from the frame to a colour.

import std.core.image (colors_of, image_of, image_of_texture, premultiply)
import std.core.pixel (grid_uv)
import std.core.sample (straight_color)
import std.core.texture (TexelSource, Texture)
import std.render.post (Effect, frame_grid, frame_light, frame_light_at, frame_overview)
import std.render.region (frame_pixel, pixel_index, region_origin, region_size)
import std.render.view (pixel_scale, resolution)

private past_reach =
    "warning: an effect sampled farther than its `reach`, and got the nearest pixel within it"

// A read is held to the reach, and so is of the same pixel in any region.
private fn frame_image(reach: ivec2 | none) {
    let own = frame_pixel(pixel_index)
    let read = fn(at) {
        if reach == none {
            return counted(frame_light, past_reach, when: at != own)
        }
        let held = clamp(at, own - reach, own + reach)
        let index = clamp(held - region_origin, 0, region_size - 1)
        return frame_light_at(counted(index, past_reach, when: at != held))
    }
    let source = TexelSource(read, grid_uv(frame_grid(), own), frame_light)
    return image_of_texture(Texture(.floats, resolution, [], source: source))
}

private fn checked_color(result, name: string) {
    let kinds = ["color", "vec4", "vec3", "ivec4", "ivec3"]
    require(
        len([for kind in kinds if kind == type_of(result): kind]) > 0,
        "`",
        name,
        "` must give a colour or a vec3, but this gives a value of type ",
        type_of(result),
        help: "write `color(grey)` for one number",
    )
    return len(result) == 3 ? vec3(result) : vec4(result)
}

private fn summary_colors(result) {
    require(
        type_of(result) == "Image",
        "`summary` must give an Image, but this gives a value of type ",
        type_of(result),
        help: "for one colour, write `image_of(map((1, 1), fn(at) => ...))`",
    )
    return colors_of(result)
}

// A pixel whose opacity is left as it was read keeps its coverage, though a glow raised that.
private fn light_of(result: vec4 | vec3, is_premultiplied: bool) {
    if is_premultiplied {
        return len(result) == 3 ? vec4(result, frame_light.a) : result
    }
    let read = straight_color(frame_light).a
    let alpha = len(result) == 3 ? read : result.a
    let light = premultiply(color(result.rgb, alpha))
    let is_as_read = used(frame_light, alpha) && alpha == read
    return vec4(light.rgb, is_as_read ? frame_light.a : light.a)
}

/// A post effect, for the `post` of a scene or a shot: a colour for each `pixel`, made from the
/// frame.
///
/// `frame` is an Image for `sample`, which goes no farther from `pixel` than `reach`: past that, it
/// gives the nearest pixel within it, and the run ends with a warning. A reach costs a pass, and a
/// margin about each band. With none, the effect joins the pass before it. A vec3 keeps the pixel's
/// opacity.
///
/// An effect that needs the whole frame, as a glow or a light meter does, has a `gather`. That is
/// averaged into an Image 180 rows high, which `apply` takes after `frame`. A `summary` changes
/// that Image first, once a frame however many bands there are.
///
/// Example: effect(fn(frame) => sample(frame, pixel.uv + sin(pixel.uv.yx * 40) / 400), reach: 5)
fn effect(
    apply: function, // fn(frame: Image) => a colour
    uniform reach: vec2 = 0 in 0..unbounded, // in screen pixels, across and down
    stage: .linear | .display, // before the look, or after its tone map
    gather: function | none = none, // fn(frame: Image) => a vec3, which samples only at `pixel.uv`
    summary: function | none = none, // fn(gathered: Image) => an Image
    const premultiplied: bool = false, // whether the colour is already times its opacity
) -> Effect {
    require(summary == none || gather != none, "an effect with a `summary` needs a `gather`")
    let pixels = ivec2(ceil(clamp(reach * pixel_scale(), 0, vec2(resolution)) - 1e-6))
    let farthest = surely(reach == 0) ? none : pixels
    let frame = frame_image(farthest)
    let result = gather == none ? apply(frame) : apply(frame, image_of(frame_overview))
    return Effect(
        "effect",
        light_of(checked_color(result, "apply"), premultiplied),
        reach: farthest,
        gather: gather == none ? none : checked_color(gather(frame_image(none)), "gather").rgb,
        summary: summary == none ? none : summary_colors(summary(image_of(frame_overview))),
        stage: stage,
        keeps_flat: false,
    )
}
