// Regular grids of cells, and interpolation between their values.

import std.core.math (div, floor, mix)

/// Cells are numbered along X, then Y, then Z. Each row, column and pile is followed by two cells
/// that are not used, so a neighbour is always one stride away and nothing reaches round an edge.
record Lattice(const cells: ivec3, const strides: ivec3, const length: int)

fn lattice_of(const cells: ivec3) {
    let padded = cells + 2
    return Lattice(cells, (1, padded.x, padded.x * padded.y), padded.x * padded.y * padded.z)
}

fn lattice_index(strides: ivec3, at: ivec3) => at.x + at.y * strides.y + at.z * strides.z

fn lattice_place(strides: ivec3, index: int) {
    let z = div(index, strides.z)
    let rest = index - z * strides.z
    let y = div(rest, strides.y)
    return ivec3(rest - y * strides.y, y, z)
}

cube_corners = [for k in 0..8: ivec3(k & 1, (k >> 1) & 1, k >> 2)]

/// `read(pixel)` between pixels, by the nearest four.
fn bilinear(read: function, place: vec2) {
    let corner = ivec2(floor(place))
    let part = place - floor(place)
    let rows = [
        for down in 0..2: mix(read(corner + (0, down)), read(corner + (1, down)), part.x)
    ]
    return mix(rows[0], rows[1], part.y)
}
