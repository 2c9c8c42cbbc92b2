// Pictures from files, and the colours in them.

/// A picture of `size` pixels. `texels` holds them from the top left, each as a uvec2 of 16-bit
/// linear channels, low half first: red and green, then blue and alpha. `places` lists pixels as
/// x + 65536 y, each as often as a mask gives birth there.
record Image(size: ivec2, texels: array, places: array)

/// The picture in a file that FFmpeg decodes, such as a PNG, JPEG, WebP or TIFF, which is looked
/// for beside the scene and then in each -I folder. It is taken to be sRGB, is set upright by its
/// EXIF orientation, and is reduced to 2048 pixels a side if it is larger.
fn image(file: string) -> Image => image_from(read_image(file))

private fn image_from(read: record) => Image(extent(read.texels), read.texels, read.places)

// Premultiplied, so that a clear pixel lends no colour to its neighbours.
private fn texel_at(picture: Image, at: ivec2) {
    let words = picture.texels[clamp(at, 0, picture.size - 1)]
    let channels = vec4(ivec4(uvec4(words.x, words.x >> 16, words.y, words.y >> 16) & 65_535))
    let alpha = channels.w * (1 / 65_535)
    return vec4(channels.xyz * (1 / 65_535) * alpha, alpha)
}

// `read(pixel)` between pixels, by the nearest four.
private fn interpolated(read: function, place: vec2) {
    let corner = ivec2(floor(place))
    let part = place - floor(place)
    let rows = [
        for down in 0..2: mix(read(corner + (0, down)), read(corner + (1, down)), part.x)
    ]
    return mix(rows[0], rows[1], part.y)
}

/// The colour and opacity of an image at a place in it, from (0, 0) at the top left to (1, 1) at
/// the bottom right. The nearest four pixels are blended in linear light, and the edges extend
/// outward. By default each particle takes the colour at its own `uv`.
fn pigment(image: Image, at: vec2 = particle.uv) -> color {
    let place = clamp(at) * vec2(image.size) - 0.5
    let blend = interpolated(fn(texel) => texel_at(image, texel), place)
    return color(blend.xyz * (blend.w > 0 ? 1 / blend.w : 0), blend.w)
}
