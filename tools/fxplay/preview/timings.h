/* Where the time of recent pictures went, by pass. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_TIMINGS_H
#define FX_TOOLS_FXPLAY_PREVIEW_TIMINGS_H

#include "api/player.h"

enum {
    FX_MAX_TIMED_PASSES = 8
};

typedef struct {
    char name[48];
    bool is_simulation;
    double seconds;
} FxTimedPass;

/* Means for one picture. Passes of one name count as one, and the slowest are first. */
typedef struct {
    double steps, step_seconds, frame_seconds;
    uint32_t count;
    FxTimedPass passes[FX_MAX_TIMED_PASSES];
} FxTimings;

/* A player's totals at some moment. All zero is none. */
typedef struct {
    FxStats totals;
    double *seconds; /* for each pass */
} FxStopwatch;

FxStatus fx_stopwatch_start(FxStopwatch *stopwatch, const FxStats *stats, FxError *error);
/* Since the start, which was with the same pack. It must be started again before the next time. */
FxTimings fx_stopwatch_read(FxStopwatch *stopwatch, const FxStats *stats);
void fx_stopwatch_free(FxStopwatch *stopwatch);

#endif
