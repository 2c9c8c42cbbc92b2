// Paths: curves through space.

import std.core.axes (axes_from_euler, transform_direction)
import std.core.keys (catmull_rom)
import std.core.list (binary_search, prefix_sums)
import std.core.math (reciprocal)

// How far along a path a point is asked for, from 0 to 1.
private path_fraction = signal(0.0)

/// A curve through space, for `along` and `follow_path`.
record Path(
    point: vec3, // an expression of the fraction of its length; read it with `along`
    is_closed: bool, // whether it ends where it starts
    const pieces: int, // how many straight segments `follow_path` takes it as
)

/// A Path's `point` at a fraction of its length from 0 to 1. Unlike `along`, it does not wrap.
fn curve_at(curve: vec3, fraction: float) -> vec3 => bind(curve, path_fraction, fraction)

// The same curve, travelled at an even speed.
private fn by_arc_length(curve: vec3, const pieces: int) {
    let corners = [for i in 0..pieces + 1: curve_at(curve, i / pieces)]
    let chords = [for i in 0..len(corners) - 1: length(corners[i + 1] - corners[i])]
    let starts = prefix_sums(chords)
    let wanted = path_fraction * starts[pieces]
    let i = min(binary_search(starts, wanted), pieces - 1)
    let per_chord = reciprocal(chords[i])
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

/// A curve through space: a circle, a figure of eight, a helix, a line or a spline.
/// A .circle lies flat, and runs anticlockwise seen from above, starting on +Z. A .helix does that
/// `turns` times as it climbs `height`. A .figure8 reaches `radius` each way along X and half that
/// along Z, and crosses `height` above itself. A .line runs along X from -`radius` to `radius`. A
/// .spline passes smoothly through `points`.
///
/// Example: follow_path(path(.helix, radius: 60, height: 120, turns: 3))
fn path(
    shape: .circle | .figure8 | .helix | .line | .spline,
    center: vec3 = 0,
    radius: float = 90 in 0..unbounded, // of all but a .spline
    height: float = 40, // of a .helix or a .figure8
    turns: float = 2, // of a .helix
    rotation: vec3 = 0, // angles about X, then Y, then Z, about `center`
    points: [vec3] = [], // of a .spline
    const closed: bool = false, // whether a .spline returns to its first point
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
        curve = by_arc_length((curve.x, height / 2 * cos(angle), curve.x * cos(angle)), pieces)
    } else if shape == .spline {
        curve = by_arc_length(spline(points, closed), pieces)
    }
    let is_closed = shape == .circle || shape == .figure8 || shape == .spline && closed
    return Path(
        center + transform_direction(axes_from_euler(rotation, 0), curve),
        is_closed,
        pieces,
    )
}

/// A fraction of a path's length, brought into 0..1: wrapped if the path is closed, else clamped.
fn wrap_fraction(path: Path, u: float) -> float => path.is_closed ? fract(u) : clamp(u)

/// The point at the fraction `u` of a path's length.
/// Past 0 and 1, a closed path goes round again and an open one stays at its end.
///
/// Example: along(path(.circle, radius: 10), 0.25) // is (10, 0, 0)
fn along(path: Path, u: float) -> vec3 => curve_at(path.point, wrap_fraction(path, u))
