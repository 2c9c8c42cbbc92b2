// The weave of a model: a link along each edge, and a hinge between each two faces.
//
// Each face works out what its edges do to its own corners, and each particle then sums its corners
// in a fixed order. All particles weigh the same.

import std.core.array (bin_items)
import std.core.reduce
import std.core.rows (stored)
import std.core.spatial_hash
import std.geometry.mesh (Mesh, lod_counts)
import std.sim.weave (Fabric, Weave, link_strain)

// Vertices that are nearer than this are one. A model is about 1 long.
private weld_distance = 2e-5

// The first vertex at each one's place. A file repeats a vertex wherever its normal, its colour or
// its place in a texture jumps.
private fn weld(positions: array) {
    let sorted = spatial_hash.build(positions, weld_distance)
    let first = map(len(positions), fn(id) {
        var least = id
        for other in spatial_hash.near(sorted, positions[id]) {
            least = min(least, other)
        }
        return least
    })
    return stored(map(len(positions), fn(id) => first[first[id]]))
}

// The welded faces, and each particle's corners. Corner k of face f is number 3 f + k.
private record Net(faces: array, corners: record)

private fn corner_count(net: Net, id: int) =>
    net.corners.starts[id + 1] - net.corners.starts[id]

private fn area_vector(a: vec3, b: vec3, c: vec3) => cross(b - a, c - a)

private fn face_area_vector(face: ivec3, positions: array) {
    return area_vector(positions[face.x], positions[face.y], positions[face.z])
}

private fn is_whole(face: ivec3) => face.x != face.y && face.y != face.z && face.z != face.x

private fn net_of(mesh: Mesh, leaders: array) {
    let faces = map(lod_counts(mesh)[0], fn(f) {
        let face = mesh.triangles[f]
        return (leaders[face.x], leaders[face.y], leaders[face.z])
    })
    let owners = map(3 * len(faces), fn(i) {
        let face = faces[div(i, 3)]
        return is_whole(face) ? [face.x, face.y, face.z][i % 3] : -1
    })
    return Net(faces, bins(owners, len(leaders)))
}

// The far corner of the face across an edge. It is `apex` unless just two faces meet there.
private fn across_edge(net: Net, from: int, to: int, apex: int) {
    var found = apex
    var count = 0
    for corner in bin_items(net.corners, from) {
        let face = net.faces[div(corner, 3)]
        let third = face.x + face.y + face.z - from - to
        if (face.x == to || face.y == to || face.z == to) && third != apex {
            count += int(third != found)
            found = third
        }
    }
    return count == 1 ? found : apex
}

// An edge of a face at rest, and the hinge there.
private record Edge(
    across: int, // the far corner of the next face
    square: float, // of its length
    most_pull: float, // the greatest stiffness at which its link is stable
    areas: vec2, // the squares of twice the areas of the two faces
    fold: vec2, // the cosine and sine of the angle between them
    stiffness: float, // of the hinge, for each unit of the fabric's
    most_bending: float, // the fabric's greatest at which it is stable
)

// Where a corner lies along the edge from a to b, from 0 to 1 if it is beside it.
private fn foot_on(a: vec3, b: vec3, corner: vec3, square: float) => dot(corner - a, b - a) / square

private fn fold_between(own: vec3, next: vec3, along: vec3) {
    return (dot(own, next), dot(cross(own, next), along))
}

// The shares of a substep's stability that a particle's links may take, and its hinges.
private link_budget = 1.1
private hinge_budget = 0.5

private fn edge_at_rest(net: Net, rest: array, face: ivec3, const k: int) {
    let ids = [face[(k + 1) % 3], face[(k + 2) % 3], face[k]]
    let across = across_edge(net, ids[0], ids[1], ids[2])
    let at = [for id in flatten([ids, across]): rest[id]]
    let square = max(dot(at[1] - at[0], at[1] - at[0]), 1e-12)
    let own = area_vector(at[0], at[1], at[2])
    let next = area_vector(at[1], at[0], at[3])
    let areas = max((dot(own, own), dot(next, next)), 1e-20)
    let per_height = sqrt(square / areas)
    let feet = (
        foot_on(at[0], at[1], at[2], square),
        foot_on(at[0], at[1], at[3], square),
    )
    let gradient = dot(per_height, 1 + abs(feet) + abs(1 - feet))
    let stiffness = across == ids[2] ? 0 : 2 * square / (sqrt(areas.x) + sqrt(areas.y))
    let crowd = max(corner_count(net, ids[0]), corner_count(net, ids[1]))
    let hinges = 2 * max(crowd, max(corner_count(net, ids[2]), corner_count(net, across)))
    return Edge(
        across,
        square,
        link_budget / (2 * max(crowd, 1)),
        areas,
        fold_between(normalize(own), normalize(next), normalize(at[1] - at[0])),
        stiffness,
        hinge_budget / max(stiffness * gradient * gradient * hinges / 4, 1e-9),
    )
}

// A vector of length 1, unless it has shrunk to under half that at rest: a face that collapses has
// no direction, and must not be stiff.
private fn over_length(v: vec3, rest_square: float) {
    return v * inversesqrt(max(dot(v, v), rest_square / 4))
}

// Nearly the angle from one fold to another. Its sine would let a sharp crease close.
private fn angle_from(rest: vec2, fold: vec2) {
    let cosine = dot(rest, fold)
    let sine = fold.y * rest.x - fold.x * rest.y
    return cosine >= 0 ? 3 * sine / (2 + cosine) : 1.5 * sign(sine) * (length(fold) - cosine)
}

// What a face's edges do to its corners. Triangles cannot shear as a weave does, so they give as
// easily to being gathered.
private fn face_corrections(face: ivec3, edges: list, fabric: Fabric, positions: array) {
    let at = [for k in 0..3: positions[face[k]]]
    let area = area_vector(at[0], at[1], at[2])
    let normal = over_length(area, edges[0].areas.x)
    let per_area = area * (1 / max(dot(area, area), edges[0].areas.x / 4))
    var moves = [vec3(0), vec3(0), vec3(0)]
    for k in 0..3 {
        let edge = edges[k]
        let a = (k + 1) % 3
        let b = (k + 2) % 3
        let span = at[b] - at[a]
        let square = dot(span, span)
        let stiffness = square > edge.square ? fabric.stretch : fabric.shear
        let pull = span * (link_strain(span, edge.square) * min(stiffness, edge.most_pull) / 2)
        let next = over_length(area_vector(at[b], at[a], positions[edge.across]), edge.areas.y)
        let fold = fold_between(normal, next, over_length(span, edge.square))
        let angle = angle_from(edge.fold, fold)
        let torque = angle * edge.stiffness * min(fabric.bending, edge.most_bending)
        let lift = per_area * (torque * sqrt(square))
        let foot = foot_on(at[a], at[b], at[k], max(square, edge.square / 4))
        moves[k] += lift
        moves[a] += pull - lift * (1 - foot)
        moves[b] -= pull + lift * foot
    }
    return moves
}

private fn net_corrections(net: Net, edges: array, fabric: Fabric, positions: array) {
    let count = len(net.faces)
    let moves = map(count, fn(f) => face_corrections(net.faces[f], edges[f], fabric, positions))
    let by_corner = stored(map((count, 3), fn(at) => moves[at.x][at.y]))
    return fn(id) {
        var total = vec3(0)
        for corner in bin_items(net.corners, id) {
            total += by_corner[div(corner, 3), corner % 3]
        }
        return total
    }
}

private fn normal_at(net: Net, positions: array, id: int) {
    var total = vec3(0)
    for corner in bin_items(net.corners, id) {
        let own = face_area_vector(net.faces[div(corner, 3)], positions)
        total += dot(own, total) < 0 ? -own : own
    }
    return total
}

private fn mean_about(net: Net, values: array, id: int) {
    let total =
        fold_corners(net, id, vec3(0), fn(sum, other) => sum + (values[other] - values[id]))
    return total / (2 * max(corner_count(net, id), 6))
}

// Most neighbours come twice, and the particle itself comes too.
private fn fold_corners(net: Net, id: int, first, next: function) {
    var value = first
    for corner in bin_items(net.corners, id) {
        for k in 0..3 {
            value = next(value, net.faces[div(corner, 3)][k])
        }
    }
    return value
}

// A function from a place to where it is in a picture that just covers a mesh. That is seen from
// +Z, or face on if the mesh is flat along X or Y.
private fn picture_over(positions: array) {
    let low = reduce.min(positions)
    let span = reduce.max(positions) - low
    let view = fn(v) => span.y < 1e-3 ? (v.x, 1 - v.z) : span.x < 1e-3 ? (1 - v.z, v.y) : v.xy
    return fn(at) => view((at - low) / max(span, 1e-9)) * (1, -1) + (0, 1)
}

/// The Weave of a mesh's finest level, with its seams welded. It is at rest as it was modelled.
fn mesh_weave(mesh: Mesh) -> Weave {
    let leaders = weld(mesh.vertices.position)
    let net = net_of(mesh, leaders)
    let uv_at = picture_over(mesh.vertices.position)
    let rest = map(len(leaders), fn(id) {
        let at = mesh.vertices[leaders[id]].position
        return record(position: at, uv: uv_at(at), color: mesh.vertices[id].color)
    })
    let edges = stored(map(len(net.faces), fn(f) {
        return [for k in 0..3: edge_at_rest(net, rest.position, net.faces[f], k)]
    }))
    let area =
        reduce.sum(fn(f) => length(face_area_vector(net.faces[f], rest.position)), len(edges))
    let joined = reduce.sum(fn(id) => corner_count(net, id) > 0, len(leaders))
    // As if its triangles were equilateral.
    let square = max(area / (sqrt(3) * max(joined, 1)), 1e-10)
    let per_edge = fn(fabric) => Fabric(
        fabric.stretch / (2 * square),
        fabric.shear / (2 * square),
        fabric.bending / (square * sqrt(3) / 2),
    )
    return Weave(
        rest,
        map(len(net.faces), fn(f) => mesh.triangles[f]),
        sqrt(square),
        Fabric(10 / square, 0, 200 / (square * square)),
        per_edge,
        fn(fabric, positions) => net_corrections(net, edges, fabric, positions),
        fn(positions, id) => normal_at(net, positions, id),
        fn(values, id) => mean_about(net, values, id),
        fn(id, first, next) => fold_corners(net, id, first, next),
        false,
        fn(id) => leaders[id],
    )
}
