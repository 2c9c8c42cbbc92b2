// The particle simulation: folds emitters and forces into one step.

/// A simulation, for layers to show. `shown` is its particles by id, at the `time` of their use.
record Particles(count: int, shown: array, state: state, setup: Setup)

// A function from an id to that particle's index in `bodies`.
private fn finder(setup: Setup, bodies: array) {
    if !is_reordered(setup) {
        return fn(id) => id
    }
    let slots = invert(bodies.id)
    return fn(id) => slots[id]
}

// The first step at or after `time`, and how far `time` is back toward the one before. A time that
// is a step's, but for rounding, is exactly that step.
private fn shown_step(setup: Setup) {
    let exact = clamp(time * setup.rate, 0, 1e9)
    let whole = ceil(exact - 1e-6)
    let back = whole - exact > 1e-6 ? whole - exact : 0
    return record(step: int(whole) + setup.first_step, back: back)
}

private fn shown_particles(timeless: Setup, simulation: state) {
    let at = shown_step(timeless)
    let setup = setup_at(timeless, at.step)
    let steps = at_step(simulation, at.step)
    let find_now = finder(setup, steps.now)
    let find_before = finder(setup, steps.before)
    let shown = map(setup.count, fn(id) {
        var body = with(steps.now[find_now(id)], id: id)
        let before = steps.before[find_before(id)]
        if at.back > 0 && fate_of(before).jumps == fate_of(body).jumps {
            body.position += (before.position - body.position) * at.back
            body.velocity += (before.velocity - body.velocity) * at.back
            body.forward = normalize(body.forward + (before.forward - body.forward) * at.back)
            body.age += (before.age - body.age) * at.back
            body.attributes = blended_back(body.attributes, before.attributes, at.back)
        }
        return described(setup, body)
    })
    if setup.search == none {
        return shown
    }
    let searched = indexed(setup, steps.now, at.step).particles
    let slots = invert(searched.id)
    return with(shown, neighbors: map(setup.count, fn(id) => searched.neighbors[slots[id]]))
}

private fn search_for(forces: list, limit: int, budget: int, plane: enum) {
    let radii = asked(neighborhood, forces)
    if len(radii) == 0 {
        return none
    }
    var widest = radii[0]
    for i in 1..len(radii) {
        widest = max(widest, radii[i])
    }
    let axes = plane == .xz ? (0, 2, 1) :
        plane == .yz ? (1, 2, 0) :
        (0, 1, 2)
    return Search(widest, limit, budget, axes, plane != .none)
}

private fn has_fate(emitters: list, forces: list) {
    var is_steady = true
    for source in emitters {
        let launch = source.launch
        is_steady =
            is_steady && surely(launch.lifetime == 0 && launch.delay == 0 && launch.wanted)
    }
    for force in forces {
        let result = bind(force.motion, moved, Motion(moved.position, moved.velocity))
        is_steady = is_steady && surely(!result.is_killed && !result.has_jumped)
    }
    return !is_steady
}

/// Moves the particles of some emitters by some forces, `rate` steps a second.
/// A step sums the forces, limits that to `max_acceleration`, adds it to the velocity, holds the
/// speed between its limits, moves, and then meets obstacles and boundaries. It reads only the step
/// before. `pace` scales how far a step goes. A particle's `forward` follows its velocity at
/// `turn_rate`, per second. `plane` keeps all of them in a plane through the origin. `warmup` is
/// simulated before source time 0.
fn simulate(
    from: [Emitter],
    forces: [Force] = [],
    const rate: float = 60 in 1..10_000,
    uniform pace: float = 1 in 0..unbounded,
    min_speed: float = 0 in 0..unbounded,
    max_speed: float | none = none in 0..unbounded,
    max_acceleration: float | none = none in 0..unbounded,
    turn_rate: float = 6 in 0..unbounded,
    const neighbor_limit: int = 32 in 1..4096,
    const candidate_budget: int = 256 in 1..8192,
    plane: .none | .xy | .xz | .yz,
    const warmup: float = 0s in 0..3600s,
) -> Particles {
    require(len(from) > 0, "`simulate` needs at least one emitter", help: "write `from: emitter()`")
    let count = sum([for source in from: source.count])
    require(
        count <= 4_194_304,
        "a simulation holds at most 4194304 particles, but this has ",
        count,
    )
    let solving = [for force in forces if force.solver != none: force]
    require(
        len(solving) <= 1,
        "a simulation takes one force with a solver, such as `liquid`, but this has ",
        len(solving),
    )
    // A solver's force has the last word on the motion.
    let ordered = flatten([[for force in forces if force.solver == none: force], solving])
    let stepped = bind(ordered, dt, pace / rate)
    let setup = Setup(
        name: node_name(),
        emitters: from,
        forces: stepped,
        updates: merged_updates(stepped),
        count: count,
        rate: rate,
        first_step: int(round(warmup * rate)),
        dt: pace / rate,
        min_speed: min_speed,
        max_speed: max_speed,
        max_acceleration: max_acceleration,
        turn_rate: turn_rate,
        plane: vec3(plane != .yz, plane != .xz, plane != .xy),
        search: search_for(stepped, neighbor_limit, candidate_budget, plane),
        solving: len(solving) == 0 ? none : stepped[len(stepped) - 1],
        has_fate: has_fate(from, forces),
    )
    let start = setup_at(setup, 0)
    let births = map(count, fn(id) => first_body(start, id))
    let next = fn(bodies, step) => next_bodies(setup, bodies, step)
    let simulation = state(births, next, rate: rate, origin: setup.first_step)
    return Particles(count, shown_particles(setup, simulation), simulation, setup)
}
