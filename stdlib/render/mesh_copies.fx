// Meshes that stand alone. The copies of one mesh are the rows of one launch, however many.

import std.core.intrinsics (as_data)
import std.core.rows (identical, rolled)
import std.render.instance (MeshCopy, is_mesh_copy)
import std.render.meshes (draw_instances)
import std.render.primitives (OpaquePrimitives)
import std.render.shadow (shadow_caster)

private copy_index = signal(0)

private fn draw_copies(copies: list) {
    let own = rolled(copies, copy_index)
    let field = fn(value) => fn(copy) => bind(value, copy_index, copy)
    let instances = map(len(copies), field(own.instance))
    return draw_instances(
        own.mesh,
        instances,
        field(own.finish),
        field(own.aov),
        true,
        field(own.rank),
    )
}

// The indices of each mesh's copies, and that of each other item by itself.
private fn launches_of(items: list) {
    return identical([for i in 0..len(items): is_mesh_copy(items[i]) ? items[i].mesh : i])
}

/// A layer's `solids`, with each MeshCopy made into primitives.
fn mesh_solids(solids: [OpaquePrimitives | MeshCopy]) -> [OpaquePrimitives] {
    let launches = launches_of(solids)
    // Ranks cost a sort, and are needed only if a launch takes copies from among other solids.
    let order = flatten(launches)
    let is_in_order = len([for i in 0..len(order) if order[i] != i: i]) == 0
    let solid = fn(i) => is_in_order ? solids[i] : with(solids[i], rank: as_data(i))
    let draw = fn(launch) => draw_copies([for i in launch: solid(i)]).solid
    return [
        for launch in launches:
            is_mesh_copy(solids[launch[0]]) ? draw(launch) : solid(launch[0])
    ]
}

/// A layer's `casters`, with each MeshCopy made into primitives.
fn mesh_casters(casters: [OpaquePrimitives | MeshCopy]) -> [OpaquePrimitives] {
    let draw = fn(launch) => shadow_caster(draw_copies([for i in launch: casters[i]]).caster)
    return [
        for launch in launches_of(casters):
            is_mesh_copy(casters[launch[0]]) ? draw(launch) : casters[launch[0]]
    ]
}
