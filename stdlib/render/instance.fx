// Copies of a mesh, as layers describe them.

import std.core.axes (Axes, longest_axis, transform_direction)
import std.geometry.mesh (Mesh)
import std.render.aov (Aov)
import std.render.view (in_view, in_world, placement, showing)

/// Where one copy of a mesh is, in the world. `place_instance` makes one.
record Instance(
    axes: Axes, // the longest has length 1
    origin_in_view: vec3, // a long lens sees finer than a float of the world, so this is apart
    size: float, // its length, in the world
    color: vec3, // multiplies the mesh's own colours
    stroke: vec2, // the sine and cosine of its swimming phase, times how far it bends
    is_drawn: bool,
)

/// An Instance, from one in the layer's own space.
fn place_instance(
    axes: Axes, // at right angles; the longest has length 1
    size: float, // its length, in units
    color: vec3,
    stroke: vec2,
    is_drawn: bool,
) -> Instance {
    // The host takes the scale out, which a float might not hold.
    let longest = longest_axis(placement)
    let shrink = 1 / max(longest, 1e-300)
    let unit = Axes(placement.x * shrink, placement.y * shrink, placement.z * shrink)
    let turned = fn(axis) => transform_direction(unit, axis)
    let placed = Axes(turned(axes.x), turned(axes.y), turned(axes.z), in_world(axes.origin))
    return Instance(
        placed,
        in_view(axes.origin),
        size * longest,
        color,
        stroke,
        showing && is_drawn && size > 0,
    )
}

/// How a copy of a mesh is shaded.
record Finish(
    is_lit: bool, // whether it takes the shot's lights, and casts shadows
    gloss: float,
    is_mirrored: bool, // whether its axes are left-handed
    tint: vec3 = 1, // as in a Material
    opacity: float = 1, // the share of its samples that are drawn
)

/// A mesh that stands alone. Its numbers vary at most with time, so it is only a row of a table.
record MeshCopy(
    mesh: Mesh,
    instance: Instance,
    finish: Finish,
    aov: Aov = Aov(),
    rank: int = 0,
)

/// Whether one of a layer's `solids` or `casters` is a MeshCopy.
fn is_mesh_copy(item: record) -> bool => type_of(item) == "MeshCopy"
