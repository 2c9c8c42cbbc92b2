// One mesh, where a group puts it.

import std.core.axes (Axes, determinant)
import std.geometry.mesh (Mesh)
import std.render.instance (Finish, MeshCopy, place_instance)
import std.render.layer (Layer)
import std.render.view (placement)

/// Draws one model, about the origin. A `group` moves and turns it.
///
/// Example: mesh(model("boat.obj"), size: 60, gloss: 0.3)
fn mesh(
    model: Mesh, // a `model("file")`, or a built-in one such as `cube`
    uniform size: float = 1 in 0..unbounded, // its length, in units
    uniform color: color = #ffffff, // multiplies the model's own colours
    uniform lit: bool = true, // whether it takes the shot's lights, and casts shadows
    uniform gloss: float = 0 in 0..unbounded, // the strength of its highlight, if it is lit
) -> Layer {
    let instance = place_instance(Axes(), size, color.rgb, 0, true)
    let copy = MeshCopy(model, instance, Finish(lit, gloss, determinant(placement) < 0))
    return Layer(solids: copy, casters: surely(!lit) ? [] : [copy])
}
