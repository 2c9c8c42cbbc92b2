// The liquid's pressure projection: takes the divergence out of the velocities on its faces.
//
// An array of faces holds, for each cell, the velocity through its three lower faces. There 0 means
// that a face has no value, so a value that is 0 is stored as one too small to matter.

import std.core.grid (Grid, by_axis)
import std.core.hierarchy (Hierarchy, Stencil, build_hierarchy)
import std.core.lattice (lattice_place)
import std.core.multigrid (solve_system)
import std.sim.liquid_solids (LiquidSolids, along_solids, cut_cells)
import std.sim.liquid_tank (map_near)

/// A value as a liquid's face stores it: never 0, which marks a face that has no value.
fn as_known(value: float) -> float => abs(value) < 1e-25 ? 1e-25 : value

/// The lattice indices of the six cells that share a face with cell `i`.
fn cells_about(tank: Grid, i: int) -> [int] {
    return [for k in 0..6: i + tank.lattice.strides[k >> 1] * (2 * (k & 1) - 1)]
}

// One more layer: a face with no value takes the mean of its neighbours that have one.
private fn extrapolate(tank: Grid, near: array, faces: array) {
    return map_near(tank, near, vec3(0), fn(i) => by_axis(fn(axis) {
        let about = [for j in cells_about(tank, i): faces[j][axis]]
        let known = sum([for value in about: float(value != 0)])
        return faces[i][axis] == 0 && known > 0 ? as_known(sum(about) / known) :
            faces[i][axis]
    }))
}

private fn extrapolate_twice(tank: Grid, near: array, faces: array) {
    return extrapolate(tank, near, extrapolate(tank, near, faces))
}

/// A cell of the tank that holds no particle.
empty_cell = 0

/// A cell of the tank whose particles were under no pressure at the last step.
slack_cell = 1

/// A cell of the tank whose particles are in their first step.
newborn_cell = 2

/// A cell of the tank whose particles were under pressure at the last step.
pressed_cell = 3

// An empty cell that is mostly solid counts as what it opens onto, or it would be air that the
// liquid drains into for ever. In a corner, that may be three cells away.
private fn spread_into_cuts(tank: Grid, near: array, cells: array, contents: array) {
    var spread = contents
    for iteration in 0..3 {
        let before = spread
        spread = map_near(tank, near, empty_cell, fn(i) {
            var content = before[i]
            if content == empty_cell && cells.is_cut[i] {
                for axis in 0..3 {
                    let stride = tank.lattice.strides[axis]
                    content = max(
                        content,
                        cells.open[i][axis] > 0 ? before[i - stride] : empty_cell,
                    )
                    content = max(
                        content,
                        cells.open[i + stride][axis] > 0 ? before[i + stride] : empty_cell,
                    )
                }
            }
            return content
        })
    }
    return spread
}

// Whether a cell is part of the liquid. A solid can push but not pull, so liquid that is under no
// pressure and is leaving one is let go: its cell counts as air. A newborn's pressure is unknown,
// and under a solid it may be great, so it can leave only the tank.
private fn is_wet(tank: Grid, cells: array, content: int, faces: array, i: int) {
    var leaving = 0.0
    if content == slack_cell || content == newborn_cell {
        let at = lattice_place(tank.lattice.strides, i)
        let upper = by_axis(fn(axis) => faces[i + tank.lattice.strides[axis]][axis])
        let walls = vec3(at <= 0) - vec3(at >= tank.cells - 1)
        let velocity = (faces[i] + upper) / 2
        let from_solid = dot(cells.facing[i], velocity) - cells.advancing[i]
        leaving = dot(walls, velocity) + (content == slack_cell ? from_solid : 0)
    }
    return content != empty_cell && leaving <= 1e-4
}

// Velocities are in cells, so a difference of pressure does more across a narrower cell.
private fn pressure_gain(tank: Grid) {
    return tank.spacing.x * tank.spacing.x / (tank.spacing * tank.spacing)
}

/// The velocity that a pressure adds to a cell's lower face across an axis: minus its gradient.
fn pressure_gradient(tank: Grid, pressure: function, i: int, axis: int) -> float {
    return (pressure(i - tank.lattice.strides[axis]) - pressure(i)) * pressure_gain(tank)[axis]
}

// A cell's equation for the pressure, which is 0 in air, and the net flow into it.
private fn pressure_equation(tank: Grid, cells: array, wet: array, faces: array, i: int) {
    var equation = Stencil()
    var inflow = 0.0
    if wet[i] {
        var opening = 0.0
        for axis in 0..3 {
            let stride = tank.lattice.strides[axis]
            let flow = fn(j) => cells.open[j][axis] * faces[j][axis] + cells.swept[j][axis]
            let lower = cells.open[i][axis] * pressure_gain(tank)[axis]
            let upper = cells.open[i + stride][axis] * pressure_gain(tank)[axis]
            equation.links[axis] = wet[i - stride] ? lower : 0
            equation.leak += wet[i - stride] ? 0 : lower
            equation.leak += wet[i + stride] ? 0 : upper
            inflow += flow(i) - flow(i + stride)
            opening += lower + upper
        }
        inflow = opening > 0 ? inflow : 0
    }
    return record(equation: equation, inflow: inflow)
}

/// The liquid's grid after the projection. Values are in the step's `speed_unit`.
record LiquidGrid(
    cells: array, // a CutCell for each
    hierarchy: Hierarchy, // of the equations for the pressure
    pressure: array, // a float for each cell
    faces: array, // for each cell, the velocity through its three lower faces
    converged: bool, // whether the pressure came within the tolerance
)

// A face of the tank lets nothing out, but lets liquid leave it where it holds none.
private fn at_walls(tank: Grid, wet: array, velocity: vec3, i: int) {
    let at = lattice_place(tank.lattice.strides, i)
    return by_axis(fn(axis) {
        let own = velocity[axis]
        return at[axis] == 0 ? (wet[i] ? 0 : max(own, 0)) :
            at[axis] < tank.cells[axis] ? own :
            wet[i - tank.lattice.strides[axis]] ? 0 :
            min(own, 0)
    })
}

// The `leak_gain` with which a free surface takes the fewest iterations.
private surface_leak_gain = 1.7

/// Takes the net flow out of every wet cell of the liquid.
/// Faces that the pressure does not reach, in air and in solids, change as their neighbours do: so
/// a surface keeps its spin, and liquid slips along an obstacle.
/// Cost: a `build_hierarchy`, a `solve_system`, and 9 passes over the cells, or 12 with solids.
fn project_velocities(
    tank: Grid,
    solids: LiquidSolids | none,
    unit: array, // from `speed_unit`
    contents: array, // for each cell, one of `empty_cell` to `pressed_cell`
    near: array, // from `blocks_in_reach`
    sparse: array, // from `face_velocities`
    const iterations: int, // of the solve, at most
) -> LiquidGrid {
    let cells = cut_cells(tank, near, solids, unit)
    let faces = extrapolate_twice(tank, near, sparse)
    let held = solids == none ? contents : spread_into_cuts(tank, near, cells, contents)
    let wet = map_near(tank, near, false, fn(i) => is_wet(tank, cells, held[i], faces, i))
    let dry = record(equation: Stencil(), inflow: 0.0)
    let problem = map_near(tank, near, dry, fn(i) => pressure_equation(tank, cells, wet, faces, i))
    let hierarchy =
        build_hierarchy(tank.lattice, problem.equation, surface_leak_gain, fn(block) => near[block])
    // A solid that moves may squeeze liquid that it has sealed in, as in a crease of a model.
    let setback = solids == none ? none : 2
    let pressure = solve_system(hierarchy, problem.inflow, iterations, setback: setback)
    let pushes = map_near(tank, near, vec3(0), fn(i) => by_axis(fn(axis) {
        let is_reached =
            cells.open[i][axis] > 0 && (wet[i] || wet[i - tank.lattice.strides[axis]])
        return is_reached ? as_known(pressure_gradient(tank, fn(j) => pressure.x[j], i, axis)) :
            0
    }))
    let spread = extrapolate_twice(tank, near, pushes)
    let free = fn(i) => faces[i] + spread[i]
    let velocities = map_near(tank, near, vec3(0), fn(i) {
        let slipping = solids == none ? free(i) : along_solids(solids, unit, cells, wet, free, i)
        return at_walls(tank, wet, slipping, i)
    })
    return LiquidGrid(cells, hierarchy, pressure.x, velocities, pressure.converged)
}
