// The force that follows a path.

import std.core.math (reciprocal)
import std.core.random (random_float)
import std.core.vector (clamp_length)
import std.geometry.outline (Outline, path_role, strand_fraction)
import std.geometry.path (Path, curve_at, wrap_fraction)
import std.sim.force (Force, outlined_force)
import std.sim.particle (particle, particle_heading)

// A straight segment of a path. An offset from `start`, dotted with `gauge`, is a fraction of it.
private record Piece(start: vec3, span: vec3, gauge: vec3, tangent: vec3)

private fn piece_between(start: vec3, end: vec3) {
    let span = end - start
    return Piece(start, span, normalize(span) * reciprocal(length(span)), normalize(span))
}

// `at(i)` is the i-th of `count` Pieces.
private record Pieces(count: int, at: function)

// A path's segments are stored, if all particles share them.
private fn pieces_of(path: Path) {
    let corner = fn(i) => curve_at(path.point, i / path.pieces)
    if used(particle, path.point) {
        return Pieces(path.pieces, fn(i) => piece_between(corner(i), corner(i + 1)))
    }
    let corners = map(path.pieces + 1, corner)
    let stored = map(path.pieces, fn(i) => piece_between(corners[i], corners[i + 1]))
    return Pieces(path.pieces, fn(i) => stored[i])
}

// The fraction of a path that is nearest to `particle`. Where the path passes by twice, the pass
// that runs along `favoured` wins.
private fn nearest_fraction(pieces: Pieces, favoured: vec3) {
    var least = unbounded
    var nearest = 0.0
    for i in range(0, pieces.count) {
        let piece = pieces.at(i)
        let offset = particle.position - piece.start
        let part = clamp(dot(offset, piece.gauge))
        let miss = offset - piece.span * part
        let cost = dot(miss, miss) - dot(piece.tangent, favoured)
        nearest = cost < least ? i + part : nearest
        least = min(least, cost)
    }
    return nearest * (1 / pieces.count)
}

private fn point_on_pieces(pieces: Pieces, u: float) {
    let i = min(int(u * pieces.count), pieces.count - 1)
    let piece = pieces.at(i)
    return piece.start + piece.span * (u * pieces.count - i)
}

/// Drives particles along a path, each in a lane of its own.
///
/// They gather at the end of an open path. A helix is followed as 64 straight lines, so one of many
/// turns has corners. A path may differ by particle, but then each particle works out all of its
/// own at every step.
///
/// Example: simulate(emitter(), [follow_path(path(.figure8), strength: 60), drag(1)])
fn follow_path(
    path: Path,
    strength: float = 25, // the acceleration, in units/s^2
    tube: float = 18 in 0..unbounded, // the farthest that a lane is from the path
    lookahead: float = 0.04 in 0..1, // how far ahead a particle aims, as a fraction of the path
    reverse: bool = false, // whether they go from its end to its start
) -> Force {
    let pieces = pieces_of(path)
    let way = reverse ? -1.0 : 1.0
    let heading = particle_heading()
    let u = nearest_fraction(pieces, heading * (way * tube * tube))
    let nearest = point_on_pieces(pieces, u)
    let ahead = point_on_pieces(pieces, wrap_fraction(path, u + way * max(lookahead, 1e-3)))
    let onward = normalize(ahead - nearest)
    let random = (
        random_float(0x1a4e, particle.id),
        random_float(0x2b5f, particle.id),
        random_float(0x3c60, particle.id),
    )
    let aside = clamp_length(2 * random - 1, 1) * tube
    let lane = aside - onward * dot(aside, onward)
    let wanted = normalize(ahead + lane - particle.position)
    // Turning comes first, so a particle that is too fast for a bend brakes and stays on the path.
    let push = normalize(wanted + 4 * (wanted - heading)) * strength
    return outlined_force(push, Outline(1, curve_at(path.point, strand_fraction), path_role))
}
