#include "tools/fxc/options.h"

#include "format/plan.h"

#include <string.h>

typedef enum {
    OUTPUT,
    DEFINE,
    INCLUDE,
    DEPFILE,
    INPUTS,
    CPU,
    EMIT,
    CHECK,
    HASHES,
    OPS,
    JSON,
    MAN,
} Option;

static const FxOption table[] = {
    [OUTPUT] = {"output", 'o', "FILE", "where to write (default: SCENE.pack beside the scene)"},
    [DEFINE] = {"define", 'D', "NAME=VALUE", "set a param"},
    [INCLUDE] = {"include", 'I', "DIR", "also look for imports and assets in DIR"},
    [DEPFILE] = {"depfile", 0, "FILE", "write a rule for make with the files read (also -MF FILE)"},
    [INPUTS] = {"inputs", 0, "FILE", "list the files read, each ended by a zero byte"},
    [CPU] = {"cpu", 0, "LIST", "builds: scalar,x86-64,x86-64-v3,x86-64-v4,arm64 or none"},
    [EMIT] = {"emit", 0, "FORM", "show the ir, spirv, c or dot instead of making a pack"},
    [CHECK] = {"check", 0, NULL, "only report errors"},
    [HASHES] = {"hashes", 0, NULL, "print the scene's four hashes"},
    [OPS] = {"ops", 0, NULL, "describe the library's operators, or the one named"},
    [JSON] = {"json", 0, NULL, "with --ops: as JSON"},
    [MAN] = {"man", 0, NULL, "with --ops: as a manual page"},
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
    case DEPFILE:
        options->depfile = argument;
        break;
    case INPUTS:
        options->input_list = argument;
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
    case OPS:
        options->ops = true;
        break;
    case JSON:
    case MAN:
        if (options->ops_form == (option == JSON ? FX_OPS_MAN : FX_OPS_JSON))
            return FX_FAIL(error, FX_BAD_USAGE, "give --json or --man, but not both");
        options->ops_form = option == JSON ? FX_OPS_JSON : FX_OPS_MAN;
        break;
    }
    return FX_OK;
}

/* -MF is how C compilers spell it, which getopt would take as two options. */
static void respell_depfile(FxArena *arena, int argc, char **argv) {
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strncmp(argv[i], "-MF", 3) == 0)
            argv[i] = fx_format(arena, "--depfile%s%s", argv[i][3] ? "=" : "", argv[i] + 3);
}

FxStatus fx_compile_options(FxArena *arena, int argc, char **argv, FxCompileOptions *options,
                            FxError *error) {
    static const FxCommand command = {
        .name = "fxc",
        .usage = "Usage: fxc SCENE.fx [-o SCENE.pack] [OPTION]...\n"
                 "       fxc OLD.pack -o NEW.pack [--cpu LIST]\n"
                 "       fxc --ops [NAME] [--json | --man]\n"
                 "Compile a scene to a pack, or make other native builds of a pack.\n",
        .options = table,
        .option_count = FX_COUNT_OF(table),
        .take = take,
    };
    *options = (FxCompileOptions){
        .arena = arena, .targets = 1U << fx_cpu_best_target(), .emit = FX_EMIT_NOTHING};
    respell_depfile(arena, argc, argv);
    FX_TRY(fx_command_parse(arena, &command, argc, argv, options, &options->line, error));
    if (options->line.is_answered)
        return FX_OK;
    if (options->ops && (options->check || options->hashes || options->emit != FX_EMIT_NOTHING ||
                         options->scene.settings.count))
        return FX_FAIL(error, FX_BAD_USAGE,
                       "--ops reads no scene, so it takes no -D, --check, --hashes or --emit");
    if (options->ops)
        return FX_OK;
    if (options->ops_form != FX_OPS_TEXT)
        return FX_FAIL(error, FX_BAD_USAGE, "--json and --man go with --ops");
    options->scene.path = options->line.file;
    if (!options->scene.path)
        return FX_FAIL(error, FX_BAD_USAGE, "no scene was given; fxc --help shows the usage");
    if (options->check && (options->output || options->emit != FX_EMIT_NOTHING))
        return FX_FAIL(error, FX_BAD_USAGE, "--check writes nothing, so it takes no -o or --emit");
    return FX_OK;
}
