// Choosing a mesh's level of detail for each copy of it.
//
// Levels with measured errors are chosen by those, in pixels. Levels that were modelled by hand are
// chosen by their number of triangles, within a budget.

import std.core.intrinsics (as_data)
import std.core.list (prefix_sums)
import std.core.reduce (first_that_fits)
import std.geometry.mesh (Mesh, lod_counts)
import std.render.view (focal_pixels, near_plane, resolution)

// The largest error that a level may have on the screen, in pixels.
private lod_tolerance = 1 / 3

// Without errors, a copy gets at most a triangle for this many pixels of its length squared.
private pixels_per_triangle = 32

// And a layer has room for this many, or for one finest level, beyond the coarsest of every copy.
private lod_budget = 50_000

// When a frame's triangles would not fit, every copy counts as this many times smaller in area.
private lod_biases = [1, 4, 16, 1 << 30]

// A layer numbers its triangles with ints.
private max_triangles = 2_000_000_000

/// Whether a mesh's levels of detail have measured errors.
fn has_errors(mesh: Mesh) -> bool => len(mesh.errors) > 0

/// The most triangles that `count` copies of a mesh may have in one frame.
fn triangle_capacity(
    mesh: Mesh,
    count: int,
    are_alone: bool, // whether they are meshes in their own right, which share no budget
) -> int {
    let levels = lod_counts(mesh)
    let least = float(count) * levels[len(levels) - 1]
    require(
        least <= max_triangles,
        count,
        " copies of this model are ",
        least,
        " triangles, and the most is 2000000000",
        help: "use fewer particles, or a simpler model",
    )
    require(
        len(mesh.errors) == 0 || len(mesh.errors) == len(levels),
        "a Mesh's `errors` needs one item for each of its `levels`",
    )
    let budget = least + max(lod_budget, levels[0])
    let room = has_errors(mesh) || are_alone ? max_triangles : min(budget, max_triangles)
    return int(min(float(count) * levels[0], room) * 1.002) + 1
}

/// The most picture pixels that a length of 1 covers within `radius` of a point in view space.
/// Perspective stretches what lies off the axis.
fn largest_scale(center: vec3, radius: float) -> float {
    let depth = max(center.z - radius, near_plane)
    let focal = focal_pixels()
    let slope = min(abs(center.xy) / depth + radius * focal / depth, resolution / 2) / focal
    return focal / depth * sqrt(1 + dot(slope, slope))
}

// How far a level strays from the finest when the tail swings `bend` aside. Only corners move, so
// an edge biases across the wave by an eighth of its curvature, at most 24, times its span squared.
private fn error_when_bent(error: vec2, bend: float) => error.x + 3 * bend * error.y * error.y

// The first triangle and the count of the level for a copy. `area` is the square of its length in
// pixels, and 0 if it is out of sight.
private fn choose_lod(mesh: Mesh, area: float, bend: float, bias: int) {
    let counts = lod_counts(mesh)
    let firsts = prefix_sums(counts)
    let levels = table([for k in 0..len(counts): as_data((firsts[k], counts[k]))])
    let last = as_data(len(counts) - 1)
    if has_errors(mesh) {
        let errors = table(mesh.errors)
        let pixels = sqrt(area * (1 / bias))
        var chosen = levels[0]
        for k in range(1, last + 1) {
            let is_close = error_when_bent(errors[k], bend) * pixels <= lod_tolerance
            chosen = is_close || bias == 1 << 30 ? levels[k] : chosen
        }
        return area > 0 ? chosen : 0
    }
    let allowed = area * (1 / pixels_per_triangle) * (1 / bias)
    var chosen = levels[last]
    for back in range(1, last + 1) {
        chosen = levels[last - back].y <= allowed ? levels[last - back] : chosen
    }
    return area > 0 ? chosen : 0
}

/// An array of each copy's level of detail, as (its first triangle, their count). It costs one
/// pass, and a reduction if the finest levels might not fit.
fn choose_lods(
    mesh: Mesh,
    seen: array, // of record(area, bend): length^2 in pixels, or 0 if unseen; how far it swims
    capacity: int, // the most triangles in all
) -> array {
    let count = len(seen)
    let biases = capacity > float(count) * lod_counts(mesh)[0] ? [1] : lod_biases
    let detail = fn(i, bias) => choose_lod(mesh, seen[i].area, seen[i].bend, bias)
    let bias = first_that_fits(count, biases, fn(i, bias) => detail(i, bias).y, capacity)
    return map(count, fn(i) => detail(i, bias[0]))
}
