// Emitters: where, when and how particles are born.

import std.core.axes (perpendicular)
import std.core.intrinsics (as_data)
import std.core.random (random_float)
import std.core.substep (varies_in_time)
import std.core.vector (max_abs_component)
import std.geometry.mesh (Mesh)
import std.geometry.outline (Outline, ball_outline, box_outline, emitter_role)
import std.sim.birthplaces (
    birth, grid_place, mask_image, mask_place, point_place, scattered_place, shape_volume,
    surface_place,
)
import std.sim.particle (particle)

/// What an emitter decides for one birth, as expressions of `birth`, `particle` and `time`.
record Launch(
    position: vec3,
    velocity: vec3, // in units/s
    forward: vec3, // of length 1
    home: vec3, // becomes `particle.home`
    uv: vec2, // becomes `particle.uv`
    group: int, // becomes `particle.group`
    lifetime: float, // in seconds; 0 is for ever
    rank: float, // its place in the emitter's order, from 0 up to 1
    active: float, // the rank under which particles should be alive now
    stagger: float, // the seconds that births take to pass through all ranks
    respawn: bool, // whether it is born again when it dies
    center: vec3, // the emitter's
    normal: vec3, // the way that a flat emitter faces; 0 for the others
    columns: int, // of a grid; 0 for the others
    volume: float, // its share of the emitter's volume, or 0 if that has none
    has_place: bool, // false while its mask is empty, so that its birth must wait
    kept: vec4, // what the particle must store of its birthplace, if anything: see `Birth`
    is_too_far: bool, // whether floats at `center` are too coarse for the emitter's size and speed
    element: int, // becomes `particle.element`
    color: color, // becomes `particle.color`
)

/// The distance from the origin, along any axis, past which an emitter counts as far.
///
/// A simulation with a far emitter sums its moves with compensation for rounding.
near_origin = 256

// Whether floats at `center` are over a hundredth of `extent` apart. An extent that varies may pass
// through 0, and so tells nothing of the scene's scale.
private fn is_too_far(center: vec3, extent: float) {
    let far = max_abs_component(center)
    let is_steady = !used(particle, extent) && !varies_in_time(extent)
    return is_steady && far > near_origin && extent > 0 && far > 80_000 * extent
}

/// A source of particles for `simulate`. `emitter` makes one.
record Emitter(
    const count: int, // of particles, alive or not
    const seed: int, // of its random numbers
    launch: Launch, // what it decides for each birth
    outline: Outline = Outline(), // the guide that the preview draws for it
)

// It is data, as a size that is given is, so that giving one compiles nothing.
private default_size = as_data(vec3(80))

// These are nodes so that they are expanded once, however many emitters there are.
private random_tilt = random_float(birth.life, 3)
private random_angle = 2 * pi * random_float(birth.life, 4)
private random_way = (cos(random_angle), sin(random_angle))

// A uniformly random direction within an angle of `spread` × pi of `heading`.
private fn launch_direction(heading: vec3, spread: float) {
    let axis = dot(heading, heading) > 0 ? normalize(heading) : (0, 0, 1)
    let side = perpendicular(axis)
    let along = mix(1, cos(spread * pi), random_tilt)
    let ring = sqrt(max(1 - along * along, 0))
    return axis * along + (side * random_way.x + cross(axis, side) * random_way.y) * ring
}

/// Gives birth to particles in a shape, on a picture or text, over a model, or at points.
///
/// `size` is the radius of a .sphere, .shell or .disc, and the full extent of the other shapes. A
/// .disc lies flat, a .line runs along X, and a .grid faces +Z.
///
/// Staggered births start whenever the emitter is turned on, and each birth falls at its own moment
/// within a step. A number that is not `const` may vary with `time`, and with the `id`, `group` and
/// `random` of `particle`.
///
/// A `mask` or a `model` takes the place of the shape. On a mask, births follow its opacity, or its
/// brightness if all of it is opaque; it faces +Z and is fitted into `size` without stretching. On
/// a model they are even over the surface, which `size` scales. On both, as on a grid, a particle's
/// `home` is its birthplace and its `uv` that place in the picture. Other shapes have their
/// `center` as home, and a random `uv`.
///
/// With `points`, such as a `point_cloud`, there is a particle for each element, whose `position`,
/// or `x`, `y` and `z`, is its `home`. It has that element's `color` as `particle.color`, and its
/// index as `particle.element`. Another `count` is spread evenly over them, and a `size` scales.
///
/// On a mask that changes, each birth follows it as it then is, and waits while it is empty.
///
/// A `center` farther from the origin than 80,000 × max(size, speed) is an error, since floats are
/// too coarse there: use `coordinate_frame`.
///
/// Example: emitter(count: 5000, shape: .disc, size: 20, birth: .stagger, lifetime: 2s)
fn emitter(
    const count: int | none = none in 0..4_194_304, // alive or not: 4000, or as many as `points`
    shape: .sphere | .shell | .box | .disc | .point | .line | .grid, // to be born in
    center: vec3 = 0, // of the shape
    size: vec3 | none = none in 0..unbounded, // radius or full extent, by axis: 80; `points` take 1
    const group: int = 0, // their `particle.group`, by which forces and layers can tell them apart
    const seed: int = 1, // each gives other random places, directions and lifetimes
    birth: .burst | .stagger, // all at once, or one after another
    stagger: float = 2s in 0..unbounded, // the seconds that .stagger takes over all of them
    active: float = 1 in 0..1, // the fraction of them that should be alive
    lifetime: float = 0s in 0..unbounded, // the mean length of a life, in seconds; 0 is for ever
    lifetime_variance: float = 0.25 in 0..1, // a life is longer or shorter by up to this fraction
    respawn: bool = true, // whether a particle that dies is born again
    speed: float = 20, // at birth, in units/s
    heading: vec3 = (0, 0, 1), // the direction that they are launched in
    spread: float = 1 in 0..1, // 0 is along `heading`, 0.5 a hemisphere, and 1 every direction
    jitter: float = 0.6 in 0..unbounded, // the fraction of its cell that a .grid scatters each over
    mask: any = none, // an Image, a video, a string or one `label` to be born on
    model: Mesh | none = none, // a mesh to be born on
    points: array | list | none = none, // positions, or records that have one, to be born at
) -> Emitter {
    require(
        int(mask != none) + int(model != none) + int(points != none) <= 1,
        "an emitter takes only one of `mask`, `model` and `points`",
        help: "give `simulate` two emitters",
    )
    let total = as_data(count != none ? count : points != none ? len(points) : 4000)
    let span = size != none ? size : points != none ? vec3(1) : default_size
    let place = mask != none ? mask_place(mask_image(mask), total, span) :
        model != none ? surface_place(model, total, span) :
        points != none ? point_place(points, total, span) :
        shape == .grid ? grid_place(total, span, jitter) :
        scattered_place(shape, span)
    let direction = launch_direction(heading, spread)
    let is_shaped = mask == none && model == none && points == none
    let is_point = points != none || is_shaped && shape == .point
    let extent = max(is_point ? 0 : max_abs_component(span), abs(speed))
    require(
        !is_too_far(center, extent),
        "this emitter is too far from the origin: floats there are too coarse for it",
        help: "emit near the origin, and show the layer in `coordinate_frame(origin: ...)`",
    )
    let volume = is_shaped && !used(particle, [center, span]) ? shape_volume(shape, span) : 0
    let launch = Launch(
        position: center + place.position,
        velocity: direction * speed,
        forward: direction,
        home: surely(place.home == 0) ? center : center + place.home,
        uv: place.uv,
        group: as_data(group),
        lifetime: surely(lifetime == 0) ? 0 : lifetime * lifetime_factor(lifetime_variance),
        rank: birth_rank(total),
        active: active,
        stagger: birth == .stagger ? stagger : 0,
        respawn: respawn,
        center: center,
        normal: model != none || points != none ? 0 :
            mask != none || shape == .grid ? (0, 0, 1) :
            shape == .disc ? (0, 1, 0) :
            0,
        columns: place.columns,
        volume: volume / max(total, 1),
        has_place: place.exists,
        kept: place.kept,
        is_too_far: is_too_far(center, extent),
        element: place.element,
        color: place.color,
    )
    let placed = points == none ? launch :
        bind(launch, [particle.element, particle.color], [place.element, place.color])
    let form = mask != none ? .grid : model != none ? .box : is_point ? .point : shape
    return Emitter(total, as_data(seed), placed, emitter_outline(form, center, span))
}

// A particle's place in its emitter's order, from 0 up to 1.
private fn birth_rank(count: int) => birth.index / max(count, 1)

// Never zero, which would mean for ever.
private fn lifetime_factor(variance: float) {
    return max(1 + variance * (2 * random_float(birth.life, 5) - 1), 1e-6)
}

private fn emitter_outline(shape: enum, center: vec3, size: vec3) {
    let outline = shape == .sphere || shape == .shell ? ball_outline(center, size) :
        shape == .disc ? with(ball_outline(center, size), strands: 1) :
        shape == .point ? ball_outline(center, 1) :
        box_outline(center, size * vec3(1, int(shape != .line), int(shape == .box)))
    return with(outline, role: emitter_role)
}
