/* What fxfarm was asked to do. The options that it shares with fxplay are passed on as they are,
 * each to the runs that it concerns, and fxplay judges their values. */
#ifndef FX_TOOLS_FXFARM_OPTIONS_H
#define FX_TOOLS_FXFARM_OPTIONS_H

#include "tools/common/command.h"
#include "tools/common/process.h"
#include "tools/media/encoding.h"

/* The groups of options that are passed on. */
typedef enum {
    FX_FOR_FILM = 1,      /* what the scene is */
    FX_FOR_DEVICE = 2,    /* where it runs */
    FX_FOR_SELECTION = 4, /* which of its frames */
    FX_FOR_ALPHA = 8,
    FX_FOR_PASSES = 16,
    FX_FOR_CODEC = 32,
    FX_FOR_RENDERING = 64,
} FxOptionGroup;

typedef struct {
    FxOptionGroup group;
    const char *word;
} FxPassedOption;

typedef struct {
    FxArena *arena;
    FxCommandLine line;
    const char *output, *work, *cache, *player;
    uint32_t chunks, at_once;
    bool wait, dry_run, has_passes, is_inexact;
    FxEncodingRequest encoding; /* without the quality */
    FX_LIST(FxPassedOption) passed;
    FxArguments sbatch;
} FxFarmOptions;

FxStatus fx_farm_options(FxArena *arena, int argc, char **argv, FxFarmOptions *options,
                         FxError *error);

/* Appends the options of some groups to a command. */
void fx_pass_options(const FxFarmOptions *options, unsigned wanted, FxArguments *command);

#endif
