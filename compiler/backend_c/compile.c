#include "compiler/backend_c/compile.h"

#include "base/cores.h"
#include "base/file.h"
#include "compiler/backend_c/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_RUNNING = 64,
    STARTING_COST = 10000, /* a run of the compiler takes as long as so many bytes of a kernel do */
};

typedef struct {
    FxCompileJob *job;
    const char *output;
    FxCompilerProcess compiler;
} Process;

/* A process is over when the pipe that it prints to closes. */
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

/* The parts of the prelude that few kernels need take longer to read than a small kernel takes to
 * compile. Each is left out unless the source has the type that it starts from. */
static FxBytes trimmed_prelude(FxArena *arena, const FxCompileJob *job) {
    static const char *const parts[][2] = {{"Slab ", "FX_NO_SCATTERS"}, {"Walk ", "FX_NO_WALKS"}};
    FxText text = fx_text(arena);
    for (size_t i = 0; i < FX_COUNT_OF(parts); i++)
        if (!memmem(job->source.data, job->source.size, parts[i][0], strlen(parts[i][0])))
            fx_text_print(&text, "#define %s\n", parts[i][1]);
    fx_text_append(&text, job->prelude.data, job->prelude.size);
    return (FxBytes){text.data, text.size};
}

static FxStatus start(Runner *runner, FxCompileJob *job, uint32_t number, FxError *error) {
    Process *process = &runner->processes[runner->running];
    *process = (Process){job, .output = runner->outputs[number]};
    const uint32_t count = job->toolchain->arguments.count;
    const char **arguments = FX_NEW(runner->arena, const char *, count + 2);
    memcpy(arguments, job->toolchain->arguments.items, count * sizeof *arguments);
    arguments[count] = process->output;
    const FxBytes source[] = {trimmed_prelude(runner->arena, job), job->source};
    FX_TRY(fx_compiler_start(runner->arena, job->toolchain->path, arguments, source,
                             &process->compiler, error));
    runner->pipes[runner->running++] =
        (struct pollfd){.fd = process->compiler.pipe, .events = POLLIN};
    return FX_OK;
}

static FxStatus collect(FxArena *arena, const Process *process, FxError *error) {
    const FxToolchain *toolchain = process->job->toolchain;
    const char *target = fx_target_names[toolchain->target];
    const FxStatus status =
        fx_compiler_finish(arena, &process->compiler, fx_format(arena, "for %s", target), error);
    FxBytes object = {0};
    FxError ignored;
    fx_file_read(arena, process->output, &object, &ignored);
    unlink(process->output);
    FX_TRY(status);
    if (!fx_toolchain_made(toolchain, object))
        return FX_FAIL(error, FX_MACHINE, "the C compiler %s made no shared object for %s",
                       process->compiler.name, target);
    process->job->object = object;
    return FX_OK;
}

static FxStatus finish_one(Runner *runner, FxError *error) {
    for (;;) {
        /* If polling fails, reading the first pipe still makes progress. */
        const bool has_polled = poll(runner->pipes, runner->running, -1) >= 0;
        for (uint32_t i = 0; i < runner->running; i++) {
            const bool is_ready = has_polled ? runner->pipes[i].revents != 0 : i == 0;
            if (!is_ready || fx_compiler_read(&runner->processes[i].compiler))
                continue;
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

static void tell_progress(const FxWatcher *watcher, const FxCompileJob *jobs, uint32_t count) {
    double costs[2] = {0};
    uint32_t built = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bool is_built = jobs[i].object.size > 0;
        costs[is_built] += (double)jobs[i].source.size + STARTING_COST;
        built += is_built;
    }
    fx_watcher_tell(watcher, costs[true] / (costs[true] + costs[false]), "building kernel %u of %u",
                    built + 1, count);
}

FxStatus fx_compile_jobs(FxArena *arena, FxCompileJob *jobs, uint32_t count,
                         const FxWatcher *watcher, FxError *error) {
    Runner runner = {.arena = arena, .lifeline = -1};
    FX_TRY(make_folder(&runner, count, error));
    const uint32_t cores = fx_core_count();
    FxStatus status = FX_OK;
    for (uint32_t next = 0; status == FX_OK && (next < count || runner.running > 0);) {
        if (next < count && runner.running < cores && runner.running < MAX_RUNNING) {
            status = start(&runner, &jobs[next], next, error);
            next++;
        } else {
            tell_progress(watcher, jobs, count);
            status = finish_one(&runner, error);
        }
    }
    FxError later;
    while (runner.running > 0)
        finish_one(&runner, &later);
    remove_folder(&runner);
    return status;
}
