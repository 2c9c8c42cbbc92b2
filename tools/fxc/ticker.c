#include "tools/fxc/ticker.h"

#include "tools/common/tool.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

/* In seconds. */
static const double patience = 2;
static const double period = 0.1;

enum {
    STACK_SIZE = 256 << 10
};

static void listen_to_compile(void *context, const char *task, double fraction) {
    FxTicker *ticker = context;
    pthread_mutex_lock(&ticker->lock);
    snprintf(ticker->task, sizeof ticker->task, "%s", task);
    /* A file's name is the user's text, which must not steer the terminal. */
    for (char *at = ticker->task; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = '?';
    ticker->fraction = fraction;
    if (fraction == 0)
        ticker->bar.started = fx_tool_clock(); /* the estimate is of this task alone */
    if (!*task)
        fx_progress_clear(&ticker->bar);
    pthread_mutex_unlock(&ticker->lock);
}

static void show(FxTicker *ticker) {
    const int elapsed = (int)(fx_tool_clock() - ticker->started);
    char label[sizeof ticker->task + 32];
    snprintf(label, sizeof label, "%s, %d:%02d so far", ticker->task, elapsed / 60, elapsed % 60);
    fx_progress_show(&ticker->bar, ticker->fraction, label);
}

static void *tick(void *context) {
    FxTicker *ticker = context;
    pthread_mutex_lock(&ticker->lock);
    for (double next = ticker->started + patience; ticker->is_running;) {
        const struct timespec moment = fx_tool_moment(next);
        if (pthread_cond_clockwait(&ticker->stopping, &ticker->lock, CLOCK_MONOTONIC, &moment) == 0)
            continue;
        if (*ticker->task)
            show(ticker);
        next = fx_tool_clock() + period;
    }
    pthread_mutex_unlock(&ticker->lock);
    return NULL;
}

const FxWatcher *fx_ticker_start(FxTicker *ticker, int descriptor) {
    *ticker = (FxTicker){.watcher = {listen_to_compile, ticker},
                         .started = fx_tool_clock(),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .stopping = PTHREAD_COND_INITIALIZER,
                         .bar = fx_progress_start_logged_on(descriptor)};
    const char *refusal = getenv("FXC_NO_PROGRESS");
    if (refusal && *refusal)
        return NULL;
    ticker->bar.next_draw = ticker->started;
    ticker->is_running = true;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (pthread_create(&ticker->thread, &attributes, tick, ticker) != 0)
        ticker->is_running = false;
    pthread_attr_destroy(&attributes);
    return ticker->is_running ? &ticker->watcher : NULL;
}

void fx_ticker_stop(FxTicker *ticker) {
    if (!ticker->is_running)
        return;
    pthread_mutex_lock(&ticker->lock);
    ticker->is_running = false;
    pthread_cond_signal(&ticker->stopping);
    pthread_mutex_unlock(&ticker->lock);
    pthread_join(ticker->thread, NULL);
    fx_progress_clear(&ticker->bar);
}
