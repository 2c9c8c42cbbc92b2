#include "tools/fxfarm/slurm.h"

#include "tools/common/progress.h"
#include "tools/common/tool.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MAX_FAILED_POLLS = 10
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
 * dependency among them holds back the first job, and only that job chooses among their clusters.
 * `cluster` and `dependency` are whole options, or null. */
static FxArguments sbatch_of(const FxChain *chain, const FxFarmJob *job, const char *cluster,
                             const char *dependency) {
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
    if (cluster)
        FX_PUSH(arena, words, cluster);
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

static FxStatus submit(FxChain *chain, uint32_t index, const char *earlier, FxError *error) {
    FxArena *arena = chain->options->arena;
    FxFarmJob *job = &chain->jobs.items[index];
    const char *before = index ? job[-1].id : earlier;
    const char *dependency =
        before ? fx_format(arena, "%s%s", dependency_of(job, index), before) : NULL;
    const char *asked_for = fx_dependency_asked_for(chain->options);
    if (!index && dependency && asked_for)
        dependency = fx_format(arena, "%s,%s", dependency, asked_for);
    const FxArguments sbatch =
        sbatch_of(chain, job, fx_cluster_option(arena, chain->cluster), dependency);
    FxOutcome outcome;
    if (fx_process_run(arena, sbatch, script_of(chain, job), &outcome, error) != FX_OK)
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
    chain->cluster = line[digits] ? line + digits + 1 : chain->cluster;
    return FX_OK;
}

static void cancel(const FxChain *chain, uint32_t count, FxError *error) {
    FxArena *arena = chain->options->arena;
    FxArguments words = fx_cluster_command(arena, "scancel", chain->cluster);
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
    const char *earlier = chain->site.earlier_jobs;
    chain->cluster = chain->site.earlier_cluster;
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
    FxArguments squeue = fx_cluster_squeue(chain->options->arena, chain->cluster, "--format=%F");
    FX_PUSH(chain->options->arena, squeue, "--noheader");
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
        if (failures == MAX_FAILED_POLLS)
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
        const char *cluster = i ? "${cluster:+\"--clusters=$cluster\"}" : NULL;
        const FxArguments words = sbatch_of(chain, job, cluster, dependency);
        if (i == 1)
            printf("cluster=$(echo \"$%s\" | cut -s -d ';' -f 2)\n", job[-1].name);
        printf("%s=$(", job->name);
        for (uint32_t w = 0; w < words.count; w++) {
            const char *word = words.items[w];
            printf("%s ",
                   word == cluster || word == dependency ? word : fx_shell_word(arena, word));
        }
        printf("<<'END'\n%sEND\n)\n", script_of(chain, job));
    }
}
