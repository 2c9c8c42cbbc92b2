/* --stats: where the time and the memory went, as JSON. */
#ifndef FX_TOOLS_FXPLAY_STATS_H
#define FX_TOOLS_FXPLAY_STATS_H

#include "tools/fxplay/session.h"

/* For all that the session has done. */
FxStatus fx_stats_json(FxSession *session, double wall_seconds, FxBytes *bytes, FxError *error);

#endif
