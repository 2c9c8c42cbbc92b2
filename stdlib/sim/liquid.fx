// An incompressible liquid, by the affine particle-in-cell method. See docs/liquid.md.
//
// This file is the order of a solve, and the liquid_*.fx beside it are its parts. Places in them
// are in cells from the tank's corner, and velocities in cells a second.

import std.core.grid (Grid, by_axis, covering)
import std.core.hierarchy (reduce_active)
import std.core.random (hash_combine)
import std.core.vector (max_abs_component)
import std.geometry.outline (box_outline)
import std.geometry.primitives (box)
import std.geometry.shape (complement)
import std.sim.force (Force, moved)
import std.sim.liquid_grid (empty_cell, newborn_cell, pressed_cell, project_velocities, slack_cell)
import std.sim.liquid_solids (LiquidSolids, escape_shift, out_of_solids, solids_on)
import std.sim.liquid_spacing (spacing_shifts)
import std.sim.liquid_tank (
    LiquidSettings, blocks_in_reach, cell_index, map_near, place_in, top_speed, wall_gap,
    within_walls,
)
import std.sim.liquid_transfer (
    face_velocities, grid_to_particle, particle_masses, particles_to_grid, speed_unit,
)
import std.sim.liquid_volume (volume_shift_at, volume_shifts)
import std.sim.solver (Solver, SolverInput, SolverOutput, SolverResult)

// What a particle carries from step to step.
private record LiquidParticle(
    gradient: [vec3] = [vec3(0), vec3(0), vec3(0)], // of each part of the velocity about it
    volume: float = 0, // in cells; 0 until its first step
    is_pressed: bool = false, // whether it was under pressure
)

private fn respawn_liquid_particle(drop: LiquidParticle) =>
    LiquidParticle(volume: drop.volume, is_pressed: true)

// A function from a slot to where that particle is, once it is out of the solids.
private fn cleared_positions(solids: LiquidSolids | none, input: SolverInput) {
    if solids == none {
        return fn(slot) => input.particle(slot).position
    }
    let cleared = map(input.count, fn(slot) => out_of_solids(solids, input.particle(slot).position))
    return fn(slot) => cleared[slot]
}

// The share of its excess volume that liquid corrects for each cell that its fastest part moves.
// Only motion makes an excess, and a pool at rest is left as it lies.
private volume_correction_rate = 2

// As a part of the square of its speed: a pressure so low that liquid is as good as falling freely.
private slack_pressure = 0.02

// In cells: nothing on the grid matters farther from a particle. It reads the faces of the cells
// about its own, which are extrapolated from the next. Among solids, three more cells may be wet.
private open_reach = 2
private solid_reach = 4

private fn solve_liquid(settings: LiquidSettings, input: SolverInput) {
    let tank = settings.tank
    let solids = solids_on(tank, input)
    let cleared = cleared_positions(solids, input)
    let place_of = fn(slot) => place_in(tank, cleared(slot))
    let cells = map(input.count, fn(slot) {
        return input.particle(slot).is_selected ? cell_index(tank, place_of(slot)) : -1
    })
    let binned = bins(cells, tank.lattice.length)
    let count_in = fn(cell) => binned.starts[cell + 1] - binned.starts[cell]
    let near = blocks_in_reach(tank, binned.starts, solids == none ? open_reach : solid_reach)
    let contents = map_near(tank, near, empty_cell, fn(cell) {
        if count_in(cell) <= 0 {
            return empty_cell
        }
        let first = input.particle(binned.order[binned.starts[cell]])
        return first.memory.volume == 0 ? newborn_cell :
            first.memory.is_pressed ? pressed_cell :
            slack_cell
    })
    let unit = speed_unit(settings, input)
    let mass = particle_masses(settings, input, fn(slot) => count_in(cells[slot]))
    let sums = particles_to_grid(settings, input, place_of, mass.weight, unit)
    let projected = project_velocities(
        tank,
        solids,
        unit,
        contents,
        near,
        face_velocities(tank, near, sums),
        settings.iterations,
    )
    let speed_in = fn(i) => count_in(i) > 0 ? max_abs_component(projected.faces[i]) : 0
    let fastest = reduce_active(projected.hierarchy.levels[0], speed_in, 0.0, max)
    let share = map(1, fn(i) {
        let part = min(fastest[0] * unit[0].speed * input.dt * volume_correction_rate, 1)
        return counted(part, "liquid steps short of the tolerance", !projected.converged)
    })
    let shifts = volume_shifts(tank, projected, near, sums, share)
    let spread = spacing_shifts(settings, input, place_of, binned)
    let output = fn(i) {
        let slot = binned.order[i]
        let own = input.particle(slot)
        if i >= binned.starts[tank.lattice.length] {
            return SolverOutput(own.velocity, 0, LiquidParticle(volume: mass.volume[slot]))
        }
        let place = place_of(slot)
        let top = top_speed(input.dt)
        let read = fn(axis) =>
            grid_to_particle(tank, projected.faces, place, axis) * unit[0].speed
        let parts = [for axis in 0..3: clamp(read(axis), -top, top)]
        let velocity = by_axis(fn(axis) => parts[axis].w) * tank.spacing
        let shift = (
            spread(i) + volume_shift_at(tank, shifts, place, hash_combine(hash(i), input.step))
        ) * tank.spacing
        let pressure = projected.pressure[cell_index(tank, place)] * unit[0].speed
        let is_pressed =
            pressure > slack_pressure * input.dt * sum([for part in parts: part.w * part.w])
        let drop = LiquidParticle([for part in parts: part.xyz], mass.volume[slot], is_pressed)
        return SolverOutput(
            velocity,
            solids == none ? shift : shift + escape_shift(solids, own.position, cleared(slot)),
            drop,
        )
    }
    return SolverResult(output, order: binned.order)
}

private fn clamp_to_tank(tank: Grid) {
    let position = within_walls(tank, moved.position)
    let is_free = (position - moved.position) * moved.velocity >= 0
    return with(moved, position: position, velocity: moved.velocity * vec3(is_free))
}

/// Makes particles an incompressible liquid, in a closed tank.
/// Give it some 8 particles for each cell that it should fill. Other forces still act, and the
/// shapes of obstacles and boundaries are solid to it. Two liquids in a simulation, each with its
/// own `where:`, pass through each other.
///
/// It keeps the volume that a burst fills, and gives a poured particle an eighth of a cell, unless
/// `per_cell` says otherwise. `separation` and `jitter` keep particles from forming bands. The
/// parameters from `gravity` on may be expressions of `time` and `particle`.
///
/// Example: liquid(size: (200, 120, 80), cell: 5, gravity: (0, -200, 0))
fn liquid(
    const center: vec3 = 0, // of the tank
    const size: vec3 = 200 in 0..unbounded, // of the tank
    const cell: float = 6 in 0..unbounded, // about how wide a cell is; at most 256 fit an axis
    const iterations: int = 12 in 0..256, // the most that a step spends on finding the pressure
    gravity: vec3 = (0, -120, 0), // units a second squared
    affine: float = 1 in 0..1, // how much spin and shear a particle keeps; at 0 it is thick
    separation: float = 0.15 in 0..1, // the part of an overlap that is undone each 1/60 s
    spacing: float = 0.1 in 0..0.5, // in cells: particles that are nearer overlap
    jitter: float = 0.002 in 0..1, // in cells: how far particles are shaken each 1/60 s
    per_cell: float | none = none in 1..2048, // the number of particles that fill a cell
) -> Force {
    require(all(size > 0) && cell > 0, "a liquid's `size` and `cell` must be above 0")
    let across = round(max_abs_component(size) / cell)
    require(
        across <= 256,
        "a liquid has at most 256 cells along an axis, but this has ",
        across,
        help: "raise `cell`, or lower `size`",
    )
    let tank = covering(size, cell, center)
    let settings = LiquidSettings(tank, iterations, affine, separation, spacing, jitter, per_cell)
    let walls = complement(box(size - tank.spacing * (2 * wall_gap), center))
    let solver = Solver(
        solve_liquid,
        settings,
        memory: LiquidParticle(),
        renew: respawn_liquid_particle,
        sorts: true,
        walls: walls,
    )
    return Force(gravity, clamp_to_tank(tank), solver: solver, outline: box_outline(center, size))
}
