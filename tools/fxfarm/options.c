#include "tools/fxfarm/options.h"

#include "tools/common/values.h"

#include <string.h>

enum {
    MAX_CHUNKS = 1000000
};

typedef enum {
    OUTPUT,
    CHUNKS,
    AT_ONCE,
    WAIT,
    DRY_RUN,
    WORK,
    CACHE,
    PLAYER,
    SIZE,
    FPS,
    MOTION_BLUR,
    SHUTTER,
    SET,
    FRAMES,
    ALPHA,
    LINEAR_ALPHA,
    PASSES,
    CODEC,
    QUALITY,
    DEVICE,
    THREADS,
    INEXACT,
    TRUST,
    FRAGMENT_ROWS,
    OPTION_COUNT
} Option;

static const char as_fxplay[] = "as for fxplay";

static const FxOption table[] = {
    [OUTPUT] = {"output", 'o', "FILE", "a video, or a sequence such as ####.exr"},
    [CHUNKS] = {"chunks", 0, "N", "render in N tasks of a job array"},
    [AT_ONCE] = {"at-once", 0, "N", "run at most N of them at a time"},
    [WAIT] = {"wait", 0, NULL, "wait for the jobs, and fail unless the output is whole"},
    [DRY_RUN] = {"dry-run", 0, NULL, "print the commands as a script, and change nothing"},
    [WORK] = {"work", 0, "DIR", "for frames, checkpoints and logs (default: FILE.farm)"},
    [CACHE] = {"cache", 0, "DIR", "for checkpoints, to share them (default: DIR/cache)"},
    [PLAYER] = {"player", 0, "PROGRAM", "what the nodes run (default: this fxfarm's fxplay)"},
    [SIZE] = {"size", 0, "WxH", as_fxplay},
    [FPS] = {"fps", 0, "RATE", as_fxplay},
    [MOTION_BLUR] = {"motion-blur", 0, "N", as_fxplay},
    [SHUTTER] = {"shutter", 0, "F", as_fxplay},
    [SET] = {"set", 0, "NAME=VALUE", as_fxplay},
    [FRAMES] = {"frames", 0, "LIST", as_fxplay},
    [ALPHA] = {"alpha", 0, NULL, as_fxplay},
    [LINEAR_ALPHA] = {"linear-alpha", 0, NULL, as_fxplay},
    [PASSES] = {"passes", 0, "LIST", as_fxplay},
    [CODEC] = {"codec", 0, "NAME", as_fxplay},
    [QUALITY] = {"quality", 0, "N", as_fxplay},
    [DEVICE] = {"device", 0, "NAME", as_fxplay},
    [THREADS] = {"threads", 0, "N", as_fxplay},
    [INEXACT] = {"inexact", 0, NULL, as_fxplay},
    [TRUST] = {"trust", 0, NULL, as_fxplay},
    [FRAGMENT_ROWS] = {"fragment-rows", 0, "N", as_fxplay},
};

/* --inexact goes with the film because it is a part of the frames' stamps, and --trust because
 * any run may need it. */
static const FxOptionGroup groups[OPTION_COUNT] = {
    [SIZE] = FX_FOR_FILM,          [FPS] = FX_FOR_FILM,
    [MOTION_BLUR] = FX_FOR_FILM,   [SHUTTER] = FX_FOR_FILM,
    [SET] = FX_FOR_FILM,           [INEXACT] = FX_FOR_FILM,
    [FRAMES] = FX_FOR_SELECTION,   [ALPHA] = FX_FOR_ALPHA,
    [PASSES] = FX_FOR_PASSES,      [CODEC] = FX_FOR_CODEC,
    [QUALITY] = FX_FOR_CODEC,      [DEVICE] = FX_FOR_DEVICE,
    [THREADS] = FX_FOR_DEVICE,     [FRAGMENT_ROWS] = FX_FOR_RENDERING,
    [LINEAR_ALPHA] = FX_FOR_ALPHA, [TRUST] = FX_FOR_FILM,
};

static FxStatus take(void *context, uint32_t option, const char *argument, FxError *error) {
    FxFarmOptions *options = context;
    if (groups[option]) {
        const char *word = fx_format(options->arena, "--%s%s%s", table[option].name,
                                     argument ? "=" : "", argument ? argument : "");
        FX_PUSH(options->arena, options->passed, (FxPassedOption){groups[option], word});
    }
    switch ((Option)option) {
    case OUTPUT:
        options->output = argument;
        break;
    case CHUNKS:
        return fx_parse_whole(argument, 1, MAX_CHUNKS, &options->chunks, error);
    case AT_ONCE:
        return fx_parse_whole(argument, 1, MAX_CHUNKS, &options->at_once, error);
    case WAIT:
        options->wait = true;
        break;
    case DRY_RUN:
        options->dry_run = true;
        break;
    case WORK:
        options->work = argument;
        break;
    case CACHE:
        options->cache = argument;
        break;
    case PLAYER:
        options->player = argument;
        break;
    case ALPHA:
    case LINEAR_ALPHA:
        options->encoding.has_alpha = true;
        break;
    case PASSES:
        options->has_passes = true;
        break;
    case INEXACT:
        options->is_inexact = true;
        break;
    case CODEC:
        options->encoding.codec = argument;
        break;
    default:
        break;
    }
    return FX_OK;
}

FxStatus fx_farm_options(FxArena *arena, int argc, char **argv, FxFarmOptions *options,
                         FxError *error) {
    static const FxCommand command = {
        .name = "fxfarm",
        .usage = "Usage: fxfarm SCENE.pack -o FILE --chunks N [OPTION]... [-- SBATCH-OPTION...]\n"
                 "Bake, render and encode a pack as Slurm jobs. Run it again to redo only what\n"
                 "is missing.\n",
        .options = table,
        .option_count = FX_COUNT_OF(table),
        .take = take,
    };
    *options = (FxFarmOptions){.arena = arena};
    int own = 1;
    while (own < argc && strcmp(argv[own], "--") != 0)
        own++;
    for (int i = own + 1; i < argc; i++)
        FX_PUSH(arena, options->sbatch, argv[i]);
    FX_TRY(fx_command_parse(arena, &command, own, argv, options, &options->line, error));
    const char *lacking = !options->line.file ? "a pack"
                          : !options->output  ? "-o"
                          : !options->chunks  ? "--chunks"
                                              : NULL;
    if (lacking && !options->line.is_answered)
        return FX_FAIL(error, FX_BAD_USAGE, "%s is needed; fxfarm --help shows the usage", lacking);
    return FX_OK;
}

void fx_pass_options(const FxFarmOptions *options, unsigned wanted, FxArguments *command) {
    for (uint32_t i = 0; i < options->passed.count; i++)
        if (options->passed.items[i].group & wanted)
            FX_PUSH(options->arena, *command, options->passed.items[i].word);
}
