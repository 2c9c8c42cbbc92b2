/* The things that fxtrack can do with a recording, one a file. */
#ifndef FX_TOOLS_FXTRACK_JOBS_H
#define FX_TOOLS_FXTRACK_JOBS_H

#include "base/file.h"
#include "tools/fxtrack/schema.h"
#include "tools/media/encoding.h"

/* What was not given is null or zero, but for the radius. */
typedef struct {
    FxArena *arena;
    const char *input, *output;
    FxFrameWalk walk;
    FxSchemaRequest schema_request;
    FxSchema schema;
    bool is_quick, is_local;
    uint32_t limit; /* of particles */
    double radius;
    const char *camera, *origin;
    uint32_t width, height;
    FxEncodingRequest encoding;

    FxNewFile file; /* which is abandoned at the end, unless it has been committed */
    uint8_t *admitted;
    uint32_t admitted_count, refused_count;
} FxTrackJob;

typedef FxStatus FxTrackWork(FxTrackJob *job, FxError *error);

FxTrackWork fx_track_info;
FxTrackWork fx_export_copy, fx_export_csv, fx_export_ply, fx_export_glb, fx_export_fbx,
    fx_export_midi, fx_export_points;

/* Walks the frames, with the schema's origin following the object that --origin names. */
FxStatus fx_job_walk(FxTrackJob *job, FxFrameVisit *visit, void *context, FxError *error);
/* The frame's first object that has this meaning, and this name unless that is null. */
bool fx_job_find(const FxTrackJob *job, FxMeaning meaning, const char *name,
                 FxRecordedObject *object);
/* Whether an object is a particle that is wanted. The first `limit` that are asked about are. */
bool fx_job_takes_particle(FxTrackJob *job, const FxRecordedObject *object);
/* FX_BAD_INPUT unless a wanted class has one of the meanings, which are bits. */
FxStatus fx_job_needs(const FxTrackJob *job, uint32_t meanings, const char *what, FxError *error);
/* The size of the picture, from --size or the frame's film; else 1920 by 1080. */
void fx_job_size(const FxTrackJob *job, uint32_t size[2]);
/* Appends to the file and commits it. */
FxStatus fx_job_commit(FxTrackJob *job, const FxText *bytes, FxError *error);

#endif
