/* Shows the progress of a slow compile. It has a thread of its own, since one task, such as
 * importing a video or building a large kernel, can be silent for long. */
#ifndef FX_TOOLS_FXC_TICKER_H
#define FX_TOOLS_FXC_TICKER_H

#include "compiler/watcher.h"
#include "tools/common/progress.h"

#include <pthread.h>

typedef struct {
    FxWatcher watcher;
    pthread_t thread;
    double started;
    pthread_mutex_t lock; /* of all below */
    pthread_cond_t stopping;
    bool is_running;
    FxProgressBar bar;
    char task[100];
    double fraction;
} FxTicker;

/* Gives what the compile is to tell, or null if nothing will be shown. The ticker must not move,
 * and must be stopped either way. */
const FxWatcher *fx_ticker_start(FxTicker *ticker, int descriptor);
void fx_ticker_stop(FxTicker *ticker);

#endif
