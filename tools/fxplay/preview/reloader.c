#include "tools/fxplay/preview/reloader.h"

#include "tools/common/tool.h"
#include "tools/fxplay/preview/watch.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct FxReloader {
    const FxPlayOptions *options;
    sem_t *wakeup;
    FxWatch watch;
    int stop; /* can be read once the thread must end */
    pthread_t thread;
    atomic_bool is_busy; /* from the start, if there is no revision yet */

    pthread_mutex_t lock;
    bool has_reload;
    FxReload reload;
};

void fx_reload_problem(const FxReload *reload, char problem[FX_PROBLEM_SIZE]) {
    const char *messages = reload->revision.messages ? reload->revision.messages : "";
    snprintf(problem, FX_PROBLEM_SIZE, "%.6000s%s", messages,
             *messages || *reload->error.message ? reload->error.message
                                                 : "fxc failed, and did not say why");
}

static void load(FxReloader *reloader) {
    FxReload reload = {.noticed = fx_tool_clock()};
    reloader->is_busy = true;
    reload.status =
        fx_revision_load(&reload.revision, reloader->options, reloader->stop, &reload.error);
    if (reload.revision.inputs.size)
        fx_watch_set(&reloader->watch, reload.revision.inputs, reload.revision.began);
    pthread_mutex_lock(&reloader->lock);
    if (reloader->has_reload)
        fx_revision_close(&reloader->reload.revision);
    reloader->reload = reload;
    reloader->has_reload = true;
    pthread_mutex_unlock(&reloader->lock);
    reloader->is_busy = false;
    sem_post(reloader->wakeup);
}

static void *serve(void *context) {
    FxReloader *reloader = context;
    if (reloader->is_busy)
        load(reloader);
    while (poll(&(struct pollfd){reloader->stop, POLLIN, 0}, 1, FX_WATCH_MILLISECONDS) <= 0)
        if (fx_watch_poll(&reloader->watch))
            load(reloader);
    return NULL;
}

FxStatus fx_reloader_start(const FxPlayOptions *options, const FxRevision *first, sem_t *wakeup,
                           FxReloader **reloader, FxError *error) {
    FxReloader *made = FX_NEW(options->arena, FxReloader, 1);
    *made = (FxReloader){options,
                         wakeup,
                         .watch.arena.exhausted = options->arena->exhausted,
                         .stop = eventfd(0, EFD_CLOEXEC),
                         .is_busy = !first,
                         .lock = PTHREAD_MUTEX_INITIALIZER};
    if (made->stop < 0)
        return FX_FAIL(error, FX_MACHINE, "cannot watch the scene: %s", strerror(errno));
    if (first)
        fx_watch_set(&made->watch, first->inputs, first->began);
    const int cause = pthread_create(&made->thread, NULL, serve, made);
    if (cause) {
        fx_watch_free(&made->watch);
        close(made->stop);
        return FX_FAIL(error, FX_MACHINE, "cannot watch the scene: %s", strerror(cause));
    }
    *reloader = made;
    return FX_OK;
}

bool fx_reloader_take(FxReloader *reloader, FxReload *reload) {
    pthread_mutex_lock(&reloader->lock);
    const bool has_reload = reloader->has_reload;
    if (has_reload)
        *reload = reloader->reload;
    reloader->has_reload = false;
    pthread_mutex_unlock(&reloader->lock);
    return has_reload;
}

bool fx_reloader_is_busy(const FxReloader *reloader) {
    return reloader->is_busy;
}

void fx_reloader_stop(FxReloader *reloader) {
    if (!reloader)
        return;
    eventfd_write(reloader->stop, 1);
    pthread_join(reloader->thread, NULL);
    close(reloader->stop);
    fx_watch_free(&reloader->watch);
    if (reloader->has_reload)
        fx_revision_close(&reloader->reload.revision);
}
