/* The pack: a plan as a file. docs/pack.md gives the layout. */
#ifndef FX_FORMAT_PACK_H
#define FX_FORMAT_PACK_H

#include "format/plan.h"

enum {
    FX_PACK_VERSION = 1
};

/* Whether the bytes start as a pack does, whatever its version or state. */
bool fx_pack_recognise(FxBytes bytes);

/* The same plan always gives the same bytes. */
FxStatus fx_pack_write(FxArena *arena, const FxPlan *plan, FxBytes *bytes, FxError *error);

/* Gives a checked plan, which may point into `bytes`. `name` is for messages. It runs no code. */
FxStatus fx_pack_read(FxArena *arena, FxBytes bytes, const char *name, FxPlan *plan,
                      FxError *error);

#endif
