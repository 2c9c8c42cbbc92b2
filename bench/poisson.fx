// One multigrid solve a step, for the figures in docs/grids.md. `_solved` has its iterations.

import std.core.grid
import std.core.multigrid

param width = 64
param is_flat = false
param walls: .dirichlet | .neumann = .dirichlet

domain = grid.regular(is_flat ? (width, width) : (width, width, width), spacing: 1 / width)

// A ramp with white noise on it, so that every level has work.
fn source(step: int) => map(domain.cells, fn(at) {
    let index = at.x + width * (at.y + width * at[len(at) - 1])
    return at.x / width + random(hash(index + step))
})

fn solve(before: array, step: int) {
    let found = multigrid.solve(domain, source(step), walls: walls)
    return map(1, fn(i) => (found.iterations, found.x[0]))
}

_solved = at_step(state(map(1, fn(i) => vec2(0)), solve), int(time)).now
main = scene(shots: [shot(duration: 1s)])
