/* fxc --ops: the library's reference as text, as JSON and as a manual page. */
#ifndef FX_TOOLS_FXC_OPS_H
#define FX_TOOLS_FXC_OPS_H

#include "compiler/frontend/print/reference.h"

typedef enum {
    FX_OPS_TEXT,
    FX_OPS_JSON,
    FX_OPS_MAN,
} FxOpsForm;

/* Describes all that has this name, or everything if it is null. */
FxStatus fx_ops_describe(FxArena *arena, const char *name, FxOpsForm form, FxBytes *result,
                         FxError *error);

/* fx-ops(7), in mdoc. */
FxBytes fx_ops_manual(FxArena *arena, const FxReference *reference);

#endif
