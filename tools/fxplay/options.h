/* What fxplay was asked to do. */
#ifndef FX_TOOLS_FXPLAY_OPTIONS_H
#define FX_TOOLS_FXPLAY_OPTIONS_H

#include "tools/common/command.h"
#include "tools/common/values.h"
#include "tools/fxplay/preview/governor.h"
#include "tools/media/encoding.h"

typedef enum {
    FX_JOB_WINDOW,
    FX_JOB_FRAMES, /* with no display: to export, record, digest, verify or time them */
    FX_JOB_ENCODE,
    FX_JOB_MISSING,
    FX_JOB_BAKE,
    FX_JOB_PLAN,
    FX_JOB_DUMP,
    FX_JOB_INFO,
    FX_JOB_DEVICES,
} FxJob;

/* What was not given is null, zero or empty. */
typedef struct {
    FxArena *arena;
    FxCommandLine line;
    FxJob job;
    FxDeviceChoice device;
    bool has_tier;
    uint32_t tier; /* an FxTier; it changes nothing but the window */
    uint32_t width, height;
    FxRatio fps;
    uint32_t samples;
    bool has_shutter;
    double shutter;
    uint32_t fragment_rows;
    FxFrameRanges frames;
    uint32_t chunk, chunk_count;
    FxEncodingRequest encoding;
    const char *passes; /* names of the pack's AOVs, parted by commas */
    bool skip_existing;
    const char *encode, *pass_names;
    const char *record;
    FxNameList record_only;
    bool only_records; /* no frame is drawn */
    bool has_time;
    double time;
    FX_LIST(const char *) settings;         /* each "name=value" */
    FX_LIST(const char *) compiler_options; /* for fxc, when the file is a scene */
    const char *output, *expect, *dump, *stats;
    const char *cache;
    bool digest;
} FxPlayOptions;

FxStatus fx_play_options(FxArena *arena, int argc, char **argv, FxPlayOptions *options,
                         FxError *error);

#endif
