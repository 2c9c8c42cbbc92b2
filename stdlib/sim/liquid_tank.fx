// The liquid's settings, and its tank: a Grid whose arrays are in the layout of its Lattice.
//
// In the liquid, a place is in cells from the tank's corner, and a position is in the world.

import std.core.grid (Grid, to_cells)
import std.core.hierarchy (block_bits)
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

/// A random point of the cube from -1 to 1, from ten bits of a hash for each axis.
fn shake(key: uint) -> vec3 =>
    vec3(ivec3(uvec3(key, key >> 10, key >> 20) & 1023)) * (1 / 511.5) - 1

/// Whether a lattice index is a cell of the tank, and not padding.
fn is_in_tank(tank: Grid, i: int) -> bool {
    return all(lattice_place(tank.lattice.strides, i) < tank.cells)
}

/// 1 for each of a cell's lower faces that lies between two cells of the tank, and else 0.
fn inner_faces(tank: Grid, i: int) -> vec3 {
    return is_in_tank(tank, i) ? vec3(lattice_place(tank.lattice.strides, i) > 0) : 0
}

/// For each block of the tank's cells, whether a particle may be within reach of it.
/// Cost: one pass over the blocks.
fn blocks_in_reach(
    tank: Grid,
    starts: array, // of each cell's particles, as `bins` gives them
    const reach: int, // in cells
) -> array {
    // In each layer, the rows within reach are one run of cells.
    let strides = tank.lattice.strides
    let start_of = fn(cell) => starts[clamp(cell, 0, tank.lattice.length)]
    return map((tank.lattice.length >> block_bits) + 1, fn(block) {
        var found = 0
        for layer in range(-reach, reach + 1) {
            let first = (block << block_bits) + layer * strides.z
            let margin = reach * (strides.y + 1)
            found += start_of(first + (1 << block_bits) + margin) - start_of(first - margin)
        }
        return found > 0
    })
}

/// An array of `element(index)` in the blocks that are `near`, and of `otherwise` in the rest.
/// Cost: one pass, which only stores in the rest.
fn map_near(tank: Grid, near: array, otherwise: any, element: function) -> array {
    return map(tank.lattice.length, fn(i) => near[i >> block_bits] ? element(i) : otherwise)
}
