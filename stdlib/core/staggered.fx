// Vector fields on the faces of a grid's cells: the staggered, or MAC, arrangement.
//
// A field is a list of arrays, one for each axis. Each holds the field's part along its axis on the
// faces across that axis, so it is one longer that way than the grid. Element `at` is the lower
// face of cell `at`. See docs/grids.md.

import std.core.checks (require_each, require_points)
import std.core.grid
import std.core.grid (Grid, by_axis, unit_axis)
import std.core.list (sum)

private fn step_along(domain: Grid, axis: int) {
    return len(domain.cells) == 2 ? ivec2(unit_axis(axis)) : ivec3(unit_axis(axis))
}

/// The Grid whose cell centres are the faces across an axis.
/// One array of a staggered field is an ordinary array on it, for all that std.core.grid does.
fn face_grid(domain: Grid, const axis: int in 0..2) -> Grid {
    require(axis < len(domain.cells), "a grid in two dimensions has only the axes 0 and 1")
    let step = step_along(domain, axis)
    return grid.regular(
        domain.cells + step,
        domain.corner - domain.spacing * step / 2,
        domain.spacing,
    )
}

private fn require_faces(domain: Grid, faces: list) {
    require(
        len(faces) == len(domain.cells),
        "`faces` must be a list of an array for each of the grid's ",
        len(domain.cells),
        " axes",
        help: "make it with `staggered.fill` or `staggered.splat`",
    )
    for axis in 0..len(faces) {
        grid.require_fit(face_grid(domain, axis), faces[axis], "faces")
    }
    return none
}

/// A staggered field from `vector(position)` at the centre of each face. Cost: a pass an axis.
///
/// Example: staggered.fill(grid.covering(size: 200, cell: 10), fn(p) => cross((0, 1, 0), p))
fn fill(domain: Grid, vector: function) -> list {
    let parts = len(vector(domain.corner))
    require(parts >= len(domain.cells), "`vector` must give a part for each of the grid's axes")
    let across = fn(axis) => grid.fill(face_grid(domain, axis), fn(at) => vector(at)[axis])
    return [for axis in 0..len(domain.cells): across(axis)]
}

/// The vector of a staggered field at a position, each part interpolated between its faces.
/// Past the outermost faces a part is that at the nearest point within them. Cost: 8 or 24 reads.
fn sample(domain: Grid, faces: [array], position: vec3 | vec2) {
    require_faces(domain, faces)
    let part = fn(axis) => grid.sample(face_grid(domain, axis), faces[axis], position)
    return by_axis(part, len(faces))
}

/// The staggered field that is the weighted mean of the vectors of the points about each face.
/// A face that no point reaches is 0. Every device gives the same bits. Cost: a `grid.splat` of two
/// parts for each axis.
fn splat(
    domain: Grid,
    positions: array, // of vec2 or vec3
    vectors: array, // one for each position, such as its velocity
    masses: array | float = 1, // for each position, or one for all; 0 leaves a point out
) -> list {
    let count = len(positions)
    let is_each = type_of(masses) == "array"
    require_points(vectors, "vectors")
    require_each(vectors, count, "vectors")
    require_each(masses, count, "masses")
    let across = fn(axis) {
        let faces = face_grid(domain, axis)
        let amounts =
            map(count, fn(i) => vec2(vectors[i][axis], 1) * (is_each ? masses[i] : masses))
        let sums = grid.splat(faces, positions, amounts)
        return map(faces.cells, fn(at) => sums[at].y > 0 ? sums[at].x / sums[at].y : 0)
    }
    return [for axis in 0..len(domain.cells): across(axis)]
}

/// The divergence of a staggered field in each cell: its net outflow over its volume.
/// Cost: one pass.
fn divergence(domain: Grid, faces: [array]) -> array {
    require_faces(domain, faces)
    return map(domain.cells, fn(at) {
        let outflow = fn(axis) => faces[axis][at + step_along(domain, axis)] - faces[axis][at]
        return sum([for axis in 0..len(faces): outflow(axis) * (1 / domain.spacing[axis])])
    })
}

/// The gradient of an array of floats at a grid's cell centres, as a staggered field.
/// Its `divergence` is the Laplacian that `multigrid.solve` inverts. Cost: a pass an axis.
fn gradient(
    domain: Grid,
    values: array,
    boundary: float | none = none, // the value on the walls; with none, the gradient there is 0
) -> list {
    grid.require_fit(domain, values, "values")
    let across = fn(axis) => map(face_grid(domain, axis).cells, fn(at) {
        let below = values[at - step_along(domain, axis)]
        let is_first = at[axis] == 0
        let on_wall =
            boundary == none ? 0 : 2 * (is_first ? values[at] - boundary : boundary - below)
        let is_wall = is_first || at[axis] == domain.cells[axis]
        return (is_wall ? on_wall : values[at] - below) * (1 / domain.spacing[axis])
    })
    return [for axis in 0..len(domain.cells): across(axis)]
}
