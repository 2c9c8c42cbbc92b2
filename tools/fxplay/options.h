/* What fxplay was asked to do. */
#ifndef FX_TOOLS_FXPLAY_OPTIONS_H
#define FX_TOOLS_FXPLAY_OPTIONS_H

#include "tools/common/command.h"
#include "tools/fxplay/values.h"

typedef enum {
    FX_JOB_WINDOW,
    FX_JOB_FRAMES, /* with no display: to export, digest, verify or time them */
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
    uint32_t width, height;
    FxRatio fps;
    uint32_t samples;
    bool has_shutter;
    double shutter;
    FxFrameRanges frames;
    bool has_time;
    double time;
    FX_LIST(const char *) settings;         /* each "name=value" */
    FX_LIST(const char *) compiler_options; /* for fxc, when the file is a scene */
    const char *output, *expect, *dump, *stats;
    bool digest, plan, info, devices;
} FxPlayOptions;

FxStatus fx_play_options(FxArena *arena, int argc, char **argv, FxPlayOptions *options,
                         FxError *error);

#endif
