/* Drives the governor: measures the machine and the render thread, and applies the quality that the
 * governor chooses. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_PACE_H
#define FX_TOOLS_FXPLAY_PREVIEW_PACE_H

#include "tools/fxplay/preview/controls.h"
#include "tools/fxplay/preview/render_thread.h"

typedef struct {
    FxTier tier;
    FxGovernor governor;
    double cores;
    char device[32];
    char status[128]; /* for the bar */
    uint32_t shown;   /* pictures since the last tick; the caller counts them */
    /* At that tick. */
    double clock, processor_seconds, plain_seconds;
    uint64_t plain_pictures;
} FxPace;

/* The session's player is attached, and is not yet the render thread's. */
FxPace fx_pace(const FxSession *session);
/* Does nothing until a tick is due. */
void fx_pace_tick(FxPace *pace, const FxControls *controls, const FxRenderThreadState *state,
                  FxRenderThread *render_thread);
/* The picture that the controls call for, at the quality that can be afforded. */
FxPictureRequest fx_pace_request(const FxPace *pace, const FxControls *controls);

#endif
