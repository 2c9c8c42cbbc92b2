// What passes from one stage of the renderer to the next.

import std.render.aov (Aov, stored_aov)
import std.render.primitives (nearest_of, pixel_center)
import std.render.region (per_pixel, pixel_index, region_origin, region_size)

/// What has been drawn so far, as expressions of `pixel_index`.
record Picture(
    light: vec4, // linear and premultiplied
    opaque_depth: vec4 = 0, // 1 / depth of the nearest opaque thing at each sample, or 0
    aov: Aov = Aov(),
    is_bare: bool = false, // true only for a whole tile that shows nothing but the ground
    margin: int = 0, // how many pixels away a pixel has read: see region.fx
)

/// The same picture, read from an array. If that is not fused away, it costs one pass over the
/// region, and four bytes a pixel for each number that is read.
fn pass_on(
    picture: Picture,
    boundary: function, // `stored` or `staged`, from std.core.rows
) -> Picture {
    let kept = record(
        light: picture.light,
        opaque_depth: picture.opaque_depth,
        aov: stored_aov(picture.aov),
    )
    let pixels = map(region_size, per_pixel(kept))
    let read = boundary(pixels)[pixel_index]
    let is_open = surely(picture.opaque_depth == 0)
    return Picture(
        read.light,
        is_open ? vec4(0) : read.opaque_depth,
        read.aov,
        margin: picture.margin,
    )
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

// It is held to the reach and to the frame, and so is the same pixel in any region.
private fn pixel_near(place: vec2, reach: float) {
    let most = int(ceil(ask(opaque_picture, clamp(reach, 0, 16_384))))
    let own = ivec2(pixel_center)
    let held = clamp(ivec2(floor(place)), own - most, own + most)
    return clamp(held - region_origin, 0, region_size - 1)
}

/// The light of what is opaque at a place in the picture, for a blended primitive's fragment.
/// It is linear and premultiplied, and has the ground in it. Reading it costs a pass, and 16 bytes
/// a pixel.
///
/// Example: picture.light_behind(primitives.raster_place + (4, 0), reach: 4).rgb
fn light_behind(
    place: vec2, // in picture pixels
    uniform reach: float, // it is held within this of `raster_place`, on either axis
) -> vec4 {
    return opaque_picture.light[pixel_near(place, reach)]
}

/// 1 / depth of the nearest opaque thing at a place in the picture, or 0. See `light_behind`.
///
/// Example: picture.inverse_depth_behind(primitives.raster_place, reach: 0)
fn inverse_depth_behind(place: vec2, uniform reach: float) -> float {
    return nearest_of(opaque_picture.opaque_depth[pixel_near(place, reach)])
}
