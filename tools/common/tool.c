#include "tools/common/tool.h"

#include "base/mapping.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Signals belong to the process, so this state does too. */
static const char *tool_name;
static pthread_mutex_t files_lock = PTHREAD_MUTEX_INITIALIZER;
static FxNewFile *open_files[32];
static FxGuard guard;
static atomic_int caught_signal;
static sem_t signal_arrived;

const char *fx_tool_name(void) {
    return tool_name;
}

void fx_tool_say(const char *format, ...) {
    FxError line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.message, sizeof line.message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", tool_name, line.message);
}

FxStatus fx_tool_flush(FxError *error) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return FX_OK;
    return FX_FAIL(error, FX_MACHINE, "cannot write standard output: %s", strerror(errno));
}

/* The entry that holds `file`, or null. Null finds a free one. */
static FxNewFile **entry_of(const FxNewFile *file) {
    for (size_t i = 0; i < FX_COUNT_OF(open_files); i++)
        if (open_files[i] == file)
            return &open_files[i];
    return NULL;
}

FxGuard *fx_tool_guard(void) {
    return &guard;
}

static FxStatus begin(FxNewFile *file, const char *path, FxError *error) {
    pthread_mutex_lock(&files_lock);
    FxNewFile **entry = entry_of(NULL);
    assert(entry);
    const FxStatus status = fx_file_begin(file, path, error);
    if (status == FX_OK)
        *entry = file;
    pthread_mutex_unlock(&files_lock);
    return status;
}

FxStatus fx_tool_begin(FxNewFile *file, const char *path, FxError *error) {
    pthread_mutex_lock(&files_lock);
    const FxStatus status = fx_guard_check(&guard, path, error);
    pthread_mutex_unlock(&files_lock);
    return status == FX_OK ? begin(file, path, error) : status;
}

FxStatus fx_tool_commit(FxNewFile *file, FxError *error) {
    pthread_mutex_lock(&files_lock);
    const FxStatus status = fx_file_commit(file, error);
    pthread_mutex_unlock(&files_lock);
    fx_tool_abandon(file);
    return status;
}

void fx_tool_abandon(FxNewFile *file) {
    pthread_mutex_lock(&files_lock);
    FxNewFile **entry = entry_of(file);
    if (entry) {
        fx_file_abandon(file);
        *entry = NULL;
    }
    pthread_mutex_unlock(&files_lock);
}

FxStatus fx_tool_rewrite(const char *path, FxBytes content, FxError *error) {
    FxNewFile file;
    FX_TRY(begin(&file, path, error));
    FxStatus status = FX_OK;
    for (FxBytes rest = content; rest.size && status == FX_OK;) {
        const FxBytes block = fx_mapping_next(&rest);
        status = fx_file_append(&file, block, error);
        fx_mapping_release(block);
    }
    if (fx_mapping_check(content.data, error) != FX_OK)
        status = FX_BAD_INPUT;
    if (status == FX_OK)
        status = fx_tool_commit(&file, error);
    fx_tool_abandon(&file);
    return status;
}

FxStatus fx_tool_write(const char *path, FxBytes content, FxError *error) {
    FX_TRY(fx_guard_check(&guard, path, error));
    return fx_tool_rewrite(path, content, error);
}

/* Keeps the lock, so that no file is begun or committed afterwards. The wait is bounded because
 * opening a pipe holds the lock until the pipe has a reader. */
static void remove_temporaries(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    pthread_mutex_timedlock(&files_lock, &deadline);
    for (size_t i = 0; i < FX_COUNT_OF(open_files); i++)
        if (open_files[i] && open_files[i]->temporary[0])
            unlink(open_files[i]->temporary);
}

static void out_of_memory(void) {
    remove_temporaries();
    fx_tool_say("out of memory");
    _exit(FX_MACHINE);
}

static void on_signal(int number) {
    caught_signal = number;
    sem_post(&signal_arrived); /* NOLINT(bugprone-signal-handler,cert-sig30-c): POSIX allows it */
}

/* A handler cannot take the lock, so a thread cleans up, and then dies by the same signal. */
static void *await_signal(void *unused) {
    while (sem_wait(&signal_arrived) != 0)
        continue;
    const int number = caught_signal;
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
    return unused;
}

static void catch_signals(void) {
    static const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    pthread_t thread;
    if (sem_init(&signal_arrived, 0, 0) != 0 ||
        pthread_create(&thread, NULL, await_signal, NULL) != 0)
        return;
    pthread_detach(thread);
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < FX_COUNT_OF(fatal); i++) {
        struct sigaction before;
        if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(fatal[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* the write fails instead, and is reported */
}

/* A closed standard stream would hand its number to the next file opened, and results or messages
 * would land in that file. One that is open for reading only fails each write. */
static void reserve_standard_streams(void) {
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return;
}

int fx_tool_run(const char *name, FxToolMain *body, int argc, char **argv) {
    tool_name = name;
    reserve_standard_streams();
    catch_signals();
    FxArena arena = {.exhausted = out_of_memory};
    guard.arena = arena;
    FxError error = {0};
    FxStatus status = body(&arena, argc, argv, &error);
    if (status == FX_OK)
        status = fx_tool_flush(&error);
    while (caught_signal) /* whatever failed, the signal is the cause */
        pause();
    if (status != FX_OK && error.message[0])
        fx_tool_say("%s", error.message);
    fx_guard_free(&guard);
    fx_arena_free(&arena);
    return (int)status;
}

bool fx_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

double fx_tool_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

struct timespec fx_tool_moment(double clock) {
    const time_t seconds = (time_t)clock;
    return (struct timespec){seconds, (long)((clock - (double)seconds) * 1e9)};
}
