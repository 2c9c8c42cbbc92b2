// Meshes, and reading them from files.

// `record(vertices, triangles, levels, errors)`: the parts of a `Mesh`.
private fn read_model(file: string)

/// Triangles, about 1 long about the origin, facing +Z with +Y up. A vertex is
/// `record(position, normal, color)`, and a triangle is an ivec3 of vertices, counter-clockwise
/// from outside. `levels` counts the triangles of each level of detail, which lie end to end from
/// the finest; with none there is one. A mesh that `is_closed` is never seen from inside. It bends
/// along `sway` as it swims. `errors` has, for each level, how far it strays from the finest and
/// the longest span of an edge along Z. With them, a copy is drawn at the coarsest level that is
/// within a third of a pixel.
record Mesh(
    vertices: array,
    triangles: array,
    const levels: [int] = [],
    const is_closed: bool = false,
    sway: vec3 = (1, 0, 0),
    errors: [vec2] = [],
)

/// The mesh in a glTF, GLB, OBJ, FBX, PLY or STL file, which is looked for beside the scene and
/// then in each -I folder. All its parts are joined where they stand, in their rest pose, centred,
/// and scaled so that the longest side is 1. An FBX whose up is Z is stood upright. A body should
/// point along +Z. Material and vertex colours are kept, and textures are not. Every triangle is
/// kept, and coarser levels of detail are made for copies too small to show the difference.
fn model(file: string) -> Mesh {
    let read = read_model(file)
    return Mesh(read.vertices, read.triangles, read.levels, errors: read.errors)
}

fn lod_counts(mesh: Mesh) => len(mesh.levels) > 0 ? mesh.levels : [len(mesh.triangles)]

fn triangle_corners(mesh: Mesh, triangle: int) {
    return [for corner in 0..3: mesh.vertices[mesh.triangles[triangle][corner]].position]
}

fn face_normal(corners: list) {
    return normalize(cross(corners[1] - corners[0], corners[2] - corners[0]))
}
