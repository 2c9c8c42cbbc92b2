// The force that follows a path.

import std.core.math (reciprocal)
import std.core.random (random_float)
import std.core.vector (clamp_length)
import std.geometry.outline (Outline, path_role, strand_fraction)
import std.geometry.path (Path, curve_at, wrap_fraction)
import std.sim.force (Force, outlined_force)
import std.sim.particle (particle, particle_heading)

// A straight piece of a path. `gauge` turns an offset from `start` into a fraction of the piece.
private record Piece(start: vec3, span: vec3, gauge: vec3, tangent: vec3)

private fn piece_between(start: vec3, end: vec3) {
    let span = end - start
    return Piece(start, span, normalize(span) * reciprocal(length(span)), normalize(span))
}

// `record(count, at)`, where `at(i)` is a Piece. They are stored, if all particles share them.
private fn pieces_of(path: Path) {
    let corner = fn(i) => curve_at(path.point, i / path.pieces)
    if used(particle, path.point) {
        return record(count: path.pieces, at: fn(i) => piece_between(corner(i), corner(i + 1)))
    }
    let corners = map(path.pieces + 1, corner)
    let stored = map(path.pieces, fn(i) => piece_between(corners[i], corners[i + 1]))
    return record(count: path.pieces, at: fn(i) => stored[i])
}

// The fraction of a path that is nearest to `particle`. Where the path passes by twice, the pass
// that runs along `favoured` wins.
private fn nearest_fraction(pieces: record, favoured: vec3) {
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

private fn on_pieces(pieces: record, u: float) {
    let i = min(int(u * pieces.count), pieces.count - 1)
    let piece = pieces.at(i)
    return piece.start + piece.span * (u * pieces.count - i)
}

/// Drives particles along a path, or backward with `reverse`, with a push of `strength`. Each keeps
/// to a lane of its own, up to `tube` from the path, and aims `lookahead` of the path's length
/// ahead of itself. They gather at the end of an open path. A path may differ by particle, but then
/// each works out all of its own at every step. A helix is followed as 64 straight lines, so one of
/// many turns has corners.
fn follow_path(
    path: Path,
    strength: float = 25,
    tube: float = 18 in 0..unbounded,
    lookahead: float = 0.04 in 0..1,
    reverse: bool = false,
) -> Force {
    let pieces = pieces_of(path)
    let way = reverse ? -1.0 : 1.0
    let heading = particle_heading()
    let u = nearest_fraction(pieces, heading * (way * tube * tube))
    let nearest = on_pieces(pieces, u)
    let ahead = on_pieces(pieces, wrap_fraction(path, u + way * max(lookahead, 1e-3)))
    let onward = normalize(ahead - nearest)
    let seat = (
        random_float(0x1a4e, particle.id),
        random_float(0x2b5f, particle.id),
        random_float(0x3c60, particle.id),
    )
    let aside = clamp_length(2 * seat - 1, 1) * tube
    let lane = aside - onward * dot(aside, onward)
    let wanted = normalize(ahead + lane - particle.position)
    // Turning comes first, so a particle that is too fast for a bend brakes and stays on the path.
    let push = normalize(wanted + 4 * (wanted - heading)) * strength
    return outlined_force(push, Outline(1, curve_at(path.point, strand_fraction), path_role))
}
