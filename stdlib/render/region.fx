// The region: the rectangle of the frame that one run draws. Arrays of pixels are its size, and
// `pixel_index` counts from its corner, while all geometry is worked out in the whole frame. So a
// pixel has the same bits in any region, unless it is within `Margin` of an edge that the frame
// does not share. The player widens a region by that much, and throws the margin away.
//
// A region lies within the frame, and starts at a multiple of 8 columns.

import std.core.intrinsics (input)
import std.render.view (resolution)

region_size = signal(ivec2(0), .fixed)
region_origin = signal(ivec2(0), .time)

/// The pixel being drawn, from the corner of the region.
pixel_index = signal(ivec2(0))

/// Where a pixel of the region is in the whole frame.
fn frame_pixel(at: ivec2) => region_origin + at

/// What the player asks for. By default that is all of a frame of this size.
fn requested_region(frame: ivec2) {
    let size = ivec2(input("region_width", 0, .fixed), input("region_height", 0, .fixed))
    let origin = ivec2(input("region_x", 0), input("region_y", 0))
    return record(size: size.x > 0 ? min(size, frame) : frame, origin: origin)
}

/// `subject` for the whole of some other picture than the frame.
fn bind_picture_size(subject, size: ivec2) {
    return bind(subject, [resolution, region_size, region_origin], [size, size, ivec2(0)])
}

/// An expression of `pixel_index` as the elements of a map.
fn per_pixel(value) => fn(at) => bind(value, pixel_index, at)

/// The squares of a grid over the frame that the region touches. An array of them has room for
/// `size` from square `first` on, of which `within` are in the frame.
record Cells(first: ivec2, size: ivec2, within: ivec2)

fn region_cells(side: int) {
    let all = div(resolution + side - 1, side)
    let first = div(region_origin, side)
    let size = min(div(region_size + 2 * side - 2, side), all)
    return Cells(first, size, min(size, all - first))
}

/// How far a pixel looks to each side, and up and down. One that `blooms` needs a bloom prepass
/// too.
record Margin(pixels: ivec2, blooms: bool)

fn is_whole_frame() => all(region_size == resolution)
