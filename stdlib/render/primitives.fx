// What layers draw: batches of primitives, each of which knows how it covers a pixel.
//
// A batch is one expression of `primitive_index` and `raster_place`, which the rasteriser evaluates
// for each primitive near each pixel. So store in an array whatever is the same for all of a
// primitive's pixels. Batches that differ only in values and arrays share code: see batches.fx.

import std.core.list (branch_by_range)
import std.core.srgb (decode_srgb_byte_fast, srgb_level)
import std.render.aov (Aov)
import std.render.material (Material)
import std.render.region (frame_pixel, pixel_index)
import std.render.view (resolution, showing)

/// The place being drawn, in picture pixels from the whole picture's top left. It is a pixel's
/// centre, such as (0.5, 0.5), or one of its four samples.
raster_place = signal(vec2(0), hint: "it has a value in the primitives of a layer")

/// The centre of the pixel that `raster_place` is in.
pixel_center = signal(vec2(0), hint: "it has a value in the primitives of a layer")

/// The offset of `raster_place` from `pixel_center`, which is the same for all pixels.
sample_offset = signal(vec2(0), hint: "it has a value in the primitives of a layer")

/// Half the size of a block of pixels about `raster_place`, in a primitive's `touches`.
pixel_reach = signal(vec2(0), hint: "it has a value in the primitives of a layer")

/// The number of the primitive being drawn, from 0 within its batch.
primitive_index = signal(0, hint: "it has a value in the primitives of a layer")

/// The four samples of a pixel, from its centre. They are a rotated grid, so that edges near the
/// horizontal and the vertical get four steps.
sample_offsets = [(-0.125, -0.375), (0.375, -0.125), (-0.375, 0.125), (0.125, 0.375)]

/// The greatest of the inverse depths at a pixel's samples.
fn nearest_of(samples: vec4) -> float => max(max(samples.x, samples.y), max(samples.z, samples.w))

/// An expression of `primitive_index` and `raster_place`, for one primitive at one place.
fn bind_pixel(
    value,
    index: int, // the primitive's number in its batch
    at: ivec2, // a pixel of the region
    offset: vec2 = 0, // from that pixel's centre
) {
    let corner = vec2(frame_pixel(at))
    let places = [corner + (offset + 0.5), corner + 0.5, offset]
    return bind(
        value,
        [primitive_index, [raster_place, pixel_center, sample_offset]],
        [index, places],
    )
}

/// The rectangle of pixels that a primitive may cover. `footprint` makes one, and the default is
/// empty.
record Footprint(
    columns: int = 0, // the first in the low 16 bits, and one past the last in the high 16
    rows: int = 0, // packed as the columns are
    depth: float = 0, // blended primitives are drawn from the greatest to the least
)

/// The top left pixel of a footprint.
fn first_pixel(box: Footprint) -> ivec2 => ivec2(box.columns, box.rows) & 65535

/// The bottom right pixel of a footprint.
fn last_pixel(box: Footprint) -> ivec2 => (ivec2(box.columns, box.rows) >> 16) - 1

/// The footprint of a primitive that lies between two corners, in picture pixels. The rest is as
/// for `footprint`.
fn footprint_between(low: vec2, high: vec2, depth: float, is_drawn: bool) -> Footprint {
    let from = max(ivec2(ceil(low - 0.5)), 0)
    let to = min(ivec2(floor(high + 0.5)), resolution)
    let spans = showing && is_drawn && all(from < to) ? from | (to << 16) : 0
    return Footprint(spans.x, spans.y, depth)
}

/// The pixels that a primitive may cover: those whose centres are within `reach` of `center`. It is
/// cut to the picture, and is empty while the layer is turned off.
///
/// Example: primitives.footprint((320, 180), reach: 12.5, depth: 100, is_drawn: particle.alive)
fn footprint(
    center: vec2, // in picture pixels
    reach: vec2, // to each side, and up and down, in picture pixels; add 1 for a smooth edge
    depth: float, // by which blended primitives are sorted
    is_drawn: bool, // false leaves it out, as for one that is dead or nearer than `near_plane`
) -> Footprint {
    return footprint_between(center - reach, center + reach, depth, is_drawn)
}

/// A batch of primitives that are blended from far to near. Each field is an expression of
/// `primitive_index`, and all but the footprint may be of `raster_place` too.
record BlendedPrimitives(
    const count: int,
    footprint: Footprint, // outside it the fragment must be 0
    fragment: vec4, // premultiplied; light that only adds has no alpha
    inverse_depth: float, // 1 / depth, to be tested against what is opaque
    touches: bool = true, // false for a block of `pixel_reach` where the fragment is surely 0
    const tiles: float = 4, // room in the lists of 16-pixel tiles for each, on average
    aov: Aov = Aov(), // its normal and item
    depth_fade: float = 0, // from `depth_fade`, if it fades into what is opaque; 0 cuts it off
)

/// The `depth_fade` of a primitive that is a cloud of some thickness about its depth. What is
/// opaque hides the share of the cloud that lies behind it, so half where the two meet.
fn depth_fade(
    depth: float,
    thickness: float, // as a share of that depth; over 1 counts as 1
) -> float => thickness > 0 ? depth / clamp(thickness, 1e-6, 1) : 0

/// What is nearest at one sample of a pixel.
record Sample(
    inverse_depth: float = 0,
    shown: int = -1, // a primitive's number, or its colour from `pack_color`, or -1 for nothing
)

/// The nearer of two samples, or `old` in a tie.
fn nearer_sample(old: Sample, new: Sample) -> Sample {
    let shown = new.inverse_depth > old.inverse_depth ? new.shown : old.shown
    return Sample(max(new.inverse_depth, old.inverse_depth), shown)
}

/// What makes opaque primitives point splats, which need no tile lists: see std.render.splats.
record Splat(
    center: vec2, // in picture pixels; an expression of `primitive_index`
    width: float, // of the widest, in picture pixels
    count: int, // only the first so many are drawn
)

/// A batch of opaque primitives, of which each sample of a pixel shows the nearest. Each field is
/// an expression of `primitive_index`, and all but the footprint and `flat` may be of
/// `raster_place` too.
record OpaquePrimitives(
    const count: int,
    footprint: Footprint,
    material: Material, // taken at the pixel's centre, which may lie outside the primitive
    inverse_depth: float, // 1 / depth at each of four samples; not positive where it is absent
    touches: bool = true, // false for a block of `pixel_reach` where it is surely absent
    const tiles: float = 4, // room in the lists of 16-pixel tiles for each, on average
    flat: int = 0, // from `pack_color` for one that is too small to shade by the pixel, or 0
    resolved: [Sample] = [], // if it needs no tiles: the nearest at each sample of `pixel_index`
    aov: Aov = Aov(), // its normal and item
    splat: Splat | none = none,
    rank: int = 0, // the lower wins a tie, and then the earlier; under 65,536
)

/// The AOV at `pixel_index` of primitive `i` of some batches, or of none for -1.
fn primitive_aov(
    batches: [BlendedPrimitives | OpaquePrimitives],
    i: int,
    inverse_depth: function, // fn(batch): that of its primitive
) -> Aov {
    if len(batches) == 0 {
        return Aov()
    }
    let found = branch_by_range([for batch in batches: batch.count], i, fn(k, index) {
        let aov = with(batches[k].aov, inverse_depth: inverse_depth(batches[k]))
        return bind_pixel(aov, index, pixel_index)
    })
    return i >= 0 ? found : Aov()
}

/// A linear colour in an int that is under -1, at ten bits a channel. Up to white they are halves
/// of sRGB levels, so that a colour keeps its bytes, and from there to 4 they follow its root.
fn pack_color(color: vec3) -> int {
    let beyond = sqrt(clamp(color, 1, 4)) - 1
    let bits = ivec3(2 * srgb_level(color) + 512 * beyond + 0.5)
    return int(0x80000000) | bits.x | (bits.y << 10) | (bits.z << 20)
}

/// The linear colour that `pack_color` packed.
fn unpack_color(flat: int) -> vec3 {
    let bits = vec3(ivec3(flat, flat >> 10, flat >> 20) & 1023)
    let root = 1 + max(bits - 510, 0) * (1 / 512)
    return decode_srgb_byte_fast(min(bits, 510) * 0.5) * (root * root)
}

/// An opaque picture with depth, as expressions of `pixel_index`.
record DepthLayer(
    inverse_depth: vec4, // 1 / depth at each of a pixel's samples; 0 where there is nothing
    color: vec3, // linear
    aov: Aov,
)
