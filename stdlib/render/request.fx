// What the player asks of one run of the picture's passes, and the planes that a pack offers it.
//
// The player knows none of the inputs that a Plane sets: it finds them in the pack's manifest.

import std.core.intrinsics (input)
import std.render.offscreen (is_offscreen)
import std.render.region (is_whole_frame)
import std.render.view (resolution)

/// A value for one of the library's inputs.
record Setting(input: string, value: int)

/// Something that the player can ask for at each pixel: a form of the colour, or an AOV.
record Plane(
    name: string, // by which `fxplay --passes` and host programs ask for an AOV
    fields: [string], // of the scene's image, such as "passes.normal"
    settings: [Setting] = [], // for every run of a picture that has it; else those inputs are 0
    own_run: int = 0, // over 0, it has a run at mid-shutter, shared by the planes of this number
    is_aov: bool = true,
)

/// Whether the player asks for linear light in floats, and not for sRGB bytes.
fn is_precise() -> bool => input("precise", 0, .fixed) > 0

/// Whether the picture has alpha, and no background: an image does, and precise light may.
fn is_transparent() -> bool => is_offscreen || input("transparent", 0, .fixed) > 0

/// The largest level of straight sRGB to make from precise light: 255, 65535, or 0 for none.
fn straight_levels() -> float => input("levels", 0, .fixed)

/// Whether straight colours are for a host that blends their sRGB levels, and not their light.
fn blends_levels() -> bool => input("blends_levels", 0, .fixed) > 0

/// How many moments of a frame are averaged for motion blur.
fn samples_per_frame() -> float => input("samples", 1, .fixed)

/// Whether this run draws the last of a frame's moments.
fn is_last_sample() -> bool => input("sample", 0) >= samples_per_frame() - 1

/// Whether the player asks for the depth, normal and id AOVs.
fn has_passes() -> bool => !is_offscreen && input("passes", 0, .fixed) > 0

/// Whether this run is a plane's own, and so none of a frame's moments.
fn is_aov_run() -> bool => !is_offscreen && input("own_run", 0) > 0

/// Whether this run draws a band only for a prepass. Before the regions of a frame, the player
/// draws it once for each prepass that it needs, in bands of full width, from the top down.
fn is_prepass_run() -> bool => !is_whole_frame() && input("prepass_to", 0) > 0

/// The first row that this run adds to a prepass, and one past its last; else 0. A whole frame is
/// its own prepass.
fn prepass_rows(
    number: int, // its place among the Margin's `prepasses`
) -> ivec2 {
    let asked = ivec2(input("prepass_from", 0), input("prepass_to", 0))
    return is_whole_frame() ? ivec2(0, resolution.y) :
        input("prepass", 0) == number ? asked :
        0
}

/// Whether the colours of this run are read.
fn is_color_run() -> bool => is_last_sample() && !is_aov_run() && !is_prepass_run()
