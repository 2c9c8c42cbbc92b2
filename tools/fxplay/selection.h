/* Which frames a run takes: by --frames, --at, the listing of --expect, and then --chunk. */
#ifndef FX_TOOLS_FXPLAY_SELECTION_H
#define FX_TOOLS_FXPLAY_SELECTION_H

#include "tools/fxplay/listing.h"
#include "tools/fxplay/session.h"

/* They rise, so that no simulation has to start again. A chunk may have none. `expected` is read
 * only with --expect. */
FxStatus fx_select_frames(const FxSession *session, const FxListing *expected, FxWords *frames,
                          FxError *error);

/* Rising frames, as --frames takes them. */
const char *fx_frames_text(FxArena *arena, const FxWords *frames);

#endif
