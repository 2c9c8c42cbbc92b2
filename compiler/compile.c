#include "compiler/compile.h"

#include "base/cache.h"
#include "compiler/backend_c/c.h"
#include "compiler/backend_spirv/spirv.h"
#include "compiler/ir/kernel/functions.h"

#include <string.h>

/* Passes a status on, saying that a failed check is not the scene's fault. */
static FxStatus internal(FxStatus status, const char *what, FxError *error) {
    if (status == FX_OK)
        return FX_OK;
    return FX_FAIL(error, FX_MACHINE, "internal error, a bug in the compiler: %s: %s", what,
                   error->message);
}

static FxStatus make_kernels(FxGraph *graph, FxProgram *program, FxError *error) {
    fx_graph_optimise(graph);
    FX_TRY(internal(fx_graph_verify(graph, error), "the optimised graph", error));
    FX_TRY(fx_graph_lower(graph, program, error));
    fx_program_add_self_test(graph->arena, program);
    for (uint32_t i = 0; i < program->kernels.count; i++) {
        FxKernel *kernel = &program->kernels.items[i];
        FX_TRY(internal(fx_kernel_verify(kernel, error), "a kernel", error));
        *kernel = fx_kernel_outline(graph->arena, kernel,
                                    kernel->is_hot ? fx_hot_outline_rule : fx_outline_rule);
        *kernel = fx_kernel_split(graph->arena, kernel, FX_SPLIT_PIECE);
        if (fx_kernel_main(kernel) > 0)
            FX_TRY(internal(fx_kernel_verify(kernel, error), "a kernel's functions", error));
    }
    return FX_OK;
}

/* Validation would be over half of a compile that builds nothing, so the kernel cache remembers,
 * under a module's hash, that those very bytes have passed. */
static FxStatus validate_modules(FxArena *arena, const FxPlan *plan, FxError *error) {
    static const char verdict[] = "valid SPIR-V";
    const FxCache cache = fx_cache_open(arena);
    bool has_grown = false;
    for (uint32_t i = 0; i < plan->kernels.count; i++) {
        const FxBytes module = plan->kernels.items[i].spirv;
        const FxHash key = fx_hash(module.data, module.size);
        if (fx_cache_get(&cache, key, NULL).size)
            continue;
        FX_TRY(fx_spirv_validate(module, error));
        fx_cache_put(&cache, key, (FxHash){0}, (FxBytes){verdict, sizeof verdict});
        has_grown = true;
    }
    if (has_grown)
        fx_cache_trim(&cache, FX_CACHE_LIMIT);
    return FX_OK;
}

static FxStatus make_code(FxArena *arena, FxProgram *program, FxError *error) {
    program->plan.prelude = fx_c_prelude();
    for (uint32_t i = 0; i < program->kernels.count; i++) {
        FxKernelCode *code = &program->plan.kernels.items[i];
        code->source = fx_c_emit(arena, &program->kernels.items[i]);
        code->spirv = fx_spirv_emit(arena, &program->kernels.items[i]);
    }
    return internal(validate_modules(arena, &program->plan, error), "a SPIR-V module", error);
}

FxStatus fx_compile(FxGraph *graph, FxStage stage, uint32_t targets, FxProgram *program,
                    FxError *error) {
    *program = (FxProgram){0};
    FxHash hashes[FX_HASH_CLASS_COUNT];
    FX_TRY(internal(fx_graph_verify(graph, error), "the graph", error));
    fx_graph_hashes(graph, hashes);
    if (stage >= FX_STAGE_KERNELS)
        FX_TRY(make_kernels(graph, program, error));
    program->plan.release = fx_version();
    memcpy(program->plan.hashes, hashes, sizeof hashes);
    if (stage >= FX_STAGE_CODE)
        FX_TRY(make_code(graph->arena, program, error));
    if (stage < FX_STAGE_NATIVE)
        return FX_OK;
    return fx_compile_native(graph->arena, &program->plan, targets, NULL, error);
}

FxStatus fx_compile_native(FxArena *arena, FxPlan *plan, uint32_t targets, const FxWatcher *watcher,
                           FxError *error) {
    FX_TRY(fx_c_build(arena, plan, targets, watcher, error));
    return internal(fx_plan_check(plan, error), "the plan", error);
}
