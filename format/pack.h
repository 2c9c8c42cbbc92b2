/* The pack: a plan as a file. docs/pack.md gives the layout. */
#ifndef FX_FORMAT_PACK_H
#define FX_FORMAT_PACK_H

#include "format/plan.h"

enum {
    FX_PACK_VERSION = 2
};

/* Whether the bytes start as a pack does, whatever its version or state. */
bool fx_pack_recognise(FxBytes bytes);

/* Takes a pack's next bytes, which last only for the call. */
typedef FxStatus FxPackSink(void *context, FxBytes bytes, FxError *error);

/* The same plan always gives the same bytes. They are not copied on their way to the sink. */
FxStatus fx_pack_stream(FxArena *arena, const FxPlan *plan, FxPackSink *sink, void *context,
                        FxError *error);
/* The same, into memory. */
FxStatus fx_pack_write(FxArena *arena, const FxPlan *plan, FxBytes *bytes, FxError *error);

/* Gives a checked plan of this version, which may point into `bytes`. `name` is for messages. It
 * runs no code. If the bytes are mapped, only its bulk points into them, and that may change: see
 * base/mapping.h.
 */
FxStatus fx_pack_read(FxArena *arena, FxBytes bytes, const char *name, FxPlan *plan,
                      FxError *error);
/* Fails if that has happened to its assets. */
FxStatus fx_pack_check_assets(const FxPlan *plan, FxError *error);

#endif
