// The elements of any array, read as particles.

import std.core.intrinsics (field_or)
import std.core.random (hash_combine, random_float)
import std.sim.particle (Particle)

/// Whether the name of a value's type is one of `kinds`.
fn is_one_of(value, kinds: list) =>
    len([for kind in kinds if type_of(value) == kind: kind]) > 0

private fn is_flat(value) => is_one_of(value, ["vec2", "ivec2", "uvec2"])

private fn in_space(value) => is_flat(value) ? vec3(value, 0) : value

// A field that is one number of any type, as the columns of a table may be.
private fn number_in(element, name: string, otherwise: number) {
    let value = field_or(element, name, otherwise)
    let is_number = is_one_of(value, ["float", "int", "uint", "bool"])
    require(is_number, "a particle's `", name, "` must be one number, but this is ", value)
    return value
}

private fn position_of(element) {
    if is_flat(element) || is_one_of(element, ["vec3", "ivec3", "uvec3"]) {
        return in_space(element)
    }
    let has = fn(name) => field_or(element, name, none) != none
    // A table's `position` may be a rank or a job.
    if has("position") && !(has("x") && is_one_of(element.position, ["float", "Category"])) {
        return in_space(element.position)
    }
    require(
        has("x") && has("y"),
        "each of the particles must be a position or have one, but this is ",
        element,
        help: "give a vec3, a vec2, a Particle, or a record with `position` or with `x` and `y`",
    )
    let along = fn(axis) => float(number_in(element, axis, 0))
    return (along("x"), along("y"), along("z"))
}

/// An element as a Particle, which has the defaults of the fields that it lacks.
fn as_particle(element) -> Particle {
    if type_of(element) == "Particle" {
        return element
    }
    let blank = Particle(position_of(element))
    let is_text = fn(name) => type_of(field_or(element, name, none)) == "Category"
    let get = fn(name) =>
        field_or(is_text(name) ? none : element, name, field_or(blank, name, none))
    let whole = fn(name) => is_text(name) ? field_or(element, name, none).index :
        int(number_in(element, name, field_or(blank, name, none)))
    return with(
        blank,
        velocity: in_space(get("velocity")),
        forward: in_space(get("forward")),
        speed: get("speed"),
        age: get("age"),
        life: get("life"),
        lifetime: get("lifetime"),
        generation: whole("generation"),
        id: whole("id"),
        group: whole("group"),
        random: get("random"),
        neighbors: whole("neighbors"),
        home: in_space(get("home")),
        uv: get("uv"),
        alive: bool(number_in(element, "alive", true)),
        color: is_one_of(get("color"), ["color", "vec3", "vec4"]) ? color(get("color")) :
            blank.color,
    )
}

// A Particle with what it leaves open filled in, for its place in an array of `size`.
private fn completed(given: Particle, index: int, size: ivec2) {
    let id = given.id < 0 ? index : given.id
    let heading = any(given.forward != 0) ? given.forward : given.velocity
    let cell = (index % size.x, div(index, size.x) % size.y)
    return with(
        given,
        forward: dot(heading, heading) > 0 ? normalize(heading) : (0, 0, 1),
        speed: given.speed != 0 ? given.speed : length(given.velocity),
        life: given.life == 0 && given.lifetime > 0 ? clamp(given.age / given.lifetime) :
            given.life,
        id: id,
        random: given.random < 0 ? random_float(hash_combine(0x61727261, id), 0) : given.random,
        uv: all(given.uv == -1) ? (cell + 0.5) / size : given.uv,
        index: index,
        element: given.element < 0 ? index : given.element,
    )
}

/// An array's elements as Particles, in one dimension, with all that they leave open filled in.
fn particles_of(elements: array) -> array {
    let size = extent(elements)
    let sheet = len(size) == 1 ? (size, 1) : size.xy
    return map(len(elements), fn(i) => completed(as_particle(elements[i]), i, sheet))
}

/// A list of positions, or of records that have one, as an array.
fn elements_of(items: list) -> array {
    // An item that is no particle is refused as that, before the items are compared.
    let count = len([for item in items: position_of(item)])
    return map(count, fn(i) => count == 0 ? vec3(0) : items[i])
}
