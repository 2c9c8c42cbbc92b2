#include "compiler/backend_c/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_LOG = 1 << 16
};

/* The source comes on standard input, so that no file's name gets into the object. */
static int open_source(const FxBytes source[2]) {
    const int descriptor = memfd_create("kernel.c", MFD_CLOEXEC);
    const struct iovec parts[] = {{(void *)source[0].data, source[0].size},
                                  {(void *)source[1].data, source[1].size}};
    if (descriptor < 0 ||
        pwritev(descriptor, parts, 2, 0) == (ssize_t)(source[0].size + source[1].size))
        return descriptor;
    close(descriptor);
    errno = ENOSPC;
    return -1;
}

/* Gives an errno value. */
static int spawn(pid_t *id, const char *path, const char *const *arguments, int input, int log) {
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    const int streams[] = {input, log, log};
    for (int stream = 0; stream < 3 && !cause; stream++)
        cause = posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    if (!cause)
        cause = posix_spawn(id, path, &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

FxStatus fx_compiler_start(FxArena *arena, const char *path, const char *const *arguments,
                           const FxBytes source[2], FxCompilerProcess *process, FxError *error) {
    *process = (FxCompilerProcess){arguments[0], .log = fx_text(arena)};
    const int input = open_source(source);
    int ends[2] = {-1, -1};
    const int cause = input < 0 || pipe2(ends, O_CLOEXEC) != 0
                          ? errno
                          : spawn(&process->id, path, arguments, input, ends[1]);
    const int unwanted[] = {input, ends[1], cause ? ends[0] : -1};
    for (size_t i = 0; i < FX_COUNT_OF(unwanted); i++)
        if (unwanted[i] >= 0)
            close(unwanted[i]);
    if (cause)
        return FX_FAIL(error, FX_MACHINE, "cannot run the C compiler %s: %s", path,
                       strerror(cause));
    process->pipe = ends[0];
    return FX_OK;
}

bool fx_compiler_read(FxCompilerProcess *process) {
    char part[4096];
    const ssize_t size = read(process->pipe, part, sizeof part);
    if (size > 0 && process->log.size < MAX_LOG)
        fx_text_append(&process->log, part, (size_t)size);
    return size > 0 || (size < 0 && errno == EINTR);
}

/* The first line that speaks of an error, or else the first line. */
static const char *complaint(FxArena *arena, const char *log) {
    const char *line = strstr(log, "error");
    while (line && line > log && line[-1] != '\n')
        line--;
    line = line ? line : log + strspn(log, "\n");
    return *line ? fx_format(arena, ": %.*s", (int)strcspn(line, "\n"), line) : "";
}

FxStatus fx_compiler_finish(FxArena *arena, const FxCompilerProcess *process, const char *task,
                            FxError *error) {
    close(process->pipe);
    int status = 0;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status))
        return FX_FAIL(error, FX_MACHINE, "the C compiler %s was ended by signal %d (%s)",
                       process->name, WTERMSIG(status), strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0)
        return FX_FAIL(error, FX_MACHINE, "the C compiler %s failed %s with status %d%s",
                       process->name, task, WEXITSTATUS(status),
                       complaint(arena, process->log.data));
    return FX_OK;
}
