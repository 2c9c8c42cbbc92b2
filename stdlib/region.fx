// The region: the rectangle of the frame that one run draws. Arrays of pixels are its size, and
// `pixel_index` counts from its corner, while all geometry is worked out in the whole frame. So a
// pixel has the same bits in any region, unless it is within `Margin` of an edge that the frame
// does not share. The player widens a region by that much, and throws the margin away.
//
// A region lies within the frame, and starts at a multiple of 8 columns.

private region_size = signal(ivec2(0), .fixed)
private region_origin = signal(ivec2(0), .time)

// The pixel being drawn, from the corner of the region.
private pixel_index = signal(ivec2(0))

// Where a pixel of the region is in the whole frame.
private fn frame_pixel(at: ivec2) => region_origin + at

// What the player asks for. By default that is all of a frame of this size.
private fn asked_region(frame: ivec2) {
    let size = ivec2(input("region_width", 0, .fixed), input("region_height", 0, .fixed))
    let origin = ivec2(input("region_x", 0), input("region_y", 0))
    return record(size: size.x > 0 ? min(size, frame) : frame, origin: origin)
}

// `subject` for the whole of some other picture than the frame.
private fn in_picture(subject, size: ivec2) {
    return bind(subject, [resolution, region_size, region_origin], [size, size, ivec2(0)])
}

// An expression of `pixel_index` as the elements of a map.
private fn by_pixel(value) => fn(at) => bind(value, pixel_index, at)

// The squares of a grid over the frame that the region touches. An array of them has room for
// `size` from square `first` on, of which `within` are in the frame.
private record Cells(first: ivec2, size: ivec2, within: ivec2)

private fn region_cells(side: int) {
    let all = div(resolution + side - 1, side)
    let first = div(region_origin, side)
    let size = min(div(region_size + 2 * side - 2, side), all)
    return Cells(first, size, min(size, all - first))
}

// How far a pixel looks to each side, and up and down. One that `blooms` needs a survey too.
private record Margin(pixels: ivec2, blooms: bool)

private fn is_whole_frame() => all(region_size == resolution)

// Before the regions of a frame that blooms, the player draws it in bands of full width, from the
// top down, only for their light. These are the first row that such a run adds, and one past its
// last; in other runs they are 0. A whole frame is its own survey.
private fn surveyed_rows() {
    let asked = ivec2(input("survey_from", 0), input("survey_to", 0))
    return is_whole_frame() ? ivec2(0, resolution.y) : asked
}

private fn is_survey() => !is_whole_frame() && surveyed_rows().y > 0
