// Images: pictures from files or made on the device, and the colours in them.

import std.core.intrinsics (note_of, noted)
import std.core.math (clamp, div, max)
import std.core.texture (
    Drawing, Texture, encode_half, encodings, fetch_texel_clamped, pack_shorts, sample_texture,
)

// `record(encoding, size, pages, places, own_size, is_drawing)`: the parts of a `Texture`, those of
// a mask, and the size that the file states. An SVG's longer side gets `side` texels, unless 0.
private fn read_image(file: string, const side: int, layer: string = "")

// 1 if the two are one node of the graph, and so equal whatever the params and the time; else 0.
private fn is_same_number(a: int, b: int)

/// A picture of `size` pixels. `texels` holds them from the top left, each as a uvec2 of 16-bit
/// linear channels, low half first: red and green, then blue and alpha. `places` lists pixels as
/// x + 65536 y, each as often as a mask gives birth there. A smaller `size` shows the top left.
record Image(size: ivec2, texels: array, places: array)

/// The picture in a file, such as a PNG, JPEG, TIFF, WebP, AVIF, HEIC, SVG, Radiance or EXR, which
/// is looked for beside the scene and then in each -I folder. It is set upright, its colour profile
/// is applied, and light above 1 is kept. An SVG is drawn for the largest `picture` that shows it,
/// unless `size` gives the pixels of its longer side. `layer` names one of an EXR's.
fn image(file: string, const size: int = 0 in 0..16_384, layer: string = "") -> Image {
    let read = read_image(file, size, layer)
    let drawing = read.is_drawing == 1 ? Drawing(file, size == 0, read.own_size) : none
    return image_from_file(read, drawing)
}

private fn texture_from_file(read: record) {
    return Texture(encodings[read.encoding], read.size, read.pages, has_mipmaps: true)
}

/// An SVG file, with `side` texels along its longer side.
fn rasterise_drawing(file: string, const side: int) => texture_from_file(read_image(file, side))

fn image_from_file(read: record, drawing: Drawing | none = none) {
    let texture = with(texture_from_file(read), drawing: drawing)
    return image_of_texture(texture, read.places, drawing != none ? drawing.size : texture.size)
}

/// A picture of a two-dimensional array of ints or uints, each of sRGB bytes from red up, with
/// straight alpha.
fn image_of_bytes(words: array) => image_of_texture(Texture(.bytes, extent(words), words))

/// A picture of `light(at)`, a premultiplied linear vec4.
fn image_of_light(size: ivec2, light: function) {
    let halves = map(size, fn(at) => pack_shorts(encode_half(light(at))))
    return image_of_texture(Texture(.halves, size, halves))
}

// `texels` is only made if a scene reads it. The texture is a note on that array, so an Image that
// is given other texels shows those.
private fn image_of_texture(
    texture: Texture,
    places: array = map(0, fn(i) => 0),
    size: ivec2 = texture.size,
) {
    let grain = vec2(texture.size) / vec2(size)
    let texels = map(size, fn(at) {
        let light = texture.drawing == none ? fetch_texel_clamped(texture, at) :
            sample_texture(texture, (vec2(at) + 0.5) * grain, grain)
        let straight = clamp(vec4(light.a > 0 ? light.rgb / light.a : 0, light.a))
        return pack_shorts(uvec4(ivec4(straight * 65_535 + 0.5)))
    })
    let _first = noted(texels[0, 0], record(texture: texture, size: size))
    return Image(size, texels, places)
}

fn texture_of(image: Image) {
    let known = note_of(image.texels[0, 0])
    let whole = known != none ? known.note.size : extent(image.texels)
    if is_same_number(image.size.x, whole.x) + is_same_number(image.size.y, whole.y) == 2 {
        return known != none ? known.note.texture : Texture(.shorts, whole, image.texels)
    }
    // An array's size cannot vary, though the Image's may.
    let width = max(image.size.x, 1)
    let shown = map(whole.x * whole.y, fn(i) => image.texels[i % width, div(i, width)])
    return Texture(.shorts, image.size, shown)
}
