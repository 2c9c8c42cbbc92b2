// The particle simulation: folds emitters and forces into one step.

// The comings and goings of a particle, kept only where they can happen.
private record Fate(
    status: int = living,
    lifetime: float = 0,
    generation: int = 0, // its births so far, less one
    jumps: int = 0, // its births and wraps: no line joins places on either side of one
)

private waiting = 0
private living = 1
private spent = 2

// What is stored for a particle. All else follows from its id.
private record Body(position: vec3, velocity: vec3, forward: vec3, age: float, id: int, fate: Fate | none)

// All that `simulate` was given, and what it worked out from that.
private record Model(
    emitters: list,
    forces: list,
    count: int,
    rate: float,
    first_step: int, // the one at source time 0, after the warm-up
    dt: float,
    min_speed: float,
    max_speed: float | none,
    max_acceleration: float | none,
    turn_rate: float,
    plane: vec3, // 0 on an axis along which nothing moves
    search: Search | none,
    has_fate: bool,
)

/// A simulation, for layers to show. `shown` is its particles by id, at the `time` of their use.
record Particles(count: int, shown: array, state: state, model: Model)

private fn fate_of(body: Body) => body.fate == none ? Fate() : body.fate

private fn described(model: Model, body: Body) {
    let fate = fate_of(body)
    let source = launch_of(model.emitters, body.id, fate.generation)
    return Particle(
        position: body.position,
        velocity: body.velocity,
        forward: body.forward,
        speed: length(body.velocity),
        age: body.age,
        life: fate.lifetime > 0 ? clamp(body.age / fate.lifetime) : 0,
        lifetime: fate.lifetime,
        id: body.id,
        group: source.launch.group,
        random: source.random,
        home: source.launch.home * model.plane,
        uv: source.launch.uv,
        alive: fate.status == living,
    )
}

private fn newborn(model: Model, id: int, fate: Fate) {
    let launch = launch_of(model.emitters, id, fate.generation).launch
    let is_flat = any(model.plane < 1)
    let forward = is_flat ? normalize(launch.forward * model.plane) : launch.forward
    let velocity = is_flat ? normalize(launch.velocity * model.plane) * length(launch.velocity) : launch.velocity
    let kept = model.has_fate ? with(fate, status: living, lifetime: launch.lifetime) : none
    return Body(launch.position * model.plane, velocity, forward, 0, id, kept)
}

// Until its first birth, a particle's age counts up from minus its delay.
private fn first_body(model: Model, id: int) {
    var body = newborn(model, id, Fate())
    let launch = launch_of(model.emitters, id, 0).launch
    if model.has_fate && (launch.delay > 0 || !launch.wanted) {
        body.age = -launch.delay
        body.fate = Fate(status: waiting, generation: -1)
    }
    return body
}

private fn limited(v: vec3, limit: float | none) {
    if limit == none {
        return v
    }
    let square = dot(v, v)
    return square > limit * limit ? v * (limit / sqrt(square)) : v
}

private fn at_least(velocity: vec3, min_speed: float) {
    if surely(min_speed == 0) {
        return velocity
    }
    let square = dot(velocity, velocity)
    if square >= min_speed * min_speed {
        return velocity
    }
    return square > 0 ? velocity * (min_speed / sqrt(square)) : particle.forward * min_speed
}

// Where `particle` goes in one step.
private fn motion(model: Model) {
    let pull = vec3(sum([for force in model.forces: force.selected ? force.acceleration : 0]))
    let acceleration = limited(pull * model.plane, model.max_acceleration)
    let velocity = limited(at_least(particle.velocity + acceleration * model.dt, model.min_speed), model.max_speed)
    var result = Motion(particle.position + velocity * model.dt, velocity)
    for force in model.forces {
        result = force.selected ? bind(force.motion, moved, result) : result
    }
    return with(result, position: result.position * model.plane, velocity: result.velocity * model.plane)
}

private fn turned(model: Model, forward: vec3, velocity: vec3) {
    let speed = length(velocity)
    let blend = 1 - exp(-model.turn_rate * model.dt)
    let between = forward * (speed * (1 - blend)) + velocity * blend
    return dot(between, between) > 1e-30 ? normalize(between) : forward
}

private fn moved_body(model: Model, body: Body, result: Motion) {
    var next = with(
        body,
        position: result.position,
        velocity: result.velocity,
        forward: turned(model, body.forward, result.velocity),
        age: body.age + model.dt,
    )
    if model.has_fate {
        let has_expired = next.fate.lifetime > 0 && next.age >= next.fate.lifetime - 0.01 * model.dt
        next.fate.jumps += int(result.has_jumped)
        next.fate.status = result.is_killed || has_expired ? spent : living
    }
    return next
}

// Ages sum steps in floats, so a hundredth of a step is allowed where they meet a time.
private fn after_births(model: Model, body: Body) {
    if !model.has_fate {
        return body
    }
    let fate = body.fate
    let launch = launch_of(model.emitters, body.id, fate.generation).launch
    let is_due = fate.status == waiting ? body.age >= -0.01 * model.dt : fate.status == spent && launch.respawn
    if launch.wanted && is_due {
        return newborn(model, body.id, with(fate, generation: fate.generation + 1, jumps: fate.jumps + 1))
    }
    return with(body, fate: with(fate, status: !launch.wanted && fate.status == living ? waiting : fate.status))
}

private fn source_time(model: Model, step: int) => (step - model.first_step) / model.rate

private fn model_at(model: Model, step: int) => bind(model, time, source_time(model, step))

private fn indexed(model: Model, bodies: array, step: int) {
    return index_particles(model.count, fn(i) => described(model, bodies[i]), bodies.id, model.search, step)
}

// Forces act as they are when the step begins, and births happen as it ends. Where neighbours are
// searched, the bodies are stored in the order of the search, and so are nearly sorted for the next.
private fn next_bodies(timeless: Model, bodies: array, step: int) {
    let model = model_at(timeless, step - 1)
    let ended = model_at(timeless, step)
    let index = model.search == none ? none : indexed(model, bodies, step)
    let advance = map(model.count, fn(slot) {
        var body = bodies[index == none ? slot : index.order[slot]]
        var result = motion(model)
        if index == none {
            body.id = slot
            result = bind(result, particle, described(model, body))
        } else {
            let own = index.particles[slot]
            body = with(body, position: own.position, velocity: own.velocity)
            let me = with(described(model, body), neighbors: own.neighbors)
            result = bind(result, [particle, neighborhood], [me, index.around(slot)])
        }
        let is_alive = fate_of(body).status == living
        return after_births(ended, is_alive ? moved_body(model, body, result) : with(body, age: body.age + model.dt))
    })
    return advance
}

// A function from an id to that particle's index in `bodies`.
private fn finder(model: Model, bodies: array) {
    if model.search == none {
        return fn(id) => id
    }
    let slots = invert(bodies.id)
    return fn(id) => slots[id]
}

// The first step at or after `time`, and how far `time` is back toward the one before. A time that
// is a step's, but for rounding, is exactly that step.
private fn shown_step(model: Model) {
    let exact = clamp(time * model.rate, 0, 1e9)
    let whole = ceil(exact - 1e-6)
    return record(step: int(whole) + model.first_step, back: whole - exact > 1e-6 ? whole - exact : 0)
}

private fn shown_particles(timeless: Model, simulation: state) {
    let at = shown_step(timeless)
    let model = model_at(timeless, at.step)
    let steps = at_step(simulation, at.step)
    let find_now = finder(model, steps.now)
    let find_before = finder(model, steps.before)
    let shown = map(model.count, fn(id) {
        var body = with(steps.now[find_now(id)], id: id)
        let before = steps.before[find_before(id)]
        if at.back > 0 && fate_of(before).jumps == fate_of(body).jumps {
            body.position += (before.position - body.position) * at.back
            body.velocity += (before.velocity - body.velocity) * at.back
            body.forward = normalize(body.forward + (before.forward - body.forward) * at.back)
            body.age += (before.age - body.age) * at.back
        }
        return described(model, body)
    })
    if model.search == none {
        return shown
    }
    let searched = indexed(model, steps.now, at.step).particles
    let slots = invert(searched.id)
    return with(shown, neighbors: map(model.count, fn(id) => searched.neighbors[slots[id]]))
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
    let axes = plane == .xz ? (0, 2, 1) : plane == .yz ? (1, 2, 0) : (0, 1, 2)
    return Search(widest, limit, budget, axes, plane != .none)
}

private fn has_fate(emitters: list, forces: list) {
    var is_steady = true
    for source in emitters {
        let launch = source.launch
        is_steady = is_steady && surely(launch.lifetime == 0 && launch.delay == 0 && launch.wanted)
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
    uniform turn_rate: float = 6 in 0..unbounded,
    const neighbor_limit: int = 32 in 1..4096,
    const candidate_budget: int = 256 in 1..8192,
    plane: .none | .xy | .xz | .yz,
    const warmup: float = 0s in 0..3600s,
) -> Particles {
    require(len(from) > 0, "`simulate` needs at least one emitter", help: "write `from: emitter()`")
    let count = sum([for source in from: source.count])
    require(count <= 4_194_304, "a simulation holds at most 4194304 particles, but this has ", count)
    let model = Model(
        emitters: from,
        forces: forces,
        count: count,
        rate: rate,
        first_step: int(round(warmup * rate)),
        dt: pace / rate,
        min_speed: min_speed,
        max_speed: max_speed,
        max_acceleration: max_acceleration,
        turn_rate: turn_rate,
        plane: vec3(plane != .yz, plane != .xz, plane != .xy),
        search: search_for(forces, neighbor_limit, candidate_budget, plane),
        has_fate: has_fate(from, forces),
    )
    let start = model_at(model, 0)
    let births = map(count, fn(id) => first_body(start, id))
    let simulation = state(births, fn(bodies, step) => next_bodies(model, bodies, step))
    return Particles(count, shown_particles(model, simulation), simulation, model)
}
