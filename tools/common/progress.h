/* A progress bar with an estimate, on standard error when that is a terminal. Long work that is
 * run by scripts and farms can ask for plain lines where it is not. */
#ifndef FX_TOOLS_COMMON_PROGRESS_H
#define FX_TOOLS_COMMON_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool is_enabled, is_drawn, is_logged;
    int descriptor;
    double started, next_draw;
} FxProgressBar;

FxProgressBar fx_progress_start(void);
/* The same, but with no terminal there is a line every few seconds, and one for a fraction of 1. */
FxProgressBar fx_progress_start_logged(void);
FxProgressBar fx_progress_start_logged_on(int descriptor); /* in place of standard error */
/* Cheap to call often. Work that ends within a moment draws nothing. */
void fx_progress_show(FxProgressBar *bar, double fraction, const char *label);
/* The same for `done` frames and `part` of the next. */
void fx_progress_show_frames(FxProgressBar *bar, uint32_t done, double part, uint32_t count);
/* Call this before printing anything else. The next fx_progress_show draws the bar again. */
void fx_progress_clear(FxProgressBar *bar);
/* The same for a bar that another process may have left. */
void fx_progress_clear_any(void);

#endif
