// A thin lens: how wide a disc it makes of a point that is out of focus.

import std.render.camera (Camera)
import std.render.view (focal_pixels, resolution, view)

/// The most rows of the reduced picture in which depth of field is gathered.
focus_rows = 540

/// The side of a tile of depth of field's reduced picture, and its widest blur's radius.
focus_tile = 16

// A lens that needs a wider blur gets a picture that is reduced up to this many times further.
private max_reduction = 4

// The radius in picture pixels of the disc that a point makes, for each unit of 1 / depth.
private fn blur_spread(camera: Camera) => camera.aperture * bind(focal_pixels(), view, camera)

private fn focus_inverse_depth(camera: Camera) => 1 / max(camera.focus, 1e-20)

/// The radius, in picture pixels, to which a camera's blur is held. That is enough for the sky, and
/// so for all that is over half as far as the focus.
fn widest_blur(camera: Camera) -> float {
    let usual = focus_tile * resolution.y / focus_rows
    return clamp(blur_spread(camera) * focus_inverse_depth(camera), usual, max_reduction * usual)
}

/// The radius, in picture pixels, of the disc that a lens makes of a point. It is negative beyond
/// the focus.
fn circle_of_confusion(inverse_depth: float, camera: Camera) -> float {
    let widest = widest_blur(camera)
    return clamp(
        blur_spread(camera) * (inverse_depth - focus_inverse_depth(camera)),
        -widest,
        widest,
    )
}
