// Meshes as shapes.

import std.geometry.csg (place)
import std.geometry.mesh (Mesh)
import std.geometry.mesh_distance (mesh_distance, mesh_index)
import std.geometry.outline (box_outline)
import std.geometry.shape (BoundingSphere, Shape, point)

/// A model as a shape, just where `mesh(model, size)` draws it. `place` moves and turns it.
///
/// A closed part is solid, however its triangles are wound, and parts that overlap are one. An open
/// part, such as a bowl with no thickness, is a thin shell that stops particles from either side.
///
/// Example: obstacle(solid(model("boat.obj"), size: 60))
fn solid(
    model: Mesh, // a `model("file")`, a built-in one such as `cube`, or one made by hand
    size: float = 1 in 0..unbounded, // its length, in units
) -> Shape {
    let index = mesh_index(model)
    let near = mesh_distance(index, point)
    let own = Shape(
        near.distance,
        near.normal,
        bound: BoundingSphere(index.center, index.radius * 1.001),
        outline: box_outline(index.center, index.extent),
        stride: 0,
        spacing: index.radius / 64,
    )
    return place(own, scale: size)
}
