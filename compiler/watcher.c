#include "compiler/watcher.h"

#include <stdio.h>

void fx_watcher_tell(const FxWatcher *watcher, double fraction, const char *format, ...) {
    if (!watcher)
        return;
    char task[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(task, sizeof task, format, arguments);
    va_end(arguments);
    watcher->listen(watcher->context, task, fraction);
}

void fx_watcher_pause(const FxWatcher *watcher) {
    if (watcher)
        watcher->listen(watcher->context, "", 0);
}
