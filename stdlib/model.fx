// Meshes from files.

/// The mesh in an OBJ, FBX, glTF or GLB file, which is looked for beside the scene and then in each
/// -I folder. All its parts are joined where they stand, centred, and scaled so that the longest
/// side is 1. A body should point along +Z. Material and vertex colours are kept, and textures are
/// not. A model of more than 20,000 triangles is simplified to that many, and coarser levels of
/// detail are made for copies that are small on screen.
fn model(file: string) -> Mesh {
    let read = read_model(file)
    return Mesh(read.vertices, read.triangles, read.levels)
}
