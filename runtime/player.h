/* Players and packs as the library itself sees them: in terms of the plan. */
#ifndef FX_RUNTIME_PLAYER_H
#define FX_RUNTIME_PLAYER_H

#include "api/cache.h"
#include "format/plan.h"

struct FxPack {
    FxArena arena;
    FxPlan plan;
};

/* The plan must be checked, and must outlive the player. No device is opened yet. */
FxStatus fx_player_new(const FxPlan *plan, FxPlayer **player, FxError *error);
/* See fx_player_reload. */
FxStatus fx_player_replan(FxPlayer *player, const FxPlan *plan, FxEdit *edit, FxError *error);

/* Null if there is none. */
const FxParam *fx_plan_param(const FxPlan *plan, const char *name);
double fx_number_of(FxNotation notation, FxScalar value);

#endif
