/* Copying words straight from or to the child's memory, on a pool. */
#ifndef FX_RUNTIME_CONFINED_TRANSFER_H
#define FX_RUNTIME_CONFINED_TRANSFER_H

#include "runtime/cpu/pool.h"

#include <sys/types.h>

typedef struct {
    pid_t child;
    bool is_write;
    uint32_t *ours, *theirs;
    uint32_t count;
} FxTransfer;

/* False if it was not all copied: a system may let no process into another's memory. */
bool fx_transfer_run(FxPool *pool, FxTransfer transfer);

#endif
