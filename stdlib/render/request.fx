// What the player asks of one run of the picture's passes.

import std.core.intrinsics (input)
import std.render.region (is_whole_frame)
import std.render.view (resolution)

/// Whether the player asks for linear light in floats, and not for sRGB bytes.
fn is_precise() -> bool => input("precise", 0, .fixed) > 0

/// Whether the player asks for alpha, with no background. Only precise light can have it.
fn is_transparent() -> bool => input("transparent", 0, .fixed) > 0

/// The largest level of straight sRGB to make from precise light: 255, 65535, or 0 for none.
fn straight_levels() -> float => input("levels", 0, .fixed)

/// Whether straight colours are for a host that blends their sRGB levels, and not their light.
fn blends_levels() -> bool => input("blends_levels", 0, .fixed) > 0

/// How many moments of a frame are averaged for motion blur.
fn samples_per_frame() -> float => input("samples", 1, .fixed)

/// Whether this run draws the last of a frame's moments.
fn is_last_sample() -> bool => input("sample", 0) >= samples_per_frame() - 1

/// Whether the player asks for the depth, normal and id AOVs.
fn has_passes() -> bool => input("passes", 0, .fixed) > 0

/// Whether this run is only for the AOVs.
fn is_aov_run() -> bool => input("probing", 0) > 0

/// The first row that this run of a bloom prepass adds, and one past its last; else 0. Before the
/// regions of a frame that blooms, the player draws it in bands of full width, from the top down,
/// only for their light. A whole frame is its own bloom prepass.
fn prepass_rows() -> ivec2 {
    let asked = ivec2(input("survey_from", 0), input("survey_to", 0))
    return is_whole_frame() ? ivec2(0, resolution.y) : asked
}

/// Whether this run draws a band only for the light that blooms.
fn is_bloom_prepass() -> bool => !is_whole_frame() && prepass_rows().y > 0

/// Whether the colours of this run are read.
fn is_color_run() -> bool => is_last_sample() && !is_aov_run() && !is_bloom_prepass()
