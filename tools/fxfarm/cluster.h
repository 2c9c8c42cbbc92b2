/* The Slurm clusters that a run may use: what is in their queues, and what they allow. */
#ifndef FX_TOOLS_FXFARM_CLUSTER_H
#define FX_TOOLS_FXFARM_CLUSTER_H

#include "tools/fxfarm/options.h"

typedef struct {
    /* What an earlier run left in the queue, as "ID:ID", or null. A run that did not wait for them
     * would render the same frames a second time. */
    const char *earlier_jobs;
    const char *earlier_cluster; /* where they are; null for the local one */
    uint32_t most_tasks;         /* in an array, on any cluster that sbatch might choose */
} FxSite;

/* `folder` is where the jobs run. Slurm's defaults stand for whatever it does not answer. */
FxSite fx_site_query(const FxFarmOptions *options, const char *folder);

/* What the user's options for sbatch have the first job wait for, or null. */
const char *fx_dependency_asked_for(const FxFarmOptions *options);

/* In each of these `clusters` may be null, for the local one. The option is then null too. */
const char *fx_cluster_option(FxArena *arena, const char *clusters);
FxArguments fx_cluster_command(FxArena *arena, const char *program, const char *clusters);
/* It lists all the user's jobs, because asking for one that Slurm has forgotten is an error, and
 * could not be told from a controller that is busy. */
FxArguments fx_cluster_squeue(FxArena *arena, const char *clusters, const char *format);

#endif
