#include "compiler/compile.h"

#include "compiler/backend_c/c.h"
#include "compiler/backend_spirv/spirv.h"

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
    for (uint32_t i = 0; i < program->kernels.count; i++)
        FX_TRY(internal(fx_kernel_verify(&program->kernels.items[i], error), "a kernel", error));
    return FX_OK;
}

static FxStatus make_code(FxArena *arena, FxProgram *program, FxError *error) {
    program->plan.prelude = fx_c_prelude();
    for (uint32_t i = 0; i < program->kernels.count; i++) {
        FxKernelCode *code = &program->plan.kernels.items[i];
        code->source = fx_c_emit(arena, &program->kernels.items[i]);
        code->spirv = fx_spirv_emit(arena, &program->kernels.items[i]);
        FX_TRY(internal(fx_spirv_validate(code->spirv, error), "a SPIR-V module", error));
    }
    return FX_OK;
}

FxStatus fx_compile(FxGraph *graph, FxStage stage, uint32_t targets, FxProgram *program,
                    FxError *error) {
    *program = (FxProgram){0};
    FxHash hashes[FX_HASH_CLASS_COUNT];
    FX_TRY(internal(fx_graph_verify(graph, error), "the graph", error));
    fx_graph_hashes(graph, hashes);
    if (stage >= FX_STAGE_KERNELS)
        FX_TRY(make_kernels(graph, program, error));
    memcpy(program->plan.hashes, hashes, sizeof hashes);
    if (stage >= FX_STAGE_CODE)
        FX_TRY(make_code(graph->arena, program, error));
    if (stage < FX_STAGE_NATIVE)
        return FX_OK;
    FX_TRY(fx_c_build(graph->arena, &program->plan, targets, error));
    return internal(fx_plan_check(&program->plan, error), "the plan", error);
}
