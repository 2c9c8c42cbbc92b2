// The look: what a lens and a film do to the light of a shot.

// In a morph, `outgoing_tonemap` gives way to `tonemap` by `blend`.
private record Look(
    tonemap: enum,
    exposure: float,
    bloom: float,
    bloom_threshold: float,
    vignette: float,
    aberration: float,
    const has_sky: bool = false,
    outgoing_tonemap: enum = tonemap,
    blend: float = 1,
    flats: [Flat] = [], // over the finished picture
)

// The light that .reinhard_extended takes to white.
private white_point = 4

private fn tone_mapped(light: vec3, tonemap: enum) {
    let x = clamp(light, 0, 1e9)
    if tonemap == .reinhard {
        return x / (1 + x)
    }
    if tonemap == .reinhard_extended {
        return x * (1 + x * (1 / (white_point * white_point))) / (1 + x)
    }
    // Narkowicz's fit to the ACES curve.
    return tonemap == .aces ? x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14) : light
}

private fn toned(light: vec3, look: Look) {
    let own = tone_mapped(light, look.tonemap)
    if look.outgoing_tonemap == look.tonemap {
        return own
    }
    return mix(clamp(tone_mapped(light, look.outgoing_tonemap)), clamp(own), look.blend)
}

private fn from_center(at: ivec2) => vec2(at) - (resolution - 1) / 2

private fn vignetted(light: vec3, amount: float, at: ivec2) {
    let outward = squared_length(from_center(at)) * (4 / squared_length(resolution))
    return light * max(1 - amount * outward * outward * (3 - 2 * outward), 0)
}

// Red is drawn larger and blue smaller, by `amount` hundredths.
private fn fringed(picture: array, amount: float, at: ivec2) {
    let shift = from_center(at) * (clamp(amount, 0, 10) / 100)
    let read = fn(pixel) => picture[clamp(pixel, 0, resolution - 1)]
    let red = interpolated(read, vec2(at) - shift).r
    return (red, picture[at].g, interpolated(read, vec2(at) + shift).b)
}

// The sRGB word of a pixel with this light, after all that looks at other pixels.
private fn developed(light: vec3, look: Look, at: ivec2, is_glowing: bool = false) {
    let shaded = surely(look.vignette == 0) ? light : vignetted(light, look.vignette, at)
    let is_graded = look.has_sky || is_glowing || !surely(look.vignette == 0) && look.vignette > 0
    let finished = over_flats(look.flats, vec4(toned(shaded, look), 1), at).rgb
    return srgb_word(finished, is_graded ? grain_at(at) : 0)
}

private fn through_lens(picture: array, look: Look) {
    let glow = surely(look.bloom == 0) ? vec3(0) : glow_of(picture, look.bloom_threshold)
    let pixels = map(resolution, fn(at) {
        if !is_last_sample() {
            return 0x0
        }
        var light = picture[at]
        if !surely(look.aberration == 0) && look.aberration > 0 {
            light = fringed(picture, look.aberration, at)
        }
        var is_glowing = false
        if !surely(look.bloom == 0) && look.bloom > 0 {
            let here = bind(glow, pixel_index, at) * look.bloom
            light += here
            is_glowing = here.r + here.g + here.b > 0
        }
        return developed(light, look, at, is_glowing)
    })
    return pixels
}

// Most pixels of most frames are background, which the host encodes once.
private fn developed_over(light: vec3, background: vec3, look: Look, at: ivec2) {
    if look.has_sky || !surely(look.vignette == 0) || len(look.flats) > 0 {
        return developed(light, look, at)
    }
    return light == background ? developed(background, look, 0) : developed(light, look, at)
}

// The picture, in sRGB words, of light that is an expression of `pixel_index`.
private fn with_look(light: vec3, background: vec3, look: Look) {
    let exposed = fn(x) => surely(look.exposure == 1) ? x : x * look.exposure
    return over_shutter(fn(before) {
        if !surely(look.bloom == 0 && look.aberration == 0) {
            let means = map(resolution, fn(at) => mean_light(exposed(light), before, at))
            return [means, through_lens(means, look)]
        }
        let pixels = map(resolution, fn(at) {
            let mean = mean_light(exposed(light), before, at)
            return record(mean: mean, word: developed_over(mean, exposed(background), look, at))
        })
        return [pixels.mean, pixels.word]
    })
}
