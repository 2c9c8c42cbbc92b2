/* A scene, as far as `fxc --check` takes it, where an internal error is a fault; and through the
 * formatter, which must leave its own result as it is. */
#include "compiler/compile.h"
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/print/formatter.h"
#include "tests/fuzz/targets.h"

#include <string.h>

static FxStatus with_diagnostics(FxStatus status, const char *diagnostics, FxError *error) {
    if (fuzz_expect_refusal(status, diagnostics) == FX_OK)
        return FX_OK;
    return FX_FAIL(error, status, "%s", diagnostics);
}

FxStatus fuzz_scene(FxArena *arena, FxBytes input, FxError *error) {
    char *source = fx_arena_string(arena, input.data, input.size);
    FxFrontendOptions options = {.path = "scene.fx", .source = {source, input.size}};
    FxFrontendResult result;
    FxStatus status = fx_frontend_run(arena, &options, &result);
    /* Only nodes that have no other fault are worth the time that a scene takes. */
    if (status != FX_OK && strstr(result.diagnostics, "the scene has no `main`")) {
        source = fx_format(arena, "%s\nmain = scene(shots: [shot(duration: 1s)])\n", source);
        options.source = (FxBytes){source, strlen(source)};
        status = fx_frontend_run(arena, &options, &result);
    }
    FX_TRY(with_diagnostics(status, result.diagnostics, error));
    FxProgram program;
    return fuzz_expect_refusal(fx_compile(result.graph, FX_STAGE_KERNELS, 0, &program, error),
                               error->message);
}

FxStatus fuzz_formatter(FxArena *arena, FxBytes input, FxError *error) {
    FxText once = fx_text(arena);
    FxText twice = fx_text(arena);
    input.data = fx_arena_string(arena, input.data, input.size);
    const FxStatus status = fx_format_scene(arena, "scene.fx", input, &once);
    FX_TRY(with_diagnostics(status, once.data, error));
    fx_format_scene(arena, "scene.fx", (FxBytes){once.data, once.size}, &twice);
    fuzz_expect_same((FxBytes){once.data, once.size}, (FxBytes){twice.data, twice.size});
    return FX_OK;
}
