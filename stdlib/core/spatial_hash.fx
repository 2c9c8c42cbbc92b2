// A spatial hash: finds the points of an array that are near a position.
//
// Space is cut into rows along X, one search radius square, and each row into thin cells. Points
// are sorted by cell, so the cells within reach in a row are one run of them, and a search is nine
// runs. Rows are numbered modulo the table's size, so space has no bounds: far points that share a
// number only add candidates that fail the distance test.
//
// `build` and `near` are all that most uses need. The rest is for a search of another kind, as
// `neighbors` is.

import std.core.bits (bits_for)
import std.core.checks (require_each, require_points)
import std.core.exponential (pow, sqrt)
import std.core.intrinsics (as_data)
import std.core.list (sum)
import std.core.math (abs, clamp, floor, max)
import std.core.vector (dot)

private cells_per_radius = 4

/// The shape of a spatial hash's table.
record CellTable(
    width: int = 0, // of a row, in cells
    row_y: int = 0, // the bins from a row to the next along Y
    row_z: int = 0, // and along Z
    row_mask: int = 0, // a row's first bin is taken modulo this + 1
)

/// The CellTable for so many points. `is_flat` says that they lie in the XY plane.
fn cell_table(const count: int, const is_flat: bool) -> CellTable {
    let rows = 1 << max(bits_for(2 * as_data(count)), 12)
    let side = is_flat ? int(sqrt(rows / (3 * cells_per_radius))) :
        int(pow(rows / cells_per_radius, 1 / 3))
    let row_y = side * cells_per_radius
    return CellTable(rows >> 3, row_y, row_y * side, rows - 1)
}

/// How many bins a CellTable has.
fn bin_count(table: CellTable) -> int => table.row_mask + 1 + table.width

/// A cell of a spatial hash. Its bin is `row + x`.
record Cell(row: int = 0, x: int = 0)

/// The coordinates of the cell that holds a position, for searches as far as `radius`.
fn cell_coordinates(position: vec3, radius: float) -> ivec3 {
    // A little wider than the radius, so that rounding cannot put a neighbour two rows away.
    let scale = 1 / (max(radius, 1e-9) * 1.001)
    return ivec3(floor(position * (scale * cells_per_radius, scale, scale)))
}

/// The Cell at some coordinates. Those past either end of a row are clamped to it.
fn cell_at(table: CellTable, at: ivec3) -> Cell {
    let half = table.width >> 1
    let x = clamp(at.x, cells_per_radius - half, half - cells_per_radius - 1) + half
    let middle = table.row_mask >> 1
    return Cell((at.y * table.row_y + at.z * table.row_z + middle) & table.row_mask, x)
}

// An item of a constant list of -1, 0 and 1, read from the bits of one int and not from memory.
private fn packed_signs(signs: list, nth: int) {
    let packed = sum([for i in 0..len(signs): (signs[i] + 1) << (2 * i)])
    return ((packed >> (2 * nth)) & 3) - 1
}

/// The slots of sorted points from `from` to just before `to`.
record Run(from: int, to: int)

private fn run_at(table: CellTable, starts: array, cell: Cell, step: int) {
    let middle = ((cell.row + step) & table.row_mask) + cell.x
    return Run(starts[middle - cells_per_radius], starts[middle + cells_per_radius + 1])
}

/// How many points the nine rows about a cell hold, within reach of it.
fn candidate_count(table: CellTable, starts: array, cell: Cell) -> int {
    var count = 0
    for dz in range(-1, 2) {
        for dy in -1..2 {
            let run = run_at(table, starts, cell, dy * table.row_y + dz * table.row_z)
            count += run.to - run.from
        }
    }
    return count
}

/// The Run of candidates in one of the nine rows about a cell.
/// The cell's own row is first, then the two beside it along Y, and the corners are last.
fn row_run(
    table: CellTable,
    starts: array, // of the bins, as `bins` gives them
    cell: Cell,
    nth: int, // from 0 to 8
    mirror: int = 1, // -1 takes each row's opposite
) -> Run {
    let dy = packed_signs([0, 1, -1, 0, 0, 1, -1, 1, -1], nth)
    let dz = packed_signs([0, 0, 0, 1, -1, 1, -1, -1, 1], nth)
    return run_at(table, starts, cell, mirror * (dy * table.row_y + dz * table.row_z))
}

/// Points sorted for searching. `build` makes one.
record SpatialHash(
    radius: float, // the farthest that a search can reach
    order: array, // the points' indices, sorted by cell; those left out are last
    positions: array, // in that order
    starts: array, // the first slot of each bin in that order
    table: CellTable,
)

// X is folded back and forth along the row. That keeps near points near, and spreads a cloud over
// the cells however long it is and wherever it lies.
private fn folded_cell(table: CellTable, position: vec3 | vec2, radius: float) {
    let at = cell_coordinates(len(position) == 2 ? vec3(position, 0) : position, radius)
    let half = table.width >> 1
    return cell_at(
        table,
        (abs(((at.x + half) & (4 * half - 1)) - 2 * half) - half, at.y, at.z),
    )
}

/// Sorts points so that `near` can find those within `radius` of any position. Space has no bounds.
/// Cost: two passes and a `bins`. It holds 25 to 34 bytes a point, and at least 18 KiB.
///
/// Example: spatial_hash.build(swarm.shown.position, radius: 5, included: swarm.shown.alive)
fn build(
    positions: array, // of vec3, or of vec2 for points in a plane
    uniform radius: float in 0..unbounded, // the farthest that a search will reach
    included: array | none = none, // a bool for each point; without it, all are
) -> SpatialHash {
    let count = len(positions)
    require_points(positions)
    require_each(included, count, "included")
    let table = cell_table(count, len(positions[0]) == 2)
    let keys = map(count, fn(i) {
        let cell = folded_cell(table, positions[i], radius)
        return (included == none ? true : included[i]) ? cell.row + cell.x : -1
    })
    let binned = bins(keys, bin_count(table))
    let sorted = map(count, fn(slot) => positions[binned.order[slot]])
    return SpatialHash(radius, binned.order, sorted, binned.starts, table)
}

/// The index of each point nearer than `radius` to a position, for `for i in near(...)`.
/// A point at the position itself is among them. Their order is the same on every device.
/// Cost: no pass. It tests the points in a box of 2.25 by 3 by 3 times the hash's radius, and a
/// few far ones that share their cells.
fn near(
    points: SpatialHash,
    position: vec3 | vec2, // among points in a plane, its Z is ignored
    radius: float = points.radius in 0..unbounded, // at most the hash's own
) {
    let is_flat = len(points.positions[0]) == 2
    require(is_flat || len(position) == 3, "these points are vec3, but `position` is a vec2")
    require(
        radius <= points.radius,
        "this spatial hash reaches ",
        points.radius,
        ", but the search's `radius` is ",
        radius,
        help: "build it with the largest radius that is searched",
    )
    let center = is_flat ? position.xy : position
    let cell = folded_cell(points.table, center, points.radius)
    let message = "error: a search's `radius` is more than its spatial hash was built with"
    for nth in range(0, counted(is_flat ? 3 : 9, message, radius > points.radius)) {
        let run = row_run(points.table, points.starts, cell, nth)
        for slot in range(run.from, run.to) {
            let offset = points.positions[slot] - center
            if dot(offset, offset) < radius * max(radius, 0) {
                yield points.order[slot]
            }
        }
    }
}
