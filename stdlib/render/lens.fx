// A thin lens: how wide a disc it makes of a point that is out of focus.

import std.render.camera (Camera)
import std.render.view (focal_pixels, resolution, view)

/// The reduced picture has at most this many rows, and the widest blur is a tile of it in radius.
focus_rows = 540
focus_tile = 16

// A lens that needs a wider blur gets a picture that is reduced up to this many times further.
private max_reduction = 4

// The radius in picture pixels of the disc that a point makes, for each unit of 1 / depth.
private fn blur_spread(camera: Camera) => camera.aperture * bind(focal_pixels(), view, camera)

private fn focus_inverse_depth(camera: Camera) => 1 / max(camera.focus, 1e-20)

/// In picture pixels: enough for the sky, and so for all that is over half as far as the focus.
fn widest_blur(camera: Camera) {
    let usual = focus_tile * resolution.y / focus_rows
    return clamp(blur_spread(camera) * focus_inverse_depth(camera), usual, max_reduction * usual)
}

/// The radius in picture pixels of the disc that a point makes. It is negative beyond the focus.
fn circle_of_confusion(inverse_depth: float, camera: Camera) {
    let widest = widest_blur(camera)
    return clamp(
        blur_spread(camera) * (inverse_depth - focus_inverse_depth(camera)),
        -widest,
        widest,
    )
}
