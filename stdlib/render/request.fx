// What the player asks of one run of the picture's passes.

import std.core.intrinsics (input)
import std.render.region (is_whole_frame)
import std.render.view (resolution)

fn is_precise() => input("precise", 0, .fixed) > 0

/// Only precise light can be transparent.
fn is_transparent() => input("transparent", 0, .fixed) > 0

/// The largest level of straight sRGB to make from precise light: 255, 65535, or 0 for none.
fn straight_levels() => input("levels", 0, .fixed)

/// Whether straight colours are for a host that blends their sRGB levels, and not their light.
fn blends_levels() => input("blends_levels", 0, .fixed) > 0

fn samples_per_frame() => input("samples", 1, .fixed)

fn is_last_sample() => input("sample", 0) >= samples_per_frame() - 1

fn has_passes() => input("passes", 0, .fixed) > 0

fn is_aov_run() => input("probing", 0) > 0

/// Before the regions of a frame that blooms, the player draws it in bands of full width, from the
/// top down, only for their light. These are the first row that such a run adds, and one past its
/// last; in other runs they are 0. A whole frame is its own bloom prepass.
fn prepass_rows() {
    let asked = ivec2(input("survey_from", 0), input("survey_to", 0))
    return is_whole_frame() ? ivec2(0, resolution.y) : asked
}

fn is_bloom_prepass() => !is_whole_frame() && prepass_rows().y > 0

/// False in a run whose colours nobody reads.
fn is_color_run() => is_last_sample() && !is_aov_run() && !is_bloom_prepass()
