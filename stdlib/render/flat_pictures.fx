// How the pictures among some flat elements are read.

import std.core.list (branch_by_range)
import std.core.texture (
    Texture, box_filter, choose_mipmaps, decode_texel, decode_texel_fast, encodings, fetch_texel,
    sample_texture, texel_index, texel_words,
)
import std.render.blend (over)
import std.render.draw_items (DrawItem, box_coverage, is_in_box, item_kinds, to_item_space)
import std.render.flat (FlatElement)

/// The texture of a flat picture. A video is not decoded while its picture is hidden.
fn shown_texture(flat: FlatElement) -> Texture {
    return with(flat.content, is_read: flat.content.has_mipmaps || flat.color.a > 0)
}

/// A picture's draw item, which becomes a blit if it lies texel on pixel. A blit's origin is its
/// top left corner.
fn picture_item(item: DrawItem, texture: Texture) -> DrawItem {
    let size = vec2(texture.size)
    let corner = round(item.origin - item.reach)
    let misfit = abs(item.origin - item.reach - corner) + abs(2 * item.reach - size) +
        (abs(item.across - (1, 0)) + abs(item.down - (0, 1))) * size
    let blit = with(item, kind: item_kinds.blit, low: corner, high: corner + size, origin: corner)
    return all(misfit < 1 / 1024) && item.radius == 0 ? blit : item
}

/// A picture over the light `below`, at a pixel of the frame. The host works out all that the
/// pixels share.
fn draw_picture(item: DrawItem, texture: Texture, below: vec4, pixel: ivec2) -> vec4 {
    let center = vec2(pixel) + 0.5
    if !is_in_box(center, item.low, item.high) {
        return below
    }
    if item.kind == item_kinds.blit {
        return over(item.color * fetch_texel(texture, pixel - ivec2(item.origin)), below)
    }
    let width = item.grain * vec2(texture.size) / item.texels
    let own = to_item_space(item, center)
    let light =
        item.color * sample_texture(texture, own * width + vec2(texture.size) / 2, width)
    let is_inner = all(abs(own) < item.reach - item.radius - 0.5)
    return over(is_inner ? light : light * box_coverage(own, item.reach, item.radius), below)
}

/// Functions that read any of some pictures, as `record(blit, filtered)`. `blit(item, pixel)` gives
/// the light at a pixel of the frame, and `filtered(item, at)` that at a place in the item's own
/// pixels. Pictures differ only in a load, so they share the rest of the code.
fn picture_readers(items: [DrawItem], textures: [Texture]) {
    let count = len(textures)
    let used = [
        for encoding in encodings if
            len([for each in textures if each.encoding == encoding: each]) > 0: encoding
    ]
    let mipmaps = table(flatten([
        for k in 0..count: [
            for level in choose_mipmaps(
                textures[k],
                items[k].grain * vec2(textures[k].size) / items[k].texels,
            ): record(
                level: level,
                scale: vec2(level.size) / items[k].texels,
                encoding: [for e in 0..len(used) if used[e] == textures[k].encoding: e][0],
            )
        ]
    ]))
    let texel = fn(number, index, decoded) {
        let words = branch_by_range([for each in textures: 1], number, fn(k, i) {
            return texel_words(textures[k], index)
        })
        let encoding = mipmaps[2 * number].encoding
        return branch_by_range(
            [for each in used: 1],
            encoding,
            fn(e, i) => decoded(used[e], words),
        )
    }
    let blit = fn(item, pixel) {
        let number = int(item.content)
        let index = texel_index(mipmaps[2 * number].level, pixel - ivec2(item.origin))
        return texel(number, index, decode_texel)
    }
    let filtered = fn(item, own) {
        let number = int(item.content)
        var light = vec4(0)
        for k in range(0, mipmaps[2 * number + 1].level.weight > 0 ? 2 : 1) {
            let row = mipmaps[2 * number + k]
            let level = row.level
            let index = fn(at) => texel_index(level, clamp(at, 0, level.size - 1))
            let read = fn(at) => texel(number, index(at), decode_texel_fast)
            let center = (own * item.grain + item.texels * 0.5) * row.scale
            light += box_filter(center, item.grain * row.scale, read) * level.weight
        }
        return light
    }
    return record(blit: blit, filtered: filtered)
}
