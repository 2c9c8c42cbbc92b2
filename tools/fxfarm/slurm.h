/* A chain of Slurm jobs, each of which waits for the one before: submitted, awaited or printed.
 *
 * A job's script is one constant line. Its command travels as sbatch's arguments, so no file name
 * is ever read by a shell or as an #SBATCH line. */
#ifndef FX_TOOLS_FXFARM_SLURM_H
#define FX_TOOLS_FXFARM_SLURM_H

#include "tools/fxfarm/cluster.h"

typedef struct {
    const char *name;
    FxArguments command;
    uint32_t tasks;     /* of an array, each of which is given its --chunk; 0 for a plain job */
    bool needs_success; /* of the job before; otherwise only its end */
    const char *id;
} FxFarmJob;

typedef struct {
    const FxFarmOptions *options;
    const char *folder; /* where the jobs run, and logs/ is */
    FxSite site;
    FX_LIST(FxFarmJob) jobs;
    const char *cluster; /* of them all, since an id means nothing on another; null for the local */
} FxChain;

/* Prints each job's name and id. If one is refused, those before it are cancelled. The first waits
 * for any jobs that are in the queue for the same folder. */
FxStatus fx_chain_submit(FxChain *chain, FxError *error);
/* Returns when no job of the chain is in the queue, however they ended. */
FxStatus fx_chain_wait(const FxChain *chain, FxError *error);
/* The same submissions, as lines of a shell script. */
void fx_chain_print(const FxChain *chain);

#endif
