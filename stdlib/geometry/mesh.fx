// Triangle meshes: from files, and from flat faces.

// `record(vertices, triangles, levels, errors)`: the parts of a `Mesh`.
private fn read_model(file: string)

/// A triangle mesh, for `mesh` and `instances`.
/// It is about 1 long, is centred on the origin, and faces +Z with +Y up. Its levels of detail lie
/// end to end in `triangles`, from the finest.
///
/// Each of `errors` is (how far a level strays from the finest, the longest span of an edge along
/// Z). With them, an instance is drawn at the coarsest level that is within a third of a pixel.
record Mesh(
    vertices: array, // of record(position, normal, color), each a vec3
    triangles: array, // of ivec3: three vertices, counter-clockwise from outside
    const levels: [int] = [], // the triangles in each level of detail; with none there is one
    const is_closed: bool = false, // whether it is never seen from inside
    sway: vec3 = (1, 0, 0), // the direction in which it bends as it swims
    errors: [vec2] = [], // one for each level
)

/// The mesh in a glTF, GLB, OBJ, FBX, PLY or STL file.
/// All its parts are joined where they stand, in their rest pose, centred, and scaled so that the
/// longest side is 1. An FBX whose up is Z is stood upright. A body should point along +Z.
///
/// Material and vertex colours are kept, and textures are not. Every triangle is kept, and coarser
/// levels of detail are made for instances too small to show the difference.
///
/// Example: instances(swarm, model("boat.obj"))
fn model(
    file: string, // looked for beside the scene, and then in each -I folder
) -> Mesh {
    let read = read_model(file)
    return Mesh(read.vertices, read.triangles, read.levels, errors: read.errors)
}

/// The number of triangles in each of a mesh's levels of detail, from the finest.
fn lod_counts(mesh: Mesh) -> [int] =>
    len(mesh.levels) > 0 ? mesh.levels : [len(mesh.triangles)]

/// The positions of the three corners of one of a mesh's triangles.
fn triangle_corners(mesh: Mesh, triangle: int) -> [vec3] {
    return [for corner in 0..3: mesh.vertices[mesh.triangles[triangle][corner]].position]
}

/// The unit normal of a flat face, from its first three corners, which run counter-clockwise.
fn face_normal(corners: [vec3]) -> vec3 {
    return normalize(cross(corners[1] - corners[0], corners[2] - corners[0]))
}

private fn flat_vertices(corners: list) {
    let normal = face_normal(corners)
    return [
        for corner in corners: record(position: vec3(corner), normal: normal, color: vec3(1))
    ]
}

/// A closed mesh of flat, white, convex faces. It is made at compile time.
fn flat_shaded_mesh(
    faces: list, // each a list of corners, which run counter-clockwise from outside
    sway: vec3 = 0, // the direction in which it bends as it swims
) -> Mesh {
    let fans = flatten([
        for face in faces:
            [for k in 2..len(face): record(corners: [face[0], face[k - 1], face[k]])]
    ])
    let vertices = flatten([for fan in fans: flat_vertices(fan.corners)])
    let triangles = [for i in 0..len(fans): 3 * i + (0, 1, 2)]
    return Mesh(table(vertices), table(triangles), [], true, sway)
}
