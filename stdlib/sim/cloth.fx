// Ropes and cloth: simulations whose particles are joined.

import std.core.axes (perpendicular, rotate_euler)
import std.core.intrinsics (field_or)
import std.core.substep (bind_source_time, interpolate_over_step)
import std.geometry.mesh (Mesh)
import std.sim.attribute (attribute_keys, attribute_words, interpolate_attributes, of)
import std.sim.cloth_solver (ClothLoad, ClothSettings, ClothStart, cloth_solver)
import std.sim.cloth_walls (rounded_solids)
import std.sim.dictionary (dictionary)
import std.sim.emitter (emitter)
import std.sim.force (Force, moved)
import std.sim.force_table (total_force)
import std.sim.particle (Particle, particle)
import std.sim.simulate (Particles, simulate)
import std.sim.weave (Fabric, Weave, rope_weave, sheet_weave)
import std.sim.weave_mesh (mesh_weave)

// In sizes/s^2: the gravity under which `stretch`, `shear` and `stiffness` are measured.
private standard_gravity = 10

// The `air_drag` of ClothSettings for a metre of light cloth, and of cord.
private cloth_drag = 3
private rope_drag = 0.2

private least_size = 1e-6

private fn fabric_of(stretch: float, shear: float, stiffness: float) {
    let wave = fn(compliance) => standard_gravity / (2 * max(compliance, 1e-5))
    return Fabric(
        wave(stretch),
        wave(max(shear, stretch)),
        standard_gravity * pow(min(stiffness, 100), 3),
    )
}

private fn total_of(forces: list, role: enum) {
    return total_force([for force in forces if force.role == role: force])
}

private fn load_of(forces: list, is_pinned: bool, pin: vec3) {
    let body = total_of(forces, .pull)
    return ClothLoad(
        body.acceleration + particle.velocity * body.damping.x,
        body.damping.x,
        total_of(forces, .wind).acceleration,
        is_pinned,
        interpolate_over_step(pin, jumps: false),
    )
}

// What is left of a force for `simulate`, once the solver has taken what acts in each substep.
private fn rest_of(force: Force) {
    let left = force.solid == none ? force : with(force, solid: none, motion: moved)
    let motion = bind(left.motion, [moved.has_jumped, moved.killed_at], [false, 2.0])
    require(
        surely(!motion.has_jumped && motion.killed_at > 1),
        "the particles of a rope or a cloth cannot be killed or wrapped",
        help: "give its `boundary` the mode .contain",
    )
    return with(left, acceleration: 0, damping: 0)
}

// In sizes/s: how fast particles start, each its own way. A perfect sheet would never buckle.
private tremor = 1e-3

private fn simulate_cloth(
    settings: ClothSettings,
    start: ClothStart,
    places: array, // where the particles start
    forces: list,
    const rate: float,
    pace: float,
    const warmup: float,
) {
    let solver = Force(solver: cloth_solver(settings, start))
    return simulate(
        emitter(
            points: with(settings.weave.rest, position: places),
            speed: tremor * start.size[0],
        ),
        [[for force in forces: rest_of(force)], solver],
        rate: rate,
        pace: pace,
        warmup: warmup,
    )
}

/// The Weave of a rope or a cloth, or none for any other simulation.
fn weave_of(particles: Particles) -> Weave | none {
    let solvers = particles.setup.solvers
    return len(solvers) == 0 ? none :
        field_or(solvers[len(solvers) - 1].solver.settings, "weave", none)
}

/// The Particle at a place some of the way between two of a rope's or a cloth's. What cannot be
/// blended is the first one's.
fn particle_between(cloth: Particles, a: Particle, b: Particle, share: float) -> Particle {
    let updates = cloth.setup.updates
    let values_of = fn(own) => [for change in updates: of(own, change.value)]
    let values = interpolate_attributes(values_of(a), values_of(b), share)
    let velocity = mix(a.velocity, b.velocity, share)
    return with(
        a,
        position: mix(a.position, b.position, share),
        velocity: velocity,
        speed: length(velocity),
        home: mix(a.home, b.home, share),
        uv: mix(a.uv, b.uv, share),
        color: mix(a.color, b.color, share),
        attributes: dictionary(attribute_keys(updates), attribute_words(values)),
    )
}

private fn is_named(name: enum) {
    let low = particle.uv <= 1e-4
    let high = particle.uv >= 1 - 1e-4
    let is_side = low.x || high.x
    return name == .left || name == .first ? low.x :
        name == .right || name == .last ? high.x :
        name == .both ? is_side :
        name == .top ? low.y :
        name == .bottom ? high.y :
        name == .top_corners ? is_side && low.y :
        name == .corners && is_side && (low.y || high.y)
}

private fn selection_of(pins) =>
    pins == none ? false : type_of(pins) == "bool" ? pins : is_named(pins)

// Half the angle through which an arc turns, if its ends are this share of its length apart.
private fn half_turn(share: float, segments: int) {
    var range = (0.0, pi)
    for iteration in 0..24 {
        let middle = (range.x + range.y) / 2
        let is_short = sin(middle) > share * segments * sin(middle / segments)
        range = is_short ? (middle, range.y) : (range.x, middle)
    }
    return range.y
}

// A place on the arc that hangs between two points, with equal segments.
private fn on_arc(from: vec3, to: vec3, length: float, segments: int, along: float) {
    let apart = distance(from, to)
    if apart >= length || segments == 1 {
        return mix(from, to, along)
    }
    let way = apart > 0 ? (to - from) / apart : (1, 0, 0)
    let drop = way * way.y - (0, 1, 0)
    let down = dot(drop, drop) > 1e-6 ? normalize(drop) : perpendicular(way)
    let turn = half_turn(apart / length, segments)
    let radius = length / (2 * segments * sin(turn / segments))
    let sag = 2 * sin(turn * along) * sin(turn * (1 - along))
    let ahead = sin(turn * (2 * along - 1)) - sin(turn) * (2 * along - 1)
    return mix(from, to, along) + (way * ahead + down * sag) * radius
}

/// Simulates a rope, a chain or a hair: particles that are joined in a line. `curves` draws it.
///
/// It starts as an arc that hangs between `from` and `to`, or straight if it is too short for that.
/// Its pinned particles go with those ends as they move, by `time` or after another simulation.
/// `particle.uv.x` runs from 0 at `from` to 1 at `to`. Forces, solids and stiffness are as in
/// `cloth`, with the rope's length as its size.
///
/// Example: curves(rope((-50, 40, 0), (50, 40, 0), length: 130, forces: force((0, -200, 0))))
fn rope(
    from: vec3, // its first end
    to: vec3, // and its last
    length: float | none = none in 0..unbounded, // by default, their distance; it may vary
    const segments: int = 48 in 1..4096, // it has one more particle
    pins: .both | .first | .last | .none | bool | none, // the ends that are held, or any selection
    forces: [Force] = [], // what acts on it; gravity is one of them
    pinned_at: vec3 | none = none, // where a pinned particle is held, if not with the ends
    uniform stretch: float = 0.002 in 0..unbounded, // the share that it lengthens by as it hangs
    uniform max_stretch: float = 3 * stretch in 0..unbounded, // of the way to the nearest pin
    uniform stiffness: float = 0.02 in 0..unbounded, // its bending length, as a share of its own
    uniform air_drag: float = 1 in 0..unbounded, // how much air pushes it; 0 is a vacuum
    uniform friction: float = 0.5 in 0..unbounded, // on itself, and the least on any solid
    uniform thickness: float | none = none in 0..unbounded, // its distance from solids
    const self_collision: bool = false, // whether it keeps from passing through itself
    uniform max_substeps: float = 60_000 in 0..unbounded, // a second; too few make it softer
    const rate: float = 60 in 1..10_000, // steps a second
    uniform pace: float = 1 in 0..unbounded, // a step covers pace / rate seconds; 0 stands still
    const warmup: float = 0s in 0..3600s, // the seconds that are simulated before time 0
) -> Particles {
    let size = length == none ? none : max(length, least_size)
    let first = bind_source_time(
        record(
            from: from,
            to: to,
            size: size == none ? max(distance(from, to), least_size) : size,
        ),
        -round(warmup * rate) / rate,
    )
    let weave = rope_weave(segments)
    let count = len(weave.rest)
    let along = fn(id) => weave.rest[id].uv.x
    let places =
        map(count, fn(id) => on_arc(first.from, first.to, first.size, count - 1, along(id)))
    let sags = map(count, fn(id) => places[id] - mix(first.from, first.to, along(id)))
    let start = ClothStart(map(1, fn(i) => first.size), pinned_at == none ? sags : none)
    let carried = mix(from, to, particle.uv.x)
    let settings = ClothSettings(
        weave,
        size,
        fabric_of(stretch, stretch, stiffness),
        max_stretch,
        load_of(forces, selection_of(pins), pinned_at == none ? carried : pinned_at),
        rope_drag * air_drag,
        rounded_solids(forces),
        thickness,
        friction,
        self_collision,
        max_substeps,
    )
    return simulate_cloth(settings, start, places, forces, rate, pace, warmup)
}

// The particles along a sheet's sides, the longer of which is 1.
private fn particles_along(const resolution: int | ivec2, sides: vec2) {
    return len(resolution) == 2 ? resolution :
        max(ivec2(round(constant(sides) * (resolution - 1))) + 1, 2)
}

/// Simulates cloth: a sheet of particles that faces +Z, or a model's vertices. `mesh` draws it.
///
/// `particle.uv` runs from 0 to 1 from its top left, and `particle.home` is where a particle began.
/// `wind`, `turbulence`, `curl_flow` and `vortex` are air, whose speed is their `strength`, and
/// which pushes on its faces. Other forces accelerate it. It rests on obstacles and boundaries.
///
/// `stretch`, `shear` and `stiffness` are what it does under a gravity of 10 times its size a
/// second squared, as a metre of cloth has on Earth. They mean the same at any `rate`, `resolution`
/// or size. The cost of a second grows as resolution^3 / sqrt(stretch).
///
/// Example: mesh(cloth((90, 60), pins: .left, forces: [force((0, -200, 0)), wind(strength: 300)]))
fn cloth(
    model: Mesh | vec2 | none = none, // a mesh, whose seams are welded; or a sheet's `size`
    const resolution: int | ivec2 | none = none in 2..512, // particles along its longer side: 48
    // the particles that are held: an edge, corners, or any selection
    pins: .none | .top | .bottom | .left | .right | .corners | .top_corners | bool | none,
    forces: [Force] = [], // what acts on it; gravity is one of them
    // a sheet's width and height, or a model's length: 100
    fixed size: vec2 | none = none in 0..unbounded,
    fixed center: vec3 = 0, // where it starts
    fixed rotation: vec3 = 0, // angles about X, then Y, then Z; (-90deg, 0, 0) lays a sheet flat
    pinned_at: vec3 = particle.home, // where a pinned particle is held; it may move
    uniform stretch: float = 0.01 in 0..unbounded, // the share that it lengthens by as it hangs
    uniform max_stretch: float = 3 * stretch in 0..unbounded, // of the way to the nearest pin
    uniform shear: float = 0.1 in 0..unbounded, // as `stretch`, for its diagonals
    // its bending length, as a share of its size: 0.025, or the spacing of its particles if more
    uniform stiffness: float | none = none in 0..unbounded,
    uniform air_drag: float = 1 in 0..unbounded, // how much air pushes it; 0 is a vacuum
    uniform friction: float = 0.5 in 0..unbounded, // on itself, and the least on any solid
    uniform thickness: float | none = none in 0..unbounded, // its distance from solids
    const self_collision: bool = true, // whether it keeps from passing through itself
    uniform max_substeps: float = 60_000 in 0..unbounded, // a second; too few make it softer
    const rate: float = 60 in 1..10_000, // steps a second
    uniform pace: float = 1 in 0..unbounded, // a step covers pace / rate seconds; 0 stands still
    const warmup: float = 0s in 0..3600s, // the seconds that are simulated before time 0
) -> Particles {
    let is_model = type_of(model) == "Mesh"
    require(
        !is_model || resolution == none,
        "a model's cloth has a particle for each vertex, and takes no `resolution`",
        help: "to scale it, write `size: ...`",
    )
    let is_size = type_of(model) == "vec2"
    require(!is_size || size == none, "this cloth is given its `size` twice")
    let sides = sides_of(is_size ? model : size == none ? 100 : size)
    let longest = max(sides.x, sides.y)
    let weave = is_model ? mesh_weave(model) : sheet_weave(
        particles_along(resolution == none ? 48 : resolution, sides / longest),
        sides / longest,
    )
    let settings = ClothSettings(
        weave,
        longest,
        fabric_of(stretch, shear, stiffness == none ? max(weave.spacing, 0.025) : stiffness),
        max_stretch,
        load_of(forces, selection_of(pins), pinned_at),
        cloth_drag * air_drag,
        rounded_solids(forces),
        thickness,
        friction,
        self_collision,
        max_substeps,
    )
    let places = map(
        len(weave.rest),
        fn(id) => center + rotate_euler(weave.rest[id].position * longest, rotation),
    )
    let start = ClothStart(map(1, fn(i) => longest))
    return simulate_cloth(settings, start, places, forces, rate, pace, warmup)
}

// No side is nothing, even beside the other.
private fn sides_of(fixed size: vec2 in 0..unbounded) {
    return max(size, max(max(size.x, size.y) * 1e-3, least_size))
}
