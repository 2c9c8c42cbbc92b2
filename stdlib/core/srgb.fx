// Between linear light and the sRGB bytes of a picture.

import std.core.exponential (exp2, log2, pow)
import std.core.intrinsics (primitive)
import std.core.math (clamp, max, min, polynomial)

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

/// From 0 to 255, and within 0.02 of the standard's. The toe is the lower line only where it
/// applies.
componentwise fn srgb_level(light: float) {
    let curve = polynomial(primitive(.fsqrt, clamp(light, 0.0031308, 1)), srgb_terms)
    return min(max(light, 0) * (255 * 12.92), curve)
}

/// From 0 to 1, and good enough for 16 bits.
componentwise fn encode_srgb(light: float) {
    return light <= 0.0031308 ? 12.92 * light : 1.055 * exp2(log2(light) * (1 / 2.4)) - 0.055
}

fn decode_srgb_level(level: float) {
    return level <= 10 ? level / 255 / 12.92 : pow((level / 255 + 0.055) / 1.055, 2.4)
}

srgb_decode_table = table([for byte in 0..256: decode_srgb_level(byte)])

/// The same to within 0.004 of a level, and faster than three loads where texels are blended.
componentwise fn decode_srgb_byte_fast(byte: float) {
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

fn decode_srgb_word(word: uint) {
    let bytes = ivec3(uvec3(word, word >> 8, word >> 16) & 255)
    return (srgb_decode_table[bytes.x], srgb_decode_table[bytes.y], srgb_decode_table[bytes.z])
}

fn unpack_bytes(word: int) => ivec4(word, word >> 8, word >> 16, word >> 24) & 255

/// The premultiplied light of sRGB bytes with straight alpha. `lights` is that of each byte.
fn decode_srgb_bytes(bytes: ivec4, lights: array) {
    let alpha = bytes.w * (1 / 255)
    return vec4(vec3(lights[bytes.x], lights[bytes.y], lights[bytes.z]) * alpha, alpha)
}
