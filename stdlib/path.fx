// Paths, and the force that follows one.

// How far along a path a point is asked for, from 0 to 1.
private path_fraction = signal(0.0)

/// A curve through space, for `along` and `follow_path`. The latter takes it as `pieces` lines.
record Path(point: vec3, is_closed: bool, const pieces: int)

private fn curve_at(curve: vec3, fraction: float) => bind(curve, path_fraction, fraction)

// The same curve, travelled at an even speed.
private fn evened(curve: vec3, const pieces: int) {
    let corners = [for i in 0..pieces + 1: curve_at(curve, i / pieces)]
    let chords = [for i in 0..len(corners) - 1: length(corners[i + 1] - corners[i])]
    let starts = running_sums(chords)
    let wanted = path_fraction * starts[pieces]
    let i = min(last_not_after(starts, wanted), pieces - 1)
    let per_chord = per(chords[i])
    let part = clamp((wanted - starts[i]) * per_chord)
    // The chords to each side say how the speed changes along this one.
    let before = max(i - 1, 0)
    let after = min(i + 1, pieces - 1)
    let gain = (chords[after] - chords[before]) * per_chord * (after - before == 2 ? 0.25 : 0.5)
    return curve_at(curve, (i + part + clamp(gain, -1, 1) * part * (1 - part)) / pieces)
}

private fn spline(points: list, const is_closed: bool) {
    let last = len(points) - 1
    let spans = is_closed ? last + 1 : max(last, 1)
    let padded = is_closed ?
            flatten([points[last], points, points[0], points[min(1, last)]]) :
        flatten([points[0], points, points[last], points[last]])
    let i = min(int(path_fraction * spans), spans - 1)
    let u = path_fraction * spans - i
    return catmull_rom(padded[i], padded[i + 1], padded[i + 2], padded[i + 3], u)
}

/// A curve about `center`, turned by `rotation`.
/// A .circle of `radius` lies flat, and runs anticlockwise seen from above, starting on +Z. A
/// .helix does that `turns` times as it climbs `height`. A .figure8 reaches `radius` each way along
/// X and half that along Z, and crosses `height` above itself. A .line runs along X from -`radius`
/// to `radius`. A .spline passes smoothly through `points`, and back to the first if it is
/// `closed`.
fn path(
    shape: .circle | .figure8 | .helix | .line | .spline,
    center: vec3 = 0,
    radius: float = 90 in 0..unbounded,
    height: float = 40,
    turns: float = 2,
    rotation: vec3 = 0,
    points: [vec3] = [],
    const closed: bool = false,
) -> Path {
    require(
        shape != .spline || len(points) > 0,
        "a .spline needs `points` to pass through",
        help: "write `points: [(-90, 0, 0), (0, 40, 0), (90, 0, 0)]`",
    )
    require(
        shape == .spline || len(points) == 0,
        "only a .spline has `points`",
        help: "add `shape: .spline`",
    )
    let pieces = max(64, 12 * len(points))
    let angle = 2 * pi * path_fraction * (shape == .helix ? turns : 1)
    var curve = (radius * sin(angle), 0, radius * cos(angle))
    if shape == .helix {
        curve.y = height * (path_fraction - 0.5)
    } else if shape == .line {
        curve = (radius * (2 * path_fraction - 1), 0, 0)
    } else if shape == .figure8 {
        curve = evened((curve.x, height / 2 * cos(angle), curve.x * cos(angle)), pieces)
    } else if shape == .spline {
        curve = evened(spline(points, closed), pieces)
    }
    let is_closed = shape == .circle || shape == .figure8 || shape == .spline && closed
    return Path(center + direction_from(axes_of(rotation, 0), curve), is_closed, pieces)
}

private fn onto(path: Path, u: float) => path.is_closed ? fract(u) : clamp(u)

/// The point at the fraction `u` of a path's length. Past 0 and 1, a closed path goes round again
/// and an open one stays at its end.
fn along(path: Path, u: float) -> vec3 => curve_at(path.point, onto(path, u))

// A straight piece of a path. `gauge` turns an offset from `start` into a fraction of the piece.
private record Piece(start: vec3, span: vec3, gauge: vec3, tangent: vec3)

private fn piece_between(start: vec3, end: vec3) {
    let span = end - start
    return Piece(start, span, normalize(span) * per(length(span)), normalize(span))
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
    let heading = heading_now()
    let u = nearest_fraction(pieces, heading * (way * tube * tube))
    let nearest = on_pieces(pieces, u)
    let ahead = on_pieces(pieces, onto(path, u + way * max(lookahead, 1e-3)))
    let onward = normalize(ahead - nearest)
    let seat = (draw(0x1a4e, particle.id), draw(0x2b5f, particle.id), draw(0x3c60, particle.id))
    let aside = limited(2 * seat - 1, 1) * tube
    let lane = aside - onward * dot(aside, onward)
    let wanted = normalize(ahead + lane - particle.position)
    // Turning comes first, so a particle that is too fast for a bend brakes and stays on the path.
    let push = normalize(wanted + 4 * (wanted - heading)) * strength
    return outlined(push, Outline(1, curve_at(path.point, strand_fraction), outlines_path))
}
