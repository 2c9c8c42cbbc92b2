// Between linear light and the sRGB bytes of a picture.

// m^(1 / 2.4) for m - 1 from 0 to 1, and 255 * 1.055 * 2^(e / 2.4) for whole e from -9 to -1.
private srgb_mantissa_terms = [
    1.0000117829, 0.4160366994, -0.1159325734, 0.0453696383, -0.0106547429,
]
private srgb_exponent_terms = [
    268.7729329, 77.16069198, 10.80918607, 0.9281667216, 0.0477002158, 0.0011211721,
]

// From 0 to 255, and within 0.02 of the standard's curve.
private componentwise fn srgb_level(light: float) {
    let x = clamp(light, 0, under_one)
    let bits = floatBitsToInt(x)
    let fraction = float(bits & 8_388_607) * (1 / 8_388_608)
    let exponent = float((bits >> 23) - 127)
    let curve = polynomial(fraction, srgb_mantissa_terms) *
        polynomial(exponent, srgb_exponent_terms)
    return x > 0.0031308 ? curve - 255 * 0.055 : x * (255 * 12.92)
}

// An opaque pixel. `grain` is added to each level before it is rounded.
private fn srgb_word(light: vec3, grain: float = 0) {
    let bytes = uvec3(ivec3(srgb_level(light) + (grain + 0.5)))
    return bytes.x | (bytes.y << 8) | (bytes.z << 16) | 0xff000000
}

// Spread evenly over any small patch of pixels, by the plastic number's two ratios. It stays short
// of a half, so a colour that bytes hold exactly is not disturbed.
private fn grain_at(at: ivec2) {
    let turn = uint(at.x) * 0xc13fa9a9 + uint(at.y) * 0x91e10da6
    return float(int(turn) >> 8) * (0.46 / 8_388_608)
}

private byte_lights = table([
    for byte in 0..256: byte <= 10 ? byte / 255 / 12.92 : pow((byte / 255 + 0.055) / 1.055, 2.4)
])

private fn light_of_word(word: uint) {
    let bytes = ivec3(uvec3(word, word >> 8, word >> 16) & 255)
    return (byte_lights[bytes.x], byte_lights[bytes.y], byte_lights[bytes.z])
}
