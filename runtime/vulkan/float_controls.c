#include "runtime/vulkan/float_controls.h"

#include "format/spirv_convention.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#define EXTENSION "SPV_KHR_float_controls"

enum {
    ENTRY_POINT_WORDS = 5, /* at least: the op, the model, the function, and "main" in two */
    EXTENSION_WORDS = 1 + (sizeof EXTENSION + 3) / 4,
    CAPABILITY_WORDS = 2,
    MODE_WORDS = 4,
    CONTROL_COUNT = 3,
    MAX_ADDED = EXTENSION_WORDS + CONTROL_COUNT * (CAPABILITY_WORDS + MODE_WORDS),
};

/* Where the additions go. */
typedef struct {
    size_t after_capabilities, after_entry_point, end;
    uint32_t function;
} Landmarks;

static uint32_t word_at(FxBytes module, size_t at) {
    uint32_t word;
    memcpy(&word, (const char *)module.data + at * sizeof word, sizeof word);
    return word;
}

static bool is_main(FxBytes module, size_t at, size_t size) {
    return size >= ENTRY_POINT_WORDS && word_at(module, at + 1) == SpvExecutionModelGLCompute &&
           memcmp((const char *)module.data + (at + 3) * 4, "main", sizeof "main") == 0;
}

/* Gives what is wrong with the module, or null. */
static const char *find_landmarks(FxBytes module, Landmarks *landmarks) {
    *landmarks = (Landmarks){.after_capabilities = FX_SPIRV_HEADER_WORDS, .end = module.size / 4};
    if (module.size % 4 != 0 || landmarks->end < FX_SPIRV_HEADER_WORDS ||
        word_at(module, 0) != SpvMagicNumber)
        return "it has no SPIR-V header";
    uint32_t op = SpvOpNop;
    for (size_t at = FX_SPIRV_HEADER_WORDS; at < landmarks->end;) {
        const size_t size = word_at(module, at) >> SpvWordCountShift;
        op = word_at(module, at) & SpvOpCodeMask;
        if (size == 0 || size > landmarks->end - at)
            return "an instruction has an impossible size";
        if (op == SpvOpCapability && at == landmarks->after_capabilities)
            landmarks->after_capabilities += size;
        if (op == SpvOpEntryPoint) {
            if (landmarks->after_entry_point || !is_main(module, at, size))
                return "it has a foreign entry point";
            landmarks->after_entry_point = at + size;
            landmarks->function = word_at(module, at + 2);
        }
        at += size;
    }
    if (op != SpvOpFunctionEnd)
        return "it stops short";
    return landmarks->after_entry_point ? NULL : "it has no entry point";
}

static uint32_t *copy_words(uint32_t *next, FxBytes module, size_t from, size_t to) {
    memcpy(next, (const char *)module.data + from * sizeof *next, (to - from) * sizeof *next);
    return next + (to - from);
}

FxStatus fx_vulkan_add_float_controls(FxBytes module, FxFloatControls controls, uint32_t **words,
                                      size_t *count, FxError *error) {
    const struct {
        bool is_required;
        SpvCapability capability;
        SpvExecutionMode mode;
    } table[CONTROL_COUNT] = {
        {controls.round_to_even, SpvCapabilityRoundingModeRTE, SpvExecutionModeRoundingModeRTE},
        {controls.keep_specials, SpvCapabilitySignedZeroInfNanPreserve,
         SpvExecutionModeSignedZeroInfNanPreserve},
        {controls.flush_to_zero, SpvCapabilityDenormFlushToZero, SpvExecutionModeDenormFlushToZero},
    };
    Landmarks landmarks;
    const char *fault = find_landmarks(module, &landmarks);
    if (fault)
        return FX_FAIL(error, FX_BAD_INPUT, "a kernel's SPIR-V is damaged: %s", fault);
    *words = calloc(landmarks.end + MAX_ADDED, sizeof **words);
    if (!*words)
        return FX_FAIL(error, FX_MACHINE, "out of memory for a kernel of %zu bytes", module.size);

    uint32_t *next = copy_words(*words, module, 0, landmarks.after_capabilities);
    for (uint32_t i = 0; i < CONTROL_COUNT; i++) {
        if (table[i].is_required) {
            *next++ = CAPABILITY_WORDS << SpvWordCountShift | SpvOpCapability;
            *next++ = table[i].capability;
        }
    }
    if (next != *words + landmarks.after_capabilities) {
        *next = EXTENSION_WORDS << SpvWordCountShift | SpvOpExtension;
        memcpy(next + 1, EXTENSION, sizeof EXTENSION);
        next += EXTENSION_WORDS;
    }
    next = copy_words(next, module, landmarks.after_capabilities, landmarks.after_entry_point);
    for (uint32_t i = 0; i < CONTROL_COUNT; i++) {
        if (table[i].is_required) {
            *next++ = MODE_WORDS << SpvWordCountShift | SpvOpExecutionMode;
            *next++ = landmarks.function;
            *next++ = table[i].mode;
            *next++ = 32;
        }
    }
    next = copy_words(next, module, landmarks.after_entry_point, landmarks.end);
    *count = (size_t)(next - *words);
    return FX_OK;
}
