// Images, from files or made on the device.

import std.core.math (clamp, div, max)
import std.core.rows (identical)
import std.core.texture (
    Drawing, Texture, encode_half, encodings, fetch_texel, fetch_texel_clamped, pack_shorts,
    sample_texture,
)

// `record(encoding, size, pages, places, own_size, is_drawing)`: the parts of a `Texture`, those of
// a mask, and the size that the file states. An SVG's longer side gets `side` texels, unless 0.
private fn read_image(file: string, const side: int, layer: string = "")

// 1 if the two are one node of the graph, and so equal whatever the params and the time; else 0.
private fn is_same_number(a: int, b: int)

/// The texture that an Image's `size` and `texels` were made from. It stands for them until either
/// is replaced.
record Backing(
    texture: Texture,
    size: ivec2,
    texels: array, // the very array that the Image was given
)

/// A picture, for `picture`, `sample`, `points`, `image_sky`, `pigment` and an emitter's `mask`.
/// `texels` run from the top left. Each has four 16-bit linear channels, low half first: red and
/// green, then blue and alpha. A `size` smaller than theirs shows the top left.
///
/// One that is chosen among others while the scene runs has no texels of its own.
record Image(
    size: ivec2, // in pixels
    texels: array | none, // [x, y]: a uvec2
    places: array = map(0, fn(i) => 0), // of a file: ints x + 65536 y, where a mask gives birth
    backing: Backing | none = none,
    choices: list = [], // the Images and videos that it is chosen among
    chosen: int = 0, // an index into those, or -1 for none
)

/// The picture in a file, such as a PNG, JPEG, TIFF, WebP, AVIF, HEIC, SVG, Radiance or EXR.
/// It is set upright, its colour profile is applied, and light above 1 is kept. By default an SVG
/// is rasterised for the largest `picture` that shows it.
///
/// Example: picture(image("photo.png"))
fn image(
    file: string, // looked for beside the scene, and then in each -I folder
    const size: int = 0 in 0..16_384, // of an SVG: the pixels of its longer side, unless 0
    layer: string = "", // of an EXR: the name of the layer to read
) -> Image {
    let read = read_image(file, size, layer)
    let drawing = read.is_drawing == 1 ? Drawing(file, size == 0, read.own_size) : none
    return image_from_file(read, drawing)
}

private fn texture_from_file(read: record) {
    return Texture(encodings[read.encoding], read.size, read.pages, has_mipmaps: true)
}

/// The texture of an SVG file, with `side` texels along its longer side.
fn rasterise_drawing(file: string, const side: int in 0..16_384) -> Texture =>
    texture_from_file(read_image(file, side))

/// An Image of what the compiler has read: a file, a picture of some text, or an emoji.
fn image_from_file(
    read: record, // record(encoding, size, pages, places), as a built-in reader gives it
    drawing: Drawing | none = none, // the SVG that it is of
) -> Image {
    let texture = with(texture_from_file(read), drawing: drawing)
    return image_of_texture(texture, read.places, drawing != none ? drawing.size : texture.size)
}

/// An Image of a two-dimensional array of ints or uints, each of four sRGB bytes from red up.
/// Alpha is straight. The array is used as it is, with no pass and no copy.
///
/// Example: picture(image.image_of_bytes(map((64, 64), fn(at) => 0xff000000 | at.x * 4)))
fn image_of_bytes(words: array) -> Image {
    require(
        len(extent(words)) == 2 &&
            (type_of(words[0]) == "int" || type_of(words[0]) == "uint"),
        "`words` must be a two-dimensional array of ints or uints",
    )
    return image_of_texture(Texture(.bytes, extent(words), words))
}

/// An Image of a function of the pixel. It costs one pass, and 8 bytes a pixel.
///
/// Example: picture(image.image_of_light((64, 64), fn(at) => vec4(vec2(at) / 64, 0, 1)))
fn image_of_light(
    size: ivec2, // in pixels
    light: function, // fn(at) => a premultiplied linear vec4; `at` counts from the top left
) -> Image {
    let halves = map(size, fn(at) => pack_shorts(encode_half(light(at))))
    return image_of_texture(Texture(.halves, size, halves))
}

/// The premultiplied light of a colour, whose opacity is held from 0 to 1.
fn premultiply(straight: color) -> vec4 => vec4(straight.rgb, 1) * clamp(straight.a)

private fn light_of_element(element: number, is_premultiplied: bool) {
    if len(element) < 4 {
        return len(element) == 2 ? vec4(vec2(element), 0, 1) : vec4(vec3(element), 1)
    }
    let own = vec4(element)
    return is_premultiplied ? own : premultiply(own)
}

/// A two-dimensional array of numbers or colours as an Image, with element [0, 0] at the top left.
///
/// A number is a grey, a vec2 is red and green, and a vec3 is an opaque colour, all in linear
/// light. They stay floats, so `sample` gives back those that are negative or over 1.
///
/// Example: picture(image_of(map((64, 36), fn(at) => color(vec2(at) / 64, 0.5))))
fn image_of(
    values: array,
    const premultiplied: bool = false, // whether its colours are already times their opacity
) -> Image {
    require(
        len(extent(values)) == 2,
        "`image_of` takes an array of two dimensions, but this has ",
        len(extent(values)),
        help: "make one with `map((width, height), fn(at) => ...)`",
    )
    let kind = type_of(values[0])
    let numbers = [
        "bool",
        "int",
        "uint",
        "float",
        "vec2",
        "vec3",
        "vec4",
        "color",
    ]
    require(
        len([for name in numbers if name == kind: name]) > 0,
        "`image_of` takes an array of numbers or colours, but its elements are of type ",
        kind,
        help: "choose a field, as in `image_of(cells.heat)`, or `map` the elements to colours",
    )
    let is_light = premultiplied && len(values[0]) == 4
    let lights = is_light ? values :
        map(extent(values), fn(at) => light_of_element(values[at], premultiplied))
    return image_of_texture(Texture(.floats, extent(values), lights))
}

// The premultiplied light of a pixel of a texture that is shown `size` pixels large.
private fn pixel_light(texture: Texture, size: ivec2, at: ivec2) {
    let footprint = vec2(texture.size) / vec2(size)
    return texture.drawing == none ? fetch_texel_clamped(texture, at) :
        sample_texture(texture, (vec2(at) + 0.5) * footprint, footprint)
}

/// An Image of a texture. Its `texels` are only made if a scene reads them.
fn image_of_texture(
    texture: Texture,
    places: array = map(0, fn(i) => 0),
    size: ivec2 = texture.size,
) {
    let texels = map(size, fn(at) {
        let light = pixel_light(texture, size, at)
        let straight = clamp(vec4(light.a > 0 ? light.rgb / light.a : 0, light.a))
        return pack_shorts(uvec4(ivec4(straight * 65_535 + 0.5)))
    })
    return Image(size, texels, places, Backing(texture, size, texels))
}

/// The stored form of an Image, for reading and filtering its texels.
/// That costs nothing, unless its `size` was changed: then it is one pass that copies them.
///
/// Example: image.texture_of(image("photo.png")).size
fn texture_of(image: Image) -> Texture {
    let texture = sampled_texture(image)
    require(
        texture.source == none,
        "an effect's `frame` can only be read with `sample`",
        help: "to use a picture of some layers as any other Image, draw it with `render`",
    )
    return texture
}

private fn backing_of(image: Image) {
    let backing = image.backing
    return backing != none && len(identical([image.texels, backing.texels])) == 1 ? backing : none
}

private fn is_whole(image: Image) {
    let whole = backing_of(image) != none ? image.backing.size : extent(image.texels)
    return is_same_number(image.size.x, whole.x) + is_same_number(image.size.y, whole.y) == 2
}

/// As `texture_of`, for `sample_texture` alone, which also reads the frame of a post effect.
fn sampled_texture(image: Image) -> Texture {
    require(
        image.texels != none,
        "an Image that is chosen while the scene runs has no one texture",
        help: "read it with `sample`, or draw it with `render`",
    )
    let backing = backing_of(image)
    let whole = extent(image.texels)
    if is_whole(image) {
        return backing != none ? backing.texture : Texture(.shorts, whole, image.texels)
    }
    let width = max(image.size.x, 1)
    let read = fn(at) =>
        backing != none ? pixel_light(backing.texture, whole, at) : image.texels[at]
    // An array's size cannot vary, though the Image's may.
    let shown = map(whole.x * whole.y, fn(i) => read((i % width, div(i, width))))
    return Texture(backing != none ? .floats : .shorts, image.size, shown)
}

/// The largest that the size of `texture_of(image)` can be, which is fit to be that of an array.
fn largest_size(image: Image) -> ivec2 {
    return is_whole(image) ? sampled_texture(image).size : extent(image.texels)
}

/// The premultiplied red, green and blue of an Image's texels, as a two-dimensional array of vec3.
fn colors_of(image: Image) -> array {
    let texture = texture_of(image)
    return map(texture.size, fn(at) => fetch_texel(texture, at).rgb)
}
