// The solids of a simulation's forces, as its particles meet them and as its solvers do.

import std.geometry.shape (inflate)
import std.sim.collision (Solids, collider_of, follow_age, solids_of)
import std.sim.force (Force)
import std.sim.particle (particle)

// A solid's `carry` takes time to compile. It matters only if the solid settles, or is a model,
// whose speed is taken from it.
private fn force_collider(force: Force, radius: float, seconds: float) {
    let is_idle = surely(!force.response.settles && force.solid.spacing == 0)
    let solid = is_idle ? with(force.solid, carry: 0) : force.solid
    return follow_age(collider_of(inflate(solid, radius), force.selected), seconds)
}

/// The solids that a particle's centre keeps out of in a step of `seconds`, or none.
///
/// A solver's force holds particles within its walls, which matter only where solids meet them.
fn particle_solids(
    forces: [Force],
    least_radius: float, // of the particle; a force may give it more
    seconds: float,
) -> Solids | none {
    let solid = [for force in forces if force.solid != none: force]
    if len(solid) == 0 {
        return none
    }
    var radius = least_radius
    for force in [for force in forces if !surely(force.radius == 0): force] {
        radius = max(radius, force.selected ? force.radius : 0)
    }
    let walled = [
        for force in forces if force.solver != none && force.solver.walls != none:
            with(force, solid: force.solver.walls)
    ]
    return solids_of(
        [
            [for force in solid: force_collider(force, radius, seconds)],
            [for force in walled: force_collider(force, 0, seconds)],
        ],
        [for force in flatten([solid, walled]): force.response],
    )
}

/// The solids of the other forces that are the same for every particle, for force `own`'s solver.
///
/// Their responses may still be expressions of `particle`.
fn solver_solids(forces: [Force], const own: int, seconds: float) -> Solids | none {
    let others = [
        for k in 0..len(forces) if k != own && forces[k].solid != none: record(
            collider: force_collider(forces[k], 0, seconds),
            response: forces[k].response,
        )
    ]
    let shared = [for each in others if !used(particle, each.collider): each]
    return solids_of([for each in shared: each.collider], [for each in shared: each.response])
}
