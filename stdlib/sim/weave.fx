// How the particles of a rope or a cloth are joined, and the weave of a sheet.
//
// Lengths here are fractions of the cloth's size, so nothing depends on the scene's scale.

import std.core.intrinsics (as_data)
import std.core.rows (stored)

/// A cloth's stiffnesses for each unit of its mass, in 1/s^2. They are the continuum's, and so are
/// the same at any resolution.
record Fabric(
    stretch: float, // the square of the speed of a wave along a thread
    shear: float, // likewise, for the diagonals
    bending: float, // the flexural rigidity
)

/// A Fabric that is `factor` times as stiff.
fn scale_fabric(fabric: Fabric, factor: float) -> Fabric {
    return Fabric(fabric.stretch * factor, fabric.shear * factor, fabric.bending * factor)
}

/// The constraints that join some particles. Each function takes arrays that are in order of id.
record Weave(
    rest: array, // of record(position, uv, color): each particle before it is placed
    triangles: array | none, // of ivec3: three particles; a rope has none
    spacing: float, // the usual distance between neighbours
    demand: Fabric, // what a unit of each stiffness adds to the square of the highest frequency
    stiffnesses: function, // fn(fabric × substep^2): those of its constraints, as numbers
    corrections: function, // fn(stiffnesses, positions) => fn(id): its move, by Jacobi
    axis: function, // fn(positions, id): a cloth's normal there, or a rope's tangent; any length
    about: function, // fn(values, id): the mean of its neighbours' values, less its own
    fold_neighbors: function, // fn(id, first, fn(so_far, neighbour) => next): the last of those
    const is_flat: bool = true, // whether the shortest way along it is straight, at rest
    leader: function = same_particle, // fn(id): the particle that it is welded to, or itself
)

/// The `leader` of a Weave that has no seams.
fn same_particle(id: int) -> int => id

/// How far the end of a link moves toward the other, as a share of `span`, for each 2 of stiffness.
///
/// The constraint is on the square of the length, which takes no root. Its stiffness along the
/// link and across it never add up to more than at rest, so no strain makes a substep unstable.
fn link_strain(span: vec3, rest_square: float) -> float {
    let square = dot(span, span)
    return (square - rest_square) / max(square, rest_square)
}

// A particle's place along one of a sheet's two directions.
private record Thread(
    at: int,
    count: int, // of particles along it
    stride: int, // from one id to the next
    cell: float, // the distance between them
)

private fn has_neighbor(thread: Thread, way: int) {
    return way < 0 ? thread.at + way >= 0 : way == 0 || thread.at + way < thread.count
}

// A particle at an end has half the mass.
private fn inverse_mass(thread: Thread) {
    return has_neighbor(thread, -1) && has_neighbor(thread, 1) ? 1.0 : 2.0
}

// The stiffnesses along one direction, as `thread_correction` takes them.
private fn thread_stiffness(fabric: Fabric, cell: float) {
    let square = cell * cell
    return record(
        link: fabric.stretch / (2 * square),
        bend: fabric.bending / (square * square),
    )
}

// Links to both neighbours, and the curvature at the particle and at both of those. Each is a sum
// of the four spans about it. Past an end they have no weight, which costs less than a branch.
private fn thread_correction(thread: Thread, stiffness: record, positions: array, id: int) {
    let at = fn(way) => positions[id + way * thread.stride]
    let spans = [for way in -2..2: at(way + 1) - at(way)]
    let square = thread.cell * thread.cell
    let link = fn(way) => has_neighbor(thread, way) ? stiffness.link : 0
    let bend = fn(way) =>
        has_neighbor(thread, way - 1) && has_neighbor(thread, way + 1) ? stiffness.bend : 0
    let behind = link(-1) * link_strain(spans[1], square) + (bend(-1) + 2 * bend(0))
    let ahead = link(1) * link_strain(spans[2], square) + (bend(1) + 2 * bend(0))
    return (
        spans[0] * bend(-1) - spans[1] * behind +
            (spans[2] * ahead - spans[3] * bend(1))
    ) * inverse_mass(thread)
}

private fn shear_correction(threads: list, stiffness: float, positions: array, id: int) {
    let square = threads[0].cell * threads[0].cell + threads[1].cell * threads[1].cell
    let own = inverse_mass(threads[0]) * inverse_mass(threads[1]) * stiffness
    let diagonal = fn(x, y) {
        let span = positions[id + y * threads[1].stride + x] - positions[id]
        let exists = has_neighbor(threads[0], x) && has_neighbor(threads[1], y)
        return span * (link_strain(span, square) * (exists ? own : 0))
    }
    return diagonal(-1, -1) + diagonal(1, -1) + (diagonal(-1, 1) + diagonal(1, 1))
}

// The diagonals bear some of a pull along the threads, less what they give by narrowing the sheet.
// The threads are softer by as much.
private fn sheet_stiffnesses(fabric: Fabric, cell: vec2) {
    let both = (fabric.stretch + length((fabric.stretch, 2 * fabric.shear))) / 2
    let eased = with(fabric, stretch: both - fabric.shear)
    return record(
        threads: [for axis in 0..2: thread_stiffness(eased, cell[axis])],
        shear: fabric.shear / dot(cell, cell),
    )
}

private fn sheet_correction(threads: list, stiffnesses: record, positions: array, id: int) {
    return thread_correction(threads[0], stiffnesses.threads[0], positions, id) +
        thread_correction(threads[1], stiffnesses.threads[1], positions, id) +
        shear_correction(threads, stiffnesses.shear, positions, id)
}

// The value at a neighbour, or at the particle itself where the thread ends.
private fn beside(thread: Thread, values: array, id: int, way: int) {
    return has_neighbor(thread, way) ? values[id + way * thread.stride] : values[id]
}

private fn tangent(thread: Thread, positions: array, id: int) {
    return beside(thread, positions, id, 1) - beside(thread, positions, id, -1)
}

private fn thread_mean(thread: Thread, values: array, id: int) {
    let sides =
        beside(thread, values, id, 1) + beside(thread, values, id, -1) - 2 * values[id]
    return sides * (inverse_mass(thread) / 2)
}

private fn fold_threads(threads: list, id: int, first, next: function) {
    var value = first
    for thread in threads {
        for way in [-1, 1] {
            value = has_neighbor(thread, way) ? next(value, id + way * thread.stride) : value
        }
    }
    return value
}

/// The Weave of a rope of length 1, which lies along X.
fn rope_weave(const segments: int) -> Weave {
    let count = as_data(segments + 1)
    let cell = 1 / (count - 1)
    let thread = fn(id) => Thread(id, count, 1, cell)
    let square = cell * cell
    return Weave(
        map(
            count,
            fn(id) => record(position: (id * cell, 0, 0), uv: (id / (count - 1), 0.5)),
        ),
        none,
        cell,
        Fabric(4 / square, 0, 16 / (square * square)),
        fn(fabric) => thread_stiffness(fabric, cell),
        fn(stiffness, positions) =>
            fn(id) => thread_correction(thread(id), stiffness, positions, id),
        fn(positions, id) => tangent(thread(id), positions, id),
        fn(values, id) => thread_mean(thread(id), values, id),
        fn(id, first, next) => fold_threads([thread(id)], id, first, next),
    )
}

// Each cell's two triangles. The diagonals alternate, so that folds look alike in every direction.
private fn sheet_triangles(counts: ivec2) {
    return map(2 * (counts.x - 1) * (counts.y - 1), fn(i) {
        let at = ((i >> 1) % (counts.x - 1), div(i >> 1, counts.x - 1))
        let first = at.y * counts.x + at.x
        let ring = [first, first + counts.x, first + counts.x + 1, first + 1]
        let from = 2 * (i & 1) + ((at.x + at.y) & 1)
        return (ring[from], ring[(from + 1) & 3], ring[(from + 2) & 3])
    })
}

/// The Weave of a sheet that faces +Z, with its particles in rows from the top left.
///
/// A particle's neighbours are at fixed offsets from it, so a pass over them reads whole vectors.
fn sheet_weave(
    const particles: ivec2, // along its width and its height
    size: vec2, // whose greater part is 1
) -> Weave {
    let counts = as_data(particles)
    let cell = size / (counts - 1)
    let places = stored(map(counts.x * counts.y, fn(id) => (id % counts.x, div(id, counts.x))))
    let threads = fn(id) => [
        Thread(places[id].x, counts.x, 1, cell.x),
        Thread(places[id].y, counts.y, counts.x, cell.y),
    ]
    let rest = map(len(places), fn(id) {
        let uv = places[id] / (counts - 1)
        return record(position: vec3((uv.x - 0.5, 0.5 - uv.y) * size, 0), uv: uv)
    })
    let fine = 1 / (cell * cell)
    let finest = max(fine.x, fine.y)
    return Weave(
        rest,
        sheet_triangles(counts),
        max(cell.x, cell.y),
        Fabric(4 * finest, 4 * finest, 16 * dot(fine, fine)),
        fn(fabric) => sheet_stiffnesses(fabric, cell),
        fn(stiffnesses, positions) =>
            fn(id) => sheet_correction(threads(id), stiffnesses, positions, id),
        fn(positions, id) => cross(
            tangent(threads(id)[1], positions, id),
            tangent(threads(id)[0], positions, id),
        ),
        fn(values, id) =>
            sum([for thread in threads(id): thread_mean(thread, values, id)]) / 2,
        fn(id, first, next) => fold_threads(threads(id), id, first, next),
    )
}
