// Lines between particles that are near each other.
//
// Links have a neighbour index of their own, over the particles as they are shown, so they never
// change a simulation. They keep no state, and yet do not flicker: whatever ends a link (the
// radius, a nearer rival, the limit) is a length that changes smoothly, and the link fades as it
// nears that.

import std.core.vector (squared_length)
import std.sim.neighbors (NeighborSearch, index_particles, neighborhood, own_neighbors)
import std.sim.particle (particle)
import std.sim.simulate (Particles)
import std.render.coverage (paint)
import std.render.layer (Layer, ParticleSource)
import std.render.primitives (primitive_index)
import std.render.segments (line_end, segment, segment_layer)
import std.layers.particle_set (particle_set)
import std.layers.source (map_particles, particle_source)

// The share of that length over which a link fades.
private link_handover = 0.2

// Where more particles than this are about a radius from one, an even sample of them is searched.
private link_candidates = 2048

// Another particle's index, and the square of its distance.
private record Partner(index: int, square: float)

// A list of partners, nearest first, with a new one in its place and the last dropped.
private fn insert_partner(partners: list, new: Partner) {
    var moved_down = partners
    for k in 0..len(partners) {
        let above = k > 0 ? partners[k - 1] : new
        let arrival = new.square < above.square ? above : new
        moved_down[k] = new.square < partners[k].square ? arrival : partners[k]
    }
    return moved_down
}

// The `count` particles nearest to `particle`. Where there are too few, the rest are no one, at
// `radius`.
private fn nearest_partners(radius: float, const count: int) {
    var partners = [for k in 0..count: Partner(-1, radius * radius)]
    for other in own_neighbors(radius) {
        let square = squared_length(other.position - particle.position)
        if square < partners[count - 1].square {
            partners = insert_partner(partners, Partner(other.index, square))
        }
    }
    return partners
}

// By index: each particle's `count` nearest, and the squared distance to its `rival`, the next.
private fn partners_by_index(source: ParticleSource, radius: float, const count: int) {
    let chosen = map_particles(source, particle)
    let indices = map(len(chosen), fn(i) => i)
    let search = NeighborSearch(radius, len(chosen), link_candidates, (0, 1, 2), false)
    let index = index_particles(len(chosen), fn(i) => chosen[i], indices, search, 0)
    let wanted = nearest_partners(radius, count + 1)
    let found = map(len(chosen), fn(slot) {
        let own = index.particles[slot]
        let nearest = bind(wanted, [particle, neighborhood], [own, index.around(slot)])
        let partners = [for k in 0..count: own.alive ? nearest[k].index : -1]
        return record(indices: partners, rival: nearest[count].square)
    })
    let slots = invert(index.order)
    return map(len(chosen), fn(i) => found[slots[i]])
}

// `square` is its length squared, and `ending` the square of the length at which it would be gone.
private record Link(from: int, to: int, square: float, ending: float)

// `count` places for each particle. A link is in its lower index's, if each end chose the other.
private fn candidate_links(source: ParticleSource, radius: float, const count: int) {
    let partners = partners_by_index(source, radius, count)
    return map(len(partners) * count, fn(i) {
        let from = div(i, count)
        let to = partners[from].indices[i - from * count]
        let is_mutual = sum([for other in partners[to].indices: int(other == from)]) > 0
        if to <= from || !is_mutual {
            return Link(0, 0, unbounded, 0)
        }
        let square = squared_length(source.particles.position[to] - source.particles.position[from])
        return Link(from, to, square, min(partners[from].rival, partners[to].rival))
    })
}

// An array of `capacity` links: the shortest, if there may be more than that.
private fn limit_links(possible: array, const capacity: int, const may_overflow: bool) {
    let by_length = sort(map(len(possible), fn(i) => floatBitsToUint(possible[i].square)), 31)
    let cutoff = may_overflow ? possible[by_length[capacity]].square : unbounded
    let ended = fn(i) => with(possible[i], ending: min(possible[i].ending, cutoff))
    let kept_first =
        sort(map(len(possible), fn(i) => int(ended(i).square >= ended(i).ending)), 1)
    return map(capacity, fn(i) => ended(kept_first[i]))
}

/// Draws lines between particles that are near each other, as a web. Two are linked if each is
/// among the other's `per_particle` nearest.
///
/// `width`, `color` and `opacity` may be expressions of `particle`: each end takes those of its
/// own. `where:` must hold for both ends.
///
/// A link also fades out as another is about to take its place, so neighbours that tie for a place
/// are not linked. Where thousands of particles are within `radius` of one, a sample of them is
/// searched, and its links may flicker.
///
/// Example: links(swarm, radius: 12, color: #80c0ff, blend: .add, where: fraction(0.3))
fn links(
    particles: Particles | array | list, // a simulation, or any positions or Particles
    uniform radius: float = 10 in 0..unbounded, // the longest link, in units
    const per_particle: int = 3 in 1..16, // the most links that one particle has
    const limit: int | none = none in 0..unbounded, // the most links in all; the shortest are kept
    width: float = 1 in 0..unbounded, // in screen pixels
    color: color = #ffffff,
    opacity: float = 0.6 in 0..1,
    blend: .alpha | .add | .opaque, // as for `points`
    fade: float = 1 in 0..1, // the share of its opacity that a link has lost at length `radius`
) -> Layer {
    let set = particle_set(particles)
    let source = particle_source(set)
    let most = div(set.count * per_particle, 2)
    let capacity = limit == none ? most : min(limit, most)
    let kept = limit_links(candidate_links(source, radius, per_particle), capacity, capacity < most)
    let segments = map(capacity, fn(i) {
        let link = kept[i]
        let hold = clamp((1 - sqrt(link.square / link.ending)) * (1 / link_handover))
        let strength = hold * (1 - fade * (sqrt(link.square) * (1 / max(radius, 1e-18))))
        // What is opaque cannot fade away, so it thins away.
        let thinning = blend == .opaque ? strength : 1
        let faded = paint(color, opacity, blend == .opaque ? 1 : strength, blend)
        let end = line_end(particle.position, width * thinning, faded)
        let ends = [for k in [link.from, link.to]: bind(end, particle, set.shown[k])]
        return segment(ends[0], ends[1], link.square < link.ending, blend)
    })
    return segment_layer(segments, set.id_at(kept[primitive_index].from), blend, 8, [source])
}
