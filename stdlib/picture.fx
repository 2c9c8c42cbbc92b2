// The `picture` layer, and how the pictures among some flats are read.

// The size to draw some texels at.
private fn picture_size(texels: vec2, size: vec2 | none) {
    if size == none {
        return texels * max(frame_size.x / texels.x, frame_size.y / texels.y)
    }
    return (
        size.x == 0 ? abs(size.y) * texels.x / texels.y : size.x,
        size.y == 0 ? abs(size.x) * texels.y / texels.x : size.y,
    )
}

/// An image or a video, placed as `rect` is and multiplied by `color`. A width or height of 0 keeps
/// its proportions, and a negative one mirrors it. With no `size` it covers the frame, and what
/// does not fit is cut off evenly.
fn picture(
    image: Image | Video,
    uniform position: vec2 = 0,
    uniform size: vec2 | none = none,
    uniform anchor: .top_left | .top | .top_right | .left | .center | .right | .bottom_left |
        .bottom | .bottom_right | vec2,
    uniform color: color = #ffffff,
    uniform opacity: float = 1 in 0..1,
    uniform radius: float = 0 in 0..unbounded,
) -> Layer {
    let texture = texture_of(type_of(image) == "Video" ? video_image(image) : image)
    // An SVG's own size is rounded to whole pixels, which would bend the proportions of an icon.
    let texels = vec2(texture.drawing != none ? texture.size : image.size)
    let drawn = picture_size(texels, size)
    let center = position + (size == none ? frame_size : abs(drawn)) * (0.5 - anchor_of(anchor))
    let scale = drawn / texels
    let flat =
        Flat(.picture, center, (scale.x, 0), (0, scale.y), -texels / 2, texels / 2, color)
    return flat_layer(with(flat, radius: radius, content: texture), opacity)
}

// A video is not decoded while its picture is hidden.
private fn shown_texture(flat: Flat) {
    return with(flat.content, is_read: flat.content.has_mipmaps || flat.color.a > 0)
}

// A picture that lies texel on pixel becomes a .blit, whose origin is its top left corner.
private fn picture_stamp(stamp: Stamp, texture: Texture) {
    let size = vec2(texture.size)
    let corner = round(stamp.origin - stamp.reach)
    let misfit = abs(stamp.origin - stamp.reach - corner) + abs(2 * stamp.reach - size) +
        (abs(stamp.across - (1, 0)) + abs(stamp.down - (0, 1))) * size
    let blit = with(stamp, kind: stamp_kinds.blit, low: corner, high: corner + size, origin: corner)
    return all(misfit < 1 / 1024) && stamp.radius == 0 ? blit : stamp
}

// A picture over `below`, at a pixel of the frame. The host works out all that the pixels share.
private fn drawn_picture(stamp: Stamp, texture: Texture, below: vec4, pixel: ivec2) {
    let center = vec2(pixel) + 0.5
    if !is_between(center, stamp.low, stamp.high) {
        return below
    }
    if stamp.kind == stamp_kinds.blit {
        return over(stamp.color * texel_within(texture, pixel - ivec2(stamp.origin)), below)
    }
    let width = stamp.grain * vec2(texture.size) / stamp.texels
    let own = own_pixel(stamp, center)
    let light =
        stamp.color * filtered_texel(texture, own * width + vec2(texture.size) / 2, width)
    let is_inner = all(abs(own) < stamp.reach - stamp.radius - 0.5)
    return over(is_inner ? light : light * box_coverage(own, stamp.reach, stamp.radius), below)
}

// `record(blit, filtered)`: functions that give the light of one of these stamps, at a pixel of the
// frame and at a place in its own pixels. Pictures differ only in a load, so they share the rest.
private fn picture_readers(stamps: list, textures: list) {
    let count = len(textures)
    let used = [
        for encoding in encodings if
            len([for each in textures if each.encoding == encoding: each]) > 0: encoding
    ]
    let mipmaps = table(flatten([
        for k in 0..count: [
            for level in mipmaps_for(
                textures[k],
                stamps[k].grain * vec2(textures[k].size) / stamps[k].texels,
            ): record(
                level: level,
                scale: vec2(level.size) / stamps[k].texels,
                encoding: [for e in 0..len(used) if used[e] == textures[k].encoding: e][0],
            )
        ]
    ]))
    let texel = fn(number, index, decoded) {
        let words = among([for each in textures: 1], number, fn(k, i) {
            return texel_words(textures[k], index)
        })
        let encoding = mipmaps[2 * number].encoding
        return among([for each in used: 1], encoding, fn(e, i) => decoded(used[e], words))
    }
    let blit = fn(stamp, pixel) {
        let number = int(stamp.content)
        let index = texel_index(mipmaps[2 * number].level, pixel - ivec2(stamp.origin))
        return texel(number, index, decoded_texel)
    }
    let filtered = fn(stamp, own) {
        let number = int(stamp.content)
        var light = vec4(0)
        for k in range(0, mipmaps[2 * number + 1].level.weight > 0 ? 2 : 1) {
            let row = mipmaps[2 * number + k]
            let level = row.level
            let index = fn(at) => texel_index(level, clamp(at, 0, level.size - 1))
            let read = fn(at) => texel(number, index(at), blended_texel)
            let center = (own * stamp.grain + stamp.texels * 0.5) * row.scale
            light += box_mean(center, stamp.grain * row.scale, read) * level.weight
        }
        return light
    }
    return record(blit: blit, filtered: filtered)
}
