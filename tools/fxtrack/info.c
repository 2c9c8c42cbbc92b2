/* `fxtrack info`: a summary as JSON. Unless it is quick, it reads and so checks every chunk. */
#include "tools/fxtrack/jobs.h"
#include "tools/fxtrack/parts.h"

#include <stdio.h>

typedef struct {
    uint64_t created, destroyed, most;
} Tally;

typedef struct {
    FxTrackJob *job;
    Tally *tallies;     /* by class */
    uint16_t *class_of; /* by object, since one that is replaced no longer tells */
} Census;

static FxStatus count_frame(void *context, FxError *error) {
    (void)error;
    Census *census = context;
    const FxRecording *recording = census->job->walk.recording;
    for (FxRecordedObject object = {0}; fx_recording_next_change(recording, &object);) {
        census->tallies[census->class_of[object.number]].destroyed += object.is_destroyed;
        census->tallies[object.class_number].created += object.is_created;
        census->class_of[object.number] = (uint16_t)object.class_number;
    }
    for (uint32_t i = 0; i < census->job->schema.classes.count; i++) {
        Tally *tally = &census->tallies[i];
        if (tally->created - tally->destroyed > tally->most)
            tally->most = tally->created - tally->destroyed;
    }
    return FX_OK;
}

static void put_class(FxJson *json, const FxClassSchema *own, const Tally *tally) {
    fx_json_open(json, NULL, '{');
    fx_json_string(json, "name", own->described->name);
    fx_json_string(json, "meaning", fx_meaning_names[own->meaning]);
    if (tally) {
        fx_json_number(json, "created", (double)tally->created);
        fx_json_number(json, "destroyed", (double)tally->destroyed);
        fx_json_number(json, "most_at_once", (double)tally->most);
    }
    fx_json_open(json, "components", '{');
    for (uint32_t i = 0; i < own->described->component_count; i++) {
        const FxComponent *component = &own->described->components[i];
        fx_json_string(json, component->name, fx_component_type_text(component).text);
    }
    fx_json_close(json, '}');
    fx_json_close(json, '}');
}

/* What a recording lacks is null. */
static void put_count(FxJson *json, const char *key, bool is_known, double number) {
    if (is_known)
        fx_json_number(json, key, number);
    else
        fx_json_string(json, key, NULL);
}

FxStatus fx_track_info(FxTrackJob *job, FxError *error) {
    const FxRecordingInfo info = fx_recording_info(job->walk.recording);
    Census census = {job, FX_NEW(job->arena, Tally, info.class_count + 1),
                     FX_NEW(job->arena, uint16_t, FX_MAX_OBJECTS + 1)};
    if (!job->is_quick)
        FX_TRY(fx_walk_frames(&job->walk, count_frame, &census, error));
    else if (info.flaw && !info.is_cut)
        return FX_FAIL(error, FX_BAD_INPUT, "%s", info.flaw);
    const FxRatio fps = info.settings.fps;
    const double span = (double)info.last_frame - info.first_frame + 1;
    FxJson json = fx_json_begin(job->arena);
    fx_json_bool(&json, "complete", !info.is_cut);
    fx_json_number(&json, "frames", info.frame_count);
    put_count(&json, "first_frame", info.frame_count, info.first_frame);
    put_count(&json, "last_frame", info.frame_count, info.last_frame);
    put_count(&json, "fps", fps.denominator,
              fps.denominator ? (double)fps.numerator / fps.denominator : 0);
    fx_json_number(&json, "duration", info.frame_count ? fx_walk_seconds(&job->walk, span) : 0);
    fx_json_number(&json, "whole_frames", info.whole_count);
    fx_json_number(&json, "bytes", (double)info.size);
    fx_json_open(&json, "classes", '[');
    for (uint32_t i = 0; i < info.class_count; i++)
        put_class(&json, &job->schema.classes.items[i], job->is_quick ? NULL : &census.tallies[i]);
    fx_json_close(&json, ']');
    fputs(fx_json_end(&json).data, stdout);
    return FX_OK;
}
