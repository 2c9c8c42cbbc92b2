// The liquid's settings, and its tank: a Grid whose arrays are in the layout of its Lattice.
//
// In the liquid, a place is in cells from the tank's corner, and a position is in the world.

import std.core.grid (Grid, to_cells)
import std.core.lattice (lattice_index, lattice_place)

/// What `liquid` was given, as its solver takes it. The floats may be expressions of `particle`.
record LiquidSettings(
    tank: Grid, // its spacing differs a little by axis, so that whole cells fill it
    const iterations: int, // of the pressure solve, at most
    affine: float,
    separation: float,
    spacing: float, // in cells
    jitter: float, // in cells
    per_cell: float | none,
)

/// The speed past which the liquid cannot be followed well, in cells a step: its CFL limit.
warned_stride = 4

// The most that is allowed.
private longest_stride = 64

/// The speed to which the liquid is clamped, in cells a second, for a step of `dt` seconds.
fn top_speed(dt: float) -> float => longest_stride / max(dt, 1e-6)

/// How far particles are kept from the tank's walls, in cells.
/// The flow toward a wall is zero on it, so a particle that lay there could never leave.
wall_gap = 0.02

/// A position in cells from the tank's corner, clamped to the tank.
fn place_in(tank: Grid, position: vec3) -> vec3 {
    return clamp(to_cells(tank, position), 0, tank.cells - 0.001)
}

/// The lattice index of the cell that holds a place, which is in cells from the tank's corner.
fn cell_index(tank: Grid, place: vec3) -> int => lattice_index(tank.lattice.strides, ivec3(place))

/// The nearest position that is `wall_gap` inside the tank.
fn within_walls(tank: Grid, position: vec3) -> vec3 {
    let high = tank.corner + tank.spacing * (tank.cells - wall_gap)
    return clamp(position, tank.corner + tank.spacing * wall_gap, high)
}

/// Whether a lattice index is a cell of the tank, and not padding.
fn is_in_tank(tank: Grid, i: int) -> bool {
    return all(lattice_place(tank.lattice.strides, i) < tank.cells)
}

/// 1 for each of a cell's lower faces that lies between two cells of the tank, and else 0.
fn inner_faces(tank: Grid, i: int) -> vec3 {
    return is_in_tank(tank, i) ? vec3(lattice_place(tank.lattice.strides, i) > 0) : 0
}
