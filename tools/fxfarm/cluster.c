#include "tools/fxfarm/cluster.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_MAX_ARRAY_SIZE = 1001
};

const char *fx_cluster_option(FxArena *arena, const char *clusters) {
    return clusters ? fx_format(arena, "--clusters=%s", clusters) : NULL;
}

FxArguments fx_cluster_command(FxArena *arena, const char *program, const char *clusters) {
    FxArguments words = {0};
    FX_PUSH(arena, words, program);
    if (clusters)
        FX_PUSH(arena, words, fx_cluster_option(arena, clusters));
    return words;
}

FxArguments fx_cluster_squeue(FxArena *arena, const char *clusters, const char *format) {
    static const char *const filters[] = {"SQUEUE_ACCOUNT",   "SQUEUE_LICENSES", "SQUEUE_NAMES",
                                          "SQUEUE_PARTITION", "SQUEUE_QOS",      "SQUEUE_STATES"};
    for (size_t i = 0; i < FX_COUNT_OF(filters); i++)
        unsetenv(filters[i]);
    FxArguments words = fx_cluster_command(arena, "squeue", clusters);
    FX_PUSH(arena, words, "--me");
    FX_PUSH(arena, words, "--all");
    FX_PUSH(arena, words, format);
    return words;
}

/* The rest of a text that starts with the prefix, or null. */
static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* As sbatch reads them: the last option wins, and then the environment. Null for the local one. */
static const char *clusters_asked_for(const FxArguments *sbatch) {
    static const char *const spellings[][2] = {
        {"--clusters", "--clusters="}, {"--cluster", "--cluster="}, {"-M", "-M"}};
    const char *clusters = getenv("SLURM_CLUSTERS");
    clusters = clusters ? clusters : getenv("SBATCH_CLUSTERS");
    for (uint32_t i = 0; i < sbatch->count; i++) {
        for (size_t k = 0; k < FX_COUNT_OF(spellings); k++) {
            if (strcmp(sbatch->items[i], spellings[k][0]) == 0 && i + 1 < sbatch->count)
                clusters = sbatch->items[i + 1];
            else if (after(sbatch->items[i], spellings[k][1]))
                clusters = after(sbatch->items[i], spellings[k][1]);
        }
    }
    return clusters && *clusters ? clusters : NULL;
}

/* What a command prints, or nothing if it cannot be run. */
static const char *output_of(FxArena *arena, FxArguments command) {
    FxOutcome outcome;
    FxError ignored;
    return fx_process_run(arena, command, NULL, &outcome, &ignored) == FX_OK ? outcome.output : "";
}

static uint32_t setting(const char *config, const char *name, uint32_t otherwise) {
    const char *found = strstr(config, name);
    if (!found)
        return otherwise;
    found += strlen(name);
    return (uint32_t)strtoul(found + strspn(found, " ="), NULL, 10);
}

static uint32_t most_tasks_on(FxArena *arena, const char *cluster) {
    FxArguments scontrol = fx_cluster_command(arena, "scontrol", cluster);
    FX_PUSH(arena, scontrol, "show");
    FX_PUSH(arena, scontrol, "config");
    const char *config = output_of(arena, scontrol);
    const uint32_t size = setting(config, "MaxArraySize", DEFAULT_MAX_ARRAY_SIZE);
    const uint32_t tasks = setting(config, "max_array_tasks=", size);
    return tasks && tasks < size ? tasks : size;
}

/* Jobs are known by their folder. Asked for clusters, squeue heads the jobs of each with its name,
 * so this also gives the names that "all" stands for. */
static FxArguments read_queues(FxArena *arena, const char *clusters, const char *folder,
                               FxSite *site) {
    const char *listing = output_of(arena, fx_cluster_squeue(arena, clusters, "--format=%F %Z"));
    const char *ending = fx_format(arena, " %s\n", folder);
    FxArguments names = {0};
    const char *cluster = NULL;
    FxText ids = fx_text(arena);
    for (const char *line = fx_format(arena, "%s\n", listing); *line;
         line = strchr(line, '\n') + 1) {
        const char *name = after(line, "CLUSTER: ");
        if (name && ids.size)
            break;
        if (name) {
            cluster = fx_arena_string(arena, name, strcspn(name, "\n"));
            FX_PUSH(arena, names, cluster);
        }
        const int digits = (int)strspn(line, "0123456789");
        const char *id = fx_format(arena, ":%.*s:", digits, line);
        if (digits && after(line + digits, ending) &&
            !strstr(fx_format(arena, "%s:", ids.data), id))
            fx_text_print(&ids, ":%.*s", digits, line);
    }
    site->earlier_jobs = ids.size ? ids.data + 1 : NULL;
    site->earlier_cluster = ids.size ? cluster : NULL;
    return names;
}

FxSite fx_site_survey(const FxFarmOptions *options, const char *folder) {
    FxArena *arena = options->arena;
    const char *clusters = clusters_asked_for(&options->sbatch);
    FxSite site = {.most_tasks = UINT32_MAX};
    const FxArguments names = read_queues(arena, clusters, folder, &site);
    if (site.earlier_cluster || !names.count) {
        site.most_tasks = most_tasks_on(arena, names.count ? site.earlier_cluster : clusters);
        return site;
    }
    for (uint32_t i = 0; i < names.count; i++) {
        const uint32_t most = most_tasks_on(arena, names.items[i]);
        site.most_tasks = most < site.most_tasks ? most : site.most_tasks;
    }
    return site;
}
