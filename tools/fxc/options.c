#include "tools/fxc/options.h"

#include "runtime/device.h"

#include <string.h>

typedef enum {
    OUTPUT,
    DEFINE,
    INCLUDE,
    CPU,
    EMIT,
    CHECK,
    HASHES,
} Option;

static const FxOption table[] = {
    [OUTPUT] = {"output", 'o', "FILE", "where to write (default: SCENE.pack beside the scene)"},
    [DEFINE] = {"define", 'D', "NAME=VALUE", "set a param"},
    [INCLUDE] = {"include", 'I', "DIR", "also look for imports in DIR"},
    [CPU] = {"cpu", 0, "LIST", "builds: scalar,x86-64,x86-64-v3,x86-64-v4,arm64 or none"},
    [EMIT] = {"emit", 0, "FORM", "show the ir, spirv, c or dot instead of making a pack"},
    [CHECK] = {"check", 0, NULL, "only report errors"},
    [HASHES] = {"hashes", 0, NULL, "print the scene's four hashes"},
};

static const char *const emit_names[] = {"ir", "spirv", "c", "dot"};

static FxStatus parse_targets(const char *list, uint32_t *targets, FxError *error) {
    *targets = 0;
    if (strcmp(list, "none") == 0)
        return FX_OK;
    for (;; list++) {
        const size_t length = strcspn(list, ",");
        uint32_t target;
        if (fx_command_choose(list, length, fx_target_names, FX_TARGET_COUNT, &target, error))
            return FX_FAIL(error, FX_BAD_USAGE, "%s (or none, alone)", error->message);
        *targets |= 1U << target;
        list += length;
        if (!*list)
            return FX_OK;
    }
}

static FxStatus take(void *context, uint32_t option, const char *argument, FxError *error) {
    FxCompileOptions *options = context;
    uint32_t choice;
    switch ((Option)option) {
    case OUTPUT:
        options->output = argument;
        break;
    case DEFINE:
        FX_PUSH(options->arena, options->scene.settings, argument);
        break;
    case INCLUDE:
        FX_PUSH(options->arena, options->scene.folders, argument);
        break;
    case CPU:
        return parse_targets(argument, &options->targets, error);
    case EMIT:
        FX_TRY(fx_command_choose(argument, strlen(argument), emit_names, FX_COUNT_OF(emit_names),
                                 &choice, error));
        options->emit = (FxEmit)choice;
        break;
    case CHECK:
        options->check = true;
        break;
    case HASHES:
        options->hashes = true;
        break;
    }
    return FX_OK;
}

/* Within one architecture a later target is a wider one. */
static uint32_t best_target(void) {
    uint32_t target = FX_TARGET_COUNT - 1;
    while (target != FX_TARGET_SCALAR && !fx_cpu_runs((FxTarget)target))
        target--;
    return target;
}

FxStatus fx_compile_options(FxArena *arena, int argc, char **argv, FxCompileOptions *options,
                            FxError *error) {
    static const FxCommand command = {
        .name = "fxc",
        .usage = "Usage: fxc SCENE.fx [-o SCENE.pack] [OPTION]...\n"
                 "       fxc OLD.pack -o NEW.pack [--cpu LIST]\n"
                 "Compile a scene to a pack, or make other native builds of a pack.\n",
        .options = table,
        .option_count = FX_COUNT_OF(table),
        .take = take,
    };
    *options =
        (FxCompileOptions){.arena = arena, .targets = 1U << best_target(), .emit = FX_EMIT_NOTHING};
    FX_TRY(fx_command_parse(arena, &command, argc, argv, options, &options->line, error));
    if (options->line.is_answered)
        return FX_OK;
    options->scene.path = options->line.file;
    if (!options->scene.path)
        return FX_FAIL(error, FX_BAD_USAGE, "no scene was given; fxc --help shows the usage");
    if (options->check && (options->output || options->emit != FX_EMIT_NOTHING))
        return FX_FAIL(error, FX_BAD_USAGE, "--check writes nothing, so it takes no -o or --emit");
    return FX_OK;
}
