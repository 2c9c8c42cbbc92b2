#include "compiler/backend_c/compile.h"

#include "base/cores.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_RUNNING = 64,
    MAX_LOG = 1 << 16,
};

typedef struct {
    FxCompileJob *job;
    pid_t id;
    const char *output;
    FxText log;
} Process;

/* A process is over when the pipe that it prints to closes. Waiting on that, and then on its own
 * id, leaves the caller's other children alone. */
typedef struct {
    FxArena *arena;
    const char *folder;
    const char **outputs; /* in the folder, one for each job */
    pid_t sweeper;
    int lifeline;
    Process processes[MAX_RUNNING];
    struct pollfd pipes[MAX_RUNNING];
    uint32_t running;
} Runner;

/* The source comes on standard input, so that no file's name gets into the object. */
static int open_source(const FxCompileJob *job) {
    const int descriptor = memfd_create("kernel.c", MFD_CLOEXEC);
    const struct iovec parts[] = {{(void *)job->prelude.data, job->prelude.size},
                                  {(void *)job->source.data, job->source.size}};
    if (descriptor < 0 ||
        pwritev(descriptor, parts, 2, 0) == (ssize_t)(job->prelude.size + job->source.size))
        return descriptor;
    close(descriptor);
    errno = ENOSPC;
    return -1;
}

/* Gives an errno value. */
static int spawn(FxArena *arena, Process *process, int input, int log) {
    const FxToolchain *toolchain = process->job->toolchain;
    const uint32_t count = toolchain->arguments.count;
    const char **arguments = FX_NEW(arena, const char *, count + 2);
    memcpy(arguments, toolchain->arguments.items, count * sizeof *arguments);
    arguments[count] = process->output;

    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    const int streams[] = {input, log, log};
    for (int stream = 0; stream < 3 && !cause; stream++)
        cause = posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    if (!cause)
        cause = posix_spawn(&process->id, toolchain->path, &actions, NULL, (char *const *)arguments,
                            environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static FxStatus start(Runner *runner, FxCompileJob *job, uint32_t number, FxError *error) {
    Process *process = &runner->processes[runner->running];
    *process = (Process){job, .output = runner->outputs[number], .log = fx_text(runner->arena)};
    const int input = open_source(job);
    int ends[2] = {-1, -1};
    const int cause = input < 0 || pipe2(ends, O_CLOEXEC) != 0
                          ? errno
                          : spawn(runner->arena, process, input, ends[1]);
    const int unwanted[] = {input, ends[1], cause ? ends[0] : -1};
    for (size_t i = 0; i < FX_COUNT_OF(unwanted); i++)
        if (unwanted[i] >= 0)
            close(unwanted[i]);
    if (cause)
        return FX_FAIL(error, FX_MACHINE, "cannot run the C compiler %s: %s", job->toolchain->path,
                       strerror(cause));
    runner->pipes[runner->running++] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    return FX_OK;
}

/* The first line that speaks of an error, or else the first line. */
static const char *complaint(FxArena *arena, const char *log) {
    const char *line = strstr(log, "error");
    while (line && line > log && line[-1] != '\n')
        line--;
    line = line ? line : log + strspn(log, "\n");
    return *line ? fx_format(arena, ": %.*s", (int)strcspn(line, "\n"), line) : "";
}

static FxStatus collect(FxArena *arena, const Process *process, FxError *error) {
    const FxToolchain *toolchain = process->job->toolchain;
    const char *name = toolchain->arguments.items[0];
    const char *target = fx_target_names[toolchain->target];
    int status = 0;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR) {
    }
    FxBytes object = {0};
    FxError ignored;
    fx_file_read(arena, process->output, &object, &ignored);
    unlink(process->output);
    if (WIFSIGNALED(status))
        return FX_FAIL(error, FX_MACHINE, "the C compiler %s was ended by signal %d (%s)", name,
                       WTERMSIG(status), strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0)
        return FX_FAIL(error, FX_MACHINE, "the C compiler %s failed for %s with status %d%s", name,
                       target, WEXITSTATUS(status), complaint(arena, process->log.data));
    if (!fx_toolchain_made(toolchain, object))
        return FX_FAIL(error, FX_MACHINE, "the C compiler %s made no shared object for %s", name,
                       target);
    process->job->object = object;
    return FX_OK;
}

/* Gives whether the pipe is still open. */
static bool read_log(int descriptor, FxText *log) {
    char part[4096];
    const ssize_t size = read(descriptor, part, sizeof part);
    if (size > 0 && log->size < MAX_LOG)
        fx_text_append(log, part, (size_t)size);
    return size > 0 || (size < 0 && errno == EINTR);
}

static FxStatus finish_one(Runner *runner, FxError *error) {
    for (;;) {
        /* If polling fails, reading the first pipe still makes progress. */
        const bool has_polled = poll(runner->pipes, runner->running, -1) >= 0;
        for (uint32_t i = 0; i < runner->running; i++) {
            const bool is_ready = has_polled ? runner->pipes[i].revents != 0 : i == 0;
            if (!is_ready || read_log(runner->pipes[i].fd, &runner->processes[i].log))
                continue;
            close(runner->pipes[i].fd);
            const Process process = runner->processes[i];
            runner->running--;
            runner->processes[i] = runner->processes[runner->running];
            runner->pipes[i] = runner->pipes[runner->running];
            return collect(runner->arena, &process, error);
        }
    }
}

/* Forked from a program with threads, so it makes only system calls. */
static _Noreturn void sweep(const Runner *runner, uint32_t count, int lifeline) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    setsid();
    dup2(lifeline, 0);
    closefrom(1);
    char byte;
    while (read(0, &byte, 1) > 0) {
    }
    for (uint32_t i = 0; i < count; i++)
        unlink(runner->outputs[i]);
    _exit(rmdir(runner->folder) != 0);
}

/* However this program dies, its compilers may still be writing. So a process of its own removes
 * the folder, once a pipe that all of them hold has closed. Compiling goes on without one. */
static void start_sweeper(Runner *runner, uint32_t count) {
    int ends[2];
    if (pipe(ends) != 0)
        return;
    runner->sweeper = fork();
    if (runner->sweeper == 0)
        sweep(runner, count, ends[0]);
    close(ends[0]);
    runner->lifeline = ends[1];
}

static void remove_folder(const Runner *runner) {
    rmdir(runner->folder);
    if (runner->sweeper > 0 && kill(runner->sweeper, SIGKILL) == 0)
        while (waitpid(runner->sweeper, NULL, 0) < 0 && errno == EINTR) {
        }
    if (runner->lifeline >= 0)
        close(runner->lifeline);
}

static FxStatus make_folder(Runner *runner, uint32_t count, FxError *error) {
    const char *parent = getenv("TMPDIR");
    parent = parent && parent[0] ? parent : "/tmp";
    runner->folder = mkdtemp(fx_format(runner->arena, "%s/fxc-XXXXXX", parent));
    if (!runner->folder)
        return FX_FAIL(error, FX_MACHINE, "cannot make a folder for the C compiler in %s: %s",
                       parent, strerror(errno));
    runner->outputs = FX_NEW(runner->arena, const char *, count);
    for (uint32_t i = 0; i < count; i++)
        runner->outputs[i] = fx_format(runner->arena, "%s/%u.so", runner->folder, i);
    start_sweeper(runner, count);
    return FX_OK;
}

FxStatus fx_compile_jobs(FxArena *arena, FxCompileJob *jobs, uint32_t count, FxError *error) {
    Runner runner = {.arena = arena, .lifeline = -1};
    FX_TRY(make_folder(&runner, count, error));
    const uint32_t cores = fx_core_count();
    FxStatus status = FX_OK;
    for (uint32_t next = 0; status == FX_OK && (next < count || runner.running > 0);) {
        if (next < count && runner.running < cores && runner.running < MAX_RUNNING) {
            status = start(&runner, &jobs[next], next, error);
            next++;
        } else {
            status = finish_one(&runner, error);
        }
    }
    FxError later;
    while (runner.running > 0)
        finish_one(&runner, &later);
    remove_folder(&runner);
    return status;
}
