// Meshes from files.

/// The mesh in an OBJ, FBX, glTF or GLB file, which is looked for beside the scene and then in each
/// -I folder. All its parts are joined where they stand, centred, and scaled so that the longest
/// side is 1. An FBX whose up is Z is stood upright. A body should point along +Z. Material and
/// vertex colours are kept, and textures are not. A model of more than 20,000 triangles is
/// simplified to that many, and coarser levels of detail are made for copies that look small.
fn model(file: string) -> Mesh {
    let read = read_model(file)
    return Mesh(read.vertices, read.triangles, read.levels)
}
