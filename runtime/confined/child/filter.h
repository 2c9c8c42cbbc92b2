/* The seccomp filter that shuts the child off from the rest of the system. */
#ifndef FX_RUNTIME_CONFINED_CHILD_FILTER_H
#define FX_RUNTIME_CONFINED_CHILD_FILTER_H

#include "base/error.h"

/* From now on, every thread may only manage the process's own memory, wait for the others, read the
 * clock and use the channel. Any other system call kills the process. The message of a failure is
 * only its cause. */
FxStatus fx_confine_self(FxError *error);

#endif
