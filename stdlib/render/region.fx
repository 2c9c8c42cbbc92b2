// The region: the rectangle of the frame that one run draws.
//
// Arrays of pixels are its size, and `pixel_index` counts from its corner, while all geometry is
// worked out in the whole frame. So a pixel has the same bits in any region, unless it is within
// `Margin` of an edge that the frame does not share. The player widens a region by that much, and
// throws the margin away.
//
// A region lies within the frame, and starts at a multiple of 8 columns.

import std.core.intrinsics (input)
import std.render.view (resolution)

/// The size of the rectangle of the frame that is being drawn, in picture pixels.
region_size = signal(ivec2(0), .fixed, hint: "it has a value in what a shot draws")

/// The top left pixel of the rectangle of the frame that is being drawn.
region_origin = signal(ivec2(0), .time, hint: "it has a value in what a shot draws")

/// The pixel being drawn, from the corner of the region.
pixel_index = signal(ivec2(0), hint: "it has a value in what a shot draws")

/// Where a pixel of the region is in the whole frame.
fn frame_pixel(at: ivec2) -> ivec2 => region_origin + at

/// The region that the player asks for, as `record(size, origin)`. By default that is the whole of
/// a frame of size `frame`.
fn requested_region(frame: ivec2) {
    let size = ivec2(input("region_width", 0, .fixed), input("region_height", 0, .fixed))
    let origin = ivec2(input("region_x", 0), input("region_y", 0))
    return record(size: size.x > 0 ? min(size, frame) : frame, origin: origin)
}

/// `subject` as it is for the whole of a picture of `size`, in place of the frame.
fn bind_picture_size(subject, size: ivec2) {
    return bind(subject, [resolution, region_size, region_origin], [size, size, ivec2(0)])
}

/// An expression of `pixel_index` as a function of a pixel, for `map`.
fn per_pixel(value) => fn(at) => bind(value, pixel_index, at)

/// The squares of a grid over the frame that the region touches.
record Cells(
    first: ivec2, // the top left one
    size: ivec2, // an array of them has room for this many
    within: ivec2, // of which this many are in the frame
)

/// The squares, `side` pixels wide, that the region touches.
fn region_cells(side: int) -> Cells {
    let all = div(resolution + side - 1, side)
    let first = div(region_origin, side)
    let size = min(div(region_size + 2 * side - 2, side), all)
    return Cells(first, size, min(size, all - first))
}

/// A pass over the whole frame, which the player makes before it draws any region of it.
record Prepass(
    name: string, // of the effect that it is for
    is_needed: bool,
)

/// What a pixel reads beyond itself.
record Margin(
    pixels: ivec2, // to each side, and up and down, by which the player widens a region
    prepasses: [Prepass] = [], // in the order that they run
)

/// Whether the region being drawn is the whole frame.
fn is_whole_frame() -> bool => all(region_size == resolution)
