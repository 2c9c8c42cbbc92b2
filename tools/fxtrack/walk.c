#include "tools/fxtrack/walk.h"

#include <stdio.h>

/* The first that the ranges hold from `frame` on, or FX_NONE. */
static uint32_t next_wanted(const FxFrameWalk *walk, uint32_t frame) {
    uint64_t best = walk->ranges.count ? FX_NONE : frame;
    for (uint32_t i = 0; i < walk->ranges.count; i++) {
        const FxFrameRange range = walk->ranges.items[i];
        const uint64_t past = frame > range.first ? frame - range.first : 0;
        const uint64_t next = range.first + (past + range.stride - 1) / range.stride * range.stride;
        best = next <= range.last && next < best ? next : best;
    }
    return (uint32_t)best;
}

/* Nothing is read past the last frame that is wanted, so damage there does not matter. */
static FxStatus step(FxFrameWalk *walk, FxError *error) {
    uint32_t wanted = next_wanted(walk, walk->count ? walk->frame + 1 : 0);
    if (!walk->count)
        FX_TRY(fx_recording_seek(walk->recording, wanted, &walk->frame, error));
    else if (wanted != FX_NONE)
        FX_TRY(fx_recording_advance(walk->recording, &walk->frame, error));
    while (walk->frame != FX_NONE && wanted != FX_NONE &&
           (wanted = next_wanted(walk, walk->frame)) > walk->frame && wanted != FX_NONE)
        FX_TRY(fx_recording_skip(walk->recording, wanted, &walk->frame, error));
    walk->frame = wanted == FX_NONE ? FX_NONE : walk->frame;
    return FX_OK;
}

static FxStatus visit_all(FxFrameWalk *walk, FxFrameVisit *visit, void *context, FxError *error) {
    const FxRecordingInfo info = fx_recording_info(walk->recording);
    for (walk->count = 0;; walk->count++) {
        FX_TRY(step(walk, error));
        if (walk->frame == FX_NONE)
            break;
        char label[32];
        snprintf(label, sizeof label, "frame %u", walk->frame);
        const double span = (double)info.last_frame - info.first_frame + 1;
        fx_progress_show(&walk->bar, (walk->frame - info.first_frame) / span, label);
        FX_TRY(visit(context, error));
    }
    if (walk->count || !walk->ranges.count)
        return FX_OK;
    if (!info.frame_count)
        return FX_FAIL(error, FX_BAD_USAGE, "--frames: the recording has no frames");
    return FX_FAIL(error, FX_BAD_USAGE,
                   "--frames: none of those was recorded; there are %u, from %u to %u",
                   info.frame_count, info.first_frame, info.last_frame);
}

FxStatus fx_walk_frames(FxFrameWalk *walk, FxFrameVisit *visit, void *context, FxError *error) {
    const FxStatus status = visit_all(walk, visit, context, error);
    fx_progress_clear(&walk->bar);
    return status;
}

double fx_walk_seconds(const FxFrameWalk *walk, double frame) {
    const FxRatio fps = fx_recording_info(walk->recording).settings.fps;
    return frame * fps.denominator / fps.numerator;
}
