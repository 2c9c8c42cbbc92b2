// Solves Poisson and screened Poisson problems on a grid: pressure, diffusion and viscosity.
//
// The method is conjugate gradients, with a multigrid V-cycle as the preconditioner. `solve` takes
// plain arrays on a Grid, and `solve_system` any equations of std.core.hierarchy. See
// docs/grids.md.

import std.core.grid (Grid, center_of, fill, require_fit, unit_axis)
import std.core.hierarchy (
    Hierarchy, Level, Stencil, apply_operator, build_hierarchy, map_active, reduce_active, v_cycle,
)
import std.core.lattice (lattice_index, lattice_place)
import std.core.math (abs, all, least_float, max)
import std.core.reduce
import std.core.vector (max_abs_component)

/// What a solve found. All of it is on the device, for use in `map`, a force or a layer.
record Solution(
    x: array, // a float for each cell, laid out as the right sides were
    converged: bool, // whether the residual came within the tolerance
    iterations: int, // how many it took
)

private fn total_over(level: Level, term: function, zero: number = 0.0) {
    return reduce_active(level, term, zero, fn(a, b) => a + b)
}

private fn ratio(above: float, below: float) => below > 1e-30 ? above / below : 0

// With no leak anywhere, as in a full tank, a constant solves the equations with right sides of 0.
// There is a solution only if the right sides sum to 0, and any constant may be added to it.
private fn remove_null_space(level: Level, b: array) {
    let term = fn(i) => (b[i], level.equations.leak[i], float(level.parts.inverse[i] > 0))
    let totals = total_over(level, term, vec3(0))
    let excess = totals[0].y > 0 ? 0 : ratio(totals[0].x, totals[0].z)
    return map_active(level, fn(i) => b[i] - excess)
}

/// Solves the equations of a Hierarchy for some right sides, starting from 0.
/// It stops when the residual's Euclidean length is within `tolerance` times that of the right
/// sides, or within `negligible`. Scale the equations and the right sides to about 1. If no cell
/// has a leak, the mean of the right sides is taken out first.
/// Cost: each iteration is a `v_cycle`, 3 reductions and 3 passes over the cells, all of which skip
/// blocks that have no equation. `recenter` adds a reduction and a pass.
fn solve_system(
    hierarchy: Hierarchy,
    sides: array, // a float for each index of the finest lattice; 0 where there is no equation
    const iterations: int = 50 in 0..1024, // at most
    tolerance: float = 1e-5 in 0..1,
    negligible: float = 1e-6 in 0..unbounded,
    const recenter: bool = true, // takes that mean out at each iteration, lest rounding build it up
) -> Solution {
    let finest = hierarchy.levels[0]
    require(
        len(sides) == finest.lattice.length && type_of(sides[0]) == "float",
        "`sides` must be an array of ",
        finest.lattice.length,
        " floats, one for each index of the lattice",
    )
    let b = remove_null_space(finest, sides)
    let initial = total_over(finest, fn(i) => b[i] * b[i])
    // Squared this way the default is exactly 1e-10, a number that a liquid's hashes cover.
    let relative = tolerance / 1e-5
    let goal = max(relative * relative * 1e-10 * initial[0], negligible * negligible)
    let is_small = fn(square) => map(1, fn(i) => square[0] <= goal)
    let zeros = map(finest.lattice.length, fn(i) => 0.0)
    let start = record(
        x: zeros,
        residual: b,
        direction: zeros,
        fit: map(1, fn(i) => 0.0),
        stop: is_small(initial),
        count: map(1, fn(i) => 0),
    )
    let end = repeat(iterations, start, fn(before) {
        let guess = v_cycle(hierarchy, before.residual)
        let fit = total_over(finest, fn(i) => before.residual[i] * guess[i])
        let beta = map(1, fn(i) => ratio(fit[0], before.fit[0]))
        let direction = map_active(finest, fn(i) => guess[i] + beta[0] * before.direction[i])
        let effect = fn(i) => apply_operator(finest, fn(j) => direction[j], i)
        let curvature = total_over(finest, fn(i) => direction[i] * effect(i))
        let alpha = map(1, fn(i) => ratio(fit[0], curvature[0]))
        let x = map_active(finest, fn(i) => before.x[i] + alpha[0] * direction[i])
        let left = map_active(finest, fn(i) => before.residual[i] - alpha[0] * effect(i))
        let residual = recenter ? remove_null_space(finest, left) : left
        return record(
            x: x,
            residual: residual,
            direction: direction,
            fit: fit,
            stop: is_small(total_over(finest, fn(i) => residual[i] * residual[i])),
            count: map(1, fn(i) => before.count[0] + 1),
        )
    })
    return Solution(end.x, end.stop[0], end.count[0])
}

// What `solve` was given. But for `boundary`, each function is of a cell's coordinates.
private record Problem(
    domain: Grid,
    source: function,
    screening: function,
    conductivity: function,
    is_solid: function,
    is_pinned: function,
    boundary: function, // of a cell's coordinates and an offset from its centre, in cells
    walls: list,
)

// A function from a cell's coordinates to what a number, an array or a function gives there.
private fn reader(domain: Grid, given: any, what: string) {
    let values = type_of(given) == "function" ? fill(domain, given) : given
    if type_of(values) != "array" {
        return fn(at) => values
    }
    require_fit(domain, values, what)
    let kind = type_of(values[0])
    require(
        kind == "float" || kind == "int" || kind == "bool",
        "`",
        what,
        "` must give one number for each cell, but it gives a ",
        kind,
        help: "solve for each part of a vector by itself",
    )
    return fn(at) => float(values[at])
}

// Two materials in series.
private fn harmonic_mean(a: float, b: float) => a + b > 0 ? 2 * a * (b / (a + b)) : 0

// The equation of a cell whose x is unknown, by finite volumes.
private fn discretize(problem: Problem, at: ivec3 | ivec2) {
    let domain = problem.domain
    let own = problem.conductivity(at)
    var stencil = Stencil(leak: problem.screening(at))
    var side = problem.source(at)
    let is_negative = own < 0 || stencil.leak < 0
    for wall in 0..2 * len(at) {
        let axis = wall >> 1
        let offset = unit_axis(axis, len(at)) * (2 * (wall & 1) - 1)
        let other = at + (len(at) == 2 ? ivec2(offset) : ivec3(offset))
        let scale = 1 / (domain.spacing[axis] * domain.spacing[axis])
        if other[axis] < 0 || other[axis] >= domain.cells[axis] {
            if problem.walls[wall % len(problem.walls)] == .dirichlet {
                // The wall is half a cell away.
                stencil.leak += 2 * own * scale
                side += 2 * own * scale * problem.boundary(at, offset / 2)
            }
        } else if !problem.is_solid(other) {
            let link = harmonic_mean(own, problem.conductivity(other)) * scale
            if problem.is_pinned(other) {
                stencil.leak += link
                side += link * problem.boundary(other, 0)
            } else if wall % 2 == 0 {
                stencil.links[axis] = link
            }
        }
    }
    let message = "error: a multigrid's `screening` and `conductivity` must be at least 0"
    return record(stencil: stencil, side: counted(side, message, is_negative))
}

private fn solve_problem(problem: Problem, const iterations: int, tolerance: float) {
    let lattice = problem.domain.lattice
    let rows = map(lattice.length, fn(i) {
        let place = lattice_place(lattice.strides, i)
        let at = lattice.dimensions == 2 ? place.xy : place
        if all(place < lattice.cells) && !problem.is_solid(at) && !problem.is_pinned(at) {
            return discretize(problem, at)
        }
        return record(stencil: Stencil(), side: 0.0)
    })
    // Both sides are scaled to about 1, so that the user's units change nothing.
    let size = fn(row) =>
        (max(max_abs_component(row.stencil.links), row.stencil.leak), abs(row.side))
    let unit = max(reduce.max(fn(i) => size(rows[i]), len(rows)), least_float)
    let scaled = fn(stencil) => Stencil(stencil.links / unit.x, stencil.leak / unit.x)
    let hierarchy = build_hierarchy(lattice, map(len(rows), fn(i) => scaled(rows.stencil[i])))
    let finest = hierarchy.levels[0]
    // `solve_system` does this again, and so takes out what rounding leaves of a large mean.
    let sides = remove_null_space(finest, map_active(finest, fn(i) => rows.side[i] / unit.y))
    let solution = solve_system(hierarchy, sides, iterations, tolerance, negligible: 1e-10)
    let centered = remove_null_space(finest, solution.x)
    let x = map(problem.domain.cells, fn(at) {
        let found = centered[lattice_index(lattice.strides, at)] * (unit.y / unit.x)
        let is_known = problem.is_pinned(at) && !problem.is_solid(at)
        return counted(
            is_known ? problem.boundary(at, 0) : found,
            "multigrid solves short of the tolerance",
            all(at <= 0) && !solution.converged,
        )
    })
    return with(solution, x: x)
}

/// Solves `screening * x - div(conductivity * grad(x)) = source` at a grid's cell centres.
/// With the defaults this is Poisson's equation, with x = 0 on the walls. An implicit step of
/// diffusion has `screening: 1`, `conductivity: diffusivity / rate` and the old values as `source`.
/// From `source` to `pinned`, each is one value, an array on the grid, or a function of position.
///
/// The error falls with the square of the cell size. If nothing fixes the level of x (no screening,
/// Dirichlet wall or pinned cell), the mean of `source` is taken out, and x has a mean of 0. Where
/// solids seal off a region with nothing to fix it, `source` must sum to 0 there to converge.
/// Cost: usually 6 to 16 iterations, about one more for each doubling of the width. Each has 6
/// passes a level and some 25 more. Its work and memory go with the cells: see docs/grids.md.
///
/// Example: multigrid.solve(grid.regular((64, 64)), fn(p) => float(p.x < 8)).x
fn solve(
    domain: Grid,
    source: float | array | function,
    screening: float | array | function = 0 in 0..unbounded,
    conductivity: float | array | function = 1 in 0..unbounded,
    boundary: float | array | function = 0, // x on Dirichlet walls and in pinned cells
    solid: bool | array | function = false, // cells that nothing flows into; x is 0 there
    pinned: bool | array | function = false, // cells in which x is `boundary`
    walls: [.dirichlet | .neumann] = .dirichlet, // one for all, or -X, +X, -Y, +Y, -Z and +Z
    tolerance: float = 1e-5 in 1e-6..1, // of the residual's length, over what it is at x = 0
    const iterations: int = 50 in 0..1024, // at most
) -> Solution {
    require(
        len(walls) == 1 || len(walls) == 2 * len(domain.cells),
        "`walls` takes one choice, or one for each of the grid's ",
        2 * len(domain.cells),
        " walls, but this has ",
        len(walls),
    )
    let known = reader(domain, boundary, "boundary")
    let known_at = fn(at, offset) => type_of(boundary) == "function" ?
            float(boundary(center_of(domain, at) + offset * domain.spacing)) :
        known(at)
    let is_solid = reader(domain, solid, "solid")
    let is_pinned = reader(domain, pinned, "pinned")
    let problem = Problem(
        domain,
        reader(domain, source, "source"),
        reader(domain, screening, "screening"),
        reader(domain, conductivity, "conductivity"),
        fn(at) => bool(is_solid(at)),
        fn(at) => bool(is_pinned(at)),
        known_at,
        walls,
    )
    return solve_problem(problem, iterations, tolerance)
}
