// Where particles have been, and curves through those places.
//
// A trail's knots are its particle as it is shown, and then its samples, newest first. Span j runs
// from knot j to the next. Ages are counted in intervals: the first span grows from 0 to 1 between
// samples, and the last is drawn as much shorter, so neither end of a trail ever jumps.

import std.sim.attribute (interpolate_attributes, of)
import std.sim.particle (particle)
import std.sim.playback (index_by_id, shown_step)
import std.sim.selection (fraction)
import std.sim.simulate (Particles)
import std.sim.state (
    LifeCycle, ParticleState, SimulationSetup, life_cycle_of, living, setup_at, to_particle,
)
import std.render.coverage (paint)
import std.render.layer (Layer)
import std.render.segments (PolylineVertex, line_end, polyline_segments, segment_layer)
import std.layers.source (is_selected_in, owner_id, particle_source)

/// The recent past of some particles, for `curves` and `glyphs`.
record Trails(
    heads: array, // of Particle: each trail's, as it is shown
    latest: array, // their knots at the step that is shown
    past: array, // a row of knots for each trail, newest first
    const samples: int,
    lead: float, // the age of the newest sample, in intervals
    setup: SimulationSetup,
)

// What is kept of a particle. Knots are joined if their `run` is the same, and not negative.
private record Knot(
    position: vec3 = 0,
    velocity: vec3 = 0,
    age: float = 0,
    generation: int = 0,
    lifetime: float = 0,
    run: int = -1,
    attributes: list, // the value of each, as in a ParticleState
)

// A knot that is joined to none.
private fn no_knot(like: Knot) => Knot(attributes: like.attributes)

private fn knot_of(body: ParticleState) {
    let life_cycle = life_cycle_of(body)
    return Knot(
        position: body.position,
        velocity: body.velocity,
        age: body.age,
        generation: life_cycle.generation,
        lifetime: life_cycle.lifetime,
        run: life_cycle.status == living ? life_cycle.jumps : -1,
        attributes: body.attributes,
    )
}

// The ids that `fraction(part)` selects, and then `count`, which is no one's. There is room for
// four standard deviations more than are expected.
private fn traced_ids(const count: int, const part: float) {
    let expected = count * part
    let capacity = min(int(ceil(expected + 4 * sqrt(expected * (1 - part)))) + 2, count)
    return expand(map(count, fn(id) => bind(fraction(part), particle.id, id)), capacity).owners
}

// Each traced particle at one step.
private fn knots_at(particles: Particles, ids: array, stored: record) {
    let bodies = stored.particles
    let find = index_by_id(particles.setup, bodies)
    return map(len(ids), fn(i) {
        let knot = knot_of(bodies[find(ids[i])])
        return ids[i] < particles.count ? knot : no_knot(knot)
    })
}

/// Remembers where some of the particles have been, for `curves` and `glyphs` to draw. It draws
/// nothing itself. A trail lasts (samples - 1) * interval steps: by default about a second, at 60
/// steps a second. All the trails together hold at most 16,777,216 samples.
///
/// Example: curves(trails(swarm, fraction: 0.2, samples: 64))
fn trails(
    particles: Particles,
    const fraction: float = 0.1 in 0..1, // the share of the particles, as `fraction` selects them
    const samples: int = 32 in 2..1024, // the places that each trail keeps
    const interval: int = 2 in 1..1024, // steps of the simulation from one to the next
) -> Trails {
    let ids = traced_ids(particles.count, fraction)
    let size = float(len(ids)) * samples
    require(
        size <= 16_777_216,
        "trails hold at most 16777216 samples, but these have ",
        size,
        help: "lower `fraction` or `samples`",
    )
    // One more than is drawn, for the tangent at the tail.
    let rows = (samples + 1, len(ids))
    let past = history(
        particles.state,
        fn(bodies) {
            let fresh = knots_at(particles, ids, bodies)
            return map(rows, fn(at) => at.x == 0 ? fresh[at.y] : no_knot(fresh[at.y]))
        },
        fn(before, bodies, step) {
            let fresh = knots_at(particles, ids, bodies)
            let shift = int(step % interval == 0)
            return map(rows, fn(at) => at.x < shift ? fresh[at.y] : before[at.x - shift, at.y])
        },
        memory: (samples + 1) * interval,
    )
    // A frame lies after the step before its own, so that step's samples are all behind the head.
    let at = shown_step(particles.setup)
    let newest = div(max(at.step - 1, 0), interval) * interval
    return Trails(
        heads: map(len(ids), fn(i) => particles.shown[ids[i]]),
        latest: knots_at(particles, ids, at_step(particles.state, at.step).now),
        past: at_step(past, at.step).before,
        samples: samples,
        lead: (at.step - at.back - newest) / interval,
        setup: setup_at(particles.setup, at.step),
    )
}

private fn knot_at(trails: Trails, trail: int, knot: int) {
    let head = trails.heads[trail]
    let shown = with(
        trails.latest[trail],
        position: head.position,
        velocity: head.velocity,
        age: head.age,
        attributes: [for change in trails.setup.updates: of(head, change.value)],
    )
    return knot <= 0 ? shown : trails.past[knot - 1, trail]
}

private fn knot_age(trails: Trails, knot: int) => max(trails.lead + (knot - 1), 0)

private fn are_joined(a: Knot, b: Knot) => a.run >= 0 && a.run == b.run

// The point `u` of the way along a span, as `record(particle, age, is_drawn)`, where `age` runs
// from 0 at the head to 1 at the tail. A knot's tangent is the slope between its neighbours, which
// for even spans is Catmull-Rom's; at a break, the knot stands in for the one that is missing.
private fn trail_point(trails: Trails, trail: int, span: int, u: float) {
    let knots = [for k in 0..4: knot_at(trails, trail, span + k - 1)]
    let ages = [for k in 0..4: knot_age(trails, span + k - 1)]
    let duration = ages[2] - ages[1]
    let share = fn(whole) => duration / max(whole, 1e-9)
    let chord = knots[2].position - knots[1].position
    let tangents = [
        for k in 0..2: !are_joined(knots[2 * k], knots[2 * k + 1]) ? chord :
            (knots[k + 2].position - knots[k].position) * share(ages[k + 2] - ages[k])
    ]
    let t = span == trails.samples - 1 ? u * (1 - trails.lead) : u
    let bend = (tangents[0] - chord) * (1 - t) - (tangents[1] - chord) * t
    let own = knots[1]
    let velocity = mix(own.velocity, knots[2].velocity, t)
    let head = trails.heads[trail]
    let body = ParticleState(
        position: own.position + (chord + bend * (1 - t)) * t,
        velocity: velocity,
        forward: normalize(velocity),
        age: mix(own.age, knots[2].age, t),
        id: head.id,
        life_cycle: LifeCycle(lifetime: own.lifetime, generation: own.generation),
        attributes: interpolate_attributes(own.attributes, knots[2].attributes, t),
    )
    return record(
        particle: with(to_particle(trails.setup, body), neighbors: head.neighbors),
        age: (ages[1] + duration * t) * (1 / (trails.samples - 1)),
        is_drawn: are_joined(own, knots[2]),
    )
}

/// An array of each trail's particle, as it was at the far end of the trail. It costs one pass,
/// which reads every sample.
fn trail_tails(trails: Trails) -> array {
    return map(len(trails.heads), fn(trail) {
        var last = -1
        for span in range(0, trails.samples) {
            if are_joined(knot_at(trails, trail, span), knot_at(trails, trail, span + 1)) {
                last = span
            }
        }
        return last < 0 ? trails.heads[trail] : trail_point(trails, trail, last, 1).particle
    })
}

/// Draws trails as smooth lines. They break where a particle was born again or wrapped.
///
/// Any number or colour but `pieces` may be an expression of `particle`, which is as it was at each
/// place along the trail. In `where:` it is as it is now.
///
/// Example: curves(trails(swarm), width: 2, color: #80d0ff, blend: .add)
fn curves(
    trails: Trails,
    width: float = 1.2 in 0..unbounded, // at the head, in screen pixels
    taper: float = 0.7 in 0..1, // the share of that width that is lost at the tail
    fade: float = 1 in 0..1, // the share of the opacity that is lost at the tail
    color: color = #ffffff,
    opacity: float = 1 in 0..1,
    blend: .alpha | .add | .opaque, // as for `points`
    const pieces: int = 2 in 1..16, // straight lines from one sample to the next
) -> Layer {
    let source = particle_source(trails.heads, trails.setup)
    let last = trails.samples * pieces
    let vertices = map((last + 1, len(trails.heads)), fn(at) {
        let span = min(div(at.x, pieces), trails.samples - 1)
        let point = trail_point(trails, at.y, span, (at.x - span * pieces) * (1 / pieces))
        let faded = paint(color, opacity, 1 - fade * point.age, blend)
        let end = line_end(particle.position, width * (1 - taper * point.age), faded)
        let leads_on = point.is_drawn && at.x < last && is_selected_in(source, at.y)
        return PolylineVertex(bind(end, particle, point.particle), leads_on)
    })
    let segments = polyline_segments(vertices, blend)
    return segment_layer(segments, owner_id(source, last + 1), blend, 4, [source])
}
