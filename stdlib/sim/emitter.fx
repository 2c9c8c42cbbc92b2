// Where and how particles are born.

import std.core.axes (perpendicular)
import std.core.random (hash_combine, random_float)
import std.core.substep (varies_in_time)
import std.core.vector (max_abs_component)
import std.geometry.mesh (Mesh)
import std.geometry.outline (Outline, ball_outline, box_outline, emitter_role)
import std.sim.birthplaces (
    Birth, birth, grid_place, mask_image, mask_place, scattered_place, shape_volume, surface_place,
)
import std.sim.particle (Particle, particle)

/// What an emitter decides about a particle.
record Launch(
    position: vec3,
    velocity: vec3,
    forward: vec3,
    home: vec3,
    uv: vec2,
    group: int,
    lifetime: float,
    rank: float, // its place in the emitter's order, from 0 up to 1
    active: float, // the rank under which particles should be alive now
    stagger: float, // the time that births take to pass through all ranks
    respawn: bool,
    center: vec3,
    normal: vec3, // the way that a flat emitter faces; 0 for the others
    columns: int, // of a grid; 0 for the others
    room: float, // its share of the emitter's volume, or 0 if that has none
    is_too_far: bool,
)

/// Beyond this, a simulation carries what rounding takes off each step's move.
near_origin = 256

// Whether floats at `center` are over a hundredth of `extent` apart. An extent that varies may pass
// through 0, and so tells nothing of the scene's scale.
private fn is_too_far(center: vec3, extent: float) {
    let far = max_abs_component(center)
    let is_steady = !used(particle, extent) && !varies_in_time(extent)
    return is_steady && far > near_origin && extent > 0 && far > 80_000 * extent
}

/// A source of particles for `simulate`.
record Emitter(const count: int, const seed: int, launch: Launch, outline: Outline = Outline())

// Even over the cap about `heading` that covers `spread` of the sphere's span.
private fn launch_direction(heading: vec3, spread: float) {
    let axis = dot(heading, heading) > 0 ? normalize(heading) : (0, 0, 1)
    let side = perpendicular(axis)
    let along = mix(1, cos(spread * pi), random_float(birth.life, 3))
    let angle = 2 * pi * random_float(birth.life, 4)
    let ring = sqrt(max(1 - along * along, 0))
    return axis * along + (side * cos(angle) + cross(axis, side) * sin(angle)) * ring
}

/// Gives birth to `count` particles in a shape. `size` is the radius of a round shape and the full
/// extent of the others; a disc lies flat, a line runs along X, and a grid faces +Z.
/// Births come all at once or, with .stagger, spread over `stagger` from whenever it is turned on.
/// Each falls at its own moment within a step. `active` is the part of them that should be alive.
/// A `lifetime` of 0 is for ever, and each life is longer or shorter by up to `lifetime_variance`
/// of it. `spread` 0 launches along `heading`, and 1 in every direction. `jitter` scatters each of
/// a grid's particles over that much of its cell. A `center` over 80,000 times as far from the
/// origin as the larger of `size` and `speed` is an error: use `coordinate_frame`.
///
/// A `mask` or a `model` takes the place of the shape. On a mask, births follow its opacity, or its
/// brightness if all of it is opaque; it faces +Z and is fitted into `size` without stretching. On
/// a model they are even over the surface, which `size` scales. On both, as on a grid, a particle's
/// `home` is its birthplace and its `uv` that place in the picture; other shapes have their
/// `center` as home, and a random `uv`. A mask may also be a `label`, or just its text.
fn emitter(
    const count: int = 4000 in 0..4_194_304,
    shape: .sphere | .shell | .box | .disc | .point | .line | .grid,
    center: vec3 = 0,
    size: vec3 = 80 in 0..unbounded,
    const group: int = 0,
    const seed: int = 1,
    birth: .burst | .stagger,
    stagger: float = 2s in 0..unbounded,
    active: float = 1 in 0..1,
    lifetime: float = 0s in 0..unbounded,
    lifetime_variance: float = 0.25 in 0..1,
    respawn: bool = true,
    speed: float = 20,
    heading: vec3 = (0, 0, 1),
    spread: float = 1 in 0..1,
    jitter: float = 0.6 in 0..unbounded,
    mask: Image | string | record | none = none, // the record is a `label`
    model: Mesh | none = none,
) -> Emitter {
    require(
        mask == none || model == none,
        "an emitter takes a `mask` or a `model`, but not both",
        help: "give `simulate` two emitters",
    )
    let place = mask != none ? mask_place(mask_image(mask), count, size) :
        model != none ? surface_place(model, count, size) :
        shape == .grid ? grid_place(count, size, jitter) :
        scattered_place(shape, size)
    let direction = launch_direction(heading, spread)
    let is_shaped = mask == none && model == none
    let extent = max(is_shaped && shape == .point ? 0 : max_abs_component(size), abs(speed))
    require(
        !is_too_far(center, extent),
        "this emitter is too far from the origin: floats there are too coarse for it",
        help: "emit near the origin, and show the layer in `coordinate_frame(origin: ...)`",
    )
    let volume = is_shaped && !used(particle, [center, size]) ? shape_volume(shape, size) : 0
    let launch = Launch(
        position: center + place.position,
        velocity: direction * speed,
        forward: direction,
        home: center + place.home,
        uv: place.uv,
        group: group,
        lifetime: surely(lifetime == 0) ? 0 : lifetime * lifetime_factor(lifetime_variance),
        rank: birth_rank(count),
        active: active,
        stagger: birth == .stagger ? stagger : 0,
        respawn: respawn,
        center: center,
        normal: model != none ? 0 :
            mask != none || shape == .grid ? (0, 0, 1) :
            shape == .disc ? (0, 1, 0) :
            0,
        columns: place.columns,
        room: volume / max(count, 1),
        is_too_far: is_too_far(center, extent),
    )
    let form = mask != none ? .grid : model != none ? .box : shape
    return Emitter(count, seed, launch, emitter_outline(form, center, size))
}

// A particle's place in its emitter's order, from 0 up to 1.
private fn birth_rank(count: int) => birth.index / max(count, 1)

// Never zero, which would mean for ever.
private fn lifetime_factor(variance: float) {
    return max(1 + variance * (2 * random_float(birth.life, 5) - 1), 1e-6)
}

/// What its emitter decides for a particle in its `generation`th life, its `random`, and its
/// `index` among the emitter's `count`.
fn particle_launch(emitters: list, id: int, generation: int) {
    return among([for source in emitters: source.count], id, fn(place, index) {
        let source = emitters[place]
        let identity = hash_combine(hash_combine(hash_combine(0, source.seed), place), index)
        let random = random_float(identity, 0)
        let known = Particle(id: id, group: source.launch.group, random: random, alive: true)
        let born = Birth(index, identity, hash_combine(~identity, generation))
        let launch = bind(source.launch, [birth, particle], [born, known])
        return record(launch: launch, random: random, index: index, count: source.count)
    })
}

private fn emitter_outline(shape: enum, center: vec3, size: vec3) {
    let outline = shape == .sphere || shape == .shell ? ball_outline(center, size) :
        shape == .disc ? with(ball_outline(center, size), strands: 1) :
        shape == .point ? ball_outline(center, 1) :
        box_outline(center, size * vec3(1, int(shape != .line), int(shape == .box)))
    return with(outline, role: emitter_role)
}
