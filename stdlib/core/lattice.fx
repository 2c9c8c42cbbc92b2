// A flat layout of a box of cells, in which a neighbour is always one stride away.
//
// Stencil code, such as the multigrid and the liquid, keeps its arrays this way so that it needs no
// test at the edges. Each row, layer and box is followed by two cells of padding, and a read before
// the array's start gives 0.

import std.core.intrinsics (as_data)
import std.core.math (div)

/// The layout of a box of cells in a flat array: along X, then Y, then Z, with padding.
record Lattice(
    const cells: ivec3, // along each axis, without the padding; in two dimensions z is 1
    const strides: ivec3, // from a cell's index to that of the next along each axis
    const length: int, // of an array in this layout
    const dimensions: int, // 2 or 3
)

/// The Lattice of a box of cells, in two dimensions or three.
///
/// Example: lattice.lattice_of((8, 8, 8)).length // is 1000
fn lattice_of(const cells: ivec3 | ivec2 in 1..unbounded) -> Lattice {
    let is_flat = len(cells) == 2
    let counts = as_data(cells)
    // In floats, which cannot wrap.
    let size = is_flat ? vec3(counts + 2.0, 1) : counts + 2.0
    require(size.x * size.y * size.z < 1 << 30, "a grid must have under 2^30 cells")
    let padded = ivec3(size)
    return Lattice(
        is_flat ? ivec3(counts, 1) : counts,
        (1, padded.x, padded.x * padded.y),
        padded.x * padded.y * padded.z,
        len(cells),
    )
}

/// The index of the cell with the coordinates `at`, given a Lattice's strides.
fn lattice_index(strides: ivec3, at: ivec3 | ivec2) -> int {
    let in_layer = at.x + at.y * strides.y
    return len(at) == 2 ? in_layer : in_layer + at.z * strides.z
}

/// The coordinates of the cell at an index, given a Lattice's strides.
fn lattice_place(strides: ivec3, index: int) -> ivec3 {
    let z = div(index, strides.z)
    let rest = index - z * strides.z
    let y = div(rest, strides.y)
    return ivec3(rest - y * strides.y, y, z)
}
