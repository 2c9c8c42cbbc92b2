// How the shaders among some flat elements are drawn.

import std.core.pixel (PixelGrid, bind_fragment)
import std.core.rows (isolated)
import std.render.draw_items (DrawItem, box_coverage, is_in_box, to_item_space)
import std.render.flat (FlatElement)
import std.render.region (frame_pixel, region_size)
import std.render.view (resolution)

private fn item_grid(item: DrawItem) {
    let scale = item.grain / max(item.texels, 1e-30)
    return PixelGrid(
        item.texels,
        across: (item.across.x, item.down.x) * scale,
        down: (item.across.y, item.down.y) * scale,
        corner: to_item_space(item, 0) * scale + 0.5,
        width: sqrt(item.grain.x * item.grain.y),
    )
}

// Whether its edges lie between pixels, so that it covers each wholly or not at all.
private fn is_pixel_aligned(item: DrawItem) {
    let corners = vec4(item.origin - item.reach, item.origin + item.reach)
    return item.radius == 0 && item.across == (1, 0) &&
        all(abs(corners - round(corners)) < 1 / 1024)
}

private fn fills_frame(item: DrawItem) {
    return is_pixel_aligned(item) && item.color == 1 && all(item.origin - item.reach < 0.5) &&
        all(item.origin + item.reach > resolution - 0.5)
}

/// The premultiplied light of a shader at a pixel of the frame, within its draw item's bounds.
/// Nothing that it samples is made while it is hidden.
fn shade_shader(flat: FlatElement, item: DrawItem, at: ivec2) -> vec4 {
    let own = to_item_space(item, vec2(at) + 0.5)
    let coverage = is_pixel_aligned(item) ? float(all(abs(own) < item.reach)) :
        box_coverage(own, item.reach, item.radius)
    let light = bind_fragment(flat.content.light, item_grid(item), at)
    return flat.color.a > 0 ? (fills_frame(item) ? light : light * item.color * coverage) :
        vec4(0)
}

/// A shader's light at every pixel of the region, for one that is likely to fill it.
fn shader_plate(flat: FlatElement, item: DrawItem) -> array {
    return isolated(map(region_size, fn(index) {
        let at = frame_pixel(index)
        return is_in_box(vec2(at) + 0.5, item.low, item.high) ? shade_shader(flat, item, at) :
            vec4(0)
    }))
}
