// When particles are born and die, and how they age.
//
// A birth falls at its own moment within a step. So it is settled as the step begins, and the
// newborn then takes the rest of the step, its span, as the others take all of it.

import std.core.math (far_distance, reciprocal)
import std.core.substep (bind_step_fraction, first_fraction, step_fraction)
import std.sim.emitter_table (emitter_of, particle_launch)
import std.sim.force (Motion)
import std.sim.launch (Launch)
import std.sim.particle (particle)
import std.sim.response (Touch)
import std.sim.state (
    LifeCycle, ParticleState, SimulationSetup, dead, expiring, living, origin_of,
    stored_inheritance, to_particle, waiting,
)
import std.sim.supply (Ticket)

/// Ages a particle by `span` seconds, with Kahan's summation, so that no error builds up.
fn advance_age(body: ParticleState, span: float) -> ParticleState {
    let owed = span + body.age_residue
    let age = body.age + owed
    return with(body, age: age, age_residue: owed - (age - body.age))
}

private fn with_age(body: ParticleState, age: float) => with(body, age: age, age_residue: 0)

// The nearest direction in a plane, or for one straight out of it, the plane's first axis.
private fn project_to_plane(direction: vec3, plane: vec3) {
    let kept = direction * plane
    return dot(kept, kept) > 1e-20 ? normalize(kept) : (plane.x, 1 - plane.x, 0)
}

// A particle as its emitter launches it `fraction` of the way through the step.
private fn newborn(
    setup: SimulationSetup,
    id: int,
    emitter: int | none,
    life_cycle: LifeCycle,
    fraction: float,
    inherited: uint = 0,
) {
    let origin = particle_launch(
        setup.step_emitters,
        id,
        life_cycle.generation,
        emitter,
        inherited: inherited,
    )
    let launch = bind_step_fraction(origin.launch, fraction)
    let is_flat = any(setup.plane < 1)
    var forward = is_flat ? project_to_plane(launch.forward, setup.plane) : launch.forward
    var velocity = is_flat ? forward * dot(launch.velocity, launch.forward) : launch.velocity
    if !surely(launch.drift == 0) && launch.drift != 0 {
        velocity += launch.drift * setup.plane
        forward = dot(velocity, velocity) < 1e-20 ? forward : normalize(velocity)
    }
    let kept =
        setup.has_life_cycle ? with(life_cycle, status: living, lifetime: launch.lifetime) : none
    var body = ParticleState(
        launch.position * setup.plane,
        velocity,
        forward,
        0,
        id,
        kept,
        emitter: emitter,
        birthplace: setup.keeps_birthplaces ? launch.kept : none,
        inherited: stored_inheritance(setup, inherited),
    )
    if setup.solids != none && setup.solids.settle {
        // What a solid carries must not drift on it by rounding.
        body = with(body, touch: Touch(), residue: setup.solids.can_carry ? vec3(0) : none)
    }
    if setup.is_far {
        body = with(body, residue: vec3(0))
        body.position.x = counted(body.position.x, far_error, launch.is_too_far)
    }
    let starts = bind_step_fraction(setup.attribute_starts, fraction)
    let memory = [for each in setup.solvers: each.solver.memory]
    return with(body, attributes: bind(starts, particle, to_particle(setup, body)), memory: memory)
}

private far_error =
    "error: an emitter is too far from the origin for its size and speed: use `coordinate_frame`"

private fn respawn_body(
    setup: SimulationSetup,
    body: ParticleState,
    fraction: float,
    inherited: uint = 0,
) {
    let next = with(body.life_cycle, generation: body.life_cycle.generation + 1)
    let memory = [
        for k in 0..len(setup.solvers): setup.solvers[k].solver.renew(body.memory[k])
    ]
    return with(newborn(setup, body.id, body.emitter, next, fraction, inherited), memory: memory)
}

// Among more emitters than this, it is quicker to store a particle's than to find it.
private most_searched = 8

/// The state at step 0 of the particle with an id: newborn, or waiting for its birth.
///
/// One that waits has a negative age: minus the least time until it can be born.
fn initial_state(setup: SimulationSetup, id: int) -> ParticleState {
    let emitter = setup.emitters.rows > most_searched ? emitter_of(setup.emitters, id) : none
    let first = LifeCycle(jumps: setup.can_jump ? 0 : none)
    var body = newborn(setup, id, emitter, first, 0)
    let launch = origin_of(setup, setup.emitters, body).launch
    let delay = launch.rank * launch.stagger
    if launch.is_supplied {
        body.life_cycle = with(first, status: dead, generation: -1)
    } else if setup.has_life_cycle && (delay > 0 || !can_be_born(launch)) {
        body.age = -delay
        body.life_cycle = with(first, status: waiting, generation: -1)
    }
    return body
}

private fn is_active(launch: Launch) => launch.rank < launch.active

private fn can_be_born(launch: Launch) => is_active(launch) && launch.has_place

// A time that is within rounding of a step's end is that end. `scale` is what it was summed to.
private fn snap_to_step(setup: SimulationSetup, past_due: float, scale: float) {
    return abs(past_due) <= 1e-4 * setup.dt + 2e-7 * scale ? 0 : past_due
}

// The emitter's `active` before any jump at the step's very start.
private fn active_before(launch: Launch) => bind_step_fraction(launch.active, -1e-30)

/// A newborn's share of the volume that its burst fills, for a solver that keeps volumes.
///
/// It is -1 if that volume is unknown. It is 0 if the particle is poured: by a supply, a stagger,
/// or an `active` that rises little by little.
fn birth_volume(launch: Launch) -> float {
    let after = bind_step_fraction(launch, 1)
    let was_active = active_before(launch)
    let is_poured = after.is_supplied || after.stagger > 0 ||
        after.rank >= was_active && after.active - was_active < 0.25
    return is_poured ? 0 : after.volume > 0 ? after.volume / max(after.active, 1e-6) : -1
}

// The age that a waiting particle can have as the step ends. Births move through an emitter's
// ranks no faster than its stagger allows, and stop at the part that is active.
private fn age_allowed(setup: SimulationSetup, launch: Launch) {
    let after = bind_step_fraction(launch, 1)
    let since = fn(condition) => setup.dt * (1 - first_fraction(condition))
    var most = is_active(after) ? far_distance : (after.active - after.rank) * after.stagger
    let was_active = active_before(launch)
    if used(step_fraction, launch.active) && after.rank >= was_active && after.active > was_active {
        most =
            min(most, (was_active - after.rank) * after.stagger + since(launch.active > was_active))
        most = is_active(after) ? min(most, since(is_active(launch))) : most
    }
    return most
}

/// The seconds by which a living particle's life will be over when the step ends.
/// That is negative if it goes on.
fn time_past_due(setup: SimulationSetup, before: ParticleState) -> float {
    let lifetime = before.life_cycle.lifetime
    let age = advance_age(before, setup.dt).age
    return lifetime > 0 ? snap_to_step(setup, age - lifetime, lifetime) : -1
}

/// A particle as it is stored: with a supply, its status tells whether it is `expiring`.
fn mark_expiring(setup: SimulationSetup, body: ParticleState) -> ParticleState {
    if setup.supply == none {
        return body
    }
    var marked = body
    let is_last = time_past_due(with(setup, dt: setup.next_dt), body) >= 0
    marked.life_cycle.status += body.life_cycle.status == living && is_last ? expiring : 0
    return marked
}

private fn has_place(setup: SimulationSetup, body: ParticleState) {
    return bind_step_fraction(origin_of(setup, setup.step_emitters, body).launch.has_place, 1)
}

/// A particle as it is about to move.
record StepStart(
    body: ParticleState, // after any birth or expiry in this step
    span: float, // the seconds for which it moves: the step's, or what a birth leaves of them
)

/// Settles a particle's birth or expiry in this step, before it moves.
fn begin_step(
    setup: SimulationSetup,
    before: ParticleState,
    ticket: Ticket | none, // what the setup's `supply` has for it
) -> StepStart {
    if !setup.has_life_cycle {
        return StepStart(before, setup.dt)
    }
    let launch = origin_of(setup, setup.step_emitters, before).launch
    let after = bind_step_fraction(launch, 1)
    let older = advance_age(before, setup.dt)
    var body = older
    var span = setup.dt
    var is_due = false
    if setup.can_wait && before.life_cycle.status == waiting {
        // While a mask is empty, a stagger is held at its start.
        let allowed = after.has_place ? age_allowed(setup, launch) : -after.rank * after.stagger
        body = older.age <= allowed ? older : with_age(older, allowed)
        span = min(snap_to_step(setup, body.age, after.stagger), setup.dt)
        is_due = span >= 0 && can_be_born(after)
    } else if before.life_cycle.status == living {
        let lifetime = before.life_cycle.lifetime
        let past_due = time_past_due(setup, before)
        if past_due >= 0 {
            body.life_cycle.status = dead
            // Lives that are shorter than a step pass unseen.
            span = past_due < lifetime ? past_due : mod(past_due, lifetime)
            is_due = after.respawn && can_be_born(after)
        } else if before.age == 0 {
            body = with_age(before, 0)
            span += before.age_residue
        } else {
            body = before
        }
    }
    var fraction = max(1 - span * reciprocal(setup.dt), 0)
    let is_supplied = ticket != none && ticket.is_valid
    if ticket != none && is_supplied {
        is_due = true
        fraction = ticket.fraction
        span = (1 - fraction) * setup.dt
    }
    if is_due {
        body = respawn_body(setup, body, fraction, ticket == none ? 0 : ticket.inherited)
    }
    // A birth at a point that is not alive still takes a generation, so the id tries another next.
    if is_supplied && !surely(after.has_place) && !has_place(setup, body) {
        body = with_age(body, -1)
        body.life_cycle.status = dead
    }
    return StepStart(body, span)
}

/// Settles a particle's life cycle after its move: a kill, a rebirth, or a wait for one.
///
/// One that is killed is born again at once, but its moment is known too late to move it. So it
/// stays of age 0, and the next step owes it the rest.
fn end_step(setup: SimulationSetup, moved_body: ParticleState, result: Motion) -> ParticleState {
    if !setup.has_life_cycle {
        return moved_body
    }
    var body = moved_body
    let launch = bind_step_fraction(origin_of(setup, setup.step_emitters, body).launch, 1)
    if setup.can_kill && body.life_cycle.status == living && result.killed_at <= 1 {
        body.life_cycle.status = dead
        if launch.respawn && can_be_born(launch) {
            let owed = (1 - result.killed_at) * setup.dt
            body = with(respawn_body(setup, body, result.killed_at), age_residue: owed)
        }
    }
    let must_wait = body.life_cycle.status == dead ? launch.respawn : !is_active(launch)
    if setup.can_wait && must_wait && body.life_cycle.status != waiting {
        // One that is active has been dead until `respawn` was turned on, or has had no place.
        let ahead = is_active(launch) ? launch.rank : launch.rank - launch.active
        body = with_age(body, -ahead * launch.stagger)
        body.life_cycle.status = waiting
    }
    return body
}
