/* Bringing a pack of an earlier version up to date as it is read. Nothing else knows what an
 * earlier version left unsaid. */
#ifndef FX_FORMAT_MIGRATION_H
#define FX_FORMAT_MIGRATION_H

#include "format/plan.h"

/* The plan is as its manifest gave it, and is yet to be checked. */
FxStatus fx_migrate(FxArena *arena, uint32_t version, FxPlan *plan, FxError *error);

#endif
