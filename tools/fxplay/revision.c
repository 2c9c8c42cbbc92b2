#include "tools/fxplay/revision.h"

#include "base/mapping.h"
#include "base/spool.h"
#include "tools/common/process.h"
#include "tools/common/progress.h"
#include "tools/common/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* What comes from fxc, each through a pipe. The first is its descriptor 1, and so on. */
enum {
    PACK,
    MESSAGES,
    INPUTS,
    STREAM_COUNT,
    /* fxc's descriptor for our standard error, where progress goes even if its messages do not. */
    PROGRESS = STREAM_COUNT + 1,
};

typedef struct {
    struct pollfd readers[STREAM_COUNT + 1]; /* and then what stops it all */
    int writers[STREAM_COUNT];
    FxSpool *pack;
    FxText texts[STREAM_COUNT]; /* of the others */
} Streams;

/* The one native build that this run can use, or null for fxc's default. */
static const char *build_needed(const FxDeviceChoice *device) {
    if (device->kind == FX_DEVICE_VULKAN && !device->verify)
        return "none";
    return device->target == FX_NONE ? NULL : fx_target_name((FxTarget)device->target);
}

static char *const *compiler_command(FxArena *arena, const FxPlayOptions *options) {
    FX_LIST(const char *) words = {0};
    FX_PUSH(arena, words, fx_program_beside(arena, "fxc"));
    FX_PUSH(arena, words, "--output=/dev/stdout");
    FX_PUSH(arena, words, "--allow-unused"); /* --dump shows nodes that `main` does not use */
    FX_PUSH(arena, words, "--inputs=/dev/fd/3");
    FX_PUSH(arena, words, fx_format(arena, "--progress-fd=%d", PROGRESS));
    const char *build = build_needed(&options->device);
    if (build)
        FX_PUSH(arena, words, fx_format(arena, "--cpu=%s", build));
    for (uint32_t i = 0; i < options->compiler_options.count; i++)
        FX_PUSH(arena, words, options->compiler_options.items[i]);
    FX_PUSH(arena, words, "--");
    FX_PUSH(arena, words, options->line.file);
    FX_PUSH(arena, words, NULL);
    return (char *const *)words.items;
}

/* Gives an errno value. A stream that is not wanted has no pipe. */
static int open_pipe(Streams *streams, int stream) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    streams->readers[stream].fd = ends[0];
    /* Clear of the numbers that the streams take in the child. */
    streams->writers[stream] = fcntl(ends[1], F_DUPFD_CLOEXEC, PROGRESS + 1);
    const int cause = streams->writers[stream] < 0 ? errno : 0;
    close(ends[1]);
    return cause;
}

/* Likewise. */
static int spawn(char *const *command, Streams *streams, const bool *is_wanted, pid_t *child) {
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    cause = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, PROGRESS);
    for (int i = 0; i < STREAM_COUNT && !cause; i++) {
        cause = is_wanted[i] ? open_pipe(streams, i) : 0;
        if (is_wanted[i] && !cause)
            cause = posix_spawn_file_actions_adddup2(&actions, streams->writers[i], i + 1);
    }
    if (!cause)
        cause = posix_spawnp(child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* Until every pipe has ended. False if it was stopped first. */
static bool drain(Streams *streams) {
    struct pollfd *readers = streams->readers;
    while (readers[PACK].fd >= 0 || readers[MESSAGES].fd >= 0 || readers[INPUTS].fd >= 0) {
        const int ready = poll(readers, STREAM_COUNT + 1, -1);
        if (ready < 0 ? errno != EINTR : readers[STREAM_COUNT].revents)
            return false;
        for (int i = 0; i < STREAM_COUNT && ready > 0; i++) {
            char block[1 << 16];
            const ssize_t size = readers[i].revents ? read(readers[i].fd, block, sizeof block) : -1;
            if (size > 0 && i == PACK)
                fx_spool_add(streams->pack, block, (size_t)size);
            else if (size > 0)
                fx_text_append(&streams->texts[i], block, (size_t)size);
            if (size == 0) {
                close(readers[i].fd);
                readers[i].fd = -1;
            }
        }
    }
    return true;
}

static FxStatus await_compiler(pid_t child, FxError *error) {
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return FX_FAIL(error, FX_MACHINE, "cannot wait for fxc: %s", strerror(errno));
    if (WIFSIGNALED(status)) {
        fx_progress_clear_any();
        return FX_FAIL(error, FX_MACHINE, "fxc was killed: %s", strsignal(WTERMSIG(status)));
    }
    error->message[0] = '\0';
    return WEXITSTATUS(status) < FX_MACHINE ? (FxStatus)WEXITSTATUS(status) : FX_MACHINE;
}

static FxStatus compile(FxRevision *revision, const FxPlayOptions *options, int stop, FxSpool *pack,
                        FxError *error) {
    FxArena *arena = &revision->arena;
    Streams streams = {.readers[STREAM_COUNT] = {stop, POLLIN, 0}, .pack = pack};
    for (int i = 0; i < STREAM_COUNT; i++) {
        streams.readers[i] = (struct pollfd){-1, POLLIN, 0};
        streams.writers[i] = -1;
        streams.texts[i] = fx_text(arena);
    }
    const bool is_wanted[STREAM_COUNT] = {true, stop >= 0, true};
    pid_t child = 0;
    const int cause = spawn(compiler_command(arena, options), &streams, is_wanted, &child);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams.writers[i] >= 0)
            close(streams.writers[i]);
    if (!cause && !drain(&streams))
        kill(child, SIGTERM);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams.readers[i].fd >= 0)
            close(streams.readers[i].fd);
    if (cause)
        return FX_FAIL(error, FX_MACHINE, "%s is a scene, and fxc cannot be run to compile it: %s",
                       options->line.file, strerror(cause));
    revision->messages = streams.texts[MESSAGES].data;
    revision->inputs = (FxBytes){streams.texts[INPUTS].data, streams.texts[INPUTS].size};
    return await_compiler(child, error);
}

/* libfx keeps little of a pack resident only if it has opened the file itself. */
static FxStatus open_scene(FxRevision *revision, const FxPlayOptions *options, int stop,
                           FxError *error) {
    FxSpool *spool = fx_spool_new(&revision->arena);
    FX_TRY(compile(revision, options, stop, spool, error));
    FxBytes bytes;
    const char *path;
    FX_TRY(fx_spool_hand_over(spool, &bytes, &path, error));
    return path ? fx_pack_open(path, &revision->pack, error)
                : fx_pack_open_memory(bytes.data, bytes.size, options->line.file, &revision->pack,
                                      error);
}

static FxStatus find_kind(const char *path, bool *is_scene, FxError *error) {
    if (!fx_has_extension(path, ".fx"))
        return FX_OK;
    FxArena scratch = {0};
    FxBytes bytes;
    const FxStatus status = fx_file_map(&scratch, path, &bytes, error);
    *is_scene = status == FX_OK && !fx_is_pack(bytes.data, bytes.size);
    fx_arena_free(&scratch);
    return status;
}

FxStatus fx_revision_load(FxRevision *revision, const FxPlayOptions *options, int stop,
                          FxError *error) {
    const char *path = options->line.file;
    *revision = (FxRevision){.arena.exhausted = options->arena->exhausted, .messages = ""};
    clock_gettime(CLOCK_REALTIME_COARSE, &revision->began);
    FX_TRY(find_kind(path, &revision->is_scene, error));
    if (revision->is_scene)
        return open_scene(revision, options, stop, error);
    if (options->compiler_options.count)
        return FX_FAIL(error, FX_BAD_USAGE, "-D and -I are for a scene; a pack takes --set");
    const FxStatus status = fx_pack_open(path, &revision->pack, error);
    if (status == FX_OK || fx_file_identify(path, &(FxFileIdentity){0}))
        revision->inputs = (FxBytes){path, strlen(path) + 1};
    return status;
}

void fx_revision_close(FxRevision *revision) {
    fx_pack_close(revision->pack);
    fx_arena_free(&revision->arena);
    *revision = (FxRevision){0};
}
