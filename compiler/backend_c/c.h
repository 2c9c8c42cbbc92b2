/* The C back end: a kernel as C that builds for any lane count, and the call of the C compiler. */
#ifndef FX_COMPILER_BACKEND_C_C_H
#define FX_COMPILER_BACKEND_C_C_H

#include "compiler/ir/kernel/kernel.h"
#include "compiler/watcher.h"

/* The types and operations that every kernel's source follows. Packs are rebuilt with it, so a name
 * that a release's C uses must stay: see prelude/format_1.h. */
FxBytes fx_c_prelude(void);
FxBytes fx_c_emit(FxArena *arena, const FxKernel *kernel);

/* The whole solver as one file: the prelude, each kernel and a table of them. */
void fx_c_print(const FxPlan *plan, FxText *text);

/* Makes the C of a plan that came from a pack safe to build. Its prelude becomes this one, and a
 * kernel that could make the C compiler read a file is FX_BAD_INPUT. */
FxStatus fx_c_sanitize(FxArena *arena, FxPlan *plan, FxError *error);

/* Replaces every kernel's native builds with ones made from the plan's C, for each target whose
 * bit (1 << FxTarget) is set. What the kernel cache lacks is compiled in parallel, by $CC or cc.
 * When it lacks nothing, no program is run. `watcher` may be null. */
FxStatus fx_c_build(FxArena *arena, FxPlan *plan, uint32_t targets, const FxWatcher *watcher,
                    FxError *error);
/* The same for a plan that came from a pack. It is sanitized, and no kernel is compiled along with
 * another, whose entry in the cache it could so alter. */
FxStatus fx_c_rebuild(FxArena *arena, FxPlan *plan, uint32_t targets, const FxWatcher *watcher,
                      FxError *error);

#endif
