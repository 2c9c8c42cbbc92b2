/* Takes one kernel out of the assembly that GCC wrote for many.
 *
 * The assembly is cut into parts: a section, of which each function and array has its own, or one
 * constant of the pool that all share. A kernel gets the parts that it reaches, in the order that
 * it reaches them, so its object has no trace of what was compiled along with it. */
#ifndef FX_COMPILER_BACKEND_C_ASSEMBLY_H
#define FX_COMPILER_BACKEND_C_ASSEMBLY_H

#include "base/text.h"
#include "compiler/ir/map.h"

typedef struct {
    FxText text;    /* starts by naming its section */
    bool has_label; /* if not, it is a note or the like, which every kernel gets */
} FxAssemblyPart;

typedef struct {
    FxArena *arena;
    FX_LIST(FxAssemblyPart) parts;
    FxMap part_by_label; /* by the label's hash */
} FxAssembly;

FxAssembly fx_assembly_read(FxArena *arena, FxBytes text);
/* The function `entry`, renamed to `name`, and all that it needs. */
FxBytes fx_assembly_extract(const FxAssembly *assembly, const char *entry, const char *name);

#endif
