// Flocking.

import std.sim.force (Force, force)
import std.sim.integration (mean_decay)
import std.sim.neighbors (neighbors)
import std.sim.particle (particle, particle_heading)

/// Steers each particle by the neighbours within `radius` that it can see: toward their middle by
/// `cohesion`, to their velocity by `alignment`, and away from those within `separation_radius` by
/// `separation`. `fov` is the whole angle that it sees, about its direction of travel. `groups`
/// says whose particles count: all, those of its own group, or those of the others.
fn flock(
    cohesion: float = 0.6,
    alignment: float = 1.1,
    separation: float = 72,
    uniform radius: float = 12 in 0..unbounded,
    separation_radius: float = 4 in 0..unbounded,
    fov: float = 300deg in 0..360deg,
    groups: .all | .same | .other,
    weight: float = 1,
) -> Force {
    let heading = particle_heading()
    let least_cosine = fov < 360deg ? cos(fov / 2) : -2
    let per_distance = 1 / max(separation_radius, 1e-20)
    var offsets = vec3(0)
    var velocities = vec3(0)
    var crowding = vec3(0)
    var seen = 0.0
    for other in neighbors(radius) {
        let d = other.position - particle.position
        let distance = length(d)
        let counts = groups == .all || (other.group == particle.group) == (groups == .same)
        if counts && dot(d, heading) >= least_cosine * distance {
            offsets += d
            velocities += other.velocity
            crowding += d * max(1 / max(distance, 1e-20) - per_distance, 0)
            seen += 1
        }
    }
    let share = 1 / max(seen, 1)
    let slip = velocities * share - particle.velocity
    // Those that it sees close the gap from their side too, so a group agrees at this rate.
    let agreeing = max(weight * alignment, 0) * (1 + share)
    let steering = cohesion * (offsets * share) + alignment * mean_decay(agreeing * dt) * slip
    return force(seen > 0 ? weight * (steering - separation * crowding) : 0)
}
