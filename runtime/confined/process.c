#include "runtime/confined/process.h"

#include "base/file.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zstd.h>

#ifndef MFD_EXEC
#define MFD_EXEC 0x10U
#endif

extern const FxEmbedded fx_child_program[];

static char program_name[] = "fx-kernels";

/* Gives an errno value. */
static int write_program(int descriptor) {
    const FxBytes packed = fx_child_program[0].content;
    const size_t size = ZSTD_getFrameContentSize(packed.data, packed.size);
    void *program = malloc(size);
    int cause = ENOMEM;
    if (program && ZSTD_decompress(program, size, packed.data, packed.size) == size) {
        errno = EFBIG;
        cause = write(descriptor, program, size) == (ssize_t)size ? 0 : errno;
    }
    free(program);
    return cause;
}

/* Likewise. Linux before 6.3 refuses the flag that later ones may need. */
static int open_program(int *descriptor) {
    *descriptor = memfd_create(program_name, MFD_CLOEXEC | MFD_EXEC);
    if (*descriptor < 0 && errno == EINVAL)
        *descriptor = memfd_create(program_name, MFD_CLOEXEC);
    return *descriptor < 0 ? errno : write_program(*descriptor);
}

/* Likewise. What is sent to the whole group, such as Ctrl-C, is the host's to handle: the child
 * heeds only Ctrl-Z. */
static int spawn(pid_t *id, int program, const posix_spawn_file_actions_t *actions) {
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", program);
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGTSTP);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const int cause = posix_spawn(id, path, actions, &attributes, (char *[]){program_name, NULL},
                                  (char *[]){NULL});
    posix_spawnattr_destroy(&attributes);
    return cause;
}

static void close_all(const int *descriptors, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
}

/* The descriptors are made in rising order, so none is overwritten before it is used, even in a
 * host that has closed its standard streams. */
FxStatus fx_child_start(FxChild *child, FxError *error) {
    *child = (FxChild){.sockets = {-1, -1, -1}};
    int theirs[FX_CHILD_DESCRIPTORS + 1] = {-1, -1, -1, -1}; /* and then the program */
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int cause = 0;
    for (int i = 0; i < FX_CHILD_DESCRIPTORS && !cause; i++) {
        int ends[2] = {-1, -1};
        cause = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0
                    ? posix_spawn_file_actions_adddup2(&actions, ends[1], i)
                    : errno;
        child->sockets[i] = ends[0];
        theirs[i] = ends[1];
    }
    if (!cause)
        cause = open_program(&theirs[FX_CHILD_DESCRIPTORS]);
    if (!cause)
        cause = spawn(&child->id, theirs[FX_CHILD_DESCRIPTORS], &actions);
    posix_spawn_file_actions_destroy(&actions);
    close_all(theirs, FX_COUNT_OF(theirs));
    if (!cause)
        return FX_OK;
    close_all(child->sockets, FX_CHILD_DESCRIPTORS);
    child->id = 0;
    return FX_FAIL(error, FX_MACHINE, "cannot start a process: %s", strerror(cause));
}

/* Unlike closing, a shutdown works even if a fork of the host holds the sockets too. Unlike a
 * signal, it cannot reach a stranger who has come by the child's number. */
void fx_child_stop(FxChild *child) {
    if (!child->id)
        return;
    for (int i = 0; i < FX_CHILD_DESCRIPTORS; i++)
        shutdown(child->sockets[i], SHUT_RDWR);
    close_all(child->sockets, FX_CHILD_DESCRIPTORS);
    child->ending = -1;
    while (waitpid(child->id, &child->ending, 0) < 0 && errno == EINTR) {
    }
    child->id = 0;
}

FxStatus fx_child_explain(const FxChild *child, FxError *error) {
    const int ending = child->ending;
    if (ending == -1)
        return FX_FAIL(error, FX_BAD_INPUT, "the pack's code crashed, or was stopped");
    if (WIFEXITED(ending))
        return FX_FAIL(error, FX_BAD_INPUT, "the pack's code exited, with status %d",
                       WEXITSTATUS(ending));
    if (WTERMSIG(ending) == SIGSYS)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "the pack's code was stopped: it asked the system for something that no "
                       "kernel needs, such as a file, a socket or a process");
    if (WTERMSIG(ending) == SIGKILL)
        return FX_FAIL(error, FX_MACHINE,
                       "the process that runs the kernels was killed, perhaps for want of memory");
    return FX_FAIL(error, FX_BAD_INPUT, "the pack's code crashed: %s", strsignal(WTERMSIG(ending)));
}
