/* Which C compiler builds a target, and with what arguments. Nothing here runs it. */
#ifndef FX_COMPILER_BACKEND_C_TOOLCHAIN_H
#define FX_COMPILER_BACKEND_C_TOOLCHAIN_H

#include "format/plan.h"

typedef struct {
    FxTarget target;
    FX_LIST(const char *) arguments; /* read C on standard input; the output's name is to follow */
    const char *path;                /* of the program; null if it is missing */
    const char *advice;              /* for when it is missing */
    FxHash command;                  /* of the target and the arguments */
    FxHash identity;                 /* of the programs' paths, sizes and times */
} FxToolchain;

FxToolchain fx_toolchain_find(FxArena *arena, FxTarget target);

/* Whether the bytes start as a shared object for the target's machine does. */
bool fx_toolchain_made(const FxToolchain *toolchain, FxBytes object);

#endif
