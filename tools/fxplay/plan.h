/* What a frame is made of, from the scene's output "plan". It needs no device. */
#ifndef FX_TOOLS_FXPLAY_PLAN_H
#define FX_TOOLS_FXPLAY_PLAN_H

#include "tools/fxplay/session.h"

typedef struct {
    FxScalar time, shot, from, blend;
    const char *transition; /* null outside one */
} FxPlanSample;

/* `number` counts the samples of the frame. */
FxStatus fx_plan_sample(const FxSession *session, const FxFilm *film, uint32_t frame,
                        uint32_t number, FxPlanSample *sample, FxError *error);

#endif
