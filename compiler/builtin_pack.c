#include "compiler/builtin_pack.h"

#include "compiler/compile.h"
#include "compiler/frontend/frontend.h"
#include "format/pack.h"

#include <zstd.h>

static FxStatus print_compressed(FxText *text, const char *name, FxBytes bytes, FxError *error) {
    const size_t room = ZSTD_compressBound(bytes.size);
    uint8_t *packed = FX_NEW(text->arena, uint8_t, room);
    const size_t size = ZSTD_compress(packed, room, bytes.data, bytes.size, 19);
    if (ZSTD_isError(size))
        return FX_FAIL(error, FX_MACHINE, "cannot compress: %s", ZSTD_getErrorName(size));
    fx_text_print(text, "static const unsigned char %s[] = {", name);
    for (size_t i = 0; i < size; i++)
        fx_text_print(text, "%s%u,", i % 24 ? "" : "\n", packed[i]);
    fx_text_print(text, "};\n");
    return FX_OK;
}

/* libfx tests a device with a scene's pack, so this one does without the self-test. */
static FxStatus compile_canvas(FxArena *arena, FxPlan *plan, FxError *error) {
    const FxFrontendOptions options = {
        .path = "", .source = {"", 0}, .library_output = "std.render.canvas.canvas"};
    FxFrontendResult result;
    if (fx_frontend_run(arena, &options, &result) != FX_OK)
        return FX_FAIL(error, FX_MACHINE, "the library is faulty:\n%s", result.diagnostics);
    FxProgram program;
    FX_TRY(fx_compile(result.graph, FX_STAGE_CODE, 0, &program, error));
    *plan = program.plan;
    if (plan->self_test.kernel != 1 || plan->kernels.count != 2 ||
        plan->routines.items[0].passes.count != 1)
        return FX_FAIL(error, FX_MACHINE, "the library's canvas is not a single pass");
    plan->kernels.count = 1;
    plan->self_test = (FxSelfTest){.kernel = FX_NONE};
    return FX_OK;
}

FxStatus fx_builtin_pack_write(FxArena *arena, FxText *text, FxError *error) {
    FxPlan plan;
    FX_TRY(compile_canvas(arena, &plan, error));
    FxBytes *source = &plan.kernels.items[0].source;
    fx_text_print(text, "#ifdef FX_CANVAS_KERNEL\n");
    fx_text_append(text, plan.prelude.data, plan.prelude.size);
    fx_text_print(text, "#undef FX_NATIVE_ENTRY\n#define FX_NATIVE_ENTRY FX_CANVAS_KERNEL\n");
    fx_text_append(text, source->data, source->size);
    fx_text_print(text, "#else\n#include \"format/builtin.h\"\n");
    /* A canvas runs only the kernel that is linked into libfx. */
    plan.prelude = *source = plan.kernels.items[0].spirv = (FxBytes){0};
    FxBytes pack;
    FX_TRY(fx_pack_write(arena, &plan, &pack, error));
    FX_TRY(print_compressed(text, "pack", pack, error));
    FxBytes outlines;
    FX_TRY(fx_builtin_font_write(arena, text, &outlines, error));
    FX_TRY(print_compressed(text, "outlines", outlines, error));
    fx_text_print(text, "const FxBuiltinPack fx_builtin_pack = {{pack, sizeof pack}, "
                        "{outlines, sizeof outlines},\n"
                        "characters, CHARACTER_COUNT, kerning, KERNING_COLUMNS, BASELINE};\n"
                        "#endif\n");
    return FX_OK;
}
