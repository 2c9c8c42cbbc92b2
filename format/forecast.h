/* What a plan's simulations will do, with no device: the keys of their steps, and which steps each
 * moment of the film shows. It works on registers of its own, so it disturbs no player. */
#ifndef FX_FORMAT_FORECAST_H
#define FX_FORMAT_FORECAST_H

#include "format/lineage.h"

/* A simulation's step, as a frame asks for it. */
typedef struct {
    uint32_t system, step;
} FxSighting;

typedef struct {
    const FxPlan *plan;
    FxScalar *registers;
    bool is_begun;
    FxLineage *lineages; /* one a system */

    const FxPass **seeks; /* of the output "image" */
    uint32_t seek_count;
    FxBytecode seeking; /* as much of that output's code as they need */
    FxSighting *sightings;
    uint32_t sighting_count;
} FxForecast;

/* The plan must be checked. False if memory has run out. */
bool fx_forecast_new(FxForecast *forecast, FxArena *arena, const FxPlan *plan);
/* Takes a copy of registers on which the setup code has run. A lineage that agrees with them keeps
 * the keys that it has worked out. Nothing is allocated from here on. */
void fx_forecast_follow(FxForecast *forecast, const FxScalar *registers);
/* Fills in `sightings` for a time of the scene. */
FxStatus fx_forecast_look(FxForecast *forecast, double time, FxError *error);

#endif
