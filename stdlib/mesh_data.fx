// Meshes as data.

/// Triangles, about 1 long about the origin, facing +Z with +Y up. A vertex is
/// `record(position, normal, color)`, and a triangle is an ivec3 of vertices, counter-clockwise
/// from outside. `levels` counts the triangles of each level of detail, which lie end to end from
/// the finest; with none there is one. A mesh that `is_closed` is never seen from inside. It bends
/// along `sway` as it swims.
record Mesh(
    vertices: array,
    triangles: array,
    const levels: [int] = [],
    const is_closed: bool = false,
    sway: vec3 = (1, 0, 0),
)
