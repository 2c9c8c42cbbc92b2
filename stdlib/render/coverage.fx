// Point and line primitives: their paint, and how much of a pixel they cover.
//
// A layer says how a primitive covers a pixel once, and `coverage_layer` makes it blended or
// opaque.

import std.render.aov (Aov)
import std.render.layer (Layer)
import std.render.lens (circle_of_confusion)
import std.render.material (Material, light_material)
import std.render.primitives (BlendedPrimitives, Footprint, OpaquePrimitives, pixel_reach)
import std.render.view (Projection, pixel_scale, view)

/// A colour as a primitive lays it down, premultiplied. It has an alpha only with .alpha. With
/// .opaque opacity is ignored, and `strength` darkens it.
///
/// Example: coverage.paint(#ffffff, opacity: 0.5, blend: .add) // is (0.5, 0.5, 0.5, 0)
fn paint(
    color: color,
    opacity: float = 1, // times the colour's own
    strength: float = 1, // what fading leaves of it, from 0 to 1
    blend: .alpha | .add | .opaque,
) -> vec4 {
    let alpha = (blend == .opaque ? 1 : clamp(color.a * opacity)) * clamp(strength)
    return vec4(color.rgb * alpha, blend == .alpha ? alpha : 0)
}

/// Whether a `paint` can change a pixel.
fn is_visible_paint(paint: vec4, blend: .alpha | .add | .opaque) -> bool =>
    blend == .opaque || any(paint != 0)

/// The share of a primitive that is left at a depth: 1 - fade * clamp(depth / D - 0.5). D is the
/// distance from the camera to its target.
fn distance_fade(depth: float, fade: float) -> float {
    return surely(fade == 0) ? 1 :
        1 - fade * clamp(depth * (1 / max(view.distance, 1e-20)) - 0.5)
}

/// The picture pixels in one unit of a size, at a place that was projected.
fn size_scale(
    space: .screen | .world, // the size is in screen pixels, or in the layer's units
    seen: Projection,
) -> float => space == .world ? seen.scale : pixel_scale()

/// How the lens spreads a blended primitive, as `record(radius, share)`. That is its radius once
/// blurred, in picture pixels, and the share of that which is its own. What is opaque is left
/// alone, and blurred later in the picture.
fn defocus(radius: float, inverse_depth: float, blend: .alpha | .add | .opaque) {
    if blend == .opaque || view.aperture == 0 {
        return record(radius: radius, share: 1.0)
    }
    let spread = length((radius, circle_of_confusion(inverse_depth, view)))
    return record(radius: spread, share: spread > 0 ? radius / spread : 1)
}

/// How much of a pixel a shape covers, from 0 to 1, given the distance to its edge. An opaque
/// primitive is tested at four samples instead, each of which is in or out.
///
/// Example: coverage.edge_coverage(0.25, .alpha) // is 0.75
fn edge_coverage(
    inside: float, // how far `raster_place` is inside the edge, in picture pixels; under 0 outside
    blend: .alpha | .add | .opaque,
) -> float {
    return blend == .opaque ? float(inside > 0) : clamp(inside + 0.5)
}

/// How much of a pixel a line covers, from 0 to 1, given the distance to its middle. A blended line
/// under a pixel wide is drawn a pixel wide and fainter, to keep its light. So it reaches
/// max(width, 1) / 2 + 0.5 pixels from its middle.
///
/// Example: coverage.stroke_coverage(1.25, 2, .alpha) // is 0.25
fn stroke_coverage(
    distance: float, // of `raster_place` from its middle, in picture pixels; not negative
    width: float, // in picture pixels
    blend: .alpha | .add | .opaque,
) -> float {
    if blend == .opaque {
        return edge_coverage(0.5 * width - distance, blend)
    }
    return edge_coverage(0.5 * max(width, 1) - distance, blend) * min(width, 1)
}

/// A point or line primitive, for `coverage_layer`. Each field is an expression of
/// `primitive_index`, and all but the footprint may be of `raster_place` too.
record ScreenPrimitive(
    footprint: Footprint, // the pixels that it may cover: see `footprint`
    paint: vec4, // premultiplied: see `paint`
    coverage: float, // of `raster_place`, from 0 to 1: see `edge_coverage` and `stroke_coverage`
    inverse_depth: float, // 1 / depth, to be tested against what is opaque
    touches: bool = true, // for speed, false where it misses a block: see `touches_strip`
    normal: vec3 = -view.forward, // in the world, for the lights and the normal AOV
    is_lit: bool = false, // whether its paint takes the shot's lights and shadows
    position: vec3 = 0, // in the world, if it is lit
    depth_fade: float = 0, // as in BlendedPrimitives
)

/// Whether the block of `pixel_reach` about `raster_place` comes within `reach` of a line.
fn touches_strip(
    distance: float, // of `raster_place` from the line
    slope: vec2, // how that changes from one pixel to the next
    reach: float,
) -> bool {
    return abs(distance) <= reach + dot(abs(slope), pixel_reach)
}

/// A layer of `count` point or line primitives, blended or opaque. A particle layer then adds its
/// source, by `with(layer, sources: source)`. The rasteriser sorts the primitives by depth, bins
/// them into tiles, and evaluates each at the pixels near its footprint.
fn coverage_layer(
    const count: int,
    primitive: ScreenPrimitive, // number `primitive_index`, from 0 to count - 1
    item: int, // its particle's id, for the id AOV (see `owner_id`); or 0
    blend: .alpha | .add | .opaque, // the one that its paint and coverage were given
    const tiles: float = 4, // the 16-pixel tiles that one touches, on average; too few is only slow
) -> Layer {
    let box = primitive.footprint
    let aov = Aov(normal: primitive.normal, item: item)
    let material =
        Material(primitive.paint.rgb, primitive.is_lit, primitive.position, primitive.normal)
    if blend == .opaque {
        let inverse_depth = primitive.coverage > 0 ? primitive.inverse_depth : 0
        let solid = OpaquePrimitives(
            count,
            box,
            material,
            inverse_depth,
            primitive.touches,
            tiles,
            aov: aov,
        )
        return Layer(solids: solid)
    }
    let covered = vec4(light_material(material), primitive.paint.a) * primitive.coverage
    let fragment = blend == .add ? vec4(covered.rgb, 0) : covered
    return Layer(
        batches: BlendedPrimitives(
            count,
            box,
            fragment,
            primitive.inverse_depth,
            primitive.touches,
            tiles,
            aov,
            primitive.depth_fade,
        ),
    )
}
