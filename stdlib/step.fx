// One step of a particle simulation: what is stored, and the order in which it changes.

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
    age_residue: float = 0, // what is yet to be added to `age`
    residue: vec3 | none = none, // and to `position`, where that may be large
)

// All that `simulate` was given, and what it worked out from that.
private record Setup(
    name: string, // of the node that made it
    emitters: list,
    launchers: list, // the emitters, as expressions of `step_fraction`
    forces: list,
    colliders: list,
    updates: list,
    starts: list, // what each update's attribute is at a birth, by `step_fraction`
    count: int,
    rate: float,
    first_step: int, // the one at source time 0, after the warm-up
    dt: float,
    solid_rate: float, // turns a solid's move in a step into a speed
    min_speed: float,
    max_speed: float | none,
    max_acceleration: float | none,
    turn_rate: float,
    plane: vec3, // 0 on an axis along which nothing moves
    search: Search | none,
    solving: Force | none, // the one of the forces that has a solver
    has_fate: bool,
    can_kill: bool,
    is_damped: bool,
    is_far: bool,
)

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

// Attributes are updated from where the particle is, unless they look at its neighbours: those are
// where forces find them.
private fn updated(setup: Setup, body: Body, span: float) {
    let next = [
        for change in setup.updates: used(neighborhood, change.next) ? change.next :
            bind(change.next, particle.position, body.position)
    ]
    return setup.has_fate && span <= 0 && setup.dt > 0 ? body.attributes : next
}

// `record(body, motion)` for `particle`, which is `body`, once it has moved and met the solids.
private fn advanced(setup: Setup, body: Body, span: float, outcome: record) {
    var move = free_move(setup, body, span, outcome.velocity, outcome.shift)
    if len(setup.colliders) > 0 {
        let swept = swept_move(setup.colliders, move)
        move = with(move, offset: swept.offset, velocity: swept.velocity)
    }
    let position = body.position + move.offset
    var result = Motion(position, move.velocity, body.position, move.began)
    for force in setup.forces {
        result = force.selected ? bind(force.motion, moved, result) : result
    }
    if len(setup.colliders) > 0 && result.has_jumped {
        // What is left of a move that wraps is not traced, so it is not made near a solid.
        let is_clear =
            clearance_at(setup.colliders, result.position, 1) > length(result.overshoot)
        result.position -= is_clear ? 0 : result.overshoot
    }
    let velocity = result.velocity * setup.plane
    var next = with(
        aged(body, span),
        position: result.position * setup.plane,
        velocity: velocity,
        forward: turned(body.forward, velocity, setup.turn_rate * span),
        attributes: updated(setup, body, span),
        memory: outcome.memory,
    )
    if setup.is_far {
        next.residue = (move.offset - (position - body.position)) * setup.plane
    }
    if setup.has_fate {
        next.fate.jumps += int(result.has_jumped)
    }
    return record(body: next, motion: result)
}

private fn source_time(setup: Setup, step: int) => (step - setup.first_step) / setup.rate

// The setup as it is for the step after this one.
private fn setup_at(setup: Setup, step: int) {
    let now = source_time(setup, step)
    return bind(setup, [time, track_clock, step_end], [now, now, source_time(setup, step + 1)])
}

private fn indexed(setup: Setup, describe: function, ids: array, step: int) {
    return index_particles(setup.count, describe, ids, setup.search, step)
}

private fn is_reordered(setup: Setup) => setup.search != none || setup.solving != none

// A function from an index to what `begun` makes of the body there. Passes that look at many
// particles share the births.
private fn beginnings(setup: Setup, bodies: array) {
    let begin = fn(i) => begun(setup, is_reordered(setup) ? bodies[i] : with(bodies[i], id: i))
    if !setup.has_fate || !is_reordered(setup) {
        return begin
    }
    let stored = map(setup.count, begin)
    return fn(i) => stored[i]
}

// `record(own, felt)`: the body and span in a slot of a step, and `felt(slot, subject)`, which
// gives the signals of that body to an expression. Where neighbours are searched, slots are in the
// order of the search, so bodies stored in that order are nearly sorted for the next.
private fn slots_of(setup: Setup, bodies: array, step: int) {
    let begin = beginnings(setup, bodies)
    let span_of = fn(own) => own.span > 0 ? own.span : setup.dt
    let sensed = fn(own) {
        return with(described(setup, own.body), position: felt_position(setup, own.body, own.span))
    }
    if setup.search == none {
        let felt = fn(slot, subject) =>
            bind(subject, [particle, step_span], [sensed(begin(slot)), span_of(begin(slot))])
        return record(own: begin, felt: felt)
    }
    let index = indexed(setup, fn(i) => sensed(begin(i)), bodies.id, step)
    let own = fn(slot) {
        let sorted = index.particles[slot]
        var found = begin(index.order[slot])
        found.body.velocity = sorted.velocity
        found.body.position = moves_by_mean(setup) ? found.body.position : sorted.position
        return found
    }
    let felt = fn(slot, subject) {
        let sorted = index.particles[slot]
        let me = with(sensed(own(slot)), position: sorted.position, neighbors: sorted.neighbors)
        return bind(
            subject,
            [particle, neighborhood, step_span],
            [me, index.around(slot), span_of(own(slot))],
        )
    }
    return record(own: own, felt: felt)
}

private fn solved_together(setup: Setup, slots: record, step: int) {
    let force = setup.solving
    let members = map(setup.count, fn(slot) {
        let velocity = accelerated_for_solver(setup, slots.own(slot).span)
        let is_selected = particle.alive && force.selected
        return slots.felt(slot, record(velocity: velocity, is_selected: is_selected))
    })
    let member = fn(slot) {
        let own = slots.own(slot)
        let room = room_of(launch_of(setup.launchers, own.body.id, 0).launch)
        let pushed = members[slot]
        return Member(own.body.position, pushed.velocity, pushed.is_selected, room, own.body.memory)
    }
    let others = [for k in 0..max(len(setup.colliders) - 1, 0): setup.colliders[k]]
    let solids = [for each in others if !used(particle, each): each]
    let crowd = Crowd(setup.count, member, slots.felt, solids, setup.dt, setup.solid_rate, step)
    return force.solver.solve(force.solver.settings, crowd)
}

// Forces act as they are when the step begins.
private fn next_bodies(timeless: Setup, bodies: array, step: int) {
    let setup = setup_at(timeless, step - 1)
    let slots = slots_of(setup, bodies, step)
    let solved = setup.solving == none ? none : solved_together(setup, slots, step)
    let advance = map(setup.count, fn(place) {
        let slot = solved == none ? place : solved.order[place]
        let own = slots.own(slot)
        let outcome = solved != none ? solved.outcome(place) :
            record(velocity: accelerated(setup, own.span), shift: none, memory: none)
        let result = slots.felt(slot, advanced(setup, own.body, own.span, outcome))
        let is_alive = fate_of(own.body).status == living
        return ended(setup, is_alive ? result.body : own.body, result.motion)
    })
    return advance
}
