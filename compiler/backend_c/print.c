/* A plan's kernels as one C file, to be read, or linked into a program. */
#include "base/file.h"
#include "compiler/backend_c/c.h"
#include "format/linked.h"

#include <inttypes.h>

/* prelude/host_flags.h, then format/linked.h. */
extern const FxEmbedded fx_c_linking_files[];

static void append(FxText *text, FxBytes bytes) {
    fx_text_append(text, bytes.data, bytes.size);
    fx_text_print(text, "\n");
}

/* The oldest target that has the instructions for so many lanes. */
static void print_target(FxText *text) {
    static const char *const tests[FX_TARGET_COUNT] = {
        [FX_TARGET_SCALAR] = "FX_LANES == 1", [FX_TARGET_X86_64] = "FX_SSE2",
        [FX_TARGET_X86_64_V3] = "FX_AVX2",    [FX_TARGET_X86_64_V4] = "FX_AVX512",
        [FX_TARGET_ARM64] = "FX_NEON",
    };
    for (FxTarget target = 0; target < FX_TARGET_COUNT; target++)
        fx_text_print(text, "#%s %s\n#define FX_TARGET \"%s\"\n", target ? "elif" : "if",
                      tests[target], fx_target_names[target]);
    fx_text_print(text, "#else\n#define FX_TARGET \"%s\"\n#endif\n\n",
                  fx_target_names[FX_TARGET_SCALAR]);
}

void fx_c_print(const FxPlan *plan, FxText *text) {
    append(text, fx_c_linking_files[0].content);
    append(text, plan->prelude);
    append(text, fx_c_linking_files[1].content);
    fx_text_print(text, "static const char convention[] = FX_SPELLING_OF(FX_NATIVE_ENTRY);\n\n");
    for (uint32_t i = 0; i < plan->kernels.count; i++) {
        fx_text_print(text, "#undef FX_NATIVE_ENTRY\n#define FX_NATIVE_ENTRY kernel_%u\nstatic ",
                      i);
        append(text, plan->kernels.items[i].source);
    }
    fx_text_print(text, "static const FxLinkedKernel kernels[] = {\n");
    for (uint32_t i = 0; i < plan->kernels.count; i++) {
        const FxHash hash = plan->kernels.items[i].hash;
        fx_text_print(text, "    {0x%016" PRIx64 "u, 0x%016" PRIx64 "u, kernel_%u},\n", hash.high,
                      hash.low, i);
    }
    fx_text_print(text, "};\n\n");
    print_target(text);
    fx_text_print(text,
                  "const struct FxKernels FX_KERNELS = {convention, FX_TARGET, %u, kernels};\n",
                  plan->kernels.count);
}
