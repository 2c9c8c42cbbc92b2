/* --missing: the frames that --skip-existing would render. */
#include "tools/common/tool.h"
#include "tools/fxplay/destination.h"
#include "tools/fxplay/jobs.h"
#include "tools/fxplay/selection.h"

#include <stdio.h>

FxStatus fx_job_missing(FxSession *session, FxError *error) {
    FxWords frames;
    FxDestination destination;
    FX_TRY(fx_select_frames(session, NULL, &frames, error));
    FX_TRY(fx_destination_plan(&destination, session, &frames, error));
    FxError lack;
    if (destination.is_video && fx_video_find(&destination.video, &lack) != FX_OK)
        fx_tool_say("warning: %s", lack.message);
    const FxWords missing = fx_destination_missing(&destination);
    if (!missing.count)
        return FX_OK;
    puts(fx_frames_text(session->arena, &missing));
    FX_TRY(fx_tool_flush(error));
    return FX_FAIL(error, FX_BAD_INPUT, "%s", ""); /* the list says it all */
}
