#include "format/ops.h"

const FxOpInfo fx_ops[FX_OP_COUNT] = {
#define X(NAME, name, result, first, second, third, flags)   \
    {#name,                                                  \
     FX_##result,                                            \
     {FX_##first, FX_##second, FX_##third},                  \
     1 + (FX_##second != FX_VOID) + (FX_##third != FX_VOID), \
     flags},
    FX_OPS(X)
#undef X
};
