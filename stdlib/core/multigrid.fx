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
import std.core.list (sum)
import std.core.math (abs, all, least_float, max, min)
import std.core.reduce
import std.core.vector (max_abs_component)

/// What a solve found. All of it is on the device, for use in `map`, a force or a layer.
record Solution(
    x: array, // a float for each cell, laid out as the right sides were
    converged: bool, // whether the residual came within the tolerance
    iterations: int, // how many it took
)

// The sums over a level's cells of a list of `terms(index)`, as an array of one list.
private fn totals_over(level: Level, terms: function) {
    let add = fn(a, b) => [for k in 0..len(a): a[k] + b[k]]
    return reduce_active(level, terms, [for term in terms(0): 0.0], add)
}

private fn ratio(above: float, below: float) => below > 1e-30 ? above / below : 0

// With no leak anywhere, as in a full tank, a constant solves the equations with right sides of 0.
// There is a solution only if the right sides sum to 0, and any constant may be added to it.
// This gives the `square` of the length of `b`, its `total`, and the `share` of that total to take
// from each cell.
private fn survey(level: Level, b: array) {
    let totals = totals_over(level, fn(i) {
        return [b[i] * b[i], b[i], level.equations.leak[i], float(level.parts.inverse[i] > 0)]
    })[0]
    return record(
        square: totals[0],
        total: totals[1],
        share: totals[2] > 0 ? 0 : ratio(1, totals[3]),
    )
}

private fn remove_null_space(level: Level, b: array) {
    let found = survey(level, b)
    return map_active(level, fn(i) => b[i] - found.total * found.share)
}

// One step of conjugate gradients, with all its sums in one reduction. The new direction is
// `guess + beta * direction`, and x moves `alpha` times that. It also gives the residual's `total`,
// the `square` of its length, and a bound on that square for what will be `left`.
private fn plan_step(level: Level, residual: array, guess: array, direction: array) {
    let sums = totals_over(level, fn(i) {
        let r = residual[i]
        let z = guess[i]
        let w = apply_operator(level, fn(j) => guess[j], i)
        let s = apply_operator(level, fn(j) => direction[j], i)
        return [z * r, z * w, z * s, direction[i] * s, r, r * r, r * w, r * s, w * w, w * s, s * s]
    })[0]
    let beta = -ratio(sums[2], sums[3])
    let alpha = ratio(sums[0], sums[1] + beta * sums[2])
    let along = sums[6] + beta * sums[7]
    let change = sums[8] + beta * (2 * sums[9] + beta * sums[10])
    // The terms nearly cancel, so the bound allows for their rounding.
    let left = sums[5] * (1 + 1e-5) + alpha * (alpha * change - 2 * along)
    return record(alpha: alpha, beta: beta, total: sums[4], square: sums[5], left: left)
}

private fn require_sides(finest: Level, sides: array) {
    require(
        len(sides) == finest.lattice.length && type_of(sides[0]) == "float",
        "`sides` must be an array of ",
        finest.lattice.length,
        " floats, one for each index of the lattice",
    )
    return sides
}

/// Solves the equations of a Hierarchy for some right sides, starting from 0.
/// It stops when the residual's Euclidean length is within `tolerance` times that of the right
/// sides, or within `negligible`. Scale the equations and the right sides to about 1. If no cell
/// has a leak, the mean of the right sides is taken out first.
///
/// A sealed region whose right sides do not sum to 0 has no solution, and the iterations run away.
/// With a `setback`, they end before one that would make the residual so many times its least.
/// Cost: a reduction and a pass, and for each iteration those and a `v_cycle`. All of them skip
/// blocks that have no equation.
fn solve_system(
    hierarchy: Hierarchy,
    sides: array, // a float for each index of the finest lattice; 0 where there is no equation
    const iterations: int = 50 in 0..1024, // at most
    tolerance: float = 1e-5 in 0..1,
    negligible: float = 1e-6 in 0..unbounded,
    setback: float | none = none in 1..unbounded,
) -> Solution {
    let finest = hierarchy.levels[0]
    let given = survey(finest, require_sides(finest, sides))
    let first = map_active(finest, fn(i) => (0, sides[i] - given.total * given.share, 0))
    let start = record(
        x: first.x,
        residual: first.y,
        direction: first.z,
        progress: map(
            1,
            fn(i) => record(count: 0, initial: 0.0, least: 0.0, is_lost: false),
        ),
        stop: map(1, fn(i) => given.square <= negligible * negligible),
    )
    let end = repeat(iterations, start, fn(before) {
        let guess = v_cycle(hierarchy, before.residual)
        let plan = map(1, fn(i) {
            let step = plan_step(finest, before.residual, guess, before.direction)
            let count = before.progress[0].count
            let initial = count == 0 ? step.square : before.progress[0].initial
            let least = count <= 1 ? step.square : min(before.progress[0].least, step.square)
            let is_lost =
                setback == none ? false : count > 0 && step.left > setback * setback * least
            return record(
                alpha: is_lost ? 0 : step.alpha,
                beta: step.beta,
                drift: step.total * given.share, // rounding would build up a mean again
                progress: record(
                    count: count + 1,
                    initial: initial,
                    least: least,
                    is_lost: is_lost,
                ),
                stop: is_lost ||
                    step.left <= max(tolerance * tolerance * initial, negligible * negligible),
            )
        })
        let direction = fn(i) => guess[i] + plan[0].beta * before.direction[i]
        let next = map_active(finest, fn(i) {
            let effect = apply_operator(finest, direction, i)
            let x = before.x[i] + plan[0].alpha * direction(i)
            return (
                x,
                before.residual[i] - plan[0].alpha * effect - plan[0].drift,
                direction(i),
            )
        })
        return record(
            x: next.x,
            residual: next.y,
            direction: next.z,
            progress: plan.progress,
            stop: plan.stop,
        )
    })
    let is_lost = setback == none ? false : end.progress[0].is_lost
    return Solution(end.x, end.stop[0] && !is_lost, end.progress[0].count)
}

/// What one iteration of `solve_system` would find, as a function from an index to x there.
/// Cost: 2 reductions, a pass and a `v_cycle`.
fn solve_roughly(hierarchy: Hierarchy, sides: array) -> function {
    let finest = hierarchy.levels[0]
    let b = remove_null_space(finest, require_sides(finest, sides))
    let guess = v_cycle(hierarchy, b)
    let sums = totals_over(finest, fn(i) {
        return [guess[i] * b[i], guess[i] * apply_operator(finest, fn(j) => guess[j], i)]
    })[0]
    return fn(i) => guess[i] * ratio(sums[0], sums[1])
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
    let held_walls = sum([for wall in problem.walls: int(wall == .dirichlet)])
    let equations = map(len(rows), fn(i) => scaled(rows.stencil[i]))
    let hierarchy = build_hierarchy(lattice, equations, leak_gain: held_walls > 0 ? 1 : 1.7)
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
/// Cost: usually 6 to 16 iterations, about one more for each doubling of the width. Each has 4
/// passes a level and about 5 more. Its work and memory go with the cells: see docs/grids.md.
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
