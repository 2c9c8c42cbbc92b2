// A gallery box to stand things in.

import std.render.aov (Aov)
import std.render.lamp (ShadowRegion)
import std.render.layer (Layer)
import std.render.material (lit_material)
import std.render.primitives (primitive_index)
import std.render.triangles (barycentrics, interpolate_corners, set_up_triangle, triangle_solid)
import std.render.view (in_view, in_world, normal_in_world, placement, placement_scale)

// A rectangle: its middle, and half of each side. It faces along u x v.
private record Wall(center: vec3, u: vec3, v: vec3)

// Five walls, and then the four sides of the rim.
private fn walls_of(half: vec3, frame: float) {
    let x = (half.x, 0, 0)
    let y = (0, half.y, 0)
    let z = (0, 0, half.z)
    let rim = frame / 2
    return [
        Wall(-z, x, y),
        Wall(-y, z, x),
        Wall(y, x, z),
        Wall(-x, y, z),
        Wall(x, z, y),
        Wall(z + y + (0, rim, 0), x + (frame, 0, 0), (0, rim, 0)),
        Wall(z - y - (0, rim, 0), x + (frame, 0, 0), (0, rim, 0)),
        Wall(z + x + (rim, 0, 0), (rim, 0, 0), y + (0, rim, 0)),
        Wall(z - x - (rim, 0, 0), (rim, 0, 0), y + (0, rim, 0)),
    ]
}

// The ambient occlusion term of a point on a wall: lower near each other wall.
private fn room_occlusion(local: vec3, normal: vec3, half: vec3) {
    let gaps = max(half - (abs(local.x), abs(local.y), -local.z), 0)
    let closeness = 1 / (1 + gaps * (4 / max(min(half.x, min(half.y, 2 * half.z)), 1e-9)))
    let open = 1 - 0.45 * closeness * closeness * (1 - abs(normal))
    return open.x * open.y * open.z
}

/// Draws a box to stand things in, about the origin and open toward +Z. Its walls darken where they
/// meet. It takes light and shadows, and casts none. The key light's shadow map is fitted to a
/// shot's first room.
///
/// Example: room(size: (200, 120, 100), frame: 12, color: #e8e0d4)
fn room(
    uniform size: vec3 = (240, 160, 120) in 0..unbounded, // width, height, depth, in units
    uniform frame: float = 0 in 0..unbounded, // the width of a rim about the opening, in units
    uniform color: color = #f2f0ec,
) -> Layer {
    let walls = table(walls_of(size / 2, frame))
    let corner_of = fn(i, k) {
        let wall = walls[i >> 1]
        let flip = (i & 1) == 0 ? 1 : -1
        return wall.center + (wall.u * [-1, 1, 1][k] + wall.v * [-1, -1, 1][k]) * flip
    }
    let faces = map(2 * len(walls), fn(i) {
        let corners = [for k in 0..3: corner_of(i, k)]
        let normal = normalize(cross(walls[i >> 1].u, walls[i >> 1].v))
        let triangle = set_up_triangle([for corner in corners: in_view(corner)], true)
        return record(
            triangle: triangle,
            corners: corners,
            normal: normal,
            world_normal: normal_in_world(normal),
        )
    })
    let own = faces[primitive_index]
    let local = interpolate_corners(own.corners, barycentrics(own.triangle))
    let is_wall = primitive_index < 2 * 5
    let occlusion = is_wall ? room_occlusion(local, own.normal, size / 2) : 1
    let material = lit_material(color.rgb * occlusion, in_world(local), own.world_normal)
    let shadow_region =
        ShadowRegion(placement.origin, (length(size) / 2 + frame) * placement_scale())
    let aov = Aov(normal: own.world_normal)
    return Layer(
        solids: triangle_solid(len(faces), own.triangle, material, aov, 4),
        shadow_regions: shadow_region,
    )
}
