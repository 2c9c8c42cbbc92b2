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

// As much of a shift as cannot take a body into a solid.
private fn clear_of_solids(setup: Setup, body: Body, shift: vec3) {
    if len(setup.colliders) == 0 {
        return shift
    }
    let clearance = clearance_at(setup.colliders, body.position, 0) -
        stride_near(setup.colliders, body.position)
    return limited(shift, max(bind(clearance, particle, described(setup, body)), 0))
}

// A particle `back` of the way from a step toward the one before. No step tells where it was just
// after its birth or before its death, so there it goes by its velocity.
private fn between_steps(setup: Setup, now: Body, before: Body, back: float) {
    var body = now
    let earlier = back * setup.dt
    let was = fate_of(before)
    let is_newborn = fate_of(now).generation != was.generation
    if is_newborn && now.age >= earlier {
        body.position += clear_of_solids(setup, now, now.velocity * -earlier)
        body.age -= earlier
    } else if is_newborn || was.status == living && fate_of(now).status != living {
        let has_expired = was.lifetime > 0 && before.age + 1.001 * setup.dt >= was.lifetime
        let is_free = setup.solving == none && (has_expired || !setup.can_kill)
        let onward = before.velocity * (is_free ? setup.dt - earlier : 0)
        body = with(before, id: now.id, age: before.age + (setup.dt - earlier))
        body.position += clear_of_solids(setup, body, onward)
        if setup.has_fate && was.status == living && was.lifetime > 0 &&
                body.age >= was.lifetime {
            body.fate.status = spent
        }
    } else if was.jumps == fate_of(now).jumps {
        body.position += (before.position - now.position) * back
        body.velocity += (before.velocity - now.velocity) * back
        body.forward = normalize(now.forward + (before.forward - now.forward) * back)
        body.age += (before.age - now.age) * back
        body.attributes = blended_back(now.attributes, before.attributes, back)
    }
    return body
}

private fn shown_particles(timeless: Setup, simulation: state) {
    let at = shown_step(timeless)
    let setup = setup_at(timeless, at.step)
    let steps = at_step(simulation, at.step)
    let find_now = finder(setup, steps.now)
    let find_before = finder(setup, steps.before)
    let shown = map(setup.count, fn(id) {
        let now = with(steps.now[find_now(id)], id: id)
        let before = steps.before[find_before(id)]
        return described(setup, at.back > 0 ? between_steps(setup, now, before, at.back) : now)
    })
    if setup.search == none {
        return shown
    }
    let searched =
        indexed(setup, fn(i) => described(setup, steps.now[i]), steps.now.id, at.step).particles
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

// Whether `holds` can be true of any item, whatever the params.
private fn can_hold(items: list, holds: function) {
    return len([for item in items if !surely(!holds(item)): item]) > 0
}

private fn unhindered(force: Force) {
    return bind(force.motion, [moved.has_jumped, moved.killed_at], [false, 2.0])
}

private fn can_kill(forces: list) =>
    can_hold(forces, fn(force) => unhindered(force).killed_at <= 1)

private fn has_fate(emitters: list, forces: list) {
    let varies = fn(launch) =>
        launch.lifetime != 0 || launch.stagger != 0 || launch.active != 1
    return can_hold(emitters, fn(source) => varies(source.launch)) ||
        can_hold(forces, fn(force) => unhindered(force).has_jumped) || can_kill(forces)
}

// A solver holds its particles in its own solid, which matters here only where others meet that.
private fn colliders_of(forces: list, seconds: float) {
    let solid = [for force in forces if force.solid != none: force]
    if len(solid) == 1 && solid[0].solver != none {
        return []
    }
    return [
        for force in solid: aging(collider_of(force.solid, force.bounce, force.selected), seconds)
    ]
}

// Solids move by `time`, whatever the pace. Where that slows to a halt, the speed that they give to
// particles is the one that they will have when it is 1 again.
private fn solid_rate(pace: float, rate: float) {
    return varies_in_time(pace) ? rate / max(pace, 1) : pace > 0 ? rate / pace : 0
}

// A force whose `dt` is each particle's own span.
private fn over_span(force: Force) {
    let spanned = fn(subject) => bind_varying(subject, dt, step_span)
    let updates = [for change in force.updates: with(change, next: spanned(change.next))]
    return with(force, acceleration: spanned(force.acceleration), updates: updates)
}

/// Moves the particles of some emitters by some forces, `rate` steps a second.
/// A step sums the forces, limits that to `max_acceleration`, adds it to the velocity, holds the
/// speed between its limits, and moves, meeting obstacles and boundaries on the way. It reads only
/// the step before. With `drag` or `cruise`, it moves by the step's mean velocity and forces are
/// felt halfway along, so that the motion does not depend on `rate`.
/// `pace` scales how far a step goes. A particle's `forward` follows its velocity at `turn_rate`,
/// per second. `plane` keeps all of them in a plane through the origin. `warmup` is simulated
/// before source time 0.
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
    let is_fated = has_fate(from, forces)
    let spanned =
        is_fated ? bind([for force in ordered: over_span(force)], dt, pace / rate) : stepped
    let updates = merged_updates(spanned)
    let setup = Setup(
        name: part_name(),
        emitters: from,
        launchers: through_step(from, jumps: true),
        forces: spanned,
        colliders: colliders_of(stepped, pace / rate),
        updates: updates,
        starts: through_step([for change in updates: change.value], jumps: true),
        count: count,
        rate: rate,
        first_step: int(round(warmup * rate)),
        dt: pace / rate,
        solid_rate: solid_rate(pace, rate),
        min_speed: min_speed,
        max_speed: max_speed,
        max_acceleration: max_acceleration,
        turn_rate: turn_rate,
        plane: vec3(plane != .yz, plane != .xz, plane != .xy),
        search: search_for(stepped, neighbor_limit, candidate_budget, plane),
        solving: len(solving) == 0 ? none : stepped[len(stepped) - 1],
        has_fate: is_fated,
        can_kill: can_kill(forces),
        is_damped: can_hold(forces, fn(force) => any(force.damping != 0)),
        is_far: can_hold(from, fn(source) => largest_part(source.launch.center) > near_origin),
    )
    let start = setup_at(setup, 0)
    let births = map(count, fn(id) => first_body(start, id))
    let next = fn(bodies, step) => next_bodies(setup, bodies, step)
    let simulation = state(births, next, rate: rate, origin: setup.first_step)
    let shown = shown_particles(setup, simulation)
    return offered(setup.name, Particles(count, shown, simulation, setup))
}
