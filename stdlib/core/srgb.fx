// Conversions between linear light and sRGB.

import std.core.exponential (exp2, log2, pow)
import std.core.intrinsics (primitive)
import std.core.math (clamp, max, min, polynomial)
import std.core.vector (dot)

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

/// Encodes linear light as an sRGB level from 0 to 255, within 0.02 of the standard's.
///
/// Example: srgb.srgb_level(0.5) // is 187.5
componentwise fn srgb_level(light: float) {
    let curve = polynomial(primitive(.fsqrt, clamp(light, 0.0031308, 1)), srgb_terms)
    // The linear toe is the lower of the two only where it applies.
    return min(max(light, 0) * (255 * 12.92), curve)
}

/// Encodes linear light as sRGB from 0 to 1, accurately enough for 16 bits.
///
/// Example: encode_srgb(0.5) // is 0.735
componentwise fn encode_srgb(light: float) {
    return light <= 0.0031308 ? 12.92 * light : 1.055 * exp2(log2(light) * (1 / 2.4)) - 0.055
}

/// The linear light of sRGB from 0 to 1, such as a shader from elsewhere gives.
///
/// Example: decode_srgb(0.5) // is 0.214
componentwise fn decode_srgb(encoded: float) {
    return encoded <= 0.04045 ? encoded * (1 / 12.92) : pow((encoded + 0.055) * (1 / 1.055), 2.4)
}

/// The linear light of an sRGB level from 0 to 255.
///
/// Example: srgb.decode_srgb_level(128) // is 0.216
fn decode_srgb_level(level: float) -> float {
    return level <= 10 ? level / 255 / 12.92 : pow((level / 255 + 0.055) / 1.055, 2.4)
}

/// How bright linear light in sRGB's primaries looks, where white is 1.
///
/// Example: srgb.luminance((0, 1, 0)) // is 0.715
fn luminance(light: vec3) -> float => dot(light, (0.2126, 0.7152, 0.0722))

/// An array of the linear light of each sRGB byte.
srgb_decode_table = table([for byte in 0..256: decode_srgb_level(byte)])

/// The linear light of an sRGB byte, within 0.004 of a level, by a polynomial.
/// Where texels are blended, it is faster than three loads from `srgb_decode_table`.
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

/// The linear light of the low three sRGB bytes of a word, from red up.
fn decode_srgb_word(word: uint) -> vec3 {
    let bytes = ivec3(uvec3(word, word >> 8, word >> 16) & 255)
    return (srgb_decode_table[bytes.x], srgb_decode_table[bytes.y], srgb_decode_table[bytes.z])
}

/// The four bytes of a word, from the lowest.
fn unpack_bytes(word: int) -> ivec4 => ivec4(word, word >> 8, word >> 16, word >> 24) & 255

/// The premultiplied linear light of sRGB bytes with straight alpha.
fn decode_srgb_bytes(
    bytes: ivec4,
    lights: array, // the linear light of each byte, such as `srgb_decode_table`
) -> vec4 {
    let alpha = bytes.w * (1 / 255)
    return vec4(vec3(lights[bytes.x], lights[bytes.y], lights[bytes.z]) * alpha, alpha)
}
