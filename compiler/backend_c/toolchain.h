/* Which C compiler builds a target, and with what arguments.
 *
 * It is $CC, unless the target is for another machine and $CC cannot build for that: then it is the
 * machine's cross GCC, or Clang. What a compiler is, and what it builds for, is read from the
 * macros that it predefines. That takes a process, so it is left until the cache lacks a kernel. */
#ifndef FX_COMPILER_BACKEND_C_TOOLCHAIN_H
#define FX_COMPILER_BACKEND_C_TOOLCHAIN_H

#include "compiler/cache.h"
#include "format/plan.h"

typedef struct {
    FxTarget target;
    /* Once it is configured, they read C on standard input, and the output's name is to follow. */
    FX_LIST(const char *) arguments;
    const char *path;   /* of the program; null if it is missing */
    const char *advice; /* for when it is missing */
    FxHash command;     /* of the target and the arguments, but for those that the macros decide */
    FxHash identity;    /* of the programs' paths, sizes and times */
} FxToolchain;

/* What a compiler's macros say. */
typedef struct {
    bool is_known, is_clang;
    uint16_t machine; /* ELF's number, or EM_NONE for one that no target is for */
} FxCompilerKind;

/* What the targets of one build share, so that each compiler is asked once. */
typedef struct {
    FxArena *arena;
    const FxCache *cache;
    FxCompilerKind own; /* of $CC */
} FxToolchainFinder;

/* Runs nothing, and gives all that a look-up in the cache needs. */
FxToolchain fx_toolchain_find(const FxToolchainFinder *finder, FxTarget target);
/* Asks the compiler what it is, and gives a toolchain that can build unless its program is missing.
 * It is another than fx_toolchain_find gave if $CC proves unfit, which the cache then remembers. */
FxStatus fx_toolchain_configure(FxToolchainFinder *finder, FxTarget target, FxToolchain *toolchain,
                                FxError *error);

/* Whether the bytes start as a shared object for the target's machine does. */
bool fx_toolchain_made(const FxToolchain *toolchain, FxBytes object);

#endif
