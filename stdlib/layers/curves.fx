// Curves through the knots of trails.
//
// Span j runs from knot j to the next. Ages are counted in intervals: the first span grows from 0
// to 1 between samples, and the last is drawn as much shorter, so neither end of a trail jumps.

import std.sim.attribute (interpolate_attributes)
import std.sim.particle (particle)
import std.render.coverage (paint)
import std.render.layer (Layer)
import std.render.segments (PolylineVertex, line_end, polyline_segments, segment_layer)
import std.layers.source (is_selected_in, owner_id, particle_source)
import std.layers.trails (Knot, Trails)

private fn knot_at(trails: Trails, trail: int, knot: int) {
    return knot <= 0 ? trails.latest[trail] : trails.past[knot - 1, trail]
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
    let between = with(
        own,
        position: own.position + (chord + bend * (1 - t)) * t,
        velocity: mix(own.velocity, knots[2].velocity, t),
        age: mix(own.age, knots[2].age, t),
        attributes: interpolate_attributes(own.attributes, knots[2].attributes, t),
    )
    return record(
        particle: trails.particle_at(trails.heads.shown[trail], between),
        age: (ages[1] + duration * t) * (1 / (trails.samples - 1)),
        is_drawn: are_joined(own, knots[2]),
    )
}

/// An array of each trail's particle, as it was at the far end of the trail. It costs one pass,
/// which reads every sample.
fn trail_tails(trails: Trails) -> array {
    return map(trails.heads.count, fn(trail) {
        var last = -1
        for span in range(0, trails.samples) {
            if are_joined(knot_at(trails, trail, span), knot_at(trails, trail, span + 1)) {
                last = span
            }
        }
        return last < 0 ? trails.heads.shown[trail] :
            trail_point(trails, trail, last, 1).particle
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
    let source = particle_source(trails.heads)
    let last = trails.samples * pieces
    let vertices = map((last + 1, trails.heads.count), fn(at) {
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
