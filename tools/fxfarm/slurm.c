#include "tools/fxfarm/slurm.h"

#include "tools/common/progress.h"
#include "tools/common/tool.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MOST_FAILED_POLLS = 10
};

static const double shortest_pause = 0.25;
static const double longest_pause = 15;

/* Slurm reads patterns into the whole of a log's path, and drops its backslashes. Where there is
 * one, the job opens its own log, which then lacks what Slurm has to say. */
static bool logs_itself(const FxChain *chain) {
    return strchr(chain->folder, '\\') != NULL;
}

static const char *log_option(const FxChain *chain, const FxFarmJob *job) {
    if (logs_itself(chain))
        return "--output=/dev/null";
    FxText text = fx_text(chain->options->arena);
    fx_text_print(&text, "--output=");
    for (const char *at = chain->folder; *at; at++)
        fx_text_print(&text, *at == '%' ? "%%%c" : "%c", *at);
    fx_text_print(&text, "/logs/%s-%s.log", job->name, job->tasks ? "%A_%a" : "%j");
    return text.data;
}

static const char *script_of(const FxChain *chain, const FxFarmJob *job) {
    FxText text = fx_text(chain->options->arena);
    fx_text_print(&text, "#!/bin/sh\nexec \"$@\"");
    if (job->tasks)
        fx_text_print(&text, " --chunk=\"$SLURM_ARRAY_TASK_ID/%u\"", job->tasks);
    if (logs_itself(chain))
        fx_text_print(&text, " >\"logs/%s-$SLURM_JOB_ID.log\" 2>&1", job->name);
    fx_text_print(&text, "\n");
    return text.data;
}

static const char *dependency_of(const FxFarmJob *job, uint32_t index) {
    return index && job->needs_success ? "--dependency=afterok:" : "--dependency=afterany:";
}

/* The user's options override those before them, but not those that hold the chain together. So a
 * dependency among them holds back the first job. */
static FxArguments sbatch_of(const FxChain *chain, const FxFarmJob *job, const char *dependency) {
    const FxFarmOptions *options = chain->options;
    FxArena *arena = options->arena;
    FxArguments words = {0};
    FX_PUSH(arena, words, "sbatch");
    FX_PUSH(arena, words, fx_format(arena, "--job-name=fx-%s", job->name));
    FX_PUSH(arena, words, fx_format(arena, "--chdir=%s", chain->folder));
    FX_PUSH(arena, words, log_option(chain, job));
    for (uint32_t i = 0; i < options->sbatch.count; i++)
        FX_PUSH(arena, words, options->sbatch.items[i]);
    FX_PUSH(arena, words, "--parsable");
    const char *limit = options->at_once ? fx_format(arena, "%%%u", options->at_once) : "";
    if (job->tasks)
        FX_PUSH(arena, words, fx_format(arena, "--array=0-%u%s", job->tasks - 1, limit));
    if (dependency) {
        FX_PUSH(arena, words, dependency);
        /* Left in the queue for ever, it would hold back the job that reports the failure. */
        FX_PUSH(arena, words, "--kill-on-invalid-dep=yes");
    }
    FX_PUSH(arena, words, "/dev/stdin");
    for (uint32_t i = 0; i < job->command.count; i++)
        FX_PUSH(arena, words, job->command.items[i]);
    return words;
}

static FxArguments command_for(const FxChain *chain, const char *program) {
    FxArena *arena = chain->options->arena;
    FxArguments words = {0};
    FX_PUSH(arena, words, program);
    if (chain->cluster)
        FX_PUSH(arena, words, fx_format(arena, "--clusters=%s", chain->cluster));
    return words;
}

/* All the user's jobs are listed, because asking for one that Slurm has forgotten is an error, and
 * could not be told from a controller that is busy. */
static FxArguments squeue_of(const FxChain *chain, const char *format) {
    static const char *const filters[] = {"SQUEUE_ACCOUNT",   "SQUEUE_LICENSES", "SQUEUE_NAMES",
                                          "SQUEUE_PARTITION", "SQUEUE_QOS",      "SQUEUE_STATES"};
    static const char *const flags[] = {"--me", "--all", "--noheader"};
    for (size_t i = 0; i < FX_COUNT_OF(filters); i++)
        unsetenv(filters[i]);
    FxArguments words = command_for(chain, "squeue");
    for (size_t i = 0; i < FX_COUNT_OF(flags); i++)
        FX_PUSH(chain->options->arena, words, flags[i]);
    FX_PUSH(chain->options->arena, words, format);
    return words;
}

/* Jobs that an earlier run left in the queue, known by their folder, as ":ID:ID". A run that did
 * not wait for them would render the same frames a second time. */
static const char *find_earlier_jobs(const FxChain *chain) {
    FxArena *arena = chain->options->arena;
    FxText ids = fx_text(arena);
    FxOutcome outcome;
    FxError ignored;
    if (fx_process_run(arena, squeue_of(chain, "--format=%F %Z"), NULL, &outcome, &ignored) !=
        FX_OK)
        return ids.data;
    const char *ending = fx_format(arena, " %s\n", chain->folder);
    const char *line = fx_format(arena, "%s\n", outcome.output);
    for (; *line; line = strchr(line, '\n') + 1) {
        const int digits = (int)strspn(line, "0123456789");
        const char *id = fx_format(arena, ":%.*s:", digits, line);
        if (digits && strncmp(line + digits, ending, strlen(ending)) == 0 &&
            !strstr(fx_format(arena, "%s:", ids.data), id))
            fx_text_print(&ids, ":%.*s", digits, line);
    }
    return ids.data;
}

static FxStatus submit(FxChain *chain, uint32_t index, const char *earlier, FxError *error) {
    FxArena *arena = chain->options->arena;
    FxFarmJob *job = &chain->jobs.items[index];
    const char *before = index ? job[-1].id : earlier;
    const char *dependency =
        before ? fx_format(arena, "%s%s", dependency_of(job, index), before) : NULL;
    FxOutcome outcome;
    if (fx_process_run(arena, sbatch_of(chain, job, dependency), script_of(chain, job), &outcome,
                       error) != FX_OK)
        return FX_FAIL(error, FX_MACHINE, "%s; fxfarm needs Slurm, or try --dry-run",
                       error->message);
    if (outcome.code != 0)
        return FX_FAIL(error, FX_MACHINE, "sbatch refused the %s job", job->name);
    /* "ID" or "ID;CLUSTER", after whatever a site's wrapper has to say. */
    const char *line = strrchr(outcome.output, '\n');
    line = line ? line + 1 : outcome.output;
    const size_t digits = strspn(line, "0123456789");
    if (!digits || (line[digits] && line[digits] != ';'))
        return FX_FAIL(error, FX_MACHINE, "sbatch gave '%s' for the id of the %s job", line,
                       job->name);
    job->id = fx_arena_string(arena, line, digits);
    chain->cluster = line[digits] ? line + digits + 1 : NULL;
    return FX_OK;
}

static void cancel(const FxChain *chain, uint32_t count, FxError *error) {
    FxArena *arena = chain->options->arena;
    FxArguments words = command_for(chain, "scancel");
    for (uint32_t i = count; i-- > 0;)
        FX_PUSH(arena, words, chain->jobs.items[i].id);
    FxOutcome outcome;
    FxError ignored;
    const bool is_cancelled =
        fx_process_run(arena, words, NULL, &outcome, &ignored) == FX_OK && outcome.code == 0;
    fx_error_set(error, "%s; the jobs before it, from %s, %s cancelled", error->message,
                 chain->jobs.items[0].id, is_cancelled ? "were" : "could not be");
}

FxStatus fx_chain_submit(FxChain *chain, FxError *error) {
    const char *earlier = find_earlier_jobs(chain);
    earlier = earlier[0] ? earlier + 1 : NULL;
    if (earlier)
        fx_tool_say("an earlier run still has jobs in the queue (%s); these will wait for them, "
                    "and do only what they leave",
                    earlier);
    for (uint32_t i = 0; i < chain->jobs.count; i++) {
        const FxStatus status = submit(chain, i, earlier, error);
        if (status != FX_OK && i > 0)
            cancel(chain, i, error);
        FX_TRY(status);
    }
    for (uint32_t i = 0; i < chain->jobs.count; i++)
        printf("%s %s\n", chain->jobs.items[i].name, chain->jobs.items[i].id);
    return fx_tool_flush(error);
}

/* `listing` has a line for each task in the queue: the id of its job. */
static uint32_t count_tasks(const FxChain *chain, char *listing) {
    uint32_t count = 0;
    for (const char *line; (line = strsep(&listing, "\n"));)
        for (uint32_t i = 0; i < chain->jobs.count; i++)
            count += strcmp(line, chain->jobs.items[i].id) == 0;
    return count;
}

/* `left` is FX_NONE if squeue failed. */
static FxStatus poll_queue(const FxChain *chain, FxArguments squeue, uint32_t *left,
                           FxError *error) {
    FxArena scratch = {.exhausted = chain->options->arena->exhausted};
    FxOutcome outcome;
    const FxStatus status = fx_process_run(&scratch, squeue, NULL, &outcome, error);
    *left = status == FX_OK && outcome.code == 0 ? count_tasks(chain, outcome.output) : FX_NONE;
    fx_arena_free(&scratch);
    return status;
}

static void pause_for(double seconds) {
    struct timespec span = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    nanosleep(&span, NULL);
}

FxStatus fx_chain_wait(const FxChain *chain, FxError *error) {
    FxArguments squeue = squeue_of(chain, "--format=%F");
    FX_PUSH(chain->options->arena, squeue, "--array");
    uint32_t total = 0;
    for (uint32_t i = 0; i < chain->jobs.count; i++)
        total += chain->jobs.items[i].tasks ? chain->jobs.items[i].tasks : 1;
    FxProgressBar bar = fx_progress_start_logged();
    FxStatus status = FX_OK;
    for (uint32_t left = total, shown = total, failures = 0; status == FX_OK && left;) {
        /* A controller is shared, so the longer the wait, the less often it is asked. */
        const double waited = fx_tool_clock() - bar.started;
        pause_for(fmin(fmax(waited / 20, shortest_pause) * (1 << failures), longest_pause));
        status = poll_queue(chain, squeue, &left, error);
        failures = left == FX_NONE ? failures + 1 : 0;
        if (failures == MOST_FAILED_POLLS)
            status = FX_FAIL(error, FX_MACHINE, "squeue keeps failing; the jobs were left to run");
        if (left > total || (bar.is_logged && left == shown))
            continue;
        char label[48];
        snprintf(label, sizeof label, "%u of %u tasks have ended", total - left, total);
        fx_progress_show(&bar, (double)(total - left) / total, label);
        shown = left;
    }
    fx_progress_clear(&bar);
    return status;
}

void fx_chain_print(const FxChain *chain) {
    FxArena *arena = chain->options->arena;
    for (uint32_t i = 0; i < chain->jobs.count; i++) {
        const FxFarmJob *job = &chain->jobs.items[i];
        const char *dependency =
            i ? fx_format(arena, "%s\"${%s%%;*}\"", dependency_of(job, i), job[-1].name) : NULL;
        const FxArguments words = sbatch_of(chain, job, dependency);
        printf("%s=$(", job->name);
        for (uint32_t w = 0; w < words.count; w++)
            printf("%s ", words.items[w] == dependency ? dependency
                                                       : fx_shell_word(arena, words.items[w]));
        printf("<<'END'\n%sEND\n)\n", script_of(chain, job));
    }
}
