/* A scene, as far as `fxc --check` takes it. An internal error is a fault. */
#include "compiler/compile.h"
#include "compiler/frontend/frontend.h"
#include "tests/fuzz/targets.h"

FxStatus fuzz_scene(FxArena *arena, FxBytes input) {
    char *source = fx_arena_string(arena, input.data, input.size);
    const FxFrontendOptions options = {.path = "scene.fx", .source = {source, input.size}};
    FxFrontendResult result;
    const FxStatus status = fx_frontend_run(arena, &options, &result);
    FX_TRY(fuzz_expect_refusal(status, result.diagnostics));
    FxProgram program;
    FxError error = {""};
    return fuzz_expect_refusal(fx_compile(result.graph, FX_STAGE_KERNELS, 0, &program, &error),
                               error.message);
}
