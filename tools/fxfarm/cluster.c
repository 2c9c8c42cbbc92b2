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

/* The last value of one of the user's options, which is spelt in any of these ways; or `value`. */
static const char *option_value(const FxArguments *sbatch, const char *const *names,
                                const char *value) {
    for (uint32_t i = 0; i < sbatch->count; i++) {
        for (const char *const *name = names; *name; name++) {
            const char *rest = after(sbatch->items[i], *name);
            const bool is_long = after(*name, "--");
            if (rest && !*rest && i + 1 < sbatch->count)
                value = sbatch->items[i + 1];
            else if (rest && (!is_long || *rest == '='))
                value = rest + is_long;
        }
    }
    return value && *value ? value : NULL;
}

/* Null for the local one. */
static const char *clusters_asked_for(const FxArguments *sbatch) {
    const char *clusters = getenv("SLURM_CLUSTERS");
    return option_value(sbatch, (const char *[]){"--clusters", "--cluster", "-M", NULL},
                        clusters ? clusters : getenv("SBATCH_CLUSTERS"));
}

const char *fx_dependency_asked_for(const FxFarmOptions *options) {
    return option_value(&options->sbatch, (const char *[]){"--dependency", "-d", NULL}, NULL);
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
        if (name) {
            cluster = fx_arena_string(arena, name, strcspn(name, "\n"));
            FX_PUSH(arena, names, cluster);
        }
        const int digits = (int)strspn(line, "0123456789");
        const char *id = fx_format(arena, ":%.*s:", digits, line);
        if (!digits || !after(line + digits, ending) ||
            (ids.size && cluster != site->earlier_cluster))
            continue;
        site->earlier_cluster = cluster;
        if (!strstr(fx_format(arena, "%s:", ids.data), id))
            fx_text_print(&ids, ":%.*s", digits, line);
    }
    site->earlier_jobs = ids.size ? ids.data + 1 : NULL;
    return names;
}

FxSite fx_site_query(const FxFarmOptions *options, const char *folder) {
    FxArena *arena = options->arena;
    const char *clusters = clusters_asked_for(&options->sbatch);
    FxSite site = {.most_tasks = UINT32_MAX};
    FxArguments names = read_queues(arena, clusters, folder, &site);
    if (!names.count)
        FX_PUSH(arena, names, clusters);
    for (uint32_t i = 0; i < names.count; i++) {
        const uint32_t most = most_tasks_on(arena, names.items[i]);
        site.most_tasks = most < site.most_tasks ? most : site.most_tasks;
    }
    return site;
}
