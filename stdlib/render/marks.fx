// What points, lines and glyphs have in common: paint, and edges that can be blended or opaque.

import std.render.aov (Aov)
import std.render.layer (Layer)
import std.render.lens (circle_of_confusion)
import std.render.primitives (BlendedPrimitives, Footprint, OpaquePrimitives, pixel_reach)
import std.render.view (pixel_scale, view)

/// Premultiplied. `strength` is what fading leaves, and darkens what cannot be seen through.
fn paint(color: color, opacity: float, strength: float, blend: enum) {
    let alpha = (blend == .opaque ? 1 : clamp(color.a * opacity)) * clamp(strength)
    return vec4(color.rgb * alpha, blend == .alpha ? alpha : 0)
}

fn is_visible_paint(paint: vec4, blend: enum) => blend == .opaque || any(paint != 0)

/// What is left of a mark at some depth. It fades from half the distance of what the camera looks
/// at to one and a half times that.
fn distance_fade(depth: float, fade: float) {
    return surely(fade == 0) ? 1 :
        1 - fade * clamp(depth * (1 / max(view.distance, 1e-20)) - 0.5)
}

/// Picture pixels to a unit of size, at a place that was `project`.
fn size_scale(space: enum, seen) => space == .world ? seen.scale : pixel_scale()

/// Gives `record(radius, share)`: how far the lens spreads a blended mark of some radius, and its
/// own share of that. What is opaque is blurred later, in the picture.
fn defocus(radius: float, inverse_depth: float, blend: enum) {
    if blend == .opaque || view.aperture == 0 {
        return record(radius: radius, share: 1.0)
    }
    let spread = length((radius, circle_of_confusion(inverse_depth, view)))
    return record(radius: spread, share: spread > 0 ? radius / spread : 1)
}

/// How much of a pixel is covered, if its centre is `inside` an edge by so many pixels. An opaque
/// mark is tested at several samples instead, each of which is in or out.
fn edge_coverage(inside: float, blend: enum) {
    return blend == .opaque ? float(inside > 0) : clamp(inside + 0.5)
}

/// The same for a line. One under a pixel wide is drawn that wide and fainter, to keep its energy.
fn stroke_coverage(distance: float, width: float, blend: enum) {
    if blend == .opaque {
        return edge_coverage(0.5 * width - distance, blend)
    }
    return edge_coverage(0.5 * max(width, 1) - distance, blend) * min(width, 1)
}

/// Expressions of `primitive_index` and `pixel`, as in a BlendedPrimitives.
record ScreenPrimitive(
    footprint: Footprint,
    paint: vec4,
    coverage: float,
    inverse_depth: float,
    touches: bool = true,
    normal: vec3 = -view.forward,
)

/// Whether a block of pixels comes within `reach` of a line, where `distance` is that of its
/// middle, and `slope` how that changes from pixel to pixel.
fn touches_strip(distance: float, slope: vec2, reach: float) {
    return abs(distance) <= reach + dot(abs(slope), pixel_reach)
}

/// `item` is the id of a mark's particle.
fn coverage_layer(
    const count: int,
    mark: ScreenPrimitive,
    item: int,
    blend: enum,
    const tiles: float = 4,
) {
    let box = mark.footprint
    let aov = Aov(normal: mark.normal, item: item)
    if blend == .opaque {
        let inverse_depth = mark.coverage > 0 ? mark.inverse_depth : 0
        let solid = OpaquePrimitives(
            count,
            box,
            mark.paint.rgb,
            inverse_depth,
            mark.touches,
            tiles,
            aov: aov,
        )
        return Layer(solids: solid)
    }
    let covered = mark.paint * mark.coverage
    let fragment = blend == .add ? vec4(covered.rgb, 0) : covered
    return Layer(
        batches: BlendedPrimitives(
            count,
            box,
            fragment,
            mark.inverse_depth,
            mark.touches,
            tiles,
            aov,
        ),
    )
}
