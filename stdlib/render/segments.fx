// Straight lines between points in space, alone and joined end to end.
//
// Two that are joined are cut along the same line through their joint, which halves its angle. Each
// pixel there belongs to just one of them, so there is no gap and nothing is blended twice.

import std.render.coverage (
    ScreenPrimitive, coverage_layer, defocus, is_visible_paint, stroke_coverage, touches_strip,
)
import std.render.layer (Layer, ParticleSource)
import std.render.primitives (Footprint, footprint_between, raster_place, primitive_index)
import std.render.view (in_view, near_plane, pixel_scale, resolution, view)

/// An end of a line, as `line_end` makes it.
record LineEnd(
    at: vec3 = 0, // in view space
    width: float = 0, // in picture pixels
    paint: vec4 = 0, // premultiplied
)

/// An end of a line, for `segment`. The width and the paint blend from one end to the other.
///
/// Example: segments.line_end(particle.position, width: 2, paint: (1, 0.5, 0.2, 1))
fn line_end(
    position: vec3, // in the layer's space
    width: float, // in screen pixels
    paint: vec4, // premultiplied: see `paint`, in std.render.coverage
) -> LineEnd {
    return LineEnd(in_view(position), clamp(width * pixel_scale(), 0, 4096), paint)
}

/// A line as it lies in the picture, which `segment` makes. Each vec3 is a plane over the pixels,
/// whose value is dot(plane, (x, y, 1)).
record Segment(
    footprint: Footprint = Footprint(),
    across: vec3 = 0, // the signed distance from the line
    reach: float = 0, // of anything that it draws, from the line
    along: vec3 = 0, // 0 at its start and 1 at its end
    past_start: vec3 = 0, // each rises from 0 to 1 over the cut at that end
    past_end: vec3 = 0,
    width: vec2 = 0, // at its start, and the change from there to its end
    inverse_depth: vec2 = 0,
    paint: vec4 = 0,
    paint_change: vec4 = 0,
)

// In pixels. The direction of a shorter line is mostly rounding.
private shortest_segment = 0.01

// The cosine of the sharpest turn that is joined. Past it a line doubles back over itself.
private sharpest_joint = -0.5

// So steep that a cut is a step.
private joint_steepness = 1 << 24

// The direction in the picture from a to b, even if one is behind the eye; 0 if they coincide.
private fn screen_direction(a: vec3, b: vec3) {
    let span = (b.xy - a.xy) * a.z - a.xy * (b.z - a.z)
    let size = length(span)
    return size > shortest_segment * abs(a.z * b.z) + 1e-18 ? span * (1 / size) : 0
}

// How far a point is inside the near plane, and inside each side of the picture and a margin.
private fn clearances(at: vec3, margin: float) {
    let half = (resolution / 2 + margin) * at.z
    return [at.z - near_plane, half.x - at.x, half.x + at.x, half.y - at.y, half.y + at.y]
}

// The fractions of the way from a to b between which the line is in view. The sides keep pixel
// coordinates small: at the near plane they would be too large for floats to place a line.
private fn part_in_view(a: vec3, b: vec3, margin: float) {
    let from = clearances(a, margin)
    let to = clearances(b, margin)
    var part = vec2(0, 1)
    for side in 0..len(from) {
        if from[side] < 0 || to[side] < 0 {
            let t = from[side] < 0 && to[side] < 0 ? 1 : from[side] / (from[side] - to[side])
            part = from[side] < 0 ? (max(part.x, t), part.y) : (part.x, min(part.y, t))
        }
    }
    return part
}

// An end that is not clipped keeps its bits, so both segments at a joint find the same place.
private fn end_between(a: LineEnd, b: LineEnd, t: float) {
    let at = mix(a.at, b.at, t)
    let depth = max(at.z, near_plane)
    return record(
        at: resolution / 2 + at.xy * (1 / depth),
        depth: depth,
        width: mix(a.width, b.width, t),
        paint: mix(a.paint, b.paint, t),
    )
}

private fn ramp_through(at: vec2, slope: vec2, value: float) => vec3(slope, value - dot(at, slope))

private fn ramp_at_pixel(ramp: vec3) => ramp.x * raster_place.x + (ramp.y * raster_place.y + ramp.z)

// The cut at an end of a segment that runs along `own`, where `other` is the direction of the one
// joined there, or 0. `corner` bounds how many half widths the corners lie from that end.
private fn cut_at(at: vec2, own: vec2, other: vec2) {
    let turn = dot(own, other)
    if any(other != 0) && turn > sharpest_joint {
        let ramp = ramp_through(at, (own + other) * joint_steepness, 0)
        return record(ramp: ramp, corner: 1 + (1 - turn) * (2 / 3))
    }
    return record(ramp: ramp_through(at, own, 0.5), corner: 1.0)
}

private fn defocus_end(end: LineEnd, blend: enum) {
    let lens = defocus(end.width / 2, 1 / max(end.at.z, near_plane), blend)
    return view.aperture == 0 ? end : LineEnd(end.at, 2 * lens.radius, end.paint * lens.share)
}

/// A straight line between two ends, clipped to the view. Store some in an array, and draw that
/// with `segment_layer`.
fn segment(
    from: LineEnd,
    to: LineEnd,
    is_drawn: bool, // false leaves it out
    blend: .alpha | .add | .opaque,
    before: vec2 = 0, // the direction in the picture of one that is joined to its start
    after: vec2 = 0, // and to its end
) -> Segment {
    let a = defocus_end(from, blend)
    let b = defocus_end(to, blend)
    let widest = max(a.width, b.width)
    let has_paint = is_visible_paint(a.paint, blend) || is_visible_paint(b.paint, blend)
    if !is_drawn || widest <= 0 || !has_paint {
        return Segment()
    }
    let reach = 0.5 * max(widest, 1) + 0.5
    let part = part_in_view(a.at, b.at, 2 * reach + 1)
    let direction = screen_direction(a.at, b.at)
    if part.x >= part.y || all(direction == 0) {
        return Segment()
    }
    let start = end_between(a, b, part.x)
    let end = end_between(a, b, part.y)
    let first = cut_at(start.at, direction, part.x == 0 ? before : 0)
    let last = cut_at(end.at, direction, part.y == 1 ? after : 0)
    let margin = reach * max(first.corner, last.corner) + 0.125
    let length = max(dot(end.at - start.at, direction), shortest_segment)
    let low = min(start.at, end.at) - margin
    let high = max(start.at, end.at) + margin
    return Segment(
        footprint: footprint_between(low, high, 0.5 * (start.depth + end.depth), true),
        across: ramp_through(start.at, (-direction.y, direction.x), 0),
        reach: reach,
        along: ramp_through(start.at, direction * (1 / length), 0),
        past_start: first.ramp,
        past_end: last.ramp,
        width: (start.width, end.width - start.width),
        inverse_depth: (1 / start.depth, 1 / end.depth - 1 / start.depth),
        paint: start.paint,
        paint_change: end.paint - start.paint,
    )
}

/// A layer that draws an array of segments. It costs what `coverage_layer` does.
fn segment_layer(
    segments: array, // of Segment
    item: int, // a particle's id, for the id AOV; an expression of `primitive_index`
    blend: .alpha | .add | .opaque, // the one that the segments were given
    const tiles: float, // the 16-pixel tiles that one touches, on average; too few is only slow
    sources: [ParticleSource], // those that its particles come from, if any
) -> Layer {
    let own = segments[primitive_index]
    let distance = abs(ramp_at_pixel(own.across))
    let t = clamp(ramp_at_pixel(own.along))
    let within = clamp(ramp_at_pixel(own.past_start)) - clamp(ramp_at_pixel(own.past_end))
    let stroke = stroke_coverage(distance, own.width.x + own.width.y * t, blend)
    let primitive = ScreenPrimitive(
        footprint: own.footprint,
        paint: own.paint + own.paint_change * t,
        coverage: stroke * (blend == .opaque ? float(within >= 0.5) : max(within, 0)),
        inverse_depth: own.inverse_depth.x + own.inverse_depth.y * t,
        touches: touches_strip(distance, own.across.xy, own.reach),
    )
    return with(coverage_layer(len(segments), primitive, item, blend, tiles), sources: sources)
}

/// A vertex of a polyline.
record PolylineVertex(
    end: LineEnd = LineEnd(),
    leads_on: bool = false, // whether it is joined to the next one in its array
)

/// An array of segments with mitred joints, from one of PolylineVertex. It costs one pass.
fn polyline_segments(vertices: array, blend: .alpha | .add | .opaque) -> array {
    let direction = fn(i) {
        return vertices[i].leads_on ?
                screen_direction(vertices[i].end.at, vertices[i + 1].end.at) :
            0
    }
    return map(len(vertices), fn(i) {
        let own = vertices[i]
        let next = vertices[i + 1]
        return segment(
            own.end,
            next.end,
            own.leads_on,
            blend,
            direction(i - 1),
            direction(i + 1),
        )
    })
}
