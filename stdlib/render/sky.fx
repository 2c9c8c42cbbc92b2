// Skies: what is seen in each direction behind everything, and the light that it gives.

import std.core.axes (Axes, axes_from_euler, inverse_transform_point, transform_direction)
import std.core.image (texture_of)
import std.core.image_choice (read_chosen)
import std.core.interpolation (bilinear)
import std.core.random (golden_ratio)
import std.core.texture (Texture, box_filter, fetch_texel_clamped, sample_texture)
import std.core.vector (squared_length)
import std.render.camera (Camera)
import std.render.region (frame_pixel, pixel_index)
import std.render.view (focal_pixels, unproject, view)

/// The direction in which a scene's `sky` is being looked at, of length 1. Any colour that depends
/// on it is a sky.
///
/// Example: scene(shot(5s, instances(swarm)), sky: mix(#ffb070, #203060, abs(sky_direction.y)))
sky_direction = signal(vec3(0), .element, "`sky_direction` has a value in a scene's `sky`")

/// A sky that shades from the horizon up to the zenith and down to the ground. It is halfway to
/// each at about 20 degrees from the horizon. Give it to a scene as its `sky`, where it lights the
/// layers too.
///
/// Example: scene(shot(5s, instances(swarm)), sky: gradient_sky(zenith: #102050, horizon: #ffb070))
fn gradient_sky(
    zenith: color = #2a4f8f, // straight up
    horizon: color = #c4d2e0,
    ground: color = #3b3631, // straight down
) -> color {
    let height = sky_direction.y
    // Rounded off, since a crease at the horizon would show as a bright line.
    let steep = height * height
    let part = steep * 1.14 / (steep + 0.14)
    return mix(horizon, height > 0 ? zenith : ground, part)
}

// The angle that a pixel covers about `sky_direction`.
private sky_spread = signal(0.0, .element, optional: true)

// 1 where a sky is read for the light that it gives, at the centres of `sky_grid`.
private sky_gives_light = signal(0.0, .element, optional: true)

private sky_grid = ivec2(256, 128)

// Each cell of `sky_grid` as the mean of all its texels by solid angle, so that no sun is missed.
private fn sky_cells(texture: Texture) {
    let grain = vec2(texture.size) / vec2(sky_grid)
    return map(sky_grid, fn(cell) {
        let sums = box_filter((vec2(cell) + 0.5) * grain, grain, fn(at) {
            let row = clamp(at.y, 0, texture.size.y - 1)
            let solid_angle = grain.y > 1 ? sin((row + 0.5) * (pi / texture.size.y)) : 1
            let column = (at.x + texture.size.x) % texture.size.x
            return vec4(fetch_texel_clamped(texture, (column, row)).rgb, 1) * solid_angle
        })
        return sums.rgb / sums.a
    })
}

private fn panorama_light(texture: Texture) {
    let d = sky_direction
    let level = length(d.xz)
    let place = (atan(d.x, -d.z) * (0.5 / pi) + 0.5, atan(level, d.y) * (1 / pi))
    let size = vec2(texture.size)
    // Toward the poles a row's texels are so close that they hardly differ.
    let width = (0.5 / max(level, 0.25), 1) * size * (sky_spread * (1 / pi))
    let seen = sample_texture(texture, place * size, min(width, size), [.repeat, .clamp]).rgb
    let cells = sky_cells(texture)
    let cell = fn(at) => cells[at.x & (sky_grid.x - 1), clamp(at.y, 0, sky_grid.y - 1)]
    return sky_gives_light > 0 ? bilinear(cell, place * vec2(sky_grid) - 0.5) : seen
}

/// A sky from an equirectangular picture or video, such as an HDR panorama. Give it to a scene as
/// its `sky`, where it lights the layers too. The picture's top is straight up, and its middle is
/// toward -Z, which `orbit()` faces.
///
/// Example: scene(shot(5s, instances(swarm)), sky: image_sky(image("studio.hdr"), intensity: 2))
fn image_sky(
    image: Image | Video,
    intensity: float = 1 in 0..unbounded, // multiplies its light
) -> color {
    let light = read_chosen(image, fn(each) => panorama_light(texture_of(each)), vec3(0))
    return color(light * intensity)
}

/// A scene's sky, and how it is turned.
record Sky(
    light: vec3, // an expression of `sky_direction`, among its own axes
    axes: Axes,
    const is_turned: bool,
)

/// The `Sky` of a scene's `sky` and `sky_rotation`.
fn make_sky(sky: Image | Video | color, rotation: float | vec3) -> Sky {
    let light = type_of(sky) == "color" ? sky.rgb : image_sky(sky).rgb
    let axes = axes_from_euler(
        type_of(rotation) == "float" ? (0, rotation, 0) : rotation,
        0,
    )
    return Sky(light, axes, !surely(rotation == 0))
}

private fn in_sky_axes(sky: Sky, direction: vec3) {
    return sky.is_turned ? inverse_transform_point(sky.axes, direction) : direction
}

/// The light of a sky at `pixel_index`, as a camera sees it.
fn sky_behind(sky: Sky, camera: Camera) -> vec3 {
    let ray = unproject(vec2(frame_pixel(pixel_index)) + 0.5, 1) - view.eye
    // A pixel off the axis is further away, and is seen aslant.
    let spread = 1 / (focal_pixels() * squared_length(ray))
    let look = bind([in_sky_axes(sky, normalize(ray)), spread], view, camera)
    return bind(
        sky.light,
        [sky_direction, sky_spread, sky_gives_light],
        [look[0], look[1], 0.0],
    )
}

/// What a matt white surface shows under a sky, as a quadratic in its normal.
record Skylight(
    exists: bool,
    factors: array, // one list of vec3, to multiply x, y, z, x^2, y^2, z^2, xy, yz and zx
)

private fn normal_terms(n: vec3) {
    return [n.x, n.y, n.z, n.x * n.x, n.y * n.y, n.z * n.z, n.x * n.y, n.y * n.z, n.z * n.x]
}

/// The `Skylight` of a scene with no sky.
fn no_skylight() -> Skylight =>
    Skylight(false, map(1, fn(i) => [for term in normal_terms(0): vec3(0)]))

private sky_samples = 4096

// `record(direction, own, share)`: in the world, among the sky's axes, and of the whole sphere.
private fn spiral_sample(sky: Sky, i: int) {
    let height = 1 - (2 * i + 1) * (1 / sky_samples)
    let angle = 2 * pi * fract(i * golden_ratio)
    let d = (cos(angle), 0, sin(angle)) * sqrt(1 - height * height) + (0, height, 0)
    return record(direction: d, own: in_sky_axes(sky, d), share: 1 / sky_samples)
}

private fn grid_sample(sky: Sky, i: int) {
    let angles = (vec2(i % sky_grid.x, div(i, sky_grid.x)) + 0.5) * (pi / sky_grid.y)
    let level = sin(angles.y)
    let own = (-sin(angles.x) * level, cos(angles.y), cos(angles.x) * level)
    let share = level * (sin(0.5 * pi / sky_grid.y) / sky_grid.x)
    return record(direction: transform_direction(sky.axes, own), own: own, share: share)
}

/// The light that a sky gives to surfaces. It costs a reduction over 4,096 directions, or 32,768
/// for an image.
///
/// With c = dot(n, d), light from d gives a surface 4 * max(c, 0) of its share. The nearest
/// quadratic to that is 3/8 + 2 * c + 15/8 * c^2, whose constant goes into the squares, since they
/// add up to 1.
fn integrate_skylight(sky: Sky) -> Skylight {
    let has_image = used(sky_gives_light, sky.light)
    let share = fn(i) {
        let sample = has_image ? grid_sample(sky, i) : spiral_sample(sky, i)
        let d = sample.direction
        let light =
            bind(sky.light, [sky_direction, sky_gives_light], [sample.own, 1.0]) * sample.share
        let terms = normal_terms(d)
        let factor = fn(k, term) =>
            k < 3 ? 2 * term : k < 6 ? (3 + 15 * term) / 8 : 15 / 4 * term
        return [for k in 0..len(terms): light * factor(k, terms[k])]
    }
    let nothing = [for term in normal_terms(0): vec3(0)]
    let added = fn(a, b) => [for k in 0..len(a): a[k] + b[k]]
    let count = has_image ? sky_grid.x * sky_grid.y : sky_samples
    return Skylight(true, reduce(count, share, nothing, added))
}

/// What a matt white surface shows under a sky, if its normal in the world is `normal`.
fn sky_irradiance(skylight: Skylight, normal: vec3) -> vec3 {
    let terms = normal_terms(normal)
    return max(sum([for k in 0..len(terms): skylight.factors[0][k] * terms[k]]), 0)
}
