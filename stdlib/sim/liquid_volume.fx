// The liquid's density correction, which keeps its volume.
//
// It moves particles out of cells that are too full, and into those that are not full enough, with
// no change to their velocity.
// A flow with no divergence still gathers particles a little at every step, and nothing in the
// velocities remembers it. This is the implicit density projection of Kugelstadt, Longva, Thuerey
// and Bender (2019), with one rough solution a step on the pressure's own equations.

import std.core.grid (Grid, by_axis)
import std.core.hierarchy (map_active)
import std.core.lattice (lattice_index, lattice_place)
import std.core.multigrid (solve_roughly)
import std.core.vector (max_abs_component)
import std.sim.liquid_grid (LiquidGrid, cells_about, pressure_gradient)
import std.sim.liquid_tank (cell_index, map_near, shake)
import std.sim.liquid_transfer (cell_weight)

// How full a cell's two faces across each axis are, from the weights that particles gave them. A
// face on a wall is reached from one side only.
private fn face_densities(tank: Grid, sums: list, i: int) {
    let at = lattice_place(tank.lattice.strides, i)
    let lower = by_axis(fn(axis) => float(sums[axis][i].x))
    let upper = by_axis(fn(axis) => float(sums[axis][i + tank.lattice.strides[axis]].x))
    let doubled = fn(is_wall) => (1 + vec3(is_wall)) * (1 / cell_weight)
    return [lower * doubled(at <= 0), upper * doubled(at >= tank.cells - 1)]
}

// The part of the space about a cell that solids fill, weighed as its density is. What lies beyond
// a thin wall is of no use to it.
private fn filled_about(tank: Grid, cells: array, i: int) {
    var total = 0.0
    if cells.is_near[i] {
        let at = lattice_place(tank.lattice.strides, i)
        for k in range(0, 27) {
            let step = ivec3(k % 3, div(k, 3) % 3, div(k, 9)) - 1
            let weights = 2 / 3 - vec3(abs(step)) / 2
            let j = lattice_index(tank.lattice.strides, clamp(at + step, 0, tank.cells - 1))
            let is_beyond = dot(cells.facing[i], cells.facing[j]) < -0.5 &&
                dot(cells.facing[i], vec3(step)) < 0
            total += weights.x * weights.y * weights.z * (is_beyond ? 1 : cells.filled[j])
        }
    }
    return total
}

// The most of a cell that is moved in or out of it in a step.
private most_excess = 0.5

// The volume that a wet cell holds beyond its own. Air thins the density of the cells about it, so
// there a lack counts only if it shows on every face.
private fn excess(tank: Grid, projected: LiquidGrid, sums: list, i: int) {
    let faces = face_densities(tank, sums, i)
    let room = 1 - filled_about(tank, projected.cells, i)
    let over = dot(faces[0] + faces[1], vec3(1 / 6)) - room
    let leak = projected.hierarchy.levels[0].equations.leak
    let nearby = sum([for j in cells_about(tank, i): leak[j]])
    let fullest = max_abs_component(max(faces[0], faces[1])) - room
    let least = leak[i] > 0 ? 0 : nearby > 0 ? min(fullest, 0) : -most_excess
    return clamp(over, max(least, -most_excess), most_excess)
}

/// For each cell, the `record(through, scatter)` that corrects the liquid's density, in cells.
/// `through` is how far liquid moves through its lower faces. Particles that lie together would
/// move as one, so in a cell that is far too full they also `scatter` by so much.
/// Cost: a `solve_roughly`, and 2 passes over the cells.
fn volume_shifts(
    tank: Grid,
    projected: LiquidGrid,
    near: array, // from `blocks_in_reach`
    sums: [array], // from `particles_to_grid`
    share: array, // of one float: the part of the excess to correct in this step
) -> array {
    let finest = projected.hierarchy.levels[0]
    let sides = map_active(finest, fn(i) => excess(tank, projected, sums, i) * share[0])
    let potential = solve_roughly(projected.hierarchy, sides)
    return map_near(tank, near, record(through: vec3(0), scatter: 0.0), fn(i) {
        let pushes = by_axis(fn(axis) => pressure_gradient(tank, potential, i, axis))
        return record(
            through: clamp(pushes, -1, 1) * vec3(projected.cells.open[i] > 0),
            scatter: max(sides[i] - most_excess / 2 * share[0], 0),
        )
    })
}

/// How far `volume_shifts` move a particle at a place, in cells. `key` is a hash that scatters it.
fn volume_shift_at(tank: Grid, shifts: array, place: vec3, key: uint) -> vec3 {
    let i = cell_index(tank, place)
    let lower = shifts.through[i]
    let upper = by_axis(fn(axis) => shifts.through[i + tank.lattice.strides[axis]][axis])
    let scatter = shifts.scatter[i]
    return lower + (upper - lower) * fract(place) + (scatter > 0 ? shake(key) * scatter : 0)
}
