// One step of a particle simulation: what is stored, and how births and forces change it.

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
private record Body(
    position: vec3,
    velocity: vec3,
    forward: vec3,
    age: float,
    id: int,
    fate: Fate | none,
    attributes: list = [], // one for each of the setup's updates
    memory = none, // for the setup's solver
)

// All that `simulate` was given, and what it worked out from that.
private record Setup(
    name: string, // of the node that made it
    emitters: list,
    forces: list,
    updates: list,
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
    solving: Force | none, // the one of the forces that has a solver
    has_fate: bool,
)

private fn fate_of(body: Body) => body.fate == none ? Fate() : body.fate

private fn described(setup: Setup, body: Body) {
    let fate = fate_of(body)
    let source = launch_of(setup.emitters, body.id, fate.generation)
    return Particle(
        position: body.position,
        velocity: body.velocity,
        forward: body.forward,
        speed: length(body.velocity),
        age: body.age,
        life: fate.lifetime > 0 ? clamp(body.age / fate.lifetime) : 0,
        lifetime: fate.lifetime,
        generation: fate.generation,
        id: body.id,
        group: source.launch.group,
        random: source.random,
        home: source.launch.home * setup.plane,
        uv: source.launch.uv,
        alive: fate.status == living,
        attributes: bank_of(setup.updates, body.attributes),
    )
}

// The nearest direction in a plane, or for one straight out of it, the plane's first axis.
private fn flattened(direction: vec3, plane: vec3) {
    let kept = direction * plane
    return dot(kept, kept) > 1e-20 ? normalize(kept) : (plane.x, 1 - plane.x, 0)
}

private fn newborn(setup: Setup, id: int, fate: Fate) {
    let launch = launch_of(setup.emitters, id, fate.generation).launch
    let is_flat = any(setup.plane < 1)
    let forward = is_flat ? flattened(launch.forward, setup.plane) : launch.forward
    let velocity = is_flat ? forward * dot(launch.velocity, launch.forward) : launch.velocity
    let kept = setup.has_fate ? with(fate, status: living, lifetime: launch.lifetime) : none
    let body = Body(launch.position * setup.plane, velocity, forward, 0, id, kept)
    let starts = [for change in setup.updates: change.value]
    let memory = setup.solving == none ? none : setup.solving.solver.memory
    return with(body, attributes: bind(starts, particle, described(setup, body)), memory: memory)
}

// Until its first birth, a particle's age counts up from minus its delay.
private fn first_body(setup: Setup, id: int) {
    var body = newborn(setup, id, Fate())
    let launch = launch_of(setup.emitters, id, 0).launch
    if setup.has_fate && (launch.delay > 0 || !launch.wanted) {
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

private fn accelerated(setup: Setup) {
    let pull = vec3(sum([for force in setup.forces: force.selected ? force.acceleration : 0]))
    return particle.velocity + limited(pull * setup.plane, setup.max_acceleration) * setup.dt
}

// Where `particle` goes in one step, given the velocity that the forces leave it with.
private fn motion(setup: Setup, wanted: vec3, shift: vec3 | none) {
    let velocity = limited(at_least(wanted, setup.min_speed), setup.max_speed)
    let position = particle.position + velocity * setup.dt
    var result = Motion(shift == none ? position : position + shift, velocity)
    for force in setup.forces {
        result = force.selected ? bind(force.motion, moved, result) : result
    }
    return with(
        result,
        position: result.position * setup.plane,
        velocity: result.velocity * setup.plane,
        attributes: [for change in setup.updates: change.next],
    )
}

private fn turned(forward: vec3, velocity: vec3, turn: float) {
    let speed = length(velocity)
    let blend = 1 - exp(-turn)
    let between = forward * (speed * (1 - blend)) + velocity * blend
    return dot(between, between) > 1e-30 ? normalize(between) : forward
}

private fn moved_body(setup: Setup, body: Body, result: Motion, turn_rate: float) {
    var next = with(
        body,
        position: result.position,
        velocity: result.velocity,
        forward: turned(body.forward, result.velocity, turn_rate * setup.dt),
        age: body.age + setup.dt,
        attributes: result.attributes,
    )
    if setup.has_fate {
        let has_expired =
            next.fate.lifetime > 0 && next.age >= next.fate.lifetime - 0.01 * setup.dt
        next.fate.jumps += int(result.has_jumped)
        next.fate.status = result.is_killed || has_expired ? spent : living
    }
    return next
}

// Ages sum steps in floats, so a hundredth of a step is allowed where they meet a time.
private fn after_births(setup: Setup, body: Body) {
    if !setup.has_fate {
        return body
    }
    let fate = body.fate
    let launch = launch_of(setup.emitters, body.id, fate.generation).launch
    let is_due = fate.status == waiting ? body.age >= -0.01 * setup.dt :
        fate.status == spent && launch.respawn
    if launch.wanted && is_due {
        let next = with(fate, generation: fate.generation + 1, jumps: fate.jumps + 1)
        return newborn(setup, body.id, next)
    }
    let status = !launch.wanted && fate.status == living ? waiting : fate.status
    return with(body, fate: with(fate, status: status))
}

private fn source_time(setup: Setup, step: int) => (step - setup.first_step) / setup.rate

private fn setup_at(setup: Setup, step: int) {
    let now = source_time(setup, step)
    return bind(setup, [time, track_clock], [now, now])
}

private fn indexed(setup: Setup, bodies: array, step: int) {
    let describe = fn(i) => described(setup, bodies[i])
    return index_particles(setup.count, describe, bodies.id, setup.search, step)
}

// `record(body, felt)`: the body in a slot of a step, and `felt(slot, subject)`, which gives the
// signals of that body to an expression. Where neighbours are searched, slots are in the order of
// the search, so bodies stored in that order are nearly sorted for the next.
private fn slots_of(setup: Setup, bodies: array, step: int) {
    if setup.search == none {
        let body = fn(slot) => is_reordered(setup) ? bodies[slot] : with(bodies[slot], id: slot)
        let felt = fn(slot, subject) => bind(subject, particle, described(setup, body(slot)))
        return record(body: body, felt: felt)
    }
    let index = indexed(setup, bodies, step)
    let body = fn(slot) {
        let own = index.particles[slot]
        return with(bodies[index.order[slot]], position: own.position, velocity: own.velocity)
    }
    let felt = fn(slot, subject) {
        let me = with(described(setup, body(slot)), neighbors: index.particles[slot].neighbors)
        return bind(subject, [particle, neighborhood], [me, index.around(slot)])
    }
    return record(body: body, felt: felt)
}

private fn is_reordered(setup: Setup) => setup.search != none || setup.solving != none

// The shapes that are solid to every particle alike.
private fn solids_of(setup: Setup) {
    let is_shared = fn(force) => !used(particle, [force.solid, force.selected])
    return [
        for force in setup.forces if force.solid != none && is_shared(force):
            with(force.solid, distance: force.selected ? force.solid.distance : endless)
    ]
}

private fn solved_together(setup: Setup, ended: Setup, slots: record, step: int) {
    let force = setup.solving
    let pushed = record(velocity: accelerated(setup), is_selected: particle.alive && force.selected)
    let members = map(setup.count, fn(slot) => slots.felt(slot, pushed))
    let member = fn(slot) {
        let body = slots.body(slot)
        return Member(body.position, members[slot].velocity, members[slot].is_selected, body.memory)
    }
    let solids = solids_of(ended)
    let crowd = Crowd(setup.count, member, slots.felt, solids, solids_of(setup), setup.dt, step)
    return force.solver.solve(force.solver.settings, crowd)
}

// Forces act as they are when the step begins, and births happen as it ends.
private fn next_bodies(timeless: Setup, bodies: array, step: int) {
    let setup = setup_at(timeless, step - 1)
    let ended = setup_at(timeless, step)
    let slots = slots_of(setup, bodies, step)
    let solved = setup.solving == none ? none : solved_together(setup, ended, slots, step)
    let alone = record(velocity: accelerated(setup), shift: none, memory: none)
    let advance = map(setup.count, fn(place) {
        let slot = solved == none ? place : solved.order[place]
        let outcome = solved == none ? alone : solved.outcome(place)
        let body = with(slots.body(slot), memory: outcome.memory)
        let result = slots.felt(slot, motion(setup, outcome.velocity, outcome.shift))
        let is_alive = fate_of(body).status == living
        let advanced = moved_body(setup, body, result, slots.felt(slot, setup.turn_rate))
        return after_births(ended, is_alive ? advanced : with(body, age: body.age + setup.dt))
    })
    return advance
}
