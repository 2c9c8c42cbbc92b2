// The liquid's particle-to-grid and grid-to-particle transfers, of velocity and its gradient.

import std.core.grid (Grid, by_axis, unit_axis)
import std.core.interpolation (Footprint, corner_share, footprint, interpolate, unit_corners)
import std.core.lattice (lattice_index)
import std.core.vector (max_abs_component)
import std.sim.liquid_grid (as_known)
import std.sim.liquid_tank (LiquidSettings, map_near, top_speed, warned_stride)
import std.sim.solver (SolverInput)

// In cells: the volume of a particle that is poured, and the limits on any other's.
private poured_volume = 1 / 8
private least_volume = 1 / 2048
private most_volume = 1 / 2

// The volume that a particle takes at its first step, among `crowding` in its cell.
private fn first_volume(tank: Grid, per_cell: float | none, room: float, crowding: int) {
    let cell = tank.spacing.x * tank.spacing.y * tank.spacing.z
    if per_cell != none {
        return 1 / per_cell
    }
    let volume =
        room > 0 ? room * (1 / cell) : room < 0 ? 1 / max(crowding, 1) : poured_volume
    return clamp(volume, least_volume, most_volume)
}

// The eight faces across an axis that lie about a place. In the half cell beside a wall, the flow
// along it is uniform.
private fn faces_about(tank: Grid, place: vec3, axis: int) {
    return footprint(place - (1 - unit_axis(axis)) / 2, tank.cells + unit_axis(axis))
}

// X comes last, so that the CPU sees which corners lie side by side.
private fn corner_index(tank: Grid, about: Footprint, corner: ivec3) {
    let strides = tank.lattice.strides
    return lattice_index(strides, about.first) +
        lattice_index(strides, corner * (0, 1, 1)) + corner.x
}

// A particle's `record(velocity, gradient)` as the grid takes them. What it loses of the gradient
// is that of a step of 1/60 s.
private fn in_cells(settings: LiquidSettings, input: SolverInput, slot: int) {
    let found = input.particle(slot)
    let top = top_speed(input.dt)
    let affine = clamp(1 - (1 - input.bind_particle(slot, settings.affine)) * (60 * input.dt))
    return record(
        velocity: clamp(found.velocity * (1 / settings.tank.spacing), -top, top),
        gradient: [for row in found.memory.gradient: row * affine],
    )
}

/// The liquid's unit of speed for a step: one that no particle gives to any face.
/// It is an array of one `record(speed, inverse)`. The grid counts in that unit, so its precision
/// is the same at any scale. Cost: a pass over the particles, and a reduction.
fn speed_unit(settings: LiquidSettings, input: SolverInput) -> array {
    let speeds = map(input.count, fn(slot) {
        let own = in_cells(settings, input, slot)
        let change = by_axis(fn(axis) => dot(abs(own.gradient[axis]), vec3(1)))
        let is_selected = input.particle(slot).is_selected
        return counted(
            is_selected ? max_abs_component(abs(own.velocity) + change) : 0,
            "warning: a step is too long for the liquid: raise `rate` or `cell`",
            is_selected && max_abs_component(own.velocity) * input.dt > warned_stride,
        )
    })
    let fastest = reduce(len(speeds), fn(slot) => speeds[slot], 1e-3, max)
    return map(1, fn(i) => record(speed: fastest[0], inverse: 1 / fastest[0]))
}

/// What a full cell of liquid weighs in the sums on faces, which are in fixed point.
cell_weight = 1 << 23

// The particles of one cell weigh at most so many full cells, and 18 cells reach a face: under 2^31
// in all. In the unit of speed, a momentum is no larger than its weight.
private crowded_cell = 8

// Rounding is too much of a smaller sum.
private least_weight = 256

/// Each slot's `record(volume, weight)`: in cells, and in the units of `cell_weight`.
/// Cost: one pass.
fn particle_masses(
    settings: LiquidSettings,
    input: SolverInput,
    crowding: function, // of a slot: the number of particles in its cell
) -> array {
    return map(input.count, fn(slot) {
        let found = input.particle(slot)
        if !found.is_selected {
            return record(volume: found.memory.volume, weight: 0.0)
        }
        let per_cell =
            settings.per_cell == none ? none : input.bind_particle(slot, settings.per_cell)
        let volume = found.memory.volume > 0 && per_cell == none ? found.memory.volume :
            first_volume(settings.tank, per_cell, found.room, crowding(slot))
        let weight = min(volume, crowded_cell / max(crowding(slot), 1)) * cell_weight
        return record(volume: volume, weight: weight)
    })
}

/// For each axis, an array of the weight and the momentum on each face, as an ivec2.
/// They are arrays of their own, as all three in one may be more than a device can bind.
/// Cost: 3 scatters of 8 entries a particle, with 24 bytes a cell.
fn particles_to_grid(
    settings: LiquidSettings,
    input: SolverInput,
    place_of: function, // of a slot: its particle's place, in cells
    weights: array, // from `particle_masses`
    unit: array, // from `speed_unit`
) -> [array] {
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
/// `sums` are from `particles_to_grid`. Cost: one pass.
fn face_velocities(tank: Grid, near: array, sums: [array]) -> array {
    return map_near(tank, near, vec3(0), fn(i) => by_axis(fn(axis) {
        let total = sums[axis][i]
        return total.x >= least_weight ? as_known(total.y / total.x) : 0
    }))
}

// The weight and the momentum that a particle gives to each of its faces across an axis.
private fn face_entries(
    tank: Grid,
    own: record,
    about: Footprint,
    axis: int,
    mass: float,
    scale: float,
) {
    let gradient = own.gradient[axis] * about.varies * scale
    let at_first = own.velocity[axis] * scale - dot(gradient, about.part)
    let entry = fn(corner) {
        var velocity = at_first
        for k in 0..3 {
            velocity = corner[k] == 1 ? velocity + gradient[k] : velocity
        }
        let weight = floor(corner_share(about, corner, mass))
        let momentum = floor(weight * velocity + 0.5)
        return record(at: corner_index(tank, about, corner), value: ivec2(weight, momentum))
    }
    return [for corner in unit_corners(3): entry(corner)]
}

/// One part of the liquid's velocity at a place, as `.w`, and its gradient, as `.xyz`.
fn grid_to_particle(tank: Grid, faces: array, place: vec3, axis: int) -> vec4 {
    let about = faces_about(tank, place, axis)
    let found = interpolate(about, fn(corner) => faces[corner_index(tank, about, corner)][axis])
    return vec4(by_axis(fn(k) => found.slopes[k]), found.value)
}
