/* --missing: the frames that --skip-existing would render. */
#include "tools/common/tool.h"
#include "tools/fxplay/delivery.h"
#include "tools/fxplay/jobs.h"
#include "tools/fxplay/selection.h"

#include <stdio.h>

FxStatus fx_job_missing(FxSession *session, FxError *error) {
    FxWords frames;
    FxDelivery delivery;
    FX_TRY(fx_select_frames(session, NULL, &frames, error));
    FX_TRY(fx_delivery_plan(&delivery, session, &frames, error));
    FxError lack;
    if (delivery.is_video && fx_video_find(&delivery.video, &lack) != FX_OK)
        fx_tool_say("warning: %s", lack.message);
    const FxWords missing = fx_delivery_missing(&delivery);
    if (!missing.count)
        return FX_OK;
    puts(fx_frames_text(session->arena, &missing));
    FX_TRY(fx_tool_flush(error));
    return FX_FAIL(error, FX_BAD_INPUT, "%s", ""); /* the list says it all */
}
