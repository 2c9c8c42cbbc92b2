// Images: pictures from files or made on the device, and the colours in them.

/// A picture of `size` pixels. `texels` holds them from the top left, each as a uvec2 of 16-bit
/// linear channels, low half first: red and green, then blue and alpha. `places` lists pixels as
/// x + 65536 y, each as often as a mask gives birth there.
record Image(size: ivec2, texels: array, places: array)

/// The picture in a file that FFmpeg decodes, such as a PNG, JPEG, WebP or TIFF, which is looked
/// for beside the scene and then in each -I folder. It is taken to be sRGB, and is set upright by
/// its EXIF orientation.
fn image(file: string) -> Image => image_from(read_image(file))

private fn image_from(read: record) {
    let texture = Texture(encodings[read.encoding], read.size, read.pages, has_mipmaps: true)
    return image_of_texture(texture, read.places)
}

// A picture of a two-dimensional array of ints or uints, each of sRGB bytes from red up, with
// straight alpha.
private fn image_of_bytes(words: array) =>
    image_of_texture(Texture(.bytes, extent(words), words))

// A picture of `light(at)`, a premultiplied linear vec4.
private fn image_of_light(size: ivec2, light: function) {
    let halves = map(size, fn(at) => words_of_shorts(half_of_light(light(at))))
    return image_of_texture(Texture(.halves, size, halves))
}

// `texels` is only made if a scene reads it. The texture is a note on that array, so an Image that
// is given other texels shows those.
private fn image_of_texture(texture: Texture, places: array = map(0, fn(i) => 0)) {
    let texels = map(texture.size, fn(at) {
        let light = texel_at(texture, at)
        let straight = clamp(vec4(light.a > 0 ? light.rgb / light.a : 0, light.a))
        return words_of_shorts(uvec4(ivec4(straight * 65_535 + 0.5)))
    })
    let _first = noted(texels[0, 0], texture)
    return Image(texture.size, texels, places)
}

private fn texture_of(image: Image) {
    let known = note_of(image.texels[0, 0])
    return known != none ? known.note : Texture(.shorts, extent(image.texels), image.texels)
}

/// The colour and opacity of an image at a place in it, from (0, 0) at the top left to (1, 1) at
/// the bottom right. The nearest four pixels are blended in linear light, and the edges extend
/// outward. By default each particle takes the colour at its own `uv`.
fn pigment(image: Image, at: vec2 = particle.uv) -> color {
    let texture = texture_of(image)
    let place = clamp(at) * vec2(texture.size) - 0.5
    let blend = interpolated(fn(texel) => texel_at(texture, texel), place)
    return color(blend.xyz * (blend.w > 0 ? 1 / blend.w : 0), blend.w)
}
