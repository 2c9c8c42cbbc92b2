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
import std.core.math (abs, ceil, clamp, floor, fract, max, min)
import std.core.vector (dot, max_abs_component)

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

// Rows are a little wider than the radius, so that rounding cannot put a neighbour two away.
private fn rows_per_unit(radius: float) => 1 / (max(radius, 1e-9) * 1.001)

/// The coordinates of the cell that holds a position, for searches as far as `radius`.
fn cell_coordinates(position: vec3, radius: float) -> ivec3 {
    let scale = rows_per_unit(radius)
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

private fn run_at(
    table: CellTable,
    starts: array,
    cell: Cell,
    step: int,
    span: int = cells_per_radius,
) {
    let middle = ((cell.row + step) & table.row_mask) + cell.x
    return Run(starts[middle - span], starts[middle + span + 1])
}

// From a cell's row to one of the nine about it, along Y and Z.
private fn row_offset(nth: int) => (
    packed_signs([0, 1, -1, 0, 0, 1, -1, 1, -1], nth),
    packed_signs([0, 0, 0, 1, -1, 1, -1, -1, 1], nth),
)

/// The least n for which every 2^n-th of some candidates are within a budget.
fn sampling_bits(candidates: int, budget: int) -> int {
    var bits = 0
    if candidates > budget {
        for iteration in range(0, 24) {
            bits += 1
            if candidates <= budget << bits {
                break
            }
        }
    }
    return bits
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
    let offset = row_offset(nth)
    return run_at(table, starts, cell, mirror * (offset.x * table.row_y + offset.y * table.row_z))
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

// Rows that lie by the R2 sequence fill the table evenly whatever a cloud's shape. Stacked as a
// cube's, those of a wide sheet would all share a few bins.
private fn scattered_table(count: int) {
    let table = cell_table(count, false)
    let rows = table.row_mask + 1
    return with(table, row_y: int(0.7548777 * rows), row_z: int(0.5698403 * rows))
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
    let table = len(positions[0]) == 2 ? cell_table(count, true) : scattered_table(count)
    let keys = map(count, fn(i) {
        let cell = folded_cell(table, positions[i], radius)
        return (included == none ? true : included[i]) ? cell.row + cell.x : -1
    })
    let binned = bins(keys, bin_count(table))
    let sorted = map(count, fn(slot) => positions[binned.order[slot]])
    return SpatialHash(radius, binned.order, sorted, binned.starts, table)
}

// The Run of those cells of one of the nine rows that a ball touches.
private fn run_in_ball(points: SpatialHash, center: vec3 | vec2, radius: float, nth: int) {
    let table = points.table
    let scale = rows_per_unit(points.radius)
    let offset = row_offset(nth)
    let in_rows = (len(center) == 2 ? vec3(center, 0) : center) * scale
    let within = fract(in_rows.yz)
    let gap = max(offset - within, 0) + max(within - offset - 1, 0)
    // With room for the rounding of both points' coordinates.
    let reach = min(radius * scale + 0.001 + 4e-7 * max_abs_component(in_rows), 2)
    let chord_squared = reach * reach - dot(gap, gap)
    let run = run_at(
        table,
        points.starts,
        folded_cell(table, center, points.radius),
        offset.x * table.row_y + offset.y * table.row_z,
        int(ceil(sqrt(clamp(chord_squared)) * cells_per_radius)),
    )
    return Run(run.from, chord_squared > 0 ? run.to : run.from)
}

/// The index of each point nearer than `radius` to a position, for `for i in near(...)`.
/// A point at the position itself is among them. Their order is the same on every device.
/// Cost: no pass. It tests the points of the cells that its ball touches, and a few far ones that
/// share those cells. A cell is the hash's radius square, and a quarter of that long.
fn near(
    points: SpatialHash,
    position: vec3 | vec2, // among points in a plane, its Z is ignored
    radius: float = points.radius in 0..unbounded, // at most the hash's own
    budget: int | none = none in 1..unbounded, // with more points to test, it takes an even sample
    phase: int = 0, // chooses among such samples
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
    let message = "error: a search's `radius` is more than its spatial hash was built with"
    var rows = counted(is_flat ? 3 : 9, message, radius > points.radius)
    var stride = 1
    if budget != none {
        var candidates = 0
        for nth in range(0, rows) {
            let run = run_in_ball(points, center, radius, nth)
            candidates += run.to - run.from
        }
        stride = counted(1 << sampling_bits(candidates, budget), "sampled", candidates > budget)
        rows = candidates > 0 ? rows : 0
    }
    var ahead = phase
    for nth in range(0, rows) {
        let run = run_in_ball(points, center, radius, nth)
        for slot in range(run.from + (ahead & (stride - 1)), run.to, stride) {
            let offset = points.positions[slot] - center
            if dot(offset, offset) < radius * max(radius, 0) {
                yield points.order[slot]
            }
        }
        ahead -= run.to - run.from
    }
}
