// The pack that is built into libfx, which draws the flat layers that a host adds.
//
// See runtime/flat/.

import std.core.dither (second_dither_threshold)
import std.core.intrinsics (input)
import std.core.srgb (decode_srgb_bytes, srgb_level, unpack_bytes)
import std.core.texture (Mipmap, box_filter, texel_index)
import std.render.blend (over)
import std.render.draw_items (is_in_box, shade_item, unpack_item)
import std.render.lettering (letter_coverage)

// An array of any length, of numbers like `like`, that libfx supplies to its built-in pack.
private fn supplied(name: string, like: int | float)

// Draw items over the pixels `under`. `tiles` starts with where each tile's list starts in it, and
// a list holds where each draw item starts in `items`. A draw item of text is one glyph. `texels`
// starts with where each picture starts in it.
private fn canvas() {
    let size = ivec2(input("width", 1, .fixed), input("height", 1, .fixed))
    let corner = vec2(input("left", 0), input("top", 0))
    let items = supplied("items", 0.0)
    let tiles = supplied("tiles", 0)
    let outlines = supplied("outlines", 0)
    let texels = supplied("texels", 0)
    let lights = supplied("lights", 0.0)
    let under = supplied("under", 0)
    return map(size, fn(at) {
        let tile = (at.x >> 4) + (at.y >> 4) * ((size.x + 15) >> 4)
        let center = vec2(at) + (corner + 0.5)
        let ink = fn(first, own, pixel) => letter_coverage(outlines, first, own, pixel)
        let picture = fn(item, own) {
            let level = Mipmap(texels[int(item.content)], ivec2(item.texels))
            return box_filter(own * item.grain + item.texels * 0.5, item.grain, fn(place) {
                let word = texels[texel_index(level, clamp(place, 0, level.size - 1))]
                return decode_srgb_bytes(unpack_bytes(word), lights)
            })
        }
        var light = vec4(0)
        for entry in range(tiles[tile], tiles[tile + 1]) {
            let item = unpack_item(items, tiles[entry])
            if is_in_box(center, item.low, item.high) {
                light = over(shade_item(item, center, ink, picture), light)
            }
        }
        let word = under[at.x + at.y * size.x]
        if light.a <= 0 {
            return word
        }
        let whole = over(light, decode_srgb_bytes(unpack_bytes(word), lights))
        let levels = vec4(srgb_level(whole.rgb * (1 / whole.a)), min(whole.a, 1) * 255)
        let bytes = ivec4(levels + second_dither_threshold(ivec2(corner) + at))
        return bytes.x | (bytes.y << 8) | (bytes.z << 16) | (bytes.w << 24)
    })
}
