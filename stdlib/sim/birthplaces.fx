// Where an emitter puts its particles: in a shape, on a grid, on a picture or on a surface.

import std.core.image (texture_of)
import std.core.list (binary_search)
import std.core.random (random_direction, random_float)
import std.core.text (Text, text_image)
import std.geometry.mesh (Mesh, lod_counts, triangle_corners)

/// Which particle of an emitter is meant. `identity` is a hash that it keeps for ever, and `life`
/// one that changes with each birth.
record Birth(index: int = 0, identity: uint = 0, life: uint = 0)

birth = signal(Birth())

private record Birthplace(position: vec3, home: vec3, uv: vec2, columns: int = 0)

// A random place in a shape of unit size about the origin.
private fn unit_place(shape: enum) -> vec3 {
    let u = (
        random_float(birth.life, 0),
        random_float(birth.life, 1),
        random_float(birth.life, 2),
    )
    if shape == .sphere {
        return random_direction(birth.life, 0) * pow(u.z, 1 / 3)
    }
    if shape == .shell {
        return random_direction(birth.life, 0)
    }
    if shape == .disc {
        return (cos(2 * pi * u.x), 0, sin(2 * pi * u.x)) * sqrt(u.y)
    }
    return shape == .box ? u - 0.5 : shape == .line ? (u.x - 0.5, 0, 0) : 0
}

fn shape_volume(shape: enum, size: vec3) {
    return size.x * size.y * size.z *
        (shape == .box ? 1 : shape == .sphere ? 4 / 3 * pi : 0)
}

fn scattered_place(shape: enum, size: vec3) {
    return Birthplace(
        unit_place(shape) * size,
        0,
        (random_float(birth.identity, 2), random_float(birth.identity, 3)),
    )
}

/// Rows of cells in the XY plane, from the top left, as near square as the count allows.
fn grid_place(count: int, size: vec3, jitter: float) {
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

// A number from 0 up to 1 for each of `count` particles. Steps of the golden ratio spread them, and
// any first few of them, far more evenly than chance would. A particle keeps it for all its lives.
private fn even_draw(count: int) {
    let shift = uint(random_float(birth.identity, 6) * (4_294_967_296.0 / max(count, 1)))
    return float(int((uint(birth.index) * 0x9e3779b9 + shift) >> 8)) * (1 / 16_777_216)
}

fn mask_place(mask: Image, count: int, size: vec3) {
    let entries = len(mask.places)
    require(entries > 0, "nothing can be born on this mask, since all of it is clear or black")
    let packed = mask.places[min(int(even_draw(count) * entries), entries - 1)]
    let within = vec2(random_float(birth.identity, 4), random_float(birth.identity, 5))
    let texture = texture_of(mask)
    let pixels = vec2(texture.drawing != none ? texture.size : mask.size)
    let uv = (vec2(packed & 65_535, packed >> 16) + within) * (1 / pixels)
    let extent = pixels * min(size.x / pixels.x, size.y / pixels.y)
    let position = vec3((uv.x - 0.5) * extent.x, (0.5 - uv.y) * extent.y, 0)
    return Birthplace(position, position, uv)
}

// The area before each triangle and then that of all, as ints whose sum is about 2^30.
private fn areas_before(mesh: Mesh) {
    let finest = lod_counts(mesh)[0]
    let areas = map(finest, fn(triangle) {
        let corners = triangle_corners(mesh, triangle)
        return length(cross(corners[1] - corners[0], corners[2] - corners[0]))
    })
    let total = reduce(finest, fn(triangle) => areas[triangle], 0.0, fn(a, b) => a + b)[0]
    return scan(map(finest, fn(i) => total > 0 ? int(areas[i] / total * (1 << 30)) : 0))
}

/// `uv` is the place as seen from +Z. The square root makes a triangle's wide end the likelier.
fn surface_place(mesh: Mesh, count: int, size: vec3) {
    let starts = areas_before(mesh)
    let area = int(even_draw(count) * starts[len(starts) - 1])
    let triangle = min(binary_search(starts, area, len(starts)), len(starts) - 2)
    let corners = triangle_corners(mesh, triangle)
    let across = mix(corners[1], corners[2], random_float(birth.identity, 4))
    let at = mix(corners[0], across, sqrt(random_float(birth.identity, 5)))
    return Birthplace(at * size, at * size, (0.5 + at.x, 0.5 - at.y))
}

/// A label's place and colour do not matter, and its size only to where it wraps.
fn mask_image(mask: Image | string | record) {
    if type_of(mask) == "Image" {
        return mask
    }
    if type_of(mask) == "string" {
        return text_image(Text(mask, font(), 0.5, 1.25, 0, none))
    }
    require(
        type_of(mask) == "Layer" && mask.text != none,
        "a mask is an image, some text or one `label`",
        help: "part a label's lines with \\n",
    )
    return text_image(mask.text)
}
