// Skies: what is seen in each direction behind everything, and the light that it gives.

/// The direction, of length 1, in which a scene's `sky` is being looked at. Any colour that depends
/// on it is a sky.
sky_direction = signal(vec3(0), .element, "`sky_direction` has a value in a scene's `sky`")

/// A sky that shades from `horizon` up to `zenith` and down to `ground`. It is halfway to each at
/// about 20 degrees from the horizon.
fn gradient_sky(
    zenith: color = #2a4f8f,
    horizon: color = #c4d2e0,
    ground: color = #3b3631,
) -> color {
    let height = sky_direction.y
    // Rounded off, since a crease at the horizon would show as a bright line.
    let steep = height * height
    let part = steep * 1.14 / (steep + 0.14)
    return mix(horizon, height > 0 ? zenith : ground, part)
}

/// A sky from an equirectangular picture, times `intensity`. The picture's top is straight up, and
/// its middle is toward -Z, which `orbit()` faces.
fn image_sky(image: Image, intensity: float = 1 in 0..unbounded) -> color {
    let d = sky_direction
    let around = atan(d.x, -d.z) * (0.5 / pi) + 0.5
    let down = atan(length(d.xz), d.y) * (1 / pi)
    let texture = texture_of(image)
    let place = (around, down) * vec2(texture.size) - 0.5
    let wrapped = fn(x) =>
        x < 0 ? x + texture.size.x : x >= texture.size.x ? x - texture.size.x : x
    let texel = fn(at) => texel_at(texture, (wrapped(at.x), at.y)).rgb
    return color(interpolated(texel, place) * intensity)
}

// The light of a sky, as an expression of `sky_direction` in the world.
private fn turned_sky(sky: Image | color, rotation: float | vec3) {
    let light = type_of(sky) == "Image" ? image_sky(sky).rgb : sky.rgb
    let axes = axes_of(type_of(rotation) == "float" ? (0, rotation, 0) : rotation, 0)
    let turned = bind(light, sky_direction, position_into(axes, sky_direction))
    return surely(rotation == 0) ? light : turned
}

// A sky at `pixel_index`.
private fn sky_behind(sky: vec3, camera: Camera) {
    let ray = unprojected(vec2(frame_pixel(pixel_index)) + 0.5, 1) - view.eye
    return bind(sky, sky_direction, normalize(bind(ray, view, camera)))
}

// What a matt white surface shows under a sky, as a quadratic in its normal: an array of one list,
// of what multiplies each of `normal_terms`.
private record Skylight(exists: bool, factors: array)

private fn normal_terms(n: vec3) {
    return [n.x, n.y, n.z, n.x * n.x, n.y * n.y, n.z * n.z, n.x * n.y, n.y * n.z, n.z * n.x]
}

private fn no_skylight() =>
    Skylight(false, map(1, fn(i) => [for term in normal_terms(0): vec3(0)]))

private sky_samples = 4096

// Light from d gives a surface 4 max(n.d, 0) of its share. The nearest quadratic to that is
// 3/8 + 2 n.d + 15/8 (n.d)^2, whose constant goes into the squares, since they add up to 1.
private fn skylight_of(sky: vec3) {
    let share = fn(i) {
        let height = 1 - (2 * i + 1) * (1 / sky_samples)
        let angle = 2 * pi * fract(i * golden_ratio)
        let d = (cos(angle), 0, sin(angle)) * sqrt(1 - height * height) + (0, height, 0)
        let light = bind(sky, sky_direction, d) * (1 / sky_samples)
        let terms = normal_terms(d)
        let factor = fn(k, term) =>
            k < 3 ? 2 * term : k < 6 ? (3 + 15 * term) / 8 : 15 / 4 * term
        return [for k in 0..len(terms): light * factor(k, terms[k])]
    }
    let nothing = [for term in normal_terms(0): vec3(0)]
    let added = fn(a, b) => [for k in 0..len(a): a[k] + b[k]]
    return Skylight(true, reduce(sky_samples, share, nothing, added))
}

private fn skylight_on(skylight: Skylight, normal: vec3) {
    let terms = normal_terms(normal)
    return max(sum([for k in 0..len(terms): skylight.factors[0][k] * terms[k]]), 0)
}
