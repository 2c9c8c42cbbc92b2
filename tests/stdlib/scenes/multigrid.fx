import std.core.grid
import std.core.hierarchy (Stencil, build_hierarchy)
import std.core.lattice (lattice_of)
import std.core.multigrid
import std.core.staggered

param scale = 1.0
param offset = 7.0
param tolerance = 1e-6

fn unit_box(const cells: ivec3 | ivec2) => grid.regular(cells, spacing: 1 / cells)

fn report(found: multigrid.Solution) {
    let row = fn(at) => record(x: found.x[at], converged: found.converged, n: found.iterations)
    return map(extent(found.x), row)
}

fn dirichlet(const n: int) {
    let exact = fn(p) => exp(p.x) * sin(2 * p.y) * cos(p.z)
    let source = fn(p) => 4 * exact(p)
    return report(
        multigrid.solve(unit_box((n, n, n)), source, boundary: exact, tolerance: 1e-6),
    )
}

// `offset` makes a problem with no solution, until the mean is taken out.
fn neumann(const n: int) {
    let source = fn(p) => scale * 5 * pi * pi * cos(pi * p.x) * cos(2 * pi * p.y) + offset
    return report(
        multigrid.solve(unit_box((n, n)), source, walls: .neumann, tolerance: tolerance),
    )
}

// Screened, with a varying conductivity, both kinds of wall, and cells that are not square.
fn mixed(const n: int) {
    let conductivity = fn(p) => 1 + p.x + p.y
    let source = fn(p) {
        let s = sin(p * pi / 2)
        let c = cos(p * pi / 2)
        return (3 + conductivity(p) * pi * pi / 2) * s.x * c.y -
            pi / 2 * (c.x * c.y - s.x * s.y)
    }
    let walls = [.dirichlet, .neumann, .neumann, .dirichlet]
    let domain = unit_box((n, div(3 * n, 4)))
    return report(
        multigrid.solve(domain, source, 3, conductivity, walls: walls, tolerance: 1e-6),
    )
}

dirichlet_0 = dirichlet(7)
dirichlet_1 = dirichlet(14)
dirichlet_2 = dirichlet(28)
neumann_0 = neumann(25)
neumann_1 = neumann(50)
neumann_2 = neumann(100)
mixed_0 = mixed(16)
mixed_1 = mixed(32)
mixed_2 = mixed(64)

ramp = report(
    multigrid.solve(unit_box((300, 300)), fn(p) => p.x, walls: .neumann, tolerance: 1e-6),
)

// A bar of two materials between two pinned ends, in a solid.
bar = report(multigrid.solve(
    grid.regular((12, 7)),
    0,
    conductivity: map((12, 7), fn(at) => at.x < 6 ? 1 : 100),
    boundary: fn(p) => p.x < 6 ? 2 : 5,
    solid: fn(p) => abs(p.y - 3.5) > 2,
    pinned: map((12, 7), fn(at) => at.x == 0 || at.x == 11),
    tolerance: 1e-6,
))

cut_short = report(multigrid.solve(unit_box((25, 25)), 1, iterations: 1))
one_cell = report(multigrid.solve(unit_box((1, 1)), 24))

// The divergence of a rough flow, before and after its projection.
fn project() {
    let domain = grid.regular((12, 7), spacing: (0.5, 0.4))
    let flow = staggered.fill(domain, fn(p) => sin(p.yx * 40 + p * p * 9))
    let before = staggered.divergence(domain, flow)
    let push = staggered.gradient(domain, multigrid.solve(domain, before).x, boundary: 0)
    let add = fn(a, b) => map(extent(a), fn(at) => a[at] + b[at])
    let after =
        staggered.divergence(domain, [add(flow[0], push[0]), add(flow[1], push[1])])
    return map(domain.cells, fn(at) => (before[at], after[at]))
}

divergences = project()

// Equations written by hand: a chain of 9 cells that leaks at its first, and is fed at its last.
fn solve_chain() {
    let lattice = lattice_of((9, 1))
    let stencil = fn(i) => Stencil((i > 0 && i < 9 ? 2 : 0, 0, 0), i == 0 ? 0.5 : 0)
    let hierarchy = build_hierarchy(lattice, map(lattice.length, stencil))
    return report(
        multigrid.solve_system(hierarchy, map(lattice.length, fn(i) => float(i == 8))),
    )
}

chain = solve_chain()

main = scene(shots: [shot(duration: 1s)])
