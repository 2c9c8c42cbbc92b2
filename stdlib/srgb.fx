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

// An opaque pixel. `grain` is added to each level before it is rounded.
private fn srgb_word(light: vec3, grain: float = 0) {
    let bytes = uvec3(ivec3(srgb_level(light) + (grain + 0.5)))
    return bytes.x | (bytes.y << 8) | (bytes.z << 16) | 0xff000000
}

// Dither. It stays short of a half, so a colour that bytes hold exactly is not disturbed.
private fn grain_at(at: ivec2) => float(int(even_word(at)) >> 8) * (0.46 / 8_388_608)

private byte_lights = table([
    for byte in 0..256: byte <= 10 ? byte / 255 / 12.92 : pow((byte / 255 + 0.055) / 1.055, 2.4)
])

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
