// The pack that is built into libfx, for the flat layers that a host adds: see runtime/flat/.

// Stamps over the pixels `under`. `tiles` starts with where each tile's list starts in it, and a
// list holds where each stamp starts in `stamps`. A stamp of text is one glyph. `texels` starts
// with where each picture starts in it.
private fn canvas() {
    let size = ivec2(input("width", 1, .fixed), input("height", 1, .fixed))
    let corner = vec2(input("left", 0), input("top", 0))
    let stamps = supplied("stamps", 0.0)
    let tiles = supplied("tiles", 0)
    let outlines = supplied("outlines", 0)
    let texels = supplied("texels", 0)
    let lights = supplied("lights", 0.0)
    let under = supplied("under", 0)
    return map(size, fn(at) {
        let tile = (at.x >> 4) + (at.y >> 4) * ((size.x + 15) >> 4)
        let center = vec2(at) + (corner + 0.5)
        let ink = fn(first, own, pixel) => letter_coverage(outlines, first, own, pixel)
        let picture = fn(stamp, own) {
            let level = Mipmap(texels[int(stamp.content)], ivec2(stamp.texels))
            return box_mean(own * stamp.grain + stamp.texels * 0.5, stamp.grain, fn(place) {
                let word = texels[texel_index(level, clamp(place, 0, level.size - 1))]
                return light_of_bytes(bytes_of(word), lights)
            })
        }
        var light = vec4(0)
        for entry in range(tiles[tile], tiles[tile + 1]) {
            let stamp = stamp_at(stamps, tiles[entry])
            if is_between(center, stamp.low, stamp.high) {
                light = over(stamp_light(stamp, center, ink, picture), light)
            }
        }
        let word = under[at.x + at.y * size.x]
        if light.a <= 0 {
            return word
        }
        let whole = over(light, light_of_bytes(bytes_of(word), lights))
        let levels = vec4(srgb_level(whole.rgb * (1 / whole.a)), min(whole.a, 1) * 255)
        let bytes = ivec4(levels + second_dither_at(ivec2(corner) + at))
        return bytes.x | (bytes.y << 8) | (bytes.z << 16) | (bytes.w << 24)
    })
}
