// What a particle senses: the others of its simulation, or any other particles.
//
// Other particles are sorted into a spatial hash by the call that searches them, so that it works
// wherever `particle` has a value. Equal sorts are one, like any equal arrays.

import std.core.intrinsics (as_data)
import std.core.spatial_hash
import std.sim.element (elements_of, is_one_of, particles_of)
import std.sim.neighbors (own_neighbors)
import std.sim.particle (particle)
import std.sim.simulate (Particles)

// So few particles are quicker to test one by one than to sort.
private most_unsorted = 16

private fn sensed_particles(particles: Particles | array | list) {
    if type_of(particles) == "Particles" {
        return particles.shown
    }
    if type_of(particles) == "array" {
        return particles_of(particles)
    }
    require(
        len([for item in particles if is_one_of(item, ["Particles", "array"]): item]) == 0,
        "`neighbors` searches one simulation or array, but this is a list of them",
        help: "search each in turn: `for each in all { for other in neighbors(8, of: each) ... }`",
    )
    return particles_of(elements_of(particles))
}

// The next power of two, so that like radii share a sort. A bite must not share that of a far
// sight: it would have to sample the whole crowd in sight, and would miss what it touches.
private fn sorted_radius(radius: float) {
    let rounded = exp2(ceil(log2(clamp(radius, 1e-9, 1e18)) - 1e-9))
    return surely(radius >= 0) ? as_data(rounded) : rounded
}

private fn sort_for_search(others: array, radius: float) {
    let rounded = sorted_radius(radius)
    let sorted = spatial_hash.build(others.position, rounded, others.alive)
    if surely(radius >= 0) {
        return sorted
    }
    // A step sorts another simulation at its end, and searches it at its start. A radius that is
    // stored by a pass which reads the sort is the sort's own.
    return with(sorted, radius: map(1, fn(i) => sorted.starts[0] == 0 ? rounded : 0)[0])
}

/// The particles nearer than `radius` to `particle`, for `for other in neighbors(radius)`.
///
/// By itself it is for a force, and gives the other particles of its simulation: at most its
/// `neighbor_limit`. Where more than its `candidate_budget` are about that near, an even sample of
/// them is searched.
///
/// With `of`, it gives the living particles of another simulation, or of anything that `points`
/// can draw, and works in layers too. A step sees a simulation as it is at the step's end. That
/// costs a sort of them, which all radii that round up to one power of two share.
///
/// Example: fn n() { var k = 0; for p in neighbors(8) { k += 1 }; return k }; f = force(n())
fn neighbors(
    uniform radius: float in 0..unbounded, // it may vary with `time`
    of: Particles | array | list | none = none, // whom it senses, if not its own simulation
    budget: int | none = none in 1..65_536, // the most of those that it tests; 512 by default
) {
    if of == none {
        require(
            budget == none,
            "`budget` is for a search with `of:`",
            help: "a simulation's own search has the `candidate_budget` of `simulate`",
        )
        for other in own_neighbors(radius) {
            yield other
        }
    } else {
        let others = sensed_particles(of)
        if budget == none && len(others) <= most_unsorted {
            for i in range(0, len(others)) {
                let offset = others[i].position - particle.position
                if others[i].alive && dot(offset, offset) < radius * max(radius, 0) {
                    yield others[i]
                }
            }
        } else {
            let sorted = sort_for_search(others, radius)
            let reach = min(radius, sorted.radius)
            let most = budget == none ? 512 : budget
            for i in spatial_hash.near(sorted, particle.position, reach, most, particle.id) {
                yield others[i]
            }
        }
    }
}
