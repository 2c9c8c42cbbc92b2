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
    MAX_RUNNING = 64
};

typedef struct {
    FxCompileStep step;
    const char *output;
    FxCompilerProcess compiler;
} Process;

/* A process is over when the pipe that it prints to closes. */
typedef struct {
    FxArena *arena;
    const FxCompileJob *jobs;
    FxCompileSteps steps;
    const char *folder;
    const char **outputs; /* in the folder, one for each job */
    pid_t sweeper;
    int lifeline;
    Process processes[MAX_RUNNING];
    struct pollfd pipes[MAX_RUNNING];
    uint32_t running;
} Runner;

static FxStatus start(Runner *runner, FxError *error) {
    const FxCompileStep step = runner->steps.items[--runner->steps.count];
    const FxToolchain *toolchain = step.jobs->toolchain;
    Process *process = &runner->processes[runner->running];
    *process = (Process){step, .output = runner->outputs[step.jobs - runner->jobs]};
    const char *const *arguments =
        fx_toolchain_command(runner->arena, toolchain, step.translation, process->output);
    FX_TRY(fx_compiler_start(runner->arena, toolchain->path, arguments, step.input,
                             &process->compiler, error));
    runner->pipes[runner->running++] =
        (struct pollfd){.fd = process->compiler.pipe, .events = POLLIN};
    return FX_OK;
}

static FxStatus collect(Runner *runner, const Process *process, FxError *error) {
    FxArena *arena = runner->arena;
    const char *target = fx_target_names[process->step.jobs->toolchain->target];
    const FxStatus status =
        fx_compiler_finish(arena, &process->compiler, fx_format(arena, "for %s", target), error);
    FxBytes output = {0};
    FxError ignored;
    fx_file_read(arena, process->output, &output, &ignored);
    unlink(process->output);
    FX_TRY(status);
    return fx_step_finish(arena, &process->step, output, &runner->steps, error);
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
            return collect(runner, &process, error);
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
        runner->outputs[i] = fx_format(runner->arena, "%s/%u.out", runner->folder, i);
    start_sweeper(runner, count);
    return FX_OK;
}

static void tell_progress(const FxWatcher *watcher, const FxCompileJob *jobs, uint32_t count) {
    double costs[2] = {0};
    uint32_t built = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bool is_built = jobs[i].object.size > 0;
        costs[is_built] += (double)fx_job_cost(&jobs[i]);
        built += is_built;
    }
    fx_watcher_tell(watcher, costs[true] / (costs[true] + costs[false]), "building kernel %u of %u",
                    built + 1, count);
}

FxStatus fx_compile_jobs(FxArena *arena, FxCompileJob *jobs, uint32_t count,
                         const FxWatcher *watcher, FxError *error) {
    const uint32_t cores = fx_core_count();
    Runner runner = {arena, jobs, fx_first_steps(arena, jobs, count, cores), .lifeline = -1};
    FX_TRY(make_folder(&runner, count, error));
    FxStatus status = FX_OK;
    while (status == FX_OK && (runner.steps.count > 0 || runner.running > 0)) {
        if (runner.steps.count > 0 && runner.running < cores && runner.running < MAX_RUNNING) {
            status = start(&runner, error);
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
