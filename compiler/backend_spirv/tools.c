/* Validation and disassembly, by SPIRV-Tools. */
#include "compiler/backend_spirv/spirv.h"

#include <spirv-tools/libspirv.h>
#include <stdlib.h>
#include <string.h>

/* Disassembles into `text`, or validates if that is null. */
static FxStatus examine(const uint32_t *words, size_t count, FxText *text, FxError *error) {
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_1);
    spv_diagnostic diagnostic = NULL;
    spv_text listing = NULL;
    const uint32_t options =
        SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
    const spv_result_t result =
        text ? spvBinaryToText(context, words, count, options, &listing, &diagnostic)
             : spvValidateBinary(context, words, count, &diagnostic);
    FxStatus status = FX_OK;
    if (result != SPV_SUCCESS)
        status = FX_FAIL(error, FX_BAD_INPUT, "invalid SPIR-V: %s",
                         diagnostic ? diagnostic->error : "SPIRV-Tools gave no reason");
    else if (listing)
        fx_text_append(text, listing->str, listing->length);
    spvTextDestroy(listing);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return status;
}

/* A module inside a pack need not be aligned. */
static FxStatus examine_bytes(FxBytes module, FxText *text, FxError *error) {
    if (module.size == 0 || module.size % sizeof(uint32_t) != 0)
        return FX_FAIL(error, FX_BAD_INPUT, "invalid SPIR-V: it is %zu bytes long", module.size);
    uint32_t *words = malloc(module.size);
    if (!words)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    memcpy(words, module.data, module.size);
    const FxStatus status = examine(words, module.size / sizeof *words, text, error);
    free(words);
    return status;
}

FxStatus fx_spirv_validate(FxBytes module, FxError *error) {
    return examine_bytes(module, NULL, error);
}

FxStatus fx_spirv_disassemble(FxBytes module, FxText *text, FxError *error) {
    return examine_bytes(module, text, error);
}
