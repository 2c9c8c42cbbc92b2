/* fxfarm: bakes, renders and encodes a pack as Slurm jobs. It keeps no record of its own: fxplay
 * tells from the files what is still to do. */
#include "base/mapping.h"
#include "tools/common/sequence.h"
#include "tools/common/tool.h"
#include "tools/common/values.h"
#include "tools/fxfarm/slurm.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_FRAME_LIST = 32 * 1024, /* well within what one argument may be */
    PICTURE = FX_FOR_FILM | FX_FOR_ALPHA
};

/* Its paths are absolute, so that they mean the same on the nodes and never start with a dash. */
typedef struct {
    FxArena *arena;
    const FxFarmOptions *options;
    const char *source, *output, *work, *cache;
    const char *pack; /* the jobs' copy, so that the source can be compiled again meanwhile */
    const char *fxplay, *player; /* here, and on the nodes */
    bool is_video;
    const char *frames;      /* what the chunks write: the output itself, unless that is a video */
    const char *frame_codec; /* for a video */
    FxArguments folders;
} Farm;

static const char *absolute(FxArena *arena, const char *folder, const char *path) {
    return path[0] == '/' ? path : fx_format(arena, "%s/%s", folder, path);
}

static void name_files(Farm *farm, const char *here) {
    const FxFarmOptions *options = farm->options;
    FxArena *arena = farm->arena;
    farm->source = absolute(arena, here, options->line.file);
    farm->frames = farm->output = absolute(arena, here, options->output);
    farm->work = options->work ? absolute(arena, here, options->work)
                               : fx_format(arena, "%s.farm", farm->output);
    farm->cache = options->cache ? absolute(arena, here, options->cache)
                                 : absolute(arena, farm->work, "cache");
    farm->pack = absolute(arena, farm->work, "scene.pack");
    farm->player = farm->fxplay = fx_program_beside(arena, "fxplay");
    if (options->player)
        farm->player =
            strchr(options->player, '/') ? absolute(arena, here, options->player) : options->player;
    FX_PUSH(arena, farm->folders, farm->work);
    FX_PUSH(arena, farm->folders, absolute(arena, farm->work, "logs"));
    FX_PUSH(arena, farm->folders, farm->cache);
    if (!farm->is_video)
        return;
    FX_PUSH(arena, farm->folders, absolute(arena, farm->work, "frames"));
    farm->frames = absolute(arena, farm->work, "frames/####.png");
}

static FxStatus plan(Farm *farm, FxError *error) {
    const FxFarmOptions *options = farm->options;
    if (fx_has_extension(options->line.file, ".fx"))
        return FX_FAIL(error, FX_BAD_USAGE, "%s is a scene; make a pack of it with fxc first",
                       options->line.file);
    FxEncoding encoding;
    FX_TRY(fx_encoding_choose(options->output, &options->encoding, &encoding, error));
    farm->is_video = encoding.container->muxer != NULL;
    if (!farm->is_video && !fx_sequence(options->output).is_numbered)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "%s holds one frame; put #### in the name for the frame's number",
                       options->output);
    farm->frame_codec =
        fx_format(farm->arena, "--codec=%s", fx_encoding_of_frames(&encoding).codec->name);
    /* Unlike getcwd, this keeps the links by which every node may know a shared folder. */
    char *here = get_current_dir_name();
    if (!here)
        return FX_FAIL(error, FX_MACHINE, "cannot tell the current folder: %s", strerror(errno));
    name_files(farm, here);
    free(here);
    return FX_OK;
}

static FxArguments play(const Farm *farm, const char *program, const char *pack, unsigned groups) {
    FxArguments words = {0};
    FX_PUSH(farm->arena, words, program);
    FX_PUSH(farm->arena, words, pack);
    fx_pass_options(farm->options, groups, &words);
    return words;
}

static void add_option(const Farm *farm, FxArguments *words, const char *name, const char *value) {
    FX_PUSH(farm->arena, *words, value ? fx_format(farm->arena, "%s=%s", name, value) : name);
}

static void aim_at_frames(const Farm *farm, FxArguments *words) {
    add_option(farm, words, "--output", farm->frames);
    fx_pass_options(farm->options, FX_FOR_PASSES | (farm->is_video ? 0 : FX_FOR_CODEC), words);
    if (farm->is_video)
        FX_PUSH(farm->arena, *words, farm->frame_codec);
    /* They are a result, so they go where a direct export puts them, not in the work folder. */
    if (farm->is_video && farm->options->has_passes)
        add_option(farm, words, "--pass-names", farm->output);
}

static void aim_at_video(const Farm *farm, FxArguments *words) {
    add_option(farm, words, "--output", farm->output);
    fx_pass_options(farm->options, FX_FOR_CODEC, words);
}

typedef struct {
    const char *frames; /* a list, or empty */
    bool has_video;     /* true if none is wanted */
} Missing;

static FxStatus ask(const Farm *farm, const char *pack, bool is_of_video, const char **frames,
                    FxError *error) {
    FxArguments words = play(farm, farm->fxplay, pack,
                             PICTURE | FX_FOR_SELECTION | FX_FOR_DEVICE | FX_FOR_RENDERING);
    (is_of_video ? aim_at_video : aim_at_frames)(farm, &words);
    add_option(farm, &words, "--missing", NULL);
    FxOutcome outcome;
    FX_TRY(fx_process_run(farm->arena, words, NULL, &outcome, error));
    *frames = outcome.output;
    if (outcome.code == FX_OK || (outcome.code == FX_BAD_INPUT && outcome.output[0]))
        return FX_OK;
    /* fxplay has said why. */
    return FX_FAIL(error, outcome.code < FX_MACHINE ? outcome.code : FX_MACHINE, "%s", "");
}

/* The frames of a video that is finished may have been deleted, unless they have passes. */
static FxStatus find_missing(const Farm *farm, const char *pack, Missing *missing, FxError *error) {
    const char *of_video = "";
    if (farm->is_video)
        FX_TRY(ask(farm, pack, true, &of_video, error));
    *missing = (Missing){"", !of_video[0]};
    if (farm->is_video && missing->has_video && !farm->options->has_passes)
        return FX_OK;
    return ask(farm, pack, false, &missing->frames, error);
}

/* Gives 0, for one plain job, where Slurm allows no arrays. */
static uint32_t count_chunks(const Farm *farm, const FxSite *site, uint32_t frames) {
    const uint32_t wanted = frames < farm->options->chunks ? frames : farm->options->chunks;
    if (wanted <= site->most_tasks)
        return wanted;
    fx_tool_say("Slurm allows %u tasks in an array, not %u, so the chunks will be longer",
                site->most_tasks, wanted);
    return site->most_tasks;
}

/* The frames that are missing are shared out afresh, so a lost chunk is redone by many nodes. */
static FxStatus add_rendering(const Farm *farm, const char *frames, FxChain *chain,
                              FxError *error) {
    FxFrameRanges ranges = {0};
    FX_TRY(fx_parse_frames(farm->arena, frames, &ranges, error));
    uint32_t count = 0;
    for (uint32_t i = 0; i < ranges.count; i++)
        count += (ranges.items[i].last - ranges.items[i].first) / ranges.items[i].stride + 1;
    const bool is_listed = strlen(frames) <= LONGEST_FRAME_LIST;
    const unsigned shared = FX_FOR_DEVICE | (is_listed ? 0 : FX_FOR_SELECTION);
    FxFarmJob jobs[] = {
        {.name = "bake", .command = play(farm, farm->player, farm->pack, FX_FOR_FILM | shared)},
        {.name = "render",
         .command = play(farm, farm->player, farm->pack, PICTURE | FX_FOR_RENDERING | shared),
         .tasks = count_chunks(farm, &chain->site, count),
         .needs_success = true},
    };
    add_option(farm, &jobs[0].command, "--bake", NULL);
    aim_at_frames(farm, &jobs[1].command);
    add_option(farm, &jobs[1].command, "--skip-existing", NULL);
    /* An inexact device may not bake, for its state is not every device's. */
    for (size_t i = farm->options->is_inexact ? 1 : 0; i < FX_COUNT_OF(jobs); i++) {
        add_option(farm, &jobs[i].command, "--cache", farm->cache);
        if (is_listed)
            add_option(farm, &jobs[i].command, "--frames", frames);
        FX_PUSH(farm->arena, chain->jobs, jobs[i]);
    }
    return FX_OK;
}

/* It runs however the chunks end, so that its log names the frames that they did not make. */
static void add_ending(const Farm *farm, bool needs_video, FxChain *chain) {
    FxFarmJob job = {.name = needs_video ? "encode" : "check",
                     .command = play(farm, farm->player, farm->pack, PICTURE | FX_FOR_SELECTION)};
    (needs_video ? aim_at_video : aim_at_frames)(farm, &job.command);
    add_option(farm, &job.command, needs_video ? "--encode" : "--missing",
               needs_video ? farm->frames : NULL);
    if (needs_video)
        add_option(farm, &job.command, "--skip-existing", NULL);
    FX_PUSH(farm->arena, chain->jobs, job);
}

static void print_script(const Farm *farm, const FxChain *chain) {
    printf("set -e\nmkdir -p");
    for (uint32_t i = 0; i < farm->folders.count; i++)
        printf(" %s", fx_shell_word(farm->arena, farm->folders.items[i]));
    printf("\ncp %s %s\n", fx_shell_word(farm->arena, farm->source),
           fx_shell_word(farm->arena, farm->pack));
    fx_chain_print(chain);
}

static FxStatus prepare_folders(const Farm *farm, FxError *error) {
    FxNewFile file;
    if (fx_tool_begin(&file, farm->output, error) != FX_OK)
        return FX_FAIL(error, FX_MACHINE, "%s; -o needs a folder that exists and can be written",
                       error->message);
    fx_tool_abandon(&file);
    for (uint32_t i = 0; i < farm->folders.count; i++) {
        const char *folder = farm->folders.items[i];
        if ((mkdir(folder, 0777) != 0 && errno != EEXIST) ||
            access(fx_format(farm->arena, "%s/", folder), W_OK) != 0)
            return FX_FAIL(error, FX_MACHINE, "cannot write in %s: %s; try another --%s", folder,
                           strerror(errno), folder == farm->cache ? "cache" : "work");
    }
    FxBytes pack;
    FX_TRY(fx_file_map(farm->arena, farm->source, &pack, error));
    return fx_tool_write(farm->pack, pack, error);
}

/* The files decide, not the jobs' states: a task that was killed may have been run again. */
static FxStatus check_results(const Farm *farm, FxError *error) {
    Missing missing;
    FX_TRY(find_missing(farm, farm->pack, &missing, error));
    if (missing.has_video && !missing.frames[0])
        return FX_OK;
    const char *what =
        missing.frames[0]
            ? fx_format(farm->arena, "these frames are missing: %.300s", missing.frames)
            : fx_format(farm->arena, "every frame is in %s, but there is no video", farm->frames);
    return FX_FAIL(error, FX_MACHINE, "%s; see %s/logs, and run this again to redo what is missing",
                   what, farm->work);
}

static FxStatus run(FxArena *arena, int argc, char **argv, FxError *error) {
    FxFarmOptions options;
    FX_TRY(fx_farm_options(arena, argc, argv, &options, error));
    if (options.line.is_answered)
        return FX_OK;
    Farm farm = {.arena = arena, .options = &options};
    FX_TRY(plan(&farm, error));
    Missing missing;
    FX_TRY(find_missing(&farm, farm.source, &missing, error));
    if (missing.has_video && !missing.frames[0]) {
        fx_tool_say("%s is finished already", options.output);
        return FX_OK;
    }
    FxChain chain = {
        .options = &options, .folder = farm.work, .site = fx_site_query(&options, farm.work)};
    if (missing.frames[0])
        FX_TRY(add_rendering(&farm, missing.frames, &chain, error));
    add_ending(&farm, !missing.has_video, &chain);
    if (options.dry_run) {
        print_script(&farm, &chain);
        return FX_OK;
    }
    FX_TRY(prepare_folders(&farm, error));
    FX_TRY(fx_chain_submit(&chain, error));
    if (!options.wait)
        return FX_OK;
    FX_TRY(fx_chain_wait(&chain, error));
    return check_results(&farm, error);
}

int main(int argc, char **argv) {
    return fx_tool_run("fxfarm", run, argc, argv);
}
