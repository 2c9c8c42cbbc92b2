#include "tools/common/progress.h"

#include "tools/common/tool.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    BAR_CELLS = 24
};

static const double first_delay = 0.25;
static const double redraw_period = 0.1;
static const double log_period = 5;

static FxProgressBar start_on(int descriptor) {
    const char *terminal = getenv("TERM");
    const double now = fx_tool_clock();
    return (FxProgressBar){
        .is_enabled = isatty(descriptor) && !(terminal && strcmp(terminal, "dumb") == 0),
        .descriptor = descriptor,
        .started = now,
        .next_draw = now + first_delay,
    };
}

FxProgressBar fx_progress_start(void) {
    return start_on(STDERR_FILENO);
}

FxProgressBar fx_progress_start_logged(void) {
    return fx_progress_start_logged_on(STDERR_FILENO);
}

FxProgressBar fx_progress_start_logged_on(int descriptor) {
    FxProgressBar bar = start_on(descriptor);
    bar.is_logged = !bar.is_enabled;
    if (bar.is_logged)
        bar.next_draw = bar.started + log_period;
    return bar;
}

static int terminal_columns(int descriptor) {
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

void fx_progress_show(FxProgressBar *bar, double fraction, const char *label) {
    if (!bar->is_enabled && !bar->is_logged)
        return;
    const double now = fx_tool_clock();
    if (now < bar->next_draw && !(bar->is_logged && fraction >= 1))
        return;
    char estimate[32] = "";
    if (fraction > 0 && fraction < 1) {
        const int left = (int)fmin(ceil((now - bar->started) * (1 - fraction) / fraction), 1e8);
        snprintf(estimate, sizeof estimate, ", %d:%02d left", left / 60, left % 60);
    }
    if (bar->is_logged) {
        dprintf(bar->descriptor, "%s: progress %d%%, %s%s\n", fx_tool_name(), (int)(fraction * 100),
                label, estimate);
        bar->next_draw = now + log_period;
        return;
    }
    char cells[BAR_CELLS + 1] = {0};
    for (int i = 0; i < BAR_CELLS; i++)
        cells[i] = i + 1 <= fraction * BAR_CELLS ? '#' : '-';
    char line[256];
    snprintf(line, sizeof line, "[%s] %3d%% %s%s", cells, (int)(fraction * 100), label, estimate);
    /* A line that wrapped could not be drawn over. */
    dprintf(bar->descriptor, "\r%.*s\033[K", terminal_columns(bar->descriptor) - 1, line);
    bar->is_drawn = true;
    bar->next_draw = now + redraw_period;
}

void fx_progress_show_frames(FxProgressBar *bar, uint32_t done, double part, uint32_t count) {
    char label[48];
    snprintf(label, sizeof label, "frame %u of %u", done + (done < count), count);
    fx_progress_show(bar, (done + part) / count, label);
}

void fx_progress_clear(FxProgressBar *bar) {
    if (!bar->is_drawn)
        return;
    dprintf(bar->descriptor, "\r\033[K");
    bar->is_drawn = false;
    bar->next_draw = bar->started;
}

void fx_progress_clear_any(void) {
    FxProgressBar bar = fx_progress_start();
    bar.is_drawn = bar.is_enabled;
    fx_progress_clear(&bar);
}
