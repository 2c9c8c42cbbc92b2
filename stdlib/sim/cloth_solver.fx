// The step of a rope or a cloth: XPBD with small substeps. See docs/cloth.md.
//
// A substep predicts a move, and corrects it once by all the constraints together (Jacobi),
// so no order matters. It is short enough for that one correction to be the whole of a constraint's
// answer, which makes stiffness exact. Substeps come in rounds, which share what is costly to work
// out: the wind on the faces, the nearest solid, and the paths of the pins.
//
// Places are fractions of the cloth's size, from its first particle, so floats are as fine
// wherever it is.

import std.core.math (far_distance, reciprocal)
import std.core.rows (stored)
import std.core.substep (bind_step_fraction)
import std.sim.cloth_contacts (
    Partners, contact_correction, contact_stiffness, find_partners, no_partners, search_skin,
    swell_balls, swell_of,
)
import std.sim.cloth_tethers (Tether, leash_of, renew_tethers, restrain)
import std.sim.cloth_walls (Wall, meet_wall, nearest_wall)
import std.sim.collision (Solids, clearance_at)
import std.sim.solver (Solver, SolverInput, SolverOutput, SolverParticle, SolverResult)
import std.sim.weave (Fabric, Weave, scale_fabric)

/// What acts on one particle of a cloth, in the scene's units. Each is an expression of `particle`.
record ClothLoad(
    pull: vec3, // the acceleration that it would have at rest
    drag: float, // in 1/s
    wind: vec3, // the air's velocity
    is_pinned: bool,
    pin: vec3, // where it is held; an expression of `step_fraction` too
)

/// All that a cloth's solver goes by.
record ClothSettings(
    weave: Weave,
    size: float | none, // the length that is 1 in the weave; without it, that at the start
    fabric: Fabric,
    max_stretch: float, // of the way from any particle to its nearest pin
    load: ClothLoad,
    air_drag: float, // air at a speed of v sizes/s gives a face this × v^2 sizes/s^2
    solids: Solids | none,
    thickness: float | none, // its distance from those
    friction: float,
    const self_collision: bool,
    most_substeps: float, // in a second
)

/// What a cloth keeps of how it began. That may follow another simulation, which a step could only
/// ask by seeking back.
record ClothStart(
    size: array, // of one float
    pin_offsets: array | none = none, // added to each particle's `pin`
)

private substeps_in_round = 8
private most_rounds = 4096

// In a second. Each substep takes energy from a swing, by the square of its length.
private fewest_substeps = 900

// Constraints are measured this far along a substep's predicted move. The whole way, as is usual,
// damps twice as much and needs a fifth more substeps.
private lead = 0.5

// A substep is stable while the square of the highest frequency times its own is under
// 4 / (1 + 2 lead).
private stable_limit = 1.75

// In sizes, and seconds: beyond these, input is absurd, and is cut down so that it stays finite.
private top_speed = 1e4
private top_acceleration = 1e7

private fn within(v: vec3, limit: float) => clamp(v, -limit, limit)

// Whether a particle may meet a solid in this step, which could stop it at once.
private fn may_stop(settings: ClothSettings, input: SolverInput, own: SolverParticle) {
    return settings.solids == none ? false :
        clearance_at(settings.solids, own.position, 0) < 2 * length(own.velocity) * input.dt
}

// A particle as the step finds it, in the solver's units.
private fn gather_particles(settings: ClothSettings, input: SolverInput, origin: vec3) {
    let scale = 1 / settings.size
    let offsets = input.arrays.start.pin_offsets
    return stored(map(input.count, fn(id) {
        let own = input.particle(input.slot_of(id))
        let load = input.bind_particle(input.slot_of(id), settings.load)
        let pin = offsets == none ? load.pin : load.pin + offsets[id]
        let pin_at = fn(fraction) => bind_step_fraction(pin, fraction)
        let bow = pin_at(0.5) - (pin_at(0.0) + pin_at(1.0)) / 2
        let is_led = settings.weave.leader(id) != id
        return record(
            position: within((own.position - origin) * scale, 1e9),
            velocity: within(own.velocity * scale, top_speed),
            pull: is_led ? 0 : within(load.pull * scale, top_acceleration),
            drag: load.drag,
            wind: within(load.wind * scale, top_speed),
            may_stop: input.bind_particle(input.slot_of(id), may_stop(settings, input, own)),
            is_pinned: load.is_pinned && !is_led,
            pin_move: within((pin_at(1.0) - own.position) * scale, top_speed * input.dt),
            pin_bow: within(bow * scale, top_speed * input.dt),
        )
    }))
}

// Half the diagonal of the box that holds the velocities that the particles have, or may soon.
private fn speed_spread(given: array, velocity: function) {
    let or_still = fn(id, v) => given[id].may_stop ? max(v, 0) : v
    let bounds = reduce(
        len(given),
        fn(id) => [or_still(id, velocity(id)), or_still(id, -velocity(id))],
        [vec3(-unbounded), vec3(-unbounded)],
        fn(a, b) => [max(a[0], b[0]), max(a[1], b[1])],
    )[0]
    return length(bounds[0] + bounds[1]) / 2
}

// How a step is divided.
private record Schedule(
    rounds: int,
    substep: float, // in seconds
    rate: float, // of substeps, in 1/s
    stiffnesses: any, // the weave's, for a substep
    restraint: float, // the most that a tether changes a velocity by in one
    contact: float, // the share of an overlap that a substep undoes
)

// Tethers give way under a load that would stretch the cloth by this much. So where pins pull it
// apart, it stretches all over, and does not rip between their tethers.
private tether_strength = 0.15

// In spacings: how far a substep may take a particle, if a contact is to stop it.
private most_travel = 0.15

// Stiffness sets the number of substeps. A cloth that could hit itself takes more when it is fast.
private fn schedule_step(settings: ClothSettings, given: array, dt: float) {
    let demand = settings.weave.demand
    let fabric = settings.fabric
    let square = demand.stretch * fabric.stretch + demand.shear * fabric.shear +
        demand.bending * fabric.bending
    let stiff = sqrt(square / stable_limit)
    let velocity = fn(id) =>
        given[id].is_pinned ? given[id].pin_move * reciprocal(dt) : given[id].velocity
    let fast = !settings.self_collision ? 0 :
        speed_spread(given, velocity) / (most_travel * settings.weave.spacing)
    return stored(map(1, fn(i) {
        let usual = max(stiff, fewest_substeps)
        let rate = min(max(usual, fast), settings.most_substeps)
        let rounds = clamp(ceil(rate * dt / substeps_in_round), 1, most_rounds)
        let substep = max(dt, 1e-12) / (rounds * substeps_in_round)
        let usable = min(substep, 1 / max(stiff, 1e-9))
        // Contacts are as stiff in each step, but for up to 4 times more when it is fast.
        let share = substep * clamp(fast, usual, 2 * usual)
        return Schedule(
            dt > 0 ? int(rounds) : 0,
            substep,
            1 / substep,
            settings.weave.stiffnesses(scale_fabric(fabric, usable * usable)),
            tether_strength * fabric.stretch * usable * usable / substep,
            contact_stiffness * min(share * share, 1),
        )
    }))[0]
}

// What the solver carries from step to step.
private record ClothArrays(
    start: ClothStart,
    tethers: array,
    swells: array | none, // of its balls, if it collides with itself
    partners: Partners | none, // likewise
)

// All that is the same throughout a step.
private record ClothStep(
    settings: ClothSettings,
    input: SolverInput,
    origin: vec3,
    given: array,
    schedule: Schedule,
    arrays: ClothArrays,
)

// A particle between two substeps.
private record Node(
    ahead: vec3, // its position, and `lead` of the next substep's move
    velocity: vec3,
    gap: float = 0, // from the nearest solid; it is carried, since a position is too coarse for it
)

// The share of its drag that air has along a face, and along a rope.
private skin_drag = 0.03

// In sizes/s: slow air drags as if it were this fast, or a small swing would never end.
private least_airspeed = 0.4

// Air presses on a face by its speed times the part of that along the normal, which is both drag
// and lift. In a round it takes a particle at most halfway to its own speed.
private fn air_acceleration(step: ClothStep, nodes: array, id: int, seconds: float) {
    let weave = step.settings.weave
    let flow = step.given[id].wind - nodes[id].velocity
    let axis = normalize(weave.axis(nodes.ahead, id))
    let along = axis * dot(axis, flow)
    let across = weave.triangles == none ? flow - along : along
    let rate = step.settings.air_drag * (length(flow) + least_airspeed)
    return mix(across, flow, skin_drag) * min(rate, 0.5 / seconds)
}

// In spacings. A box's corner stays behind the faces if their particles keep this far from it.
private usual_thickness = 0.6

private fn wall_at(step: ClothStep, id: int, position: vec3, round: int) {
    let settings = step.settings
    if settings.solids == none {
        return Wall()
    }
    let place = step.origin + position * settings.size
    let share = 1 / step.schedule.rounds
    let near =
        nearest_wall(settings.solids, place, round * share, share / 8, step.input.solid_rate)
    let thickness = settings.thickness == none ? usual_thickness * settings.weave.spacing :
        settings.thickness / settings.size
    let gap = min(near.gap / settings.size - thickness, far_distance)
    let wall = Wall(
        near.normal,
        within(near.velocity / settings.size, top_speed),
        gap,
        max(settings.friction, near.friction),
        near.holds && gap < sticking_gap * settings.weave.spacing,
    )
    return step.input.bind_particle(step.input.slot_of(id), wall)
}

// In spacings: a gap that is only rounding, one that glue spans, and the most of an overlap that a
// round undoes.
private resting_gap = 2e-4
private sticking_gap = 0.1
private most_escape = 0.25

// In sizes^2/s: what evens out the velocities of neighbours, and so stills small ripples.
private viscosity = 0.003

// Where a pinned particle is, some of the way through the step.
private fn pin_place(given, part: float) {
    return given.position + (given.pin_move + given.pin_bow * (4 - 4 * part)) * part
}

private fn leash_at(step: ClothStep, id: int, position: vec3, round: int, seconds: float) {
    let tether = step.arrays.tethers[id]
    let pin = [
        for k in 0..2: pin_place(step.given[tether.pin], (round + k) / step.schedule.rounds)
    ]
    let reach = tether.length * (1 + step.settings.max_stretch)
    return leash_of(
        position - pin[0],
        (pin[1] - pin[0]) / seconds,
        min(reach, 1e9),
        seconds,
    )
}

// The start of a round: `record(node, gain, kept, wall, leash)` for each particle, where
// `gain` is what forces add to its velocity in a substep, and `kept` the share that drag leaves.
private fn begin_round(step: ClothStep, nodes: array, round: int) {
    let weave = step.settings.weave
    let substep = step.schedule.substep
    let seconds = substep * substeps_in_round
    let evening = min(4 * viscosity * seconds / (weave.spacing * weave.spacing), 0.4)
    return stored(map(len(nodes), fn(id) {
        let given = step.given[id]
        let position = nodes[id].ahead - nodes[id].velocity * (lead * substep)
        var velocity = nodes[id].velocity + weave.about(nodes.velocity, id) * evening
        let wall = wall_at(step, id, position, round)
        var escape = wall.normal * clamp(-wall.gap, 0, most_escape * weave.spacing)
        if given.is_pinned {
            velocity =
                (pin_place(given, (round + 1) / step.schedule.rounds) - position) / seconds
            escape = vec3(0)
        }
        velocity = within(velocity, top_speed)
        let gap = wall.gap > resting_gap * weave.spacing ? wall.gap : 0
        return record(
            node: Node(position + escape + velocity * (lead * substep), velocity, gap),
            gain: (given.pull + air_acceleration(step, nodes, id, seconds)) * substep,
            kept: 1 / (1 + given.drag * substep),
            wall: wall,
            leash: leash_at(step, id, position, round, seconds),
        )
    }))
}

private fn take_substep(step: ClothStep, partners: Partners | none, round: array, nodes: array) {
    let substep = step.schedule.substep
    let load = step.settings.load
    let correction = step.settings.weave.corrections(step.schedule.stiffnesses, nodes.ahead)
    return stored(map(len(nodes), fn(id) {
        let own = nodes[id]
        var move = correction(id)
        if partners != none {
            move += contact_correction(partners, nodes.ahead, id, step.settings.friction) *
                step.schedule.contact
        }
        let pulled = own.velocity + (move * step.schedule.rate + round[id].gain)
        let slowed = surely(load.drag == 0) ? pulled : pulled * round[id].kept
        let free = surely(!load.is_pinned) ? slowed :
            restrain(round[id].leash, slowed, step.schedule.restraint)
        let met = step.settings.solids == none ? record(velocity: free, gap: 0.0) :
            meet_wall(round[id].wall, free, own.gap, substep)
        let velocity = step.given[id].is_pinned ? own.velocity : met.velocity
        let onward = (velocity * (1 + 1 / lead) - own.velocity) * (lead * substep)
        return Node(own.ahead + onward, velocity, met.gap)
    }))
}

// The particles after some rounds, and the number of the next.
private record Progress(nodes: array, round: array)

// Takes rounds until that numbered `end`.
private fn take_rounds(step: ClothStep, partners: Partners | none, first: Progress, end: int) {
    let start = record(progress: first, stop: map(1, fn(i) => first.round[0] >= end))
    let last = repeat(most_rounds, start, fn(before) {
        let number = before.progress.round[0]
        let round = begin_round(step, before.progress.nodes, number)
        var nodes = round.node
        for nth in 0..substeps_in_round {
            nodes = take_substep(step, partners, round, nodes)
        }
        let next = map(1, fn(i) => record(round: number + 1, stop: number + 1 >= end))
        let carried = with(nodes, gap: before.progress.nodes.gap)
        return record(progress: Progress(carried, next.round), stop: next.stop)
    })
    return record(progress: last.progress, partners: partners)
}

// Searches anew as often as the particles could close in by a search's skin.
private fn take_searched_rounds(step: ClothStep, first: Progress) {
    let weave = step.settings.weave
    let rounds = step.schedule.rounds
    let seconds = step.schedule.substep * substeps_in_round
    let start = record(
        progress: first,
        partners: step.arrays.partners,
        stop: map(1, fn(i) => rounds == 0),
    )
    return repeat(most_rounds, start, fn(before) {
        let nodes = before.progress.nodes
        let number = before.progress.round[0]
        let spread = speed_spread(step.given, fn(id) => nodes[id].velocity)
        let safe = search_skin * weave.spacing / max(2 * spread * seconds, 1e-12)
        let taken = stored(map(1, fn(i) => int(clamp(safe, 1, rounds - number))))[0]
        let partners = find_partners(
            weave,
            nodes.ahead,
            nodes.velocity,
            step.arrays.swells,
            taken * seconds,
            before.partners,
            step.settings.friction,
        )
        let after = take_rounds(step, partners, before.progress, number + taken).progress
        let stop = map(1, fn(i) => after.round[0] >= rounds)
        return record(progress: after, partners: partners, stop: stop)
    })
}

private fn solve_cloth(asked: ClothSettings, input: SolverInput) -> SolverResult {
    let settings = asked.size == none ? with(asked, size: input.arrays.start.size[0]) : asked
    let origin = stored(map(1, fn(i) => input.particle(input.slot_of(0)).position))[0]
    let given = gather_particles(settings, input, origin)
    let schedule = schedule_step(settings, given, input.dt)
    let swells = input.arrays.swells
    let arrays = ClothArrays(
        input.arrays.start,
        renew_tethers(settings.weave, input.arrays.tethers, given.is_pinned),
        swells == none ? none : swell_balls(settings.weave, given.position, swells, input.dt),
        input.arrays.partners,
    )
    let step = ClothStep(settings, input, origin, given, schedule, arrays)
    let first = Progress(
        map(input.count, fn(id) {
            let own = given[id]
            return Node(own.position + own.velocity * (lead * schedule.substep), own.velocity)
        }),
        map(1, fn(i) => 0),
    )
    let last = settings.self_collision ? take_searched_rounds(step, first) :
        take_rounds(step, none, first, schedule.rounds)
    let output = fn(slot) {
        let id = settings.weave.leader(input.particle(slot).id)
        let own = last.progress.nodes[id]
        let move = given[id].is_pinned ? given[id].pin_move :
            own.ahead - own.velocity * (lead * schedule.substep) - given[id].position
        let velocity = own.velocity * settings.size
        return SolverOutput(velocity, move * settings.size - velocity * input.dt)
    }
    return SolverResult(output, arrays: with(arrays, partners: last.partners))
}

/// The Solver of a rope or a cloth.
fn cloth_solver(settings: ClothSettings, start: ClothStart) -> Solver {
    let weave = settings.weave
    let count = len(weave.rest)
    let arrays = ClothArrays(
        start,
        map(count, fn(id) => Tether()),
        settings.self_collision ? map(count, fn(id) => swell_of(weave, weave.rest.position, id)) :
            none,
        settings.self_collision ? no_partners(count) : none,
    )
    return Solver(solve_cloth, settings, arrays: arrays, name: "cloth")
}
