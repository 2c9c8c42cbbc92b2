#include "tools/fxc/options.h"

#include "format/plan.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum {
    OUTPUT,
    DEFINE,
    INCLUDE,
    DEPFILE,
    INPUTS,
    PROGRESS_FD,
    CPU,
    LIVE,
    EMIT,
    CHECK,
    HASHES,
    NO_WARNINGS,
    ALLOW_UNUSED,
    STRICT,
    FORMAT,
    DIFF,
    GIT_DIFF,
    LSP,
    OPS,
    JSON,
    MAN,
    BUILTIN,
} Option;

static const FxOption table[] = {
    [OUTPUT] = {"output", 'o', "FILE", "where to write (default: SCENE.pack beside the scene)"},
    [DEFINE] = {"define", 'D', "NAME=VALUE", "set a param"},
    [INCLUDE] = {"include", 'I', "DIR", "also look for imports and assets in DIR"},
    [DEPFILE] = {"depfile", 0, "FILE", "write a rule for make with the files read (also -MF FILE)"},
    [INPUTS] = {"inputs", 0, "FILE", "list the files read, each ended by a zero byte"},
    [PROGRESS_FD] = {"progress-fd", 0, "N",
                     "show a slow compile's progress on descriptor N, not 2"},
    [CPU] = {"cpu", 0, "LIST", "builds: scalar,x86-64,x86-64-v3,x86-64-v4,arm64 or none"},
    [LIVE] = {"live", 0, NULL, "let a host program find each layer by its node's name"},
    [EMIT] = {"emit", 0, "FORM", "show the ir, spirv, c, dot, passes or modules, and make no pack"},
    [CHECK] = {"check", 0, NULL, "only report errors; with --fmt, only name the files"},
    [HASHES] = {"hashes", 0, NULL, "print the scene's four hashes"},
    [NO_WARNINGS] = {"no-warnings", 'w', NULL, "give no warnings"},
    [ALLOW_UNUSED] = {"allow-unused", 0, NULL, "give none of nodes and params that are not used"},
    [STRICT] = {"strict", 0, NULL, "fail if there is a warning"},
    [FORMAT] = {"fmt", 0, NULL, "rewrite files in the canonical layout; - is standard input"},
    [DIFF] = {"diff", 0, NULL, "say what differs between two scenes, and what that costs"},
    [GIT_DIFF] = {"git-diff", 0, NULL, "the same, with the arguments of git's diff driver"},
    [LSP] = {"lsp", 0, NULL, "be a language server on standard input and output"},
    [OPS] = {"ops", 0, NULL, "describe all operators, or a name, topic, module or file"},
    [JSON] = {"json", 0, NULL, "with --check, --diff or --ops: as JSON"},
    [MAN] = {"man", 0, NULL, "with --ops: as a manual page"},
    [BUILTIN] = {"builtin", 0, NULL, "write libfx's built-in pack as C, for its build"},
};

#define ANY_SCENE (1U << DEFINE | 1U << INCLUDE)

/* The option that asks for each job but compiling, the others that it takes, and its operands. */
static const struct {
    Option option;
    uint32_t takes;
    uint32_t fewest, most;
    const char *operands;
} jobs[] = {
    [FX_JOB_FORMAT] = {FORMAT, 1U << CHECK, 1, UINT32_MAX, "files, or - for standard input"},
    [FX_JOB_DIFF] = {DIFF, ANY_SCENE | 1U << JSON, 2, 2, "two scenes"},
    [FX_JOB_GIT_DIFF] = {GIT_DIFF, ANY_SCENE, 1, 9, "the arguments that git gives a diff driver"},
    [FX_JOB_SERVE] = {LSP, 1U << INCLUDE | 1U << NO_WARNINGS, 0, 0, "no file"},
    [FX_JOB_OPS] = {OPS, 1U << INCLUDE | 1U << OUTPUT | 1U << JSON | 1U << MAN, 0, 1,
                    "at most one name"},
    [FX_JOB_BUILTIN] = {BUILTIN, 1U << OUTPUT, 0, 0, "no file"},
};

static const char *const emit_names[] = {"ir", "spirv", "c", "dot", "passes", "modules"};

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

static FxStatus parse_descriptor(const char *word, int *descriptor, FxError *error) {
    char *end;
    const long number = strtol(word, &end, 10);
    *descriptor = end > word && !*end && number >= 0 && number <= INT_MAX ? (int)number : -1;
    if (fcntl(*descriptor, F_GETFD) < 0)
        return FX_FAIL(error, FX_BAD_USAGE, "'%s' is no open descriptor", word);
    return FX_OK;
}

static FxStatus take(void *context, uint32_t option, const char *argument, FxError *error) {
    FxCompileOptions *options = context;
    uint32_t choice;
    options->given |= 1U << option;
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
    case PROGRESS_FD:
        return parse_descriptor(argument, &options->progress_descriptor, error);
    case CPU:
        return parse_targets(argument, &options->targets, error);
    case LIVE:
        options->scene.is_live = true;
        break;
    case EMIT:
        FX_TRY(fx_command_choose(argument, strlen(argument), emit_names, FX_COUNT_OF(emit_names),
                                 &choice, error));
        options->emit = (FxEmit)choice;
        break;
    default:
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

static bool is_given(const FxCompileOptions *options, Option option) {
    return options->given >> option & 1;
}

static FxStatus check_job(const FxCompileOptions *options, FxError *error) {
    const Option own = jobs[options->job].option;
    const uint32_t strays = options->given & ~(jobs[options->job].takes | 1U << own);
    if (strays)
        return FX_FAIL(error, FX_BAD_USAGE, "--%s takes no --%s", table[own].name,
                       table[__builtin_ctz(strays)].name);
    const uint32_t count = options->line.files.count;
    if (count < jobs[options->job].fewest || count > jobs[options->job].most)
        return FX_FAIL(error, FX_BAD_USAGE, "--%s takes %s", table[own].name,
                       jobs[options->job].operands);
    if (options->json && options->man)
        return FX_FAIL(error, FX_BAD_USAGE, "give --json or --man, but not both");
    return FX_OK;
}

static FxStatus check_compile(const FxCompileOptions *options, FxError *error) {
    const FxCommandLine *line = &options->line;
    if (options->man || (options->json && !options->check))
        return FX_FAIL(error, FX_BAD_USAGE,
                       "--json and --man go with --ops, and --json with --check or --diff");
    if (!line->file)
        return FX_FAIL(error, FX_BAD_USAGE, "no scene was given; fxc --help shows the usage");
    if (line->files.count > 1)
        return FX_FAIL(error, FX_BAD_USAGE, "expected one file, but got %s and %s", line->file,
                       line->files.items[1]);
    if (options->check && (options->output || options->emit != FX_EMIT_NOTHING))
        return FX_FAIL(error, FX_BAD_USAGE, "--check writes nothing, so it takes no -o or --emit");
    if (options->json && options->hashes)
        return FX_FAIL(error, FX_BAD_USAGE, "--json takes no --hashes");
    if (options->is_strict && !options->scene.warns)
        return FX_FAIL(error, FX_BAD_USAGE, "give --strict or --no-warnings, but not both");
    return FX_OK;
}

FxStatus fx_compile_options(FxArena *arena, int argc, char **argv, FxCompileOptions *options,
                            FxError *error) {
    static const FxCommand command = {
        .name = "fxc",
        .usage = "Usage: fxc SCENE.fx [-o SCENE.pack] [OPTION]...\n"
                 "       fxc OLD.pack -o NEW.pack [--cpu LIST]\n"
                 "       fxc --fmt [--check] FILE...\n"
                 "       fxc --diff OLD.fx NEW.fx [--json]\n"
                 "       fxc --lsp\n"
                 "       fxc --ops [NAME | TOPIC | MODULE | FILE.fx] [--json | --man]\n"
                 "Compile a scene to a pack, or make other native builds of a pack.\n",
        .options = table,
        .option_count = FX_COUNT_OF(table),
        .take = take,
        .takes_many = true,
    };
    *options = (FxCompileOptions){.arena = arena,
                                  .targets = 1U << fx_cpu_best_target(),
                                  .progress_descriptor = STDERR_FILENO,
                                  .emit = FX_EMIT_NOTHING};
    respell_depfile(arena, argc, argv);
    FX_TRY(fx_command_parse(arena, &command, argc, argv, options, &options->line, error));
    if (options->line.is_answered)
        return FX_OK;
    options->check = is_given(options, CHECK);
    options->hashes = is_given(options, HASHES);
    options->json = is_given(options, JSON);
    options->man = is_given(options, MAN);
    options->is_strict = is_given(options, STRICT);
    options->scene.warns = !is_given(options, NO_WARNINGS);
    options->scene.allows_unused = is_given(options, ALLOW_UNUSED);
    options->scene.path = options->line.file;
    for (uint32_t job = FX_JOB_FORMAT; job < FX_COUNT_OF(jobs); job++)
        if (is_given(options, jobs[job].option))
            options->job = (FxCompilerJob)job;
    return options->job == FX_JOB_COMPILE ? check_compile(options, error)
                                          : check_job(options, error);
}
