// The signed distance to a mesh, from an octree that the compiler builds.
//
// A cell near the surface lists the triangles that can be nearest in it, so the distance there is
// exact. A cell farther off has the distances at its corners. Places here are in the units of the
// octree's lattice. compiler/assets/model/octree.h has the layout.

import std.core.math (far_distance)
import std.core.vector (max_abs_component)
import std.geometry.mesh (Mesh, lod_counts)
import std.geometry.shape (Facet)

// `record(cells, triangles, center, extent, unit, radius)`: the parts of a `MeshIndex`.
private fn index_triangles(positions: array, triangles: array, const count: int)

/// A mesh's triangles, made ready for `mesh_distance`. Its numbers are in the mesh's own space.
record MeshIndex(
    cells: array, // the words of its octree
    triangles: array, // those that its leaves list
    center: vec3, // of the mesh's bounding box
    extent: vec3, // of that box
    unit: float, // of the lattice
    radius: float, // about `center`, that holds all of the mesh
)

/// The MeshIndex of a mesh's finest level, which is made at compile time.
/// So the mesh may not vary, and any param that it depends on becomes const.
fn mesh_index(mesh: Mesh) -> MeshIndex {
    let made = index_triangles(mesh.vertices.position, mesh.triangles, lod_counts(mesh)[0])
    return MeshIndex(made.cells, made.triangles, made.center, made.extent, made.unit, made.radius)
}

private root_bits = 21
private roots_reach = 8 << root_bits

// The kinds of cell.
private branch_cell = 0u
private listed_cell = 1u
private inside_cell = 3u

// The roles of a listed triangle.
private exposed_role = 1u
private enclosing_role = 2u

private record Leaf(
    kind: uint,
    first: int, // of its words
    corner: vec3,
    side: float,
)

private fn leaf_at(index: MeshIndex, position: vec3) {
    let at = ivec3(floor(position)) + roots_reach
    let root = at >> root_bits
    var word = index.cells[root.x + 16 * root.y + 256 * root.z]
    var bits = root_bits
    for level in range(0, (word & 3u) == branch_cell ? root_bits : 0) {
        bits -= 1
        let upper = (at >> bits) & 1
        word = index.cells[int(word >> 2u) + upper.x + 2 * upper.y + 4 * upper.z]
        if (word & 3u) != branch_cell {
            break
        }
    }
    let corner = ((at >> bits) << bits) - roots_reach
    return Leaf(word & 3u, int(word >> 2u), vec3(corner), float(1 << bits))
}

// The square of a distance, less that of the position, is concave. So its blend never overstates.
private fn from_samples(index: MeshIndex, leaf: Leaf, position: vec3) {
    let t = (position - leaf.corner) * (1 / leaf.side)
    let words = [for k in 0..4: index.cells[leaf.first + k]]
    let packed = uvec4(words[0], words[1], words[2], words[3])
    let low = vec4(ivec4(packed & 0xffff)) * (1 / 4096)
    let high = vec4(ivec4(packed >> 16u)) * (1 / 4096)
    let across = fn(rows) => mix(rows.xz, rows.yw, t.y)
    let blend = fn(rows) => mix(across(rows).x, across(rows).y, t.z)
    let square = blend(mix(low * low, high * high, t.x)) - dot(t, 1 - t)
    let rows = mix(low, high, t.x)
    let slope = (
        blend(high - low),
        mix(rows.y - rows.x, rows.w - rows.z, t.z),
        across(rows).y - across(rows).x,
    )
    let sign = leaf.kind == inside_cell ? -1.0 : 1.0
    return Facet(sign * sqrt(square) * leaf.side, sign * slope)
}

private fn triangle_corner(index: MeshIndex, first: int) {
    let low = index.triangles[first]
    let high = index.triangles[first + 1]
    let packed = uvec3(low, (low >> 21u) | (high << 11u), high >> 10u)
    return vec3(ivec3(packed & 0x1fffff) - (1 << 20))
}

// How a position lies to a triangle.
private record Bearing(
    square: float, // of its distance
    away: vec3, // the direction from the nearest point, of any length
    normal: vec3, // the triangle's, of any length
    height: float, // along that
)

// The longest edge is from a to b, so c is over it, and one other edge at most can be nearest.
// Working across that edge keeps a sliver's normal true.
private fn bearing_from(a: vec3, b: vec3, c: vec3, position: vec3) {
    let base = b - a
    let per_base = 1 / dot(base, base)
    let along = dot(position - a, base) * per_base
    let apex = dot(c - a, base) * per_base
    let across = position - a - base * along
    let rise = c - a - base * apex
    let up = dot(across, rise)
    let top = dot(rise, rise)
    let normal = cross(base, rise) * per_base
    let height = dot(normal, across)
    let is_over = up > 0 && up * apex <= along * top && up * (1 - apex) <= (1 - along) * top
    let from = up > 0 && along >= apex ? b : a
    let edge = (up > 0 ? c : b) - from
    let beside = position - from - edge * clamp(dot(position - from, edge) / dot(edge, edge))
    return Bearing(
        is_over ? height * height / dot(normal, normal) : dot(beside, beside),
        is_over ? normal * (height < 0 ? -1 : 1) : beside,
        normal,
        height,
    )
}

// An edge's reverse always gives the opposite, so a line cannot slip between two triangles.
private fn passes_left(from: vec2, to: vec2) {
    let left = from.x * to.y
    let right = from.y * to.x
    return left > right || (left == right && from.x < to.x)
}

// An offset's place in a view along a line, but for a linear map.
private fn seen_along(line: vec3, offset: vec3) {
    let across = cross(offset, line)
    let size = abs(line)
    return size.x >= max(size.y, size.z) ? across.yz : size.y >= size.z ? across.zx : across.xy
}

// The position is inside if closed skins wind about it. Their number is known at the cell's anchor,
// and changes with each that lies between.
private fn from_triangles(index: MeshIndex, leaf: Leaf, position: vec3) {
    let head = index.cells[leaf.first]
    let eighths = vec3(ivec3(uvec3(head, head >> 3u, head >> 6u) & 7u)) + 0.5
    let line = leaf.corner + eighths * (leaf.side / 8) - position
    var winding = int(head << 18u) >> 27
    var least = far_distance
    var away = vec3(0)
    for nth in range(0, int(head >> 14u)) {
        let entry = index.cells[leaf.first + 1 + nth]
        let first = 6 * int(entry >> 2u)
        let corners = [for k in 0..3: triangle_corner(index, first + 2 * k)]
        let found = bearing_from(corners[0], corners[1], corners[2], position)
        let is_nearer = found.square < least && (entry & exposed_role) != 0u
        least = is_nearer ? found.square : least
        away = is_nearer ? found.away : away
        let is_behind = found.height < 0
        if (entry & enclosing_role) != 0u &&
                is_behind != (found.height + dot(found.normal, line) < 0) {
            let seen = [for at in corners: seen_along(line, at - position)]
            let turns = [for k in 0..3: passes_left(seen[k], seen[(k + 1) % 3])]
            winding +=
                turns[0] != turns[1] || turns[1] != turns[2] ? 0 : is_behind ? 1 : -1
        }
    }
    let sign = winding != 0 ? -1.0 : 1.0
    return Facet(sign * sqrt(least), sign * away)
}

// In lattice units: the surface stands off the triangles by more than any rounding here. So an open
// mesh has two sides that nothing slips between.
private standoff = 20

/// The signed distance from a position to a mesh, in the mesh's own space, and the normal there.
///
/// Near the surface both are exact. Farther off, the distance may understate. Only a closed part
/// has an inside. Cost: a read for each level of the octree, and then 4 more, or a few triangles.
fn mesh_distance(index: MeshIndex, position: vec3) -> Facet {
    let at = (position - index.center) * (1 / index.unit)
    var found = Facet(length(position - index.center) - index.radius, position - index.center)
    if max_abs_component(at) < roots_reach {
        let leaf = leaf_at(index, at)
        let near = leaf.kind == listed_cell ? from_triangles(index, leaf, at) :
            from_samples(index, leaf, at)
        found = with(near, distance: near.distance * index.unit)
    }
    let normal =
        dot(found.normal, found.normal) > 1e-30 ? normalize(found.normal) : (0, 1, 0)
    return Facet(found.distance - standoff * index.unit, normal)
}
