// The liquid's tank: its cells, and places among them.
//
// Places here are in cells from the tank's corner, and velocities in cells a second.

import std.core.grid (Lattice, lattice_index, lattice_place)

/// `spacing` is the size of a cell. It differs a little by axis, so that whole cells fill the tank.
record Tank(lattice: Lattice, const corner: vec3, const spacing: vec3)

record LiquidSettings(
    tank: Tank,
    const iterations: int,
    affine: float,
    separation: float,
    spacing: float,
    jitter: float,
    per_cell: float | none,
)

fn by_axis(part: function) => vec3(part(0), part(1), part(2))

fn unit_axis(axis: int) => vec3(axis == 0, axis == 1, axis == 2)

/// In cells a step: the speed that is too fast to be followed well, and the most that is allowed.
warned_stride = 4
private longest_stride = 64

fn top_speed(dt: float) => longest_stride / max(dt, 1e-6)

/// In cells. The flow toward a wall is zero on it, so a particle that lay there could never leave.
wall_gap = 0.02

fn place_in(tank: Tank, position: vec3) {
    return clamp((position - tank.corner) * (1 / tank.spacing), 0, tank.lattice.cells - 0.001)
}

fn cell_index(tank: Tank, place: vec3) => lattice_index(tank.lattice.strides, ivec3(place))

fn within_walls(tank: Tank, position: vec3) {
    let high = tank.corner + tank.spacing * (tank.lattice.cells - wall_gap)
    return clamp(position, tank.corner + tank.spacing * wall_gap, high)
}

fn is_in_tank(tank: Tank, i: int) {
    return all(lattice_place(tank.lattice.strides, i) < tank.lattice.cells)
}

/// 1 for each of a cell's lower faces that lies between two cells of the tank.
fn inner_faces(tank: Tank, i: int) {
    return is_in_tank(tank, i) ? vec3(lattice_place(tank.lattice.strides, i) > 0) : 0
}
