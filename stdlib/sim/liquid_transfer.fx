// Carries velocities from the liquid's particles to the faces of its grid, and back.

import std.core.grid (cube_corners, lattice_index)
import std.core.vector (max_abs_component)
import std.sim.liquid_grid (as_known, faces_where)
import std.sim.liquid_tank (
    LiquidSettings, Tank, by_axis, cell_index, top_speed, unit_axis, warned_stride,
)
import std.sim.solver (SolverInput)

// In cells: the volume of a particle that is poured, and the limits on any other's.
private poured_volume = 1 / 8
private least_volume = 1 / 2048
private most_volume = 1 / 2

// The volume that a particle takes at its first step, among `crowding` in its cell.
private fn first_volume(tank: Tank, per_cell: float | none, room: float, crowding: int) {
    let cell = tank.spacing.x * tank.spacing.y * tank.spacing.z
    if per_cell != none {
        return 1 / per_cell
    }
    let volume =
        room > 0 ? room * (1 / cell) : room < 0 ? 1 / max(crowding, 1) : poured_volume
    return clamp(volume, least_volume, most_volume)
}

// The eight faces across an axis that lie about a place: the index of the first, and how far the
// place is from that toward the last. In the half cell beside a wall the flow along it is even, and
// there `varies` is 0.
private fn faces_about(tank: Tank, place: vec3, axis: int) {
    let shifted = place - (1 - unit_axis(axis)) / 2
    let held = clamp(shifted, 0, tank.lattice.cells - 1 + unit_axis(axis))
    let varies = vec3(abs(held - shifted) <= 0)
    return record(first: cell_index(tank, held), part: held - floor(held), varies: varies)
}

// A member's `record(velocity, gradient)` as the grid takes them. What it loses of the gradient is
// that of a step of 1/60 s.
private fn in_cells(settings: LiquidSettings, input: SolverInput, slot: int) {
    let member = input.member(slot)
    let top = top_speed(input.dt)
    let affine = clamp(1 - (1 - input.bind_particle(slot, settings.affine)) * (60 * input.dt))
    return record(
        velocity: clamp(member.velocity * (1 / settings.tank.spacing), -top, top),
        gradient: [for row in member.memory.gradient: row * affine],
    )
}

/// An array of one `record(speed, inverse)`: a speed that no particle gives to any face. The grid
/// counts in that unit, so its precision is the same at any scale.
fn speed_unit(settings: LiquidSettings, input: SolverInput) {
    let speeds = map(input.count, fn(slot) {
        let own = in_cells(settings, input, slot)
        let change = by_axis(fn(axis) => dot(abs(own.gradient[axis]), vec3(1)))
        let is_selected = input.member(slot).is_selected
        return counted(
            is_selected ? max_abs_component(abs(own.velocity) + change) : 0,
            "warning: a step is too long for the liquid: raise `rate` or `cell`",
            is_selected && max_abs_component(own.velocity) * input.dt > warned_stride,
        )
    })
    let fastest = reduce(len(speeds), fn(slot) => speeds[slot], 1e-3, max)
    return map(1, fn(i) => record(speed: fastest[0], inverse: 1 / fastest[0]))
}

/// Sums on faces are ints, so their order does not matter. A full cell weighs `cell_weight`, the
/// particles of one at most `crowded_cell` times that, and 18 cells reach a face: under 2^31 in
/// all. In the unit of speed, a momentum is no larger than its weight.
cell_weight = 1 << 23
private crowded_cell = 8

// Rounding is too much of a smaller sum.
private least_weight = 256

/// Each member's `record(volume, weight)`, given the number of particles in the cell of a slot.
fn particle_masses(settings: LiquidSettings, input: SolverInput, crowding: function) {
    return map(input.count, fn(slot) {
        let member = input.member(slot)
        if !member.is_selected {
            return record(volume: member.memory.volume, weight: 0.0)
        }
        let per_cell =
            settings.per_cell == none ? none : input.bind_particle(slot, settings.per_cell)
        let volume = member.memory.volume > 0 && per_cell == none ? member.memory.volume :
            first_volume(settings.tank, per_cell, member.room, crowding(slot))
        let weight = min(volume, crowded_cell / max(crowding(slot), 1)) * cell_weight
        return record(volume: volume, weight: weight)
    })
}

/// For each axis, the weight and the momentum on each face. They are arrays of their own, as all
/// three in one may be more than a device can bind.
fn particles_to_grid(
    settings: LiquidSettings,
    input: SolverInput,
    place_of: function,
    weights: array,
    unit: array,
) {
    let tank = settings.tank
    let sums_across = fn(axis) => scatter(tank.lattice.length, .add, input.count, fn(slot) {
        let about = faces_about(tank, place_of(slot), axis)
        return face_entries(
            tank,
            in_cells(settings, input, slot),
            about,
            axis,
            weights[slot],
            unit[0].inverse,
        )
    })
    return [for axis in 0..3: sums_across(axis)]
}

/// The velocity on each face: the mean of what the particles about it expect there.
fn face_velocities(tank: Tank, near: array, sums: list) {
    return faces_where(tank, near, fn(i) => by_axis(fn(axis) {
        let total = sums[axis][i]
        return total.x >= least_weight ? as_known(total.y / total.x) : 0
    }))
}

// The weight and the momentum that a particle gives to each of its faces across an axis.
private fn face_entries(
    tank: Tank,
    own: record,
    about: record,
    axis: int,
    mass: float,
    scale: float,
) {
    let gradient = own.gradient[axis] * about.varies * scale
    let at_first = own.velocity[axis] * scale - dot(gradient, about.part)
    let entry = fn(corner) {
        var share = mass
        var velocity = at_first
        for k in 0..3 {
            share *= corner[k] == 1 ? about.part[k] : 1 - about.part[k]
            velocity = corner[k] == 1 ? velocity + gradient[k] : velocity
        }
        let offset = lattice_index(tank.lattice.strides, corner)
        let weight = floor(share)
        let momentum = floor(weight * velocity + 0.5)
        return record(at: about.first + offset, value: ivec2(weight, momentum))
    }
    return [for corner in cube_corners: entry(corner)]
}

/// One part of the velocity at a place, as `.w`, and its gradient.
fn grid_to_particle(tank: Tank, faces: array, place: vec3, axis: int) {
    let about = faces_about(tank, place, axis)
    let t = about.part
    let offsets = [for corner in cube_corners: lattice_index(tank.lattice.strides, corner)]
    let at = [for offset in offsets: faces[about.first + offset][axis]]
    let blend = fn(low, high, part) => low + (high - low) * part
    let edges = [
        for k in 0..4: (at[2 * k + 1] - at[2 * k], blend(at[2 * k], at[2 * k + 1], t.x))
    ]
    let near = blend(edges[0], edges[1], t.y)
    let far = blend(edges[2], edges[3], t.y)
    let rise = blend(edges[1].y - edges[0].y, edges[3].y - edges[2].y, t.z)
    let middle = blend(near, far, t.z)
    return vec4((middle.x, rise, far.y - near.y) * about.varies, middle.y)
}
