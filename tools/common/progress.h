/* A progress bar with an estimate, on standard error when that is a terminal. */
#ifndef FX_TOOLS_COMMON_PROGRESS_H
#define FX_TOOLS_COMMON_PROGRESS_H

#include <stdbool.h>

typedef struct {
    bool is_enabled, is_drawn;
    double started, next_draw;
} FxProgressBar;

FxProgressBar fx_progress_start(void);
/* Cheap to call often. Work that ends within a moment draws nothing. */
void fx_progress_show(FxProgressBar *bar, double fraction, const char *label);
/* Call this before printing anything else. The next fx_progress_show draws the bar again. */
void fx_progress_clear(FxProgressBar *bar);

#endif
