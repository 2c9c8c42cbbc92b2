// An incompressible liquid, by the affine particle-in-cell method. See docs/liquid.md.
//
// Places here are in cells from the tank's corner, and velocities in cells a second.

import std.core.grid (lattice_of)
import std.core.multigrid (reduce_over)
import std.core.random (hash_combine)
import std.core.vector (max_abs_component)
import std.geometry.outline (box_outline)
import std.geometry.primitives (box)
import std.geometry.shape (complement)
import std.sim.force (Force, moved)
import std.sim.liquid_grid (
    blocks_in_reach, empty_cell, newborn_cell, pressed_cell, project_velocities, slack_cell,
)
import std.sim.liquid_solids (LiquidSolids, escape_shift, out_of_solids, solids_on)
import std.sim.liquid_spacing (spacing_shifts)
import std.sim.liquid_tank (
    LiquidSettings, Tank, by_axis, cell_index, place_in, top_speed, wall_gap, within_walls,
)
import std.sim.liquid_transfer (
    face_velocities, grid_to_particle, particle_masses, particles_to_grid, speed_unit,
)
import std.sim.liquid_volume (volume_shift_at, volume_shifts)
import std.sim.solver (Solver, SolverInput, SolverOutput)

// What a particle remembers: the gradient of the velocity about it, as a vector for each part of
// the velocity; its volume in cells, which is 0 until its first step; and whether it was under
// pressure.
private record LiquidParticle(
    gradient: list = [vec3(0), vec3(0), vec3(0)],
    volume: float = 0,
    is_pressed: bool = false,
)

private fn respawn_liquid_particle(drop: LiquidParticle) =>
    LiquidParticle(volume: drop.volume, is_pressed: true)

// A function from a slot to where that member is, once it is out of the solids.
private fn cleared_positions(solids: LiquidSolids | none, input: SolverInput) {
    if solids == none {
        return fn(slot) => input.member(slot).position
    }
    let cleared = map(input.count, fn(slot) => out_of_solids(solids, input.member(slot).position))
    return fn(slot) => cleared[slot]
}

// The share of its excess volume that liquid mends for each cell that its fastest part moves. Only
// motion makes an excess, and a pool at rest is left as it lies.
private volume_correction_rate = 2

// As a part of the square of its speed: a pressure so low that liquid is as good as falling freely.
private slack_pressure = 0.02

private fn solve_liquid(settings: LiquidSettings, input: SolverInput) {
    let tank = settings.tank
    let solids = solids_on(tank, input)
    let cleared = cleared_positions(solids, input)
    let place_of = fn(slot) => place_in(tank, cleared(slot))
    let homes = map(input.count, fn(slot) {
        return input.member(slot).is_selected ? cell_index(tank, place_of(slot)) : -1
    })
    let binned = bins(homes, tank.lattice.length)
    let count_in = fn(cell) => binned.starts[cell + 1] - binned.starts[cell]
    let contents = map(tank.lattice.length, fn(cell) {
        if count_in(cell) <= 0 {
            return empty_cell
        }
        let first = input.member(binned.order[binned.starts[cell]])
        return first.memory.volume == 0 ? newborn_cell :
            first.memory.is_pressed ? pressed_cell :
            slack_cell
    })
    let unit = speed_unit(settings, input)
    let mass = particle_masses(settings, input, fn(slot) => count_in(homes[slot]))
    let sums = particles_to_grid(settings, input, place_of, mass.weight, unit)
    let near = blocks_in_reach(tank, binned.starts)
    let grid = project_velocities(
        tank,
        solids,
        unit,
        contents,
        near,
        face_velocities(tank, near, sums),
        settings.iterations,
    )
    let speed_in = fn(i) => contents[i] != empty_cell ? max_abs_component(grid.faces[i]) : 0
    let fastest = reduce_over(grid.hierarchy.levels[0], speed_in, 0.0, max)
    let share = map(
        1,
        fn(i) => min(fastest[0] * unit[0].speed * input.dt * volume_correction_rate, 1),
    )
    let shifts = volume_shifts(tank, grid, near, sums, share)
    let scattered = spacing_shifts(settings, input, place_of, binned)
    let outcome = fn(i) {
        let slot = binned.order[i]
        let member = input.member(slot)
        if i >= binned.starts[tank.lattice.length] {
            return SolverOutput(member.velocity, 0, LiquidParticle(volume: mass.volume[slot]))
        }
        let place = place_of(slot)
        let top = top_speed(input.dt)
        let read = fn(axis) => grid_to_particle(tank, grid.faces, place, axis) * unit[0].speed
        let parts = [for axis in 0..3: clamp(read(axis), -top, top)]
        let velocity = by_axis(fn(axis) => parts[axis].w) * tank.spacing
        let shift = (
            scattered(i) + volume_shift_at(tank, shifts, place, hash_combine(hash(i), input.step))
        ) * tank.spacing
        let pressure = grid.pressure[cell_index(tank, place)] * unit[0].speed
        let is_pressed =
            pressure > slack_pressure * input.dt * sum([for part in parts: part.w * part.w])
        let drop = LiquidParticle([for part in parts: part.xyz], mass.volume[slot], is_pressed)
        return SolverOutput(
            velocity,
            solids == none ? shift : shift + escape_shift(solids, member.position, cleared(slot)),
            drop,
        )
    }
    return record(order: binned.order, outcome: outcome)
}

private fn clamp_to_tank(tank: Tank) {
    let position = within_walls(tank, moved.position)
    let is_free = (position - moved.position) * moved.velocity >= 0
    return with(moved, position: position, velocity: moved.velocity * vec3(is_free))
}

/// Makes particles an incompressible liquid, in a closed tank of `size` about `center`. The tank is
/// cut into cells about `cell` across, at most 256 along an axis; give it some 8 particles for each
/// cell that it should fill. `iterations` is the most that a step spends on finding the pressure.
/// Other forces still act, and the shapes of obstacles and boundaries are solid to it.
///
/// It keeps the volume that a burst fills, and gives a poured particle an eighth of a cell.
/// `per_cell` overrules both: it is the number of particles that fill a cell.
///
/// `affine` is how much of the spin and shear about it a particle keeps: at 0 the liquid is thick.
/// Particles nearer than `spacing`, in cells, are moved apart by `separation` of the overlap each
/// 1/60 s, and `jitter` shakes them by that much of a cell. Both keep them from forming bands.
fn liquid(
    const center: vec3 = 0,
    const size: vec3 = 200 in 0..unbounded,
    const cell: float = 6 in 0..unbounded,
    const iterations: int = 12 in 0..256,
    gravity: vec3 = (0, -120, 0),
    affine: float = 1 in 0..1,
    separation: float = 0.15 in 0..1,
    spacing: float = 0.1 in 0..0.5,
    jitter: float = 0.002 in 0..1,
    per_cell: float | none = none in 1..2048,
) -> Force {
    require(all(size > 0) && cell > 0, "a liquid's `size` and `cell` must be above 0")
    let across = max(round(size / cell), 1)
    require(
        max_abs_component(across) <= 256,
        "a liquid has at most 256 cells along an axis, but this has ",
        max_abs_component(across),
        help: "raise `cell`, or lower `size`",
    )
    let tank = Tank(lattice_of(ivec3(across)), center - size / 2, size / across)
    let settings = LiquidSettings(tank, iterations, affine, separation, spacing, jitter, per_cell)
    let solver = Solver(settings, LiquidParticle(), respawn_liquid_particle, solve_liquid)
    let walls = complement(box(size - tank.spacing * (2 * wall_gap), center))
    return Force(
        gravity,
        clamp_to_tank(tank),
        solid: walls,
        solver: solver,
        outline: box_outline(center, size),
    )
}
