// The Gaussian blur, of the frame and of an Image.

import std.core.image (image_of_texture, texture_of)
import std.core.image_choice (change_chosen)
import std.core.texture (Texture, fetch_texel)
import std.render.gaussian (gaussian_blur, gaussian_reach)
import std.render.pixels (loaded_alpha)
import std.render.post (Effect, frame_light_at)
import std.render.region (pixel_index, region_origin, region_size)
import std.render.request (is_transparent)
import std.render.view (pixel_scale)

/// A Gaussian blur, as a post effect. The frame's edges extend outward.
///
/// `radius` is the standard deviation, as in CSS. The cost does not grow with it, but the margin
/// about a band does.
///
/// Example: shot(5s, points(swarm), post: blur(keys(0s: 40, 2s: 0)))
fn blur(
    uniform radius: float | vec2 = 8 in 0..unbounded, // in screen pixels; a vec2 is across and down
) -> Effect {
    let deviation = radius * pixel_scale()
    let soft =
        gaussian_blur(frame_light_at, region_size, deviation, region_origin, is_transparent())
    let light = soft(pixel_index)
    return Effect(
        "blur",
        vec4(light.rgb, loaded_alpha(light.a)),
        is_on: any(vec2(radius) > 0),
        reach: gaussian_reach(deviation),
    )
}

private fn blurred_image(sharp: Image, radius: float | vec2) {
    let texture = texture_of(sharp)
    let decoded = map(texture.size, fn(at) => fetch_texel(texture, at))
    let deviation = radius * (texture.size.y / 1080)
    let soft = map(texture.size, gaussian_blur(fn(at) => decoded[at], texture.size, deviation))
    return image_of_texture(Texture(.floats, texture.size, soft), size: sharp.size)
}

/// An image, or a video's frame, blurred by a Gaussian whose standard deviation is `radius`.
/// The image counts as 1080 screen pixels high, so the blur looks the same whatever its size. Its
/// edges extend outward. It costs a few passes over the image, and 16 bytes a pixel for each.
///
/// Example: picture(blurred(image("photo.png"), 12))
fn blurred(
    image: Image | Video,
    uniform radius: float | vec2 in 0..unbounded, // in screen pixels; a vec2 is across and down
) -> Image {
    return change_chosen(image, fn(sharp) => blurred_image(sharp, radius))
}
