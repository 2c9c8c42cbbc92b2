// Where an emitter puts its particles: in a shape, on a grid, on a mask, on a mesh or at points.

import std.core.density (density_of, has_weight, texel_at_share)
import std.core.image (texture_of)
import std.core.image_choice (choices_of, choose_or, chosen_index, shown_size)
import std.core.list (binary_search)
import std.core.random (random_direction, random_float)
import std.core.text (Text, text_image)
import std.core.time (is_read_by_simulation, sees_warmups)
import std.core.video (as_image)
import std.geometry.mesh (Mesh, lod_counts, triangle_corners)
import std.sim.element (as_particle, elements_of)
import std.sim.supply (litter)

/// Which birth an emitter is deciding, with the seeds of its random numbers.
record Birth(
    index: int = 0, // of the particle among its emitter's, from 0
    identity: uint = 0, // a hash that the particle keeps for all its lives, unless it has a supply
    life: uint = 0, // a hash that changes with each birth
    is_past: bool = false, // whether it has happened, and the particle has stored what it `kept`
    kept: vec4 = 0,
    turn: uint = 0, // shifts the places of all the particles that are in the same life
)

/// The Birth that an emitter's expressions are evaluated for. `particle_launch` binds it.
birth = signal(Birth())

/// Where a particle is born, as expressions of `birth`. Places count from the emitter's centre.
record Birthplace(
    position: vec3,
    home: vec3, // becomes `particle.home`
    uv: vec2, // becomes `particle.uv`
    columns: int = 0, // of a grid; 0 for the others
    exists: bool = true, // false while a mask is empty, or a point is not `alive`
    kept: vec4 = 0, // on a mask that may change, what to store: `uv`, and the mask's size
    element: int = -1, // becomes `particle.element`
    color: color = #ffffff, // becomes `particle.color`
)

// These are nodes so that they are expanded once, however many emitters there are.
private in_cube = (
    random_float(birth.life, 0),
    random_float(birth.life, 1),
    random_float(birth.life, 2),
)
private on_sphere = random_direction(birth.life, 0)
private in_ball = on_sphere * pow(in_cube.z, 1 / 3)
private in_disc = (cos(2 * pi * in_cube.x), 0, sin(2 * pi * in_cube.x)) * sqrt(in_cube.y)
private random_uv = (random_float(birth.identity, 2), random_float(birth.identity, 3))

// A random place in a shape of unit size about the origin.
private fn random_in_unit_shape(shape: enum) -> vec3 {
    return shape == .sphere ? in_ball :
        shape == .shell ? on_sphere :
        shape == .disc ? in_disc :
        shape == .box ? in_cube - 0.5 :
        shape == .line ? (in_cube.x - 0.5, 0, 0) :
        0
}

/// The volume of an emitter's shape of some `size`: 0 for all but a sphere and a box.
fn shape_volume(
    shape: .sphere | .shell | .box | .disc | .point | .line | .grid,
    size: vec3,
) {
    return size.x * size.y * size.z *
        (shape == .box ? 1 : shape == .sphere ? 4 / 3 * pi : 0)
}

/// A uniformly random place in a shape, drawn anew at each birth, with a random `uv`.
fn scattered_place(
    shape: .sphere | .shell | .box | .disc | .point | .line,
    size: vec3, // the radius of a round shape, and the full extent of the others
) -> Birthplace {
    return Birthplace(random_in_unit_shape(shape) * size, 0, random_uv)
}

/// A place on a grid in the XY plane, filled in rows from the top left.
///
/// Its cells are as near square as the count allows.
fn grid_place(
    count: int, // of particles, one to a cell
    size: vec3, // the grid's full extent
    jitter: float, // the fraction of its cell that a particle is scattered over
) -> Birthplace {
    let aspect = size.y > 0 ? size.x / size.y : count
    let columns = clamp(int(round(sqrt(count * aspect))), 1, max(count, 1))
    let rows = div(count + columns - 1, columns)
    let row = div(birth.index, columns)
    let cell = vec2(birth.index - row * columns, row) + 0.5
    let shift = (
        vec2(random_float(birth.identity, 4), random_float(birth.identity, 5)) - 0.5
    ) * jitter
    let at = (cell + shift) / vec2(columns, rows)
    let position = vec3(at.x - 0.5, 0.5 - at.y, 0) * size
    return Birthplace(position, position, cell / vec2(columns, rows), columns)
}

// A low-discrepancy number from 0 up to 1 for each of `count` particles. Steps of the golden ratio
// spread them, and any first few of them, far more evenly than chance would. A particle keeps it
// as long as its `identity`.
private fn low_discrepancy(count: int) {
    let shift = uint(random_float(birth.identity, 6) * (4_294_967_296.0 / max(count, 1)))
    return float(int((uint(birth.index) * 0x9e3779b9 + shift + birth.turn) >> 8)) * (1 / 16_777_216)
}

/// A place on that grid for a stream, of which any few births in a row are spread over all of it.
fn streamed_grid_place(count: int, size: vec3, jitter: float) -> Birthplace {
    let cell = min(int(low_discrepancy(count) * count), count - 1)
    return with(bind(grid_place(count, size, jitter), birth.index, cell), columns: 0)
}

/// A place that `arrange` gives for a count, with each event's children as all the particles.
fn litter_place(arrange: function) -> Birthplace {
    return with(bind(arrange(max(litter.count, 1)), birth.index, litter.nth), columns: 0)
}

// `record(uv, pixels, exists)`: a place on one picture, and the size that it is shown at.
private fn place_on(source: Image | Video, count: int) {
    let image = as_image(source)
    let texture = texture_of(image)
    let entries = len(image.places)
    let within = vec2(random_float(birth.identity, 4), random_float(birth.identity, 5))
    let pixels = shown_size(source)
    if entries > 0 {
        let packed = image.places[min(int(low_discrepancy(count) * entries), entries - 1)]
        let uv = (vec2(packed & 65_535, packed >> 16) + within) * (1 / pixels)
        return record(uv: uv, pixels: pixels, exists: true)
    }
    let density = density_of(image)
    let uv =
        (texel_at_share(density, low_discrepancy(count)) + within) * (1 / vec2(texture.size))
    return record(uv: uv, pixels: pixels, exists: has_weight(density))
}

private fn fitted_place(uv: vec2, pixels: vec2, size: vec3) {
    let extent = pixels * min(size.x / pixels.x, size.y / pixels.y)
    let position = vec3((uv.x - 0.5) * extent.x, (0.5 - uv.y) * extent.y, 0)
    return Birthplace(position, position, uv)
}

/// A place on an image in the XY plane, drawn by its opacity, or its brightness if it is opaque.
///
/// The image is fitted into `size` without stretching. For a file, a birth reads one entry of the
/// table of places that the compiler made from it. For any other, see `density_of`.
fn mask_place(given: Image | Video, count: int, size: vec3) -> Birthplace {
    let mask = bind(given, [is_read_by_simulation, sees_warmups], [true, true])
    if type_of(mask) == "Image" && mask.texels != none {
        let is_blank = len(mask.places) == 0 && texture_of(mask).has_mipmaps
        require(!is_blank, "nothing can be born on this mask, since all of it is clear or black")
        if len(mask.places) > 0 {
            let place = place_on(mask, count)
            return fitted_place(place.uv, place.pixels, size)
        }
    }
    let places = [for each in choices_of(mask): place_on(each, count)]
    let nowhere = record(uv: vec2(0.5), pixels: vec2(1), exists: false)
    let place = choose_or(places, chosen_index(mask), nowhere)
    let kept = birth.is_past ? birth.kept : vec4(place.uv, max(place.pixels, 1))
    return with(fitted_place(kept.xy, kept.zw, size), exists: place.exists, kept: kept)
}

// The prefix sums of the triangles' areas, as ints scaled so that the last is about 2^30.
private fn cumulative_areas(mesh: Mesh) {
    let finest = lod_counts(mesh)[0]
    let areas = map(finest, fn(triangle) {
        let corners = triangle_corners(mesh, triangle)
        return length(cross(corners[1] - corners[0], corners[2] - corners[0]))
    })
    let total = reduce(finest, fn(triangle) => areas[triangle], 0.0, fn(a, b) => a + b)[0]
    return scan(map(finest, fn(i) => total > 0 ? int(areas[i] / total * (1 << 30)) : 0))
}

/// A place on a mesh that is scaled by `size`, evenly by area. Its `uv` is as seen from +Z.
///
/// Summing the areas takes two passes over the triangles, a reduction and a scan, and a birth is a
/// binary search of those sums.
fn surface_place(mesh: Mesh, count: int, size: vec3) -> Birthplace {
    let starts = cumulative_areas(mesh)
    let area = int(low_discrepancy(count) * starts[len(starts) - 1])
    let triangle = min(binary_search(starts, area, len(starts)), len(starts) - 2)
    let corners = triangle_corners(mesh, triangle)
    let across = mix(corners[1], corners[2], random_float(birth.identity, 4))
    // The square root makes the triangle's wide end the likelier.
    let at = mix(corners[0], across, sqrt(random_float(birth.identity, 5)))
    return Birthplace(at * size, at * size, (0.5 + at.x, 0.5 - at.y))
}

// Which of so many points a particle has. Each point has as many particles as any other, or one
// more, and those with more are spread through the array.
private fn point_index(points: int, count: int) {
    let even = count - count % max(points, 1)
    if birth.index < even {
        return birth.index % points
    }
    let stride = points / max(count - even, 1)
    let from = int((birth.index - even) * stride)
    let to = min(int((birth.index - even + 1) * stride), points)
    return min(from + int(random_float(birth.identity, 6) * (to - from)), points - 1)
}

/// The place of one of some points, which are the elements of an array or a list, times `scale`.
fn point_place(
    given: array | list,
    count: int,
    scale: vec3,
    is_stream: bool, // whether any few births in a row must be spread over all the points
) -> Birthplace {
    let points = type_of(given) == "list" ? elements_of(given) : given
    require(surely(len(points) >= 0), "the number of `points` cannot follow the frame's size")
    require(len(points) > 0 || count == 0, "nothing can be born at these `points`: there are none")
    let element = is_stream ? min(int(low_discrepancy(count) * len(points)), len(points) - 1) :
        surely(count == len(points)) ? birth.index :
        point_index(len(points), count)
    let own = as_particle(points[element])
    return Birthplace(
        own.position * scale,
        own.position * scale,
        all(own.uv == -1) ? random_uv : own.uv,
        exists: own.alive,
        element: element,
        color: own.color,
    )
}

/// The image that an emitter's `mask` stands for. Text is cropped to its ink.
///
/// So a label's place and colour do not matter, and its size only to where it wraps.
fn mask_image(
    mask: any, // an Image, a Video, a string, or a Layer that is one `label`
) -> Image | Video {
    if type_of(mask) == "Image" || type_of(mask) == "Video" {
        return mask
    }
    if type_of(mask) == "string" {
        return text_image(Text(mask, font(), 0.5, 1.25, 0, none))
    }
    // Layers are declared above this folder, so no type here can name one.
    require(
        type_of(mask) == "Layer",
        "`mask` must be an Image, a video, a string, a `label` or none, but this is ",
        mask,
        help: "write `mask: image(\"logo.png\")` or `mask: \"text\"`; a mesh goes in `model`",
    )
    require(
        mask.text != none,
        "a layer can only be a mask if it is one `label`",
        help: "part its lines with \\n",
    )
    return text_image(mask.text)
}
