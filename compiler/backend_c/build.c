/* A plan's native builds: from the cache where it has them, else from the C compiler. */
#include "compiler/backend_c/c.h"

#include "base/cache.h"
#include "compiler/backend_c/compile.h"

#include <stdlib.h>

/* A build that the cache lacks. Kernels with equal source share a job. */
typedef struct {
    FxBytes *object;
    FxHash key;
} Wanted;

typedef struct {
    FxArena *arena;
    bool is_foreign;
    FxCache cache;
    FxToolchainFinder finder;
    FxToolchain toolchains[FX_TARGET_COUNT];
    FX_LIST(Wanted) wanted;
    FX_LIST(FxCompileJob) jobs;
} Build;

static const FxCompileJob *job_for(const Build *build, FxHash key) {
    for (uint32_t i = 0; i < build->jobs.count; i++)
        if (fx_hash_equal(build->jobs.items[i].key, key))
            return &build->jobs.items[i];
    return NULL;
}

static FxHash key_of(const FxKernelCode *kernel, FxHash common) {
    return fx_hash_chain(common, kernel->source.data, kernel->source.size);
}

static FxHash common_key(const FxPlan *plan, const FxToolchain *toolchain) {
    return fx_hash_chain(toolchain->command, plan->prelude.data, plan->prelude.size);
}

/* Every compiler gives the same results, so when the one that was asked for has gone, what it
 * built before still serves. While it is there, only its own builds do: packs are reproducible.
 * Gives whether the cache has every kernel. */
static bool look_up(const Build *build, FxPlan *plan, const FxToolchain *toolchain) {
    const FxHash common = common_key(plan, toolchain);
    bool has_all = true;
    for (uint32_t i = 0; i < plan->kernels.count; i++) {
        FxKernelCode *kernel = &plan->kernels.items[i];
        kernel->native[toolchain->target] = fx_cache_get(
            &build->cache, key_of(kernel, common), toolchain->path ? &toolchain->identity : NULL);
        has_all &= kernel->native[toolchain->target].size > 0;
    }
    return has_all;
}

static void add_jobs(Build *build, FxPlan *plan, const FxToolchain *toolchain) {
    const FxHash common = common_key(plan, toolchain);
    for (uint32_t i = 0; i < plan->kernels.count; i++) {
        FxKernelCode *kernel = &plan->kernels.items[i];
        FxBytes *object = &kernel->native[toolchain->target];
        if (object->size > 0)
            continue;
        const FxHash key = key_of(kernel, common);
        FX_PUSH(build->arena, build->wanted, (Wanted){object, key});
        if (!job_for(build, key))
            FX_PUSH(build->arena, build->jobs,
                    (FxCompileJob){toolchain, plan->prelude, kernel->source, build->is_foreign,
                                   .key = key});
    }
}

static FxStatus plan_target(Build *build, FxPlan *plan, FxTarget target, FxError *error) {
    FxToolchain *toolchain = &build->toolchains[target];
    *toolchain = fx_toolchain_find(&build->finder, target);
    if (look_up(build, plan, toolchain))
        return FX_OK;
    const FxHash command = toolchain->command;
    FX_TRY(fx_toolchain_configure(&build->finder, target, toolchain, error));
    if (!fx_hash_equal(toolchain->command, command) && look_up(build, plan, toolchain))
        return FX_OK;
    if (!toolchain->path)
        return FX_FAIL(error, FX_MACHINE, "cannot find the C compiler %s to build for %s: %s",
                       toolchain->arguments.items[0], fx_target_names[target], toolchain->advice);
    add_jobs(build, plan, toolchain);
    return FX_OK;
}

/* A target's jobs stay together, so that they can be batched. */
static int largest_first(const void *first, const void *second) {
    const FxCompileJob *a = first;
    const FxCompileJob *b = second;
    if (a->toolchain != b->toolchain)
        return a->toolchain < b->toolchain ? -1 : 1;
    return (a->source.size < b->source.size) - (a->source.size > b->source.size);
}

static FxStatus compile_wanted(Build *build, const FxWatcher *watcher, FxError *error) {
    qsort(build->jobs.items, build->jobs.count, sizeof(FxCompileJob), largest_first);
    const FxStatus status =
        fx_compile_jobs(build->arena, build->jobs.items, build->jobs.count, watcher, error);
    for (uint32_t i = 0; i < build->jobs.count; i++) {
        const FxCompileJob *job = &build->jobs.items[i];
        if (job->object.size > 0)
            fx_cache_put(&build->cache, job->key, job->toolchain->identity, job->object);
    }
    if (build->jobs.count > 0)
        fx_cache_trim(&build->cache, FX_CACHE_LIMIT);
    for (uint32_t i = 0; i < build->wanted.count; i++)
        *build->wanted.items[i].object = job_for(build, build->wanted.items[i].key)->object;
    return status;
}

static FxStatus build_plan(FxArena *arena, FxPlan *plan, bool is_foreign, uint32_t targets,
                           const FxWatcher *watcher, FxError *error) {
    Build build = {arena, is_foreign, .cache = fx_cache_open(arena)};
    build.finder = (FxToolchainFinder){arena, .cache = &build.cache};
    for (FxTarget target = 0; target < FX_TARGET_COUNT; target++) {
        for (uint32_t i = 0; i < plan->kernels.count; i++)
            plan->kernels.items[i].native[target] = (FxBytes){0};
        if (targets >> target & 1)
            FX_TRY(plan_target(&build, plan, target, error));
    }
    return build.jobs.count > 0 ? compile_wanted(&build, watcher, error) : FX_OK;
}

FxStatus fx_c_build(FxArena *arena, FxPlan *plan, uint32_t targets, const FxWatcher *watcher,
                    FxError *error) {
    return build_plan(arena, plan, false, targets, watcher, error);
}

FxStatus fx_c_rebuild(FxArena *arena, FxPlan *plan, uint32_t targets, const FxWatcher *watcher,
                      FxError *error) {
    FX_TRY(fx_c_sanitize(arena, plan, error));
    return build_plan(arena, plan, true, targets, watcher, error);
}
