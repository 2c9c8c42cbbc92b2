/* fxc: starts the job that the command line asks for, on a stack deep enough for any scene. */
#include "base/pages.h"
#include "compiler/builtin_pack.h"
#include "compiler/limits.h"
#include "tools/common/tool.h"
#include "tools/fxc/jobs.h"
#include "tools/fxc/ops/ops.h"
#include "tools/fxc/ticker.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

/* The front end recurses as deeply as a scene nests. Only the pages it touches cost memory. */
static const size_t stack_size = (size_t)FX_STACK_MIB << 20;

static FxStatus deliver(const FxCompileOptions *options, FxBytes text, FxError *error) {
    if (options->output)
        return fx_tool_write(options->output, text, error);
    fwrite(text.data, 1, text.size, stdout);
    return FX_OK;
}

static FxStatus describe_ops(FxArena *arena, const FxCompileOptions *options, FxError *error) {
    FxOpsPage page;
    FX_TRY(fx_ops_find(arena, &options->scene, options->line.file, &page, error));
    const FxBytes text = options->json  ? fx_ops_json(arena, &page)
                         : options->man ? fx_ops_manual(arena, &page)
                                        : fx_ops_text(arena, &page);
    return deliver(options, text, error);
}

static FxStatus write_builtin(FxArena *arena, const FxCompileOptions *options, FxError *error) {
    FxText text = fx_text(arena);
    FX_TRY(fx_builtin_pack_write(arena, &text, error));
    return deliver(options, (FxBytes){text.data, text.size}, error);
}

static FxStatus compile_or_compare(FxArena *arena, FxCompileOptions *options, FxError *error) {
    FxTicker ticker;
    options->scene.watcher = fx_ticker_start(&ticker, options->progress_descriptor);
    const FxStatus status = options->job == FX_JOB_DIFF ? fx_diff_files(arena, options, error)
                            : options->job == FX_JOB_GIT_DIFF
                                ? fx_diff_for_git(arena, options, error)
                                : fx_compile_file(arena, options, error);
    fx_ticker_stop(&ticker);
    options->scene.watcher = NULL;
    return status;
}

static FxStatus run(FxArena *arena, int argc, char **argv, FxError *error) {
    FxCompileOptions options;
    FX_TRY(fx_compile_options(arena, argc, argv, &options, error));
    if (options.line.is_answered)
        return FX_OK;
    switch (options.job) {
    case FX_JOB_FORMAT:
        return fx_format_files(arena, &options, error);
    case FX_JOB_BUILTIN:
        return write_builtin(arena, &options, error);
    case FX_JOB_OPS:
        return describe_ops(arena, &options, error);
    case FX_JOB_SERVE:
        return fx_serve(arena, &options, error);
    case FX_JOB_COMPILE:
    case FX_JOB_DIFF:
    case FX_JOB_GIT_DIFF:
        break;
    }
    return compile_or_compare(arena, &options, error);
}

typedef struct {
    int argc;
    char **argv;
    int exit_code;
} Invocation;

static void *run_invocation(void *context) {
    Invocation *invocation = context;
    invocation->exit_code = fx_tool_run("fxc", run, invocation->argc, invocation->argv);
    return NULL;
}

/* Each pass frees its scratch memory, which the next would otherwise have to fault in again. */
static void keep_freed_memory(void) {
#ifdef M_TRIM_THRESHOLD
    mallopt(M_TRIM_THRESHOLD, 8 * FX_HUGE_PAGE);
    mallopt(M_MMAP_THRESHOLD, FX_HUGE_PAGE);
#endif
}

/* Each mapped asset stays open, and a scene may name more than the usual 1,024. */
static void allow_open_files(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

int main(int argc, char **argv) {
    keep_freed_memory();
    allow_open_files();
    Invocation invocation = {argc, argv, FX_MACHINE};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    const int cause = pthread_create(&thread, &attributes, run_invocation, &invocation);
    pthread_attr_destroy(&attributes);
    if (cause)
        fprintf(stderr, "fxc: cannot reserve a stack of %zu MiB: %s\n", stack_size >> 20,
                strerror(cause));
    else
        pthread_join(thread, NULL);
    return invocation.exit_code;
}
