// Emitters: where, when and how particles are born.

import std.core.axes (perpendicular)
import std.core.intrinsics (as_data)
import std.core.random (random_float)
import std.core.substep (varies_in_time)
import std.core.vector (max_abs_component)
import std.geometry.mesh (Mesh)
import std.geometry.outline (Outline, ball_outline, box_outline, emitter_role)
import std.sim.birthplaces (
    birth, grid_place, litter_place, mask_image, mask_place, point_place, scattered_place,
    shape_volume, streamed_grid_place, surface_place,
)
import std.sim.event_supply (event_occasions, living_occasions)
import std.sim.events (Events)
import std.sim.launch (Emitter, Launch, near_origin)
import std.sim.lineage (bind_birth_impact, parent)
import std.sim.particle (particle)
import std.sim.simulate (Particles)
import std.sim.supply (Supply, steady_occasions)

// Whether floats at `center` are over a hundredth of `extent` apart. An extent that varies may pass
// through 0, and so tells nothing of the scene's scale.
private fn is_too_far(center: vec3, extent: float) {
    let far = max_abs_component(center)
    let is_steady = !used(particle, extent) && !varies_in_time(extent)
    return is_steady && far > near_origin && extent > 0 && far > 80_000 * extent
}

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
/// With a `rate` it gives birth steadily. It may be `on` events, or at a `rate` on every living
/// particle of another simulation: then `center` is an offset from the `parent`. In all these cases
/// `count` is the most that are alive at once. Births past that are dropped, with a warning.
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
    rate: float | none = none in 0..unbounded, // births a second, of each parent if any
    uniform start: float | none = none, // the `time` before which none is born
    uniform stop: float | none = none, // and that from which none is; the living go on
    on: [Particles | Events] | none = none, // what gives birth, such as `deaths(rockets)`
    each: float | none = none in 0..unbounded, // births for an event: 1; a fraction is a chance
    inherit: float = 0, // the share of its parent's velocity that is added to a newborn's
) -> Emitter {
    require(
        int(mask != none) + int(model != none) + int(points != none) <= 1,
        "an emitter takes only one of `mask`, `model` and `points`",
        help: "give `simulate` two emitters",
    )
    require(
        !used(particle, points),
        "`points` are the same for every birth, so they cannot use `particle` or `parent`",
        help: "`size` scales them and `center` moves them",
    )
    let least = points == none || rate != none || on != none ? 4000 : 0
    let total = as_data(count != none ? count : points != none ? max(len(points), least) : least)
    let is_shaped = mask == none && model == none && points == none
    let span = size != none ? size : points != none ? vec3(1) : default_size
    let figure = on != none && shape == .sphere && size == none ? .point : shape
    let arrange = fn(number) => points != none ? point_place(points, number, span, rate != none) :
        rate != none ? streamed_grid_place(number, span, jitter) :
        grid_place(number, span, jitter)
    let place = mask != none ? mask_place(mask_image(mask), total, span) :
        model != none ? surface_place(model, total, span) :
        points == none && shape != .grid ? scattered_place(figure, span) :
        on != none && rate == none ? litter_place(arrange) :
        arrange(total)
    let direction = launch_direction(heading, spread)
    let is_point = points != none || is_shaped && figure == .point
    let extent = max(is_point ? 0 : max_abs_component(span), abs(speed))
    require(
        !is_too_far(center, extent),
        "this emitter is too far from the origin: floats there are too coarse for it",
        help: "emit near the origin, and show the layer in `coordinate_frame(origin: ...)`",
    )
    let volume = is_shaped && !used(particle, [center, span]) ? shape_volume(figure, span) : 0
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
    let supply = supply_of(on, rate, each, start, stop)
    require(
        supply == none || birth == .burst,
        "an emitter with a `rate`, or `on` something, has no `birth: .stagger`",
        help: "leave `birth` and `stagger` out",
    )
    require(
        on != none || surely(inherit == 0),
        "only an emitter that is `on` something can `inherit`",
    )
    let made = Emitter(
        total,
        as_data(seed),
        supply == none ? between(placed, start, stop) : with(placed, is_supplied: true),
        emitter_outline(form, center, span),
        supply,
        max_abs_component(center) > near_origin,
    )
    return on == none ? made : at_parent(made, on, inherit)
}

private fn between(launch: Launch, start: float | none, stop: float | none) {
    return with(
        launch,
        active: start == none || time >= start ? launch.active : 0,
        has_place: launch.has_place && (stop == none || time < stop),
    )
}

private fn supply_of(on, rate: float | none, each: float | none, start, stop) {
    let events = on == none ? [] : [for source in on if type_of(source) == "Events": source]
    let is_on_events = on != none && len(events) == len(on)
    require(
        is_on_events || len(events) == 0,
        "an emitter is `on` either events or living particles, but this is on both",
        help: "give `simulate` two emitters",
    )
    require(
        each == none || is_on_events,
        "`each` is the number of births for an event, but this emitter is not `on` events",
        help: "write `on: deaths(rockets), each: 100`, or give a `rate`",
    )
    require(
        rate == none || !is_on_events,
        "an emitter that is `on` events has no `rate`",
        help: "give `each`, the number of births for an event",
    )
    require(
        rate != none || on == none || is_on_events,
        "an emitter that is `on` living particles needs a `rate`",
        help: "write `on: rockets, rate: 50`, or name an event: `on: deaths(rockets)`",
    )
    if on == none && rate == none {
        return none
    }
    let amount = bind_birth_impact(rate != none ? rate : each != none ? each : 1.0)
    require(
        !used(particle, bind(amount, particle.attributes, 0u)),
        "`rate` and `each` cannot use `particle`, which is not born yet",
        help: "use `parent`, and `of(parent, ...)` for its attributes",
    )
    let occasions_of = is_on_events ? event_occasions : living_occasions
    let occasions = fn(steps) =>
        on == none ? steady_occasions() : [for source in on: occasions_of(source, steps)]
    return Supply(occasions, amount, rate != none, start, stop)
}

private fn at_parent(source: Emitter, on, inherit: float) {
    let own = source.launch
    let launch = with(
        own,
        position: parent.position + own.position,
        drift: surely(inherit == 0) ? 0 : parent.velocity * inherit,
        home: parent.position + own.home,
        center: parent.position + own.center,
    )
    let far = [for each in on if !surely(!each.setup.is_far): each]
    return with(
        source,
        launch: bind_birth_impact(launch),
        outline: Outline(),
        is_far: len(far) > 0 || !used(particle, source.is_far) && source.is_far,
    )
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
