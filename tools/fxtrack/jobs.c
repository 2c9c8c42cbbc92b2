#include "tools/fxtrack/jobs.h"

#include "tools/common/tool.h"

#include <string.h>

enum {
    ADMITTED = 1,
    REFUSED,
    LONGEST_SIDE = 16384,
};

typedef struct {
    FxTrackJob *job;
    FxFrameVisit *visit;
    void *context;
} Visitor;

bool fx_job_find(const FxTrackJob *job, FxMeaning meaning, const char *name,
                 FxRecordedObject *object) {
    FxSpareName spare;
    for (*object = (FxRecordedObject){0}; fx_recording_next_object(job->walk.recording, object);)
        if (job->schema.classes.items[object->class_number].meaning == meaning &&
            fx_is_there(object) &&
            (!name || strcmp(name, fx_schema_name(&job->schema, object, &spare)) == 0))
            return true;
    return false;
}

static FxStatus visit_from_origin(void *context, FxError *error) {
    const Visitor *visitor = context;
    FxTrackJob *job = visitor->job;
    FxRecordedObject object;
    if (fx_job_find(job, FX_IS_CAMERA, job->origin, &object) ||
        fx_job_find(job, FX_IS_NODE, job->origin, &object))
        fx_schema_set_origin(&job->schema, &object);
    else if (!job->walk.count)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "--origin: the first frame, %u, has no camera, group or simulation '%s'",
                       job->walk.frame, job->origin);
    return visitor->visit(visitor->context, error);
}

FxStatus fx_job_walk(FxTrackJob *job, FxFrameVisit *visit, void *context, FxError *error) {
    if (!job->origin)
        return fx_walk_frames(&job->walk, visit, context, error);
    return fx_walk_frames(&job->walk, visit_from_origin, &(Visitor){job, visit, context}, error);
}

bool fx_job_takes_particle(FxTrackJob *job, const FxRecordedObject *object) {
    if (!fx_schema_is(&job->schema, object, FX_IS_PARTICLE))
        return false;
    if (!job->limit)
        return true;
    if (!job->admitted)
        job->admitted = FX_NEW(job->arena, uint8_t, FX_MAX_OBJECTS + 1);
    uint8_t *verdict = &job->admitted[object->number];
    if (!*verdict) {
        *verdict = job->admitted_count < job->limit ? ADMITTED : REFUSED;
        ++*(*verdict == ADMITTED ? &job->admitted_count : &job->refused_count);
    }
    return *verdict == ADMITTED;
}

FxStatus fx_job_needs(const FxTrackJob *job, uint32_t meanings, const char *what, FxError *error) {
    const char *hint = job->schema_request.only.count ? " among those of --only" : "";
    for (uint32_t i = 0; i < job->schema.classes.count; i++) {
        const FxClassSchema *own = &job->schema.classes.items[i];
        if (own->is_wanted && meanings >> own->meaning & 1)
            return FX_OK;
        if (own->is_wanted && own->meaning == FX_IS_OTHER)
            hint = "; --map gives components their roles, as in --map position=NAME";
    }
    return FX_FAIL(error, FX_BAD_INPUT, "%s has no %s to export%s", job->input, what, hint);
}

void fx_job_size(const FxTrackJob *job, uint32_t size[2]) {
    size[0] = job->width ? job->width : 1920;
    size[1] = job->width ? job->height : 1080;
    FxRecordedObject object = {0};
    while (!job->width && fx_recording_next_object(job->walk.recording, &object)) {
        double own[2];
        if (job->schema.classes.items[object.class_number].meaning != FX_IS_FILM ||
            !fx_schema_numbers(&job->schema, &object, FX_ROLE_SIZE, own, 2) || own[0] < 1 ||
            own[1] < 1 || own[0] > LONGEST_SIDE || own[1] > LONGEST_SIDE)
            continue;
        size[0] = (uint32_t)own[0];
        size[1] = (uint32_t)own[1];
        return;
    }
}

FxStatus fx_job_commit(FxTrackJob *job, const FxText *bytes, FxError *error) {
    FX_TRY(fx_file_append(&job->file, (FxBytes){bytes->data, bytes->size}, error));
    return fx_tool_commit(&job->file, error);
}
