// Opaque triangles.
//
// A triangle is tested in view space, without dividing by depth: each edge and the eye make a
// plane, and a sample is inside if its ray is on the inner side of all three. So a triangle that
// passes the eye needs no cutting, and the three values are its perspective-correct weights.

import std.core.axes (determinant)
import std.render.aov (Aov)
import std.render.material (Material)
import std.render.primitives (
    Footprint, OpaquePrimitives, footprint_between, raster_place, pixel_center, pixel_reach,
    sample_offset,
)
import std.render.view (near_plane, placement, resolution, unproject)

/// A triangle as it lies in the picture, which `set_up_triangle` makes. The default is not drawn.
/// Each vec3 is a plane over the pixels: see `evaluate_plane`.
record Triangle(
    footprint: Footprint = Footprint(),
    edges: [vec3] = [vec3(0), vec3(0), vec3(0)], // each opposite a corner; positive inside
    inverse_depth: vec3 = 0,
)

// The two triangles on an edge must get exactly opposite planes, or a sample could slip between
// them, so it is always worked out from the same end.
private fn edge_plane(a: vec3, b: vec3) {
    let is_reversed = a.x > b.x || (a.x == b.x && (a.y > b.y || (a.y == b.y && a.z > b.z)))
    return cross(is_reversed ? b : a, b - a)
}

/// The box about a triangle in the picture, as `record(low, high)` in picture pixels. Its corners
/// are in view space. One behind the near plane is replaced by where its edges cross that.
fn screen_bounds(corners: [vec3]) {
    var low = vec2(unbounded)
    var high = vec2(-unbounded)
    for corner in corners {
        let at = corner.xy * (1 / corner.z)
        low = corner.z >= near_plane ? min(low, at) : low
        high = corner.z >= near_plane ? max(high, at) : high
    }
    if min(corners[0].z, min(corners[1].z, corners[2].z)) < near_plane {
        for k in range(0, 3) {
            let a = corners[k]
            let b = corners[k == 2 ? 0 : k + 1]
            if (a.z < near_plane) != (b.z < near_plane) {
                let at = mix(a.xy, b.xy, (near_plane - a.z) / (b.z - a.z)) * (1 / near_plane)
                low = min(low, at - abs(at) * 0.25 - 64)
                high = max(high, at + abs(at) * 0.25 + 64)
            }
        }
    }
    return record(low: low + resolution / 2, high: high + resolution / 2)
}

/// Prepares a triangle for `triangle_solid`. It may reach behind the eye.
///
/// Example: triangles.set_up_triangle([(0, -900, 10), (-900, 900, 10), (900, 900, 10)], false)
fn set_up_triangle(
    corners_in_view: [vec3], // three, in view space: see `in_view`
    is_one_sided: bool, // drops it if they run clockwise as it is seen
    is_mirrored: bool = determinant(placement) < 0, // if so, it drops the others
) -> Triangle {
    // A power of two brings any depth near 1 without rounding, so that no product overflows.
    let deepest = max(
        abs(corners_in_view[0].z),
        max(abs(corners_in_view[1].z), abs(corners_in_view[2].z)),
    )
    let exponent = floatBitsToUint(max(deepest, near_plane)) & 0x7f800000
    let shrink = uintBitsToFloat(0x7f000000 - exponent)
    let corners = [for corner in corners_in_view: corner * shrink]
    let normal = cross(corners[1] - corners[0], corners[2] - corners[0])
    let volume = dot(normal, corners[0])
    let bounds = screen_bounds(corners_in_view)
    let is_drawn = abs(volume) > 1e-25 && (!is_one_sided || (volume > 0) == is_mirrored)
    let side = volume > 0 ? 1.0 : -1.0
    return Triangle(
        footprint_between(bounds.low - 0.375, bounds.high + 0.375, 0, is_drawn),
        [for k in 0..3: edge_plane(corners[(k + 1) % 3], corners[(k + 2) % 3]) * side],
        normal * (is_drawn ? 1 / volume : 0) * shrink,
    )
}

/// The value of a triangle's plane at a place in the picture. That is dot(plane, (x, y, 1)), with x
/// and y in pixels from the picture's centre.
fn evaluate_plane(plane: vec3, place: vec2 = raster_place) -> float {
    let at = place - resolution / 2
    return plane.x * at.x + (plane.y * at.y + plane.z)
}

// What a plane gains from a pixel's centre to its sample. Opposite samples share the work.
private fn to_sample(plane: vec3) {
    let side = sample_offset.x < 0 ? -1 : 1
    return dot(plane.xy, sample_offset * side) * side
}

/// The weight of each corner of a triangle at `raster_place`, correct in perspective. They are held
/// to the triangle, and add up to 1.
fn barycentrics(triangle: Triangle) -> vec3 {
    let planes = [for edge in triangle.edges: evaluate_plane(edge)]
    let sides = max(vec3(planes[0], planes[1], planes[2]), 1e-30)
    return sides * (1 / (sides.x + sides.y + sides.z))
}

/// The point of the world at which `raster_place` sees a triangle's plane, for `lit_material`.
fn point_on_triangle(triangle: Triangle) -> vec3 {
    return unproject(raster_place, 1 / max(evaluate_plane(triangle.inverse_depth), 1e-30))
}

/// `count` opaque triangles, for the `solids` of a Layer. For them to cast shadows, put their
/// `shadow_caster` in its `casters` too.
fn triangle_solid(
    count: int,
    triangle: Triangle, // number `primitive_index`; best read from an array
    surface: Material | vec3, // or a linear colour; of `primitive_index` and `raster_place`
    aov: Aov = Aov(), // its normal and item, of the same signals
    tiles: float = 4, // the 16-pixel tiles that one touches, on average; too few is only slow
) -> OpaquePrimitives {
    let sides = [for edge in triangle.edges: evaluate_plane(edge)]
    let margins = [for k in 0..3: sides[k] + dot(abs(triangle.edges[k].xy), pixel_reach)]
    // Each plane is taken once for all of a pixel's samples.
    let inverse_depth =
        evaluate_plane(triangle.inverse_depth, pixel_center) + to_sample(triangle.inverse_depth)
    var is_inside = inverse_depth <= 1 / near_plane
    for edge in triangle.edges {
        is_inside = is_inside && -to_sample(edge) <= evaluate_plane(edge, pixel_center)
    }
    let touches = min(margins[0], min(margins[1], margins[2])) >= 0
    let sampled = is_inside ? inverse_depth : 0
    let material = type_of(surface) == "Material" ? surface : Material(surface)
    return OpaquePrimitives(count, triangle.footprint, material, sampled, touches, tiles, aov: aov)
}

/// The mean of a value at a triangle's three corners, by `barycentrics`.
fn interpolate_corners(
    values: list, // a number or a vector for each corner
    weights: vec3,
) {
    return values[0] * weights.x + values[1] * weights.y + values[2] * weights.z
}
