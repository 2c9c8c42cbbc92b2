// Flocking, by the three rules of boids.

import std.sim.force (Force, force)
import std.sim.integration (mean_decay)
import std.sim.neighbors (own_neighbors)
import std.sim.particle (particle, particle_heading)

/// Makes particles flock: each steers toward, along with and apart from its neighbours.
///
/// A particle sees those within `radius` and inside `fov`. Cohesion pulls it by its distance from
/// their centroid, and alignment by the difference of its velocity from their mean. Each that is
/// too near pushes it away by separation × (1 - distance / separation_radius).
///
/// Example: simulate(emitter(), [flock(radius: 15), cruise(30), boundary(sphere(150))])
fn flock(
    cohesion: float = 0.6, // the pull toward the neighbours' centroid, in 1/s^2
    alignment: float = 1.1, // how fast it takes on their mean velocity, in 1/s
    separation: float = 72, // the push from one that it touches, in units/s^2
    uniform radius: float = 12 in 0..unbounded, // how far it sees
    separation_radius: float = 4 in 0..unbounded, // the distance at which that push has faded out
    fov: float = 300deg in 0..360deg, // the whole angle that it sees, about its heading
    groups: .all | .same | .other, // whom it sees: all, its own group, or the other groups
    weight: float = 1, // multiplies all three rules
) -> Force {
    let heading = particle_heading()
    let least_cosine = fov < 360deg ? cos(fov / 2) : -2
    let per_distance = 1 / max(separation_radius, 1e-20)
    var offsets = vec3(0)
    var velocities = vec3(0)
    var crowding = vec3(0)
    var seen = 0.0
    for other in own_neighbors(radius) {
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
