/* Which C compiler builds a target, and with what arguments.
 *
 * It is $CC, unless the target is for another machine and $CC cannot build for that: then it is the
 * machine's cross GCC, or Clang. What a compiler is, and what it builds for, is read from the
 * macros that it predefines. That takes a process, so it is left until the cache lacks a kernel. */
#ifndef FX_COMPILER_BACKEND_C_TOOLCHAIN_H
#define FX_COMPILER_BACKEND_C_TOOLCHAIN_H

#include "base/cache.h"
#include "format/plan.h"

/* What one run does. An object is a shared one. */
typedef enum {
    FX_C_TO_OBJECT,
    FX_C_TO_ASSEMBLY,
    FX_ASSEMBLY_TO_OBJECT,
} FxTranslation;

typedef struct {
    FxTarget target;
    FX_LIST(const char *) arguments; /* that all its runs start with, once it is configured */
    bool takes_batches;              /* see steps.h */
    const char *path;                /* of the program; null if it is missing */
    const char *advice;              /* for when it is missing */
    FxHash command;  /* of the target and the arguments, but for those that the macros decide */
    FxHash identity; /* of the programs' paths, sizes and times */
} FxToolchain;

/* What a compiler's macros say. */
typedef struct {
    bool is_known, is_clang;
    uint16_t machine; /* ELF's number, or EM_NONE for one that no target is for */
    long version;     /* of GCC, the major one */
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

/* What the C of FX_C_TO_ASSEMBLY starts with. */
extern const char fx_batch_pragma[];

/* The arguments of a run that reads standard input. They end with a null. */
const char *const *fx_toolchain_command(FxArena *arena, const FxToolchain *toolchain,
                                        FxTranslation translation, const char *output);

/* Whether the bytes start as a shared object for the target's machine does. */
bool fx_toolchain_made(const FxToolchain *toolchain, FxBytes object);

#endif
