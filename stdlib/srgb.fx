// Between linear light and the sRGB bytes of a picture.

// The standard's curve above its toe, from 0 to 255, in powers of the light's square root.
private srgb_terms = [
    -11.3575693,
    421.202169,
    -713.636454,
    2278.61314,
    -5161.86052,
    7564.45357,
    -6792.53648,
    3386.84242,
    -716.724766,
]

// From 0 to 255, and within 0.02 of the standard's. The toe is the lower line only where it
// applies.
private componentwise fn srgb_level(light: float) {
    let curve = polynomial(primitive(.fsqrt, clamp(light, 0.0031308, 1)), srgb_terms)
    return min(max(light, 0) * (255 * 12.92), curve)
}

// From 0 to 1, and good enough for 16 bits.
private componentwise fn exact_srgb(light: float) {
    return light <= 0.0031308 ? 12.92 * light : 1.055 * exp2(log2(light) * (1 / 2.4)) - 0.055
}

// A level this near to a byte is taken for that byte, so a colour that bytes hold is not dithered.
// It covers the error of `srgb_level` and that of an image's 16 bits, which come to 0.027.
private dither_margin = 1 / 32

// What a pixel adds to a level before it drops the fraction. Outside the margins, the mean of the
// bytes is the level. The first pixel is rounded.
private fn dither_at(at: ivec2) {
    let even = float(int((even_word(at) + 0x80000000) >> 8)) * (1 / 16_777_216)
    return clamp(even, dither_margin, 1 - dither_margin)
}

// For levels that are made from dithered bytes, which the same pattern again would bias.
private fn second_dither_at(at: ivec2) => dither_at(at.yx)

// An opaque pixel.
private fn word_of_levels(levels: vec3, dither: float) {
    let bytes = uvec3(ivec3(levels + dither))
    return bytes.x | (bytes.y << 8) | (bytes.z << 16) | 0xff000000
}

// A flat background is rounded. Levels nearer to it than its bytes are take a share of that
// rounding, or a halo would end in a step.
private fn eased_to_background(levels: vec3, background: vec3) {
    let rounding = round(background) - background
    let reach = largest_part(rounding)
    if reach < dither_margin / 2 {
        return levels
    }
    return levels + rounding * max(1 - largest_part(levels - background) * (1 / reach), 0)
}

private fn light_of_level(level: float) {
    return level <= 10 ? level / 255 / 12.92 : pow((level / 255 + 0.055) / 1.055, 2.4)
}

private byte_lights = table([for byte in 0..256: light_of_level(byte)])

// The same to within 0.004 of a level, and faster than three loads where texels are blended.
private componentwise fn rough_light_of_byte(byte: float) {
    let terms = [
        0.000876535575,
        0.0343452892,
        0.499766436,
        0.764374481,
        -0.524823536,
        0.306875985,
        -0.0814151899,
    ]
    let curve = polynomial(byte, [for k in 0..len(terms): terms[k] / pow(255.0, k)])
    return byte <= 10 ? byte * (1 / (255 * 12.92)) : curve
}

private fn light_of_word(word: uint) {
    let bytes = ivec3(uvec3(word, word >> 8, word >> 16) & 255)
    return (byte_lights[bytes.x], byte_lights[bytes.y], byte_lights[bytes.z])
}

private fn bytes_of(word: int) => ivec4(word, word >> 8, word >> 16, word >> 24) & 255

// The premultiplied light of sRGB bytes with straight alpha. `lights` is that of each byte.
private fn light_of_bytes(bytes: ivec4, lights: array) {
    let alpha = bytes.w * (1 / 255)
    return vec4(vec3(lights[bytes.x], lights[bytes.y], lights[bytes.z]) * alpha, alpha)
}
