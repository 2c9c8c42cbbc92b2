#include "tools/fxplay/preview/timings.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FxStatus fx_stopwatch_start(FxStopwatch *stopwatch, const FxStats *stats, FxError *error) {
    if (!stopwatch->seconds || stats->pass_count > stopwatch->totals.pass_count) {
        free(stopwatch->seconds);
        stopwatch->seconds = calloc(stats->pass_count + 1, sizeof *stopwatch->seconds);
        if (!stopwatch->seconds)
            return FX_FAIL(error, FX_MACHINE, "out of memory");
    }
    stopwatch->totals = *stats;
    for (uint32_t i = 0; i < stats->pass_count; i++)
        stopwatch->seconds[i] = stats->passes[i].seconds;
    return FX_OK;
}

static void rank(FxTimings *timings, const FxPassTime *pass, double seconds) {
    uint32_t place = timings->count;
    timings->count += timings->count < FX_MAX_TIMED_PASSES;
    for (; place > 0 && timings->passes[place - 1].seconds < seconds; place--)
        if (place < FX_MAX_TIMED_PASSES)
            timings->passes[place] = timings->passes[place - 1];
    if (place == FX_MAX_TIMED_PASSES)
        return;
    FxTimedPass *entry = &timings->passes[place];
    *entry = (FxTimedPass){.is_simulation = pass->system != FX_NONE, .seconds = seconds};
    snprintf(entry->name, sizeof entry->name, "%s", pass->name);
}

FxTimings fx_stopwatch_read(FxStopwatch *stopwatch, const FxStats *stats) {
    const FxStats *before = &stopwatch->totals;
    const double pictures =
        stats->frames > before->frames ? (double)(stats->frames - before->frames) : 1;
    FxTimings timings = {(double)(stats->steps - before->steps) / pictures,
                         (stats->step_seconds - before->step_seconds) / pictures,
                         .frame_seconds =
                             (stats->frame_seconds - before->frame_seconds) / pictures};
    for (uint32_t i = 0; i < stats->pass_count; i++) {
        const FxPassTime *pass = &stats->passes[i];
        double seconds = 0;
        for (uint32_t j = i; j < stats->pass_count; j++) {
            const FxPassTime *other = &stats->passes[j];
            if (other->seconds > stopwatch->seconds[j] && strcmp(other->name, pass->name) == 0 &&
                (other->system == FX_NONE) == (pass->system == FX_NONE)) {
                seconds += other->seconds - stopwatch->seconds[j];
                stopwatch->seconds[j] = other->seconds;
            }
        }
        if (seconds > 0)
            rank(&timings, pass, seconds / pictures);
    }
    return timings;
}

void fx_stopwatch_free(FxStopwatch *stopwatch) {
    free(stopwatch->seconds);
    *stopwatch = (FxStopwatch){0};
}
