// Regular grids with a place in the world: sampling their values, and splatting points onto them.
//
// A Grid holds no values. They are a plain `map(domain.cells, ...)` array, in two dimensions or
// three, with an element at the centre of each cell. See docs/grids.md.

import std.core.bits (bits_for)
import std.core.checks (require_each, require_numbers, require_points)
import std.core.interpolation (corner_share, footprint, interpolate, unit_corners)
import std.core.intrinsics (as_data)
import std.core.lattice (Lattice, lattice_index, lattice_of)
import std.core.math (abs, all, clamp, least_float, max, min, round)
import std.core.reduce

/// A box of equal cells, in two dimensions or three. `regular` and `covering` make one.
record Grid(
    const cells: ivec3 | ivec2, // how many along each axis: the size to give to `map`
    corner: vec3 | vec2, // the lowest corner of the first cell
    spacing: vec3 | vec2, // the size of a cell
    lattice: Lattice, // the flat, padded layout of these cells, for stencil code
)

/// The vector whose part on each axis is `part(axis)`.
fn by_axis(part: function, const dimensions: int = 3 in 2..3) {
    return dimensions == 2 ? vec2(part(0), part(1)) : vec3(part(0), part(1), part(2))
}

/// The vector of length 1 along an axis: 0 is X, 1 is Y and 2 is Z.
fn unit_axis(axis: int, const dimensions: int = 3 in 2..3) {
    return by_axis(fn(other) => axis == other, dimensions)
}

// A number or vector with a part for each axis. Two dimensions leave out Z.
private fn on_axes(value: number, const dimensions: int, what: string) {
    require(
        len(value) == 1 || len(value) >= dimensions,
        "this grid has three dimensions, but `",
        what,
        "` has two parts",
    )
    return dimensions == 2 ? vec2(value) : vec3(value)
}

/// A Grid of so many cells. Two counts make a grid in the XY plane.
/// For an array that you have, `cells` is `extent(array)`.
///
/// Example: grid.regular((64, 32), corner: (-2, -1), spacing: 1 / 16).spacing.x // is 0.0625
fn regular(
    const cells: ivec3 | ivec2 in 1..unbounded, // along each axis
    corner: float | vec2 | vec3 = 0, // the lowest corner of the first cell
    spacing: float | vec2 | vec3 = 1, // the size of a cell
) -> Grid {
    require(all(spacing > 0), "a grid's `spacing` must be above 0")
    let dimensions = len(cells)
    let counts = as_data(cells)
    return Grid(
        counts,
        on_axes(corner, dimensions, "corner"),
        on_axes(spacing, dimensions, "spacing"),
        lattice_of(counts),
    )
}

/// The Grid that fills a box with whole cells about `cell` across.
/// A `size` of two parts makes a grid in the XY plane.
///
/// Example: grid.covering(size: (200, 100, 50), cell: 10).cells // is (20, 10, 5)
fn covering(
    const size: vec3 | vec2,
    const cell: float,
    center: float | vec2 | vec3 = 0,
) -> Grid {
    require(all(size > 0) && cell > 0, "a grid's `size` and `cell` must be above 0")
    let across = as_data(max(round(size / cell), 1))
    let cells = len(size) == 2 ? ivec2(across) : ivec3(across)
    return regular(cells, on_axes(center, len(size), "center") - size / 2, size / across)
}

/// A position in cells from a grid's corner. The first cell's centre is at 0.5 on each axis.
/// A grid in two dimensions ignores the Z of any position.
fn to_cells(domain: Grid, position: vec3 | vec2) {
    return (on_axes(position, len(domain.cells), "position") - domain.corner) *
        (1 / domain.spacing)
}

/// The position of the centre of the cell with the coordinates `at`.
fn center_of(domain: Grid, at: ivec3 | ivec2) {
    return domain.corner + on_axes(at + 0.5, len(domain.cells), "at") * domain.spacing
}

/// The coordinates of the cell that holds a position, or of the nearest cell if none does.
fn cell_at(domain: Grid, position: vec3 | vec2) {
    let held = clamp(to_cells(domain, position), 0, domain.cells - 1)
    return len(held) == 2 ? ivec2(held) : ivec3(held)
}

/// An array of `value(position)` at the centre of each of a grid's cells. Cost: one pass.
///
/// Example: grid.fill(grid.covering(size: 200, cell: 10), fn(p) => length(p) - 50)
fn fill(domain: Grid, value: function) -> array {
    return map(domain.cells, fn(at) => value(center_of(domain, at)))
}

/// Stops with an error unless an array has one element for each of a grid's cells.
fn require_fit(domain: Grid, values: array, what: string) {
    let size = extent(values)
    let help = "make it with `grid.fill`, or with `map` over the grid's `cells`"
    let wanted = len(domain.cells)
    require(
        len(size) == wanted,
        "`",
        what,
        "` must be an array of ",
        wanted,
        " dimensions, as the grid is, but it has ",
        len(size),
        help: help,
    )
    for axis in 0..len(size) {
        require(
            size[axis] == domain.cells[axis],
            "`",
            what,
            "` must have ",
            domain.cells[axis],
            " elements along ",
            ["X", "Y", "Z"][axis],
            ", but it has ",
            size[axis],
            help: help,
        )
    }
    return none
}

private fn as_floats(value: number) {
    let parts = len(value)
    return type_of(value) == "color" ? value :
        parts == 1 ? float(value) :
        parts == 2 ? vec2(value) :
        parts == 3 ? vec3(value) :
        vec4(value)
}

private fn centers_about(domain: Grid, position: vec3 | vec2) {
    return footprint(to_cells(domain, position) - 0.5, domain.cells)
}

private fn interpolate_cells(domain: Grid, values: array, position: vec3 | vec2) {
    require_fit(domain, values, "values")
    require_numbers(values[0], "values")
    let about = centers_about(domain, position)
    let read = fn(corner) => as_floats(values[min(about.first + corner, domain.cells - 1)])
    return interpolate(about, read)
}

/// The value of a grid's array at a position, by linear interpolation between cell centres.
/// The elements are numbers, vectors or colours, and ints and bools give floats. Past the outermost
/// centres the value is that at the nearest point within them. Cost: 4 or 8 reads, and no pass.
///
/// Example: g = grid.regular((8, 8)); v = grid.sample(g, grid.fill(g, fn(p) => p.x), (2.25, 4))
fn sample(domain: Grid, values: array, position: vec3 | vec2) {
    return interpolate_cells(domain, values, position).value
}

/// The gradient of what `sample` gives, for each unit of length.
/// It is a vector if the elements are numbers, and else a list of their derivatives along each
/// axis. It is 0 along an axis on which the position is past the outermost centres, and it jumps at
/// each centre. Cost: the reads of `sample`, which the two share.
fn gradient(domain: Grid, values: array, position: vec3 | vec2) {
    let slopes = interpolate_cells(domain, values, position).slopes
    let along = fn(axis) => slopes[axis] * (1 / domain.spacing[axis])
    return len(slopes[0]) == 1 ? by_axis(along, len(slopes)) :
        [for axis in 0..len(slopes): along(axis)]
}

// All the amounts of a splat together are so many units of its high word, so no sum can overflow.
private splat_units = 1 << 30

/// Spreads an amount from each point over the cells about it, and gives the sum in each cell.
/// The weights are those of `sample`, so the total is kept, and a point outside the grid counts as
/// at the nearest point within it. Sums are in fixed point, so neither the device nor the order of
/// the additions changes a bit, and none can overflow. Beyond a float's own rounding, each share is
/// within n * total * 2^-60, for n points whose amounts have sizes that sum to `total`.
/// Cost: a reduction, a scatter of 4 or 8 entries a point, and a pass over the cells, with 12 bytes
/// a cell for each part of an amount.
///
/// Example: grid.splat(grid.covering(size: 200, cell: 10), swarm.shown.position)
fn splat(
    domain: Grid,
    positions: array, // of vec2 or vec3
    amounts: array | number = 1, // a number, vector or colour: for each point, or one for all
) -> array {
    let count = len(positions)
    require_points(positions)
    require_each(amounts, count, "amounts")
    let given = fn(i) => type_of(amounts) == "array" ? amounts[i] : amounts
    require_numbers(given(0), "amounts")
    let amount = fn(i) => as_floats(given(i))
    let parts = len(amount(0))
    let total = max(reduce.sum(fn(i) => abs(amount(i)), count), least_float)
    // A low word holds what rounding took from the high one: at most half a unit from each point.
    let low_units = 1 << 30 - bits_for(count)
    let to_words = fn(units) => ivec2(round(units), round((units - round(units)) * low_units))
    let strides = domain.lattice.strides
    let sums = scatter(domain.lattice.length, .add, count, fn(i) {
        let about = centers_about(domain, positions[i])
        let units = amount(i) / total * splat_units
        let entry = fn(corner) => record(
            at: lattice_index(strides, about.first + corner),
            value: [for k in 0..parts: to_words(corner_share(about, corner, units[k]))],
        )
        return [for corner in unit_corners(len(domain.cells)): entry(corner)]
    })
    return map(domain.cells, fn(at) {
        let words = sums[lattice_index(strides, at)]
        var sum = total
        for k in 0..len(words) {
            sum[k] *= (words[k].x + words[k].y * (1 / low_units)) * (1 / splat_units)
        }
        return sum
    })
}
