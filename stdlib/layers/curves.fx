// Curves through the knots of trails, and the particles of ropes.
//
// Span j runs from knot j to the next. Ages are counted in intervals: the first span grows from 0
// to 1 between samples, and the last is drawn as much shorter, so neither end of a trail jumps.

import std.core.intrinsics (as_data)
import std.sim.attribute (interpolate_attributes)
import std.sim.cloth (particle_between, weave_of)
import std.sim.particle (particle)
import std.sim.simulate (Particles)
import std.render.coverage (paint)
import std.render.layer (Layer, ParticleSource)
import std.render.primitives (primitive_index)
import std.render.segments (PolylineVertex, line_end, polyline_segments, segment_layer)
import std.layers.source (is_selected_in, particle_source)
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

// The point `u` of the way along a span of a rope, as `trail_point` gives it.
private fn rope_point(rope: Particles, span: int, u: float) {
    let shown = rope.shown
    let ends = [shown[span], shown[span + 1]]
    let chord = ends[1].position - ends[0].position
    let before = span > 0 ? (ends[1].position - shown[span - 1].position) / 2 : chord
    let after =
        span + 2 < len(shown) ? (shown[span + 2].position - ends[0].position) / 2 : chord
    let bend = (before - chord) * (1 - u) - (after - chord) * u
    let between = particle_between(rope, ends[0], ends[1], u)
    return record(
        particle: with(between, position: between.position + bend * ((1 - u) * u)),
        age: between.uv.x,
        is_drawn: true,
    )
}

// Curves to draw, each of which has as many spans.
private record Strands(
    source: ParticleSource,
    const count: int,
    const spans: int,
    point: function, // fn(strand, span, u): as `trail_point` gives it
    owner: function, // fn(strand, span): its index among the source's particles
)

private fn strands_of(subject: Trails | Particles) {
    if type_of(subject) == "Trails" {
        let point = fn(trail, span, u) => trail_point(subject, trail, span, u)
        let heads = subject.heads
        return Strands(particle_source(heads), heads.count, subject.samples, point, fn(i, _) => i)
    }
    let weave = weave_of(subject)
    require(
        weave != none && weave.triangles == none,
        "`curves` draws Trails or a `rope`, but this is another simulation",
        help: weave == none ? "write `curves(trails(...))`" : "`mesh` draws a cloth",
    )
    let source = particle_source(subject)
    let point = fn(_, span, u) => rope_point(subject, span, u)
    return Strands(source, 1, len(source.particles) - 1, point, fn(_, span) => span)
}

// A trail's `taper` and `fade`. They are data, as any that are given are.
private trail_loss = as_data((0.7, 1))

/// Draws trails, or a rope, as smooth lines. Trails break where a particle was born again or
/// wrapped.
///
/// Any number or colour but `pieces` may be an expression of `particle`, which is as it was at each
/// place along a trail. In `where:` it is as it is now. A rope's head is its first end, and it has
/// no `taper` or `fade` unless they are given.
///
/// Example: curves(trails(swarm), width: 2, color: #80d0ff, blend: .add)
fn curves(
    trails: Trails | Particles, // or a `rope`
    width: float = 1.2 in 0..unbounded, // at the head, in screen pixels
    taper: float | none = none in 0..1, // the share of that width that is lost at the tail: 0.7
    fade: float | none = none in 0..1, // the share of the opacity that is lost at the tail: 1
    color: color = #ffffff,
    opacity: float = 1 in 0..1,
    blend: .alpha | .add | .opaque, // as for `points`
    const pieces: int = 2 in 1..16, // straight lines from one sample to the next
) -> Layer {
    let strands = strands_of(trails)
    let source = strands.source
    let usual = type_of(trails) == "Trails" ? trail_loss : vec2(0)
    let lost = (taper == none ? usual.x : taper, fade == none ? usual.y : fade)
    let last = strands.spans * pieces
    let span_at = fn(nth) => min(div(nth, pieces), strands.spans - 1)
    let vertices = map((last + 1, strands.count), fn(at) {
        let span = span_at(at.x)
        let point = strands.point(at.y, span, (at.x - span * pieces) * (1 / pieces))
        let faded = paint(color, opacity, 1 - lost.y * point.age, blend)
        let end = line_end(particle.position, width * (1 - lost.x * point.age), faded)
        let is_selected = is_selected_in(source, strands.owner(at.y, span))
        let leads_on = point.is_drawn && at.x < last && is_selected
        return PolylineVertex(bind(end, particle, point.particle), leads_on)
    })
    let segments = polyline_segments(vertices, blend)
    let owner = strands.owner(div(primitive_index, last + 1), span_at(primitive_index))
    return segment_layer(segments, source.particles[owner].id, blend, 4, [source])
}
