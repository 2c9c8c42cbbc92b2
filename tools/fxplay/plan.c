#include "tools/fxplay/plan.h"

#include "tools/common/print.h"
#include "tools/fxplay/jobs.h"
#include "tools/fxplay/selection.h"

#include <stdio.h>
#include <string.h>

/* Each kind of transition is a bool field, named after it. */
static const char kind_prefix[] = "transition.";

static FxPlanSample read_sample(const FxPlayer *player, const FxOutput *plan) {
    FxPlanSample sample = {0};
    const FxField *field;
    for (uint32_t i = 0; (field = fx_output_field(plan, i)); i++) {
        const char *name = fx_field_name(field);
        const FxScalar value = fx_player_value(player, field);
        if (strcmp(name, "time") == 0)
            sample.time = value;
        else if (strcmp(name, "shot") == 0)
            sample.shot = value;
        else if (strcmp(name, "from") == 0)
            sample.from = value;
        else if (strcmp(name, "blend") == 0)
            sample.blend = value;
        else if (strncmp(name, kind_prefix, strlen(kind_prefix)) == 0 && value.word)
            sample.transition = name + strlen(kind_prefix);
    }
    return sample;
}

FxStatus fx_plan_sample(const FxSession *session, const FxFilm *film, uint32_t frame,
                        uint32_t number, FxPlanSample *sample, FxError *error) {
    const FxOutput *plan = fx_pack_find_output(session->pack, "plan");
    if (!plan || fx_output_info(session->pack, plan).is_array)
        return FX_FAIL(error, FX_BAD_INPUT, "the scene has no plan");
    FX_TRY(fx_player_run_sample(session->player, plan, film, frame, number, NULL, error));
    *sample = read_sample(session->player, plan);
    return FX_OK;
}

static FxStatus print_frame(FxSession *session, FxArena *arena, uint32_t frame, FxError *error) {
    FxJson json = fx_json_begin_line(arena);
    FxPlanSample sample = {0};
    fx_json_number(&json, "frame", frame);
    fx_json_open(&json, "samples", '[');
    for (uint32_t k = 0; k < session->film.shutter.samples; k++) {
        FX_TRY(fx_plan_sample(session, &session->film, frame, k, &sample, error));
        fx_json_scalar(&json, NULL, FX_AS_FLOAT, sample.time);
    }
    fx_json_close(&json, ']');
    fx_json_scalar(&json, "shot", FX_AS_INT, sample.shot);
    if (sample.transition) {
        fx_json_scalar(&json, "from", FX_AS_INT, sample.from);
        fx_json_scalar(&json, "blend", FX_AS_FLOAT, sample.blend);
        fx_json_string(&json, "transition", sample.transition);
    }
    fputs(fx_json_end(&json).data, stdout);
    return FX_OK;
}

FxStatus fx_job_plan(FxSession *session, FxError *error) {
    FxWords frames = {0};
    if (session->film.frames)
        FX_TRY(fx_select_frames(session, NULL, &frames, error));
    for (uint32_t i = 0; i < frames.count && !ferror(stdout); i++) {
        FxArena line = {.exhausted = session->arena->exhausted};
        const FxStatus status = print_frame(session, &line, frames.items[i], error);
        fx_arena_free(&line);
        FX_TRY(status);
    }
    return FX_OK;
}
