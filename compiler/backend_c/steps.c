#include "compiler/backend_c/steps.h"

#include "compiler/backend_c/assembly.h"
#include "format/linked.h"

#include <string.h>

/* In bytes of C, of which GCC compiles some 400,000 a second. */
enum {
    LINKING_COST = 4000,
    LARGEST_BATCH = 300000,
};

size_t fx_job_cost(const FxCompileJob *job) {
    return job->source.size + LINKING_COST;
}

/* The parts of the prelude that few kernels need take longer to read than a small kernel takes to
 * compile. Each is left out unless the source has the type that it starts from. */
static FxBytes prelude_for(FxArena *arena, const FxCompileJob *job, FxBytes source) {
    static const char *const parts[][2] = {{"Slab ", "FX_NO_SCATTERS"},
                                           {"Bundle ", "FX_NO_BUNDLES"},
                                           {"Run ", "FX_NO_RUNS"},
                                           {"Walk ", "FX_NO_WALKS"},
                                           {"Queue ", "FX_NO_QUEUES"}};
    FxText text = fx_text(arena);
    fx_text_print(&text, "%s", job->toolchain->takes_batches ? fx_batch_pragma : "");
    for (size_t i = 0; i < FX_COUNT_OF(parts); i++)
        if (!memmem(source.data, source.size, parts[i][0], strlen(parts[i][0])))
            fx_text_print(&text, "#define %s\n", parts[i][1]);
    fx_text_append(&text, job->prelude.data, job->prelude.size);
    return (FxBytes){text.data, text.size};
}

static const char *entry_in_batch(FxArena *arena, uint32_t nth) {
    return fx_format(arena, "kernel_%u", nth);
}

static FxBytes batch_source(FxArena *arena, const FxCompileJob *jobs, uint32_t count) {
    FxText text = fx_text(arena);
    for (uint32_t i = 0; i < count; i++) {
        fx_text_print(&text, "\n#undef FX_NATIVE_ENTRY\n#define FX_NATIVE_ENTRY %s\n",
                      entry_in_batch(arena, i));
        fx_text_append(&text, jobs[i].source.data, jobs[i].source.size);
    }
    return (FxBytes){text.data, text.size};
}

static bool may_join(const FxCompileJob *first, const FxCompileJob *other) {
    return first->toolchain->takes_batches && other->toolchain == first->toolchain &&
           !first->is_foreign && !other->is_foreign;
}

/* For the first job, and those after it until the room is used up. */
static FxCompileStep first_step(FxArena *arena, FxCompileJob *jobs, uint32_t left, size_t room) {
    uint32_t count = 1;
    size_t cost = fx_job_cost(jobs);
    while (cost < room && count < left && may_join(jobs, &jobs[count]))
        cost += fx_job_cost(&jobs[count++]);
    const bool is_batch = jobs->toolchain->takes_batches;
    const FxBytes source = is_batch ? batch_source(arena, jobs, count) : jobs->source;
    return (FxCompileStep){is_batch ? FX_C_TO_ASSEMBLY : FX_C_TO_OBJECT,
                           jobs,
                           count,
                           {prelude_for(arena, jobs, source), source}};
}

FxCompileSteps fx_first_steps(FxArena *arena, FxCompileJob *jobs, uint32_t count, uint32_t cores) {
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += fx_job_cost(&jobs[i]);
    /* With two for each core, they end at about the same time. */
    const size_t share = total / cores / 2;
    FxCompileSteps steps = {0};
    for (uint32_t next = 0; next < count; next += steps.items[steps.count - 1].count) {
        const FxCompileStep step = first_step(arena, jobs + next, count - next,
                                              share < LARGEST_BATCH ? share : LARGEST_BATCH);
        FX_PUSH(arena, steps, step);
    }
    FxCompileSteps stack = {0};
    while (steps.count)
        FX_PUSH(arena, stack, steps.items[--steps.count]);
    return stack;
}

FxStatus fx_step_finish(FxArena *arena, const FxCompileStep *step, FxBytes output,
                        FxCompileSteps *steps, FxError *error) {
    const FxToolchain *toolchain = step->jobs->toolchain;
    if (step->translation != FX_C_TO_ASSEMBLY) {
        if (!fx_toolchain_made(toolchain, output))
            return FX_FAIL(error, FX_MACHINE, "the C compiler %s made no shared object for %s",
                           toolchain->arguments.items[0], fx_target_names[toolchain->target]);
        step->jobs->object = output;
        return FX_OK;
    }
    const FxAssembly assembly = fx_assembly_read(arena, output);
    for (uint32_t i = 0; i < step->count; i++) {
        const FxBytes own = fx_assembly_extract(&assembly, entry_in_batch(arena, i),
                                                FX_SPELLING_OF(FX_NATIVE_ENTRY));
        FX_PUSH(arena, *steps,
                (FxCompileStep){FX_ASSEMBLY_TO_OBJECT, &step->jobs[i], 1, {own, {"", 0}}});
    }
    return FX_OK;
}
