/* The life of the confined child. It is a program that is built into libfx and run from memory, so
 * it starts with none of its parent's memory, environment or descriptors. */
#ifndef FX_RUNTIME_CONFINED_PROCESS_H
#define FX_RUNTIME_CONFINED_PROCESS_H

#include "base/error.h"
#include "runtime/confined/protocol.h"

#include <sys/types.h>

typedef struct {
    pid_t id; /* 0 if there is no child */
    int sockets[FX_CHILD_DESCRIPTORS];
    int ending; /* a wait status, once it has stopped; -1 if the host took that */
} FxChild;

/* The message of a failure is only its cause. */
FxStatus fx_child_start(FxChild *child, FxError *error);
/* Kills it unless it has died, and waits for it. */
void fx_child_stop(FxChild *child);
/* The failure that a stopped child's ending amounts to. */
FxStatus fx_child_explain(const FxChild *child, FxError *error);

#endif
