/* An append-only buffer that may outgrow memory. Past a few MiB it spills to an unnamed file in
 * $TMPDIR or else /var/tmp, which lasts as long as the arena. */
#ifndef FX_BASE_SPOOL_H
#define FX_BASE_SPOOL_H

#include "base/text.h"

typedef struct FxSpool FxSpool;

FxSpool *fx_spool_new(FxArena *arena);
/* After a failure it does nothing, and the functions below report that. */
void fx_spool_add(FxSpool *spool, const void *data, size_t size);
FxStatus fx_spool_check(const FxSpool *spool, FxError *error);
/* Ends it, and gives all that was added. What is large is mapped: see base/mapping.h. */
FxStatus fx_spool_finish(FxSpool *spool, FxBytes *bytes, FxError *error);
/* The same, for a reader that maps files itself: what is large is given as a path, else null. */
FxStatus fx_spool_hand_over(FxSpool *spool, FxBytes *bytes, const char **path, FxError *error);

#endif
