// What passes from one stage of the renderer to the next.

import std.render.aov (Aov, stored_aov)
import std.render.primitives (nearest_of)
import std.render.region (per_pixel, pixel_index, region_origin, region_size)

/// What has been drawn so far, as expressions of `pixel_index`.
record Picture(
    light: vec4, // linear and premultiplied
    opaque_depth: vec4 = 0, // 1 / depth of the nearest opaque thing at each sample, or 0
    aov: Aov = Aov(),
    is_bare: bool = false, // true only for a whole tile that shows nothing but the ground
)

/// The same picture, read from an array. If that is not fused away, it costs one pass over the
/// region, and four bytes a pixel for each number that is read.
fn pass_on(
    picture: Picture,
    boundary: function, // `stored` or `staged`, from std.core.rows
) -> Picture {
    let kept = with(picture, aov: stored_aov(picture.aov))
    let pixels = map(region_size, per_pixel(kept))
    let read = boundary(pixels)[pixel_index]
    let is_open = surely(picture.opaque_depth == 0)
    return Picture(read.light, is_open ? vec4(0) : read.opaque_depth, read.aov)
}

/// The opaque things of the shot or group being drawn, for what is blended over them to read.
record OpaquePicture(
    light: array, // of vec4, for each pixel of the region; made only if it is read
    opaque_depth: array, // likewise, as in a Picture
)

/// The `OpaquePicture` behind a blended primitive. Read it with `light_behind` and the like.
opaque_picture = signal(
    OpaquePicture(map((1, 1), fn(at) => vec4(0)), map((1, 1), fn(at) => vec4(0))),
    hint: "it has a value in the fragment of a blended primitive",
)

private fn pixel_at(place: vec2) =>
    clamp(ivec2(floor(place)) - region_origin, 0, region_size - 1)

/// The light of what is opaque at a place in the picture, for a blended primitive's fragment.
/// It is linear and premultiplied, and has the ground in it. The layer's `reach` must cover the
/// way from `pixel` to that place.
///
/// Example: picture.light_behind(primitives.pixel + (4, 0)).rgb
fn light_behind(place: vec2) -> vec4 => opaque_picture.light[pixel_at(place)]

/// 1 / depth of the nearest opaque thing at a place in the picture, or 0. See `light_behind`.
///
/// Example: picture.inverse_depth_behind(primitives.pixel)
fn inverse_depth_behind(place: vec2) -> float {
    return nearest_of(opaque_picture.opaque_depth[pixel_at(place)])
}
