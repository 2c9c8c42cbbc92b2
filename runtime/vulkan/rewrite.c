#include "runtime/vulkan/rewrite.h"

#include "format/spirv_convention.h"

#include <stdlib.h>
#include <string.h>

enum {
    BOUND = 3, /* the word of the header that all ids are under */
};

uint32_t fx_spirv_op_at(const FxSpirv *module, size_t at) {
    return at >= FX_SPIRV_HEADER_WORDS && at < module->count ? module->words[at] & SpvOpCodeMask
                                                             : SpvOpNop;
}

size_t fx_spirv_after(const FxSpirv *module, size_t at) {
    return at >= FX_SPIRV_HEADER_WORDS && at < module->count
               ? at + (module->words[at] >> SpvWordCountShift)
               : module->count;
}

uint32_t fx_spirv_operand(const FxSpirv *module, size_t at, uint32_t which) {
    return at && at + 1 + which < fx_spirv_after(module, at) ? module->words[at + 1 + which] : 0;
}

size_t fx_spirv_find(const FxSpirv *module, SpvOp op) {
    for (size_t at = FX_SPIRV_HEADER_WORDS; at < module->count; at = fx_spirv_after(module, at))
        if (fx_spirv_op_at(module, at) == op)
            return at;
    return 0;
}

size_t fx_spirv_decorated(const FxSpirv *module, SpvDecoration decoration, uint32_t value) {
    for (size_t at = FX_SPIRV_HEADER_WORDS;
         at < module->count && fx_spirv_op_at(module, at) != SpvOpFunction;
         at = fx_spirv_after(module, at))
        if (fx_spirv_op_at(module, at) == SpvOpDecorate &&
            fx_spirv_operand(module, at, 1) == decoration &&
            fx_spirv_operand(module, at, 2) == value)
            return at;
    return 0;
}

size_t fx_rewrite_definition(const FxRewrite *rewrite, uint32_t id) {
    return id < rewrite->old_bound ? rewrite->definitions[id] : 0;
}

/* Gives where the words now are, or null. */
static uint32_t *append_words(FxRewrite *rewrite, FxSpirv *section, const uint32_t *words,
                              size_t count) {
    if (count > section->capacity - section->count) {
        const size_t capacity = 2 * (section->count + count);
        uint32_t *larger = realloc(section->words, capacity * sizeof *larger);
        if (!larger) {
            rewrite->has_failed = true;
            return NULL;
        }
        *section = (FxSpirv){larger, section->count, capacity};
    }
    if (count == 0)
        return NULL;
    section->count += count;
    return memcpy(section->words + section->count - count, words, count * sizeof *words);
}

void fx_rewrite_append(FxRewrite *rewrite, FxSpirv *section, SpvOp op, const uint32_t *operands,
                       uint32_t count) {
    append_words(rewrite, section, &(uint32_t){(count + 1) << SpvWordCountShift | op}, 1);
    append_words(rewrite, section, operands, count);
}

void fx_rewrite_copy(FxRewrite *rewrite, size_t at, uint32_t which, uint32_t id) {
    const size_t size = at ? fx_spirv_after(&rewrite->old, at) - at : 0;
    uint32_t *copy = append_words(rewrite, &rewrite->code, rewrite->old.words + at, size);
    if (copy && id && 1 + which < size)
        copy[1 + which] = id;
}

static uint32_t given(uint32_t a, uint32_t b, uint32_t c) {
    return c ? 3 : b ? 2 : a != 0;
}

void fx_rewrite_put(FxRewrite *rewrite, SpvOp op, uint32_t a, uint32_t b, uint32_t c) {
    fx_rewrite_append(rewrite, &rewrite->code, op, (uint32_t[]){a, b, c}, given(a, b, c));
}

uint32_t fx_rewrite_value(FxRewrite *rewrite, SpvOp op, uint32_t type, uint32_t a, uint32_t b,
                          uint32_t c) {
    const uint32_t operands[] = {type, rewrite->next_id, a, b, c};
    fx_rewrite_append(rewrite, &rewrite->code, op, operands + !type,
                      (type ? 2 : 1) + given(a, b, c));
    return rewrite->next_id++;
}

uint32_t fx_rewrite_constant(FxRewrite *rewrite, uint32_t word) {
    fx_rewrite_append(rewrite, &rewrite->globals, SpvOpConstant,
                      (uint32_t[]){rewrite->word, rewrite->next_id, word}, 3);
    return rewrite->next_id++;
}

uint32_t fx_rewrite_load(FxRewrite *rewrite, uint32_t pointer) {
    return fx_rewrite_value(rewrite, SpvOpLoad, rewrite->word, pointer, 0, 0);
}

uint32_t fx_rewrite_pointer(FxRewrite *rewrite, uint32_t variable, uint32_t word) {
    return fx_rewrite_value(rewrite, SpvOpAccessChain, rewrite->to_stored, variable,
                            fx_rewrite_constant(rewrite, 0), word);
}

static void note(FxRewrite *rewrite, size_t at) {
    const uint32_t op = fx_spirv_op_at(&rewrite->old, at);
    const bool is_type = op >= SpvOpTypeVoid && op <= SpvOpTypeFunction;
    const uint32_t id = fx_spirv_operand(&rewrite->old, at, !is_type);
    if ((is_type || op == SpvOpVariable || op == SpvOpAccessChain || op == SpvOpFunction) &&
        id < rewrite->old_bound)
        rewrite->definitions[id] = (uint32_t)at;
    if (op == SpvOpTypeInt)
        rewrite->word = id;
    if (op == SpvOpTypeBool)
        rewrite->truth = id;
}

FxStatus fx_rewrite_begin(FxRewrite *rewrite, FxSpirv module, FxError *error) {
    const uint32_t bound = module.words[BOUND];
    *rewrite = (FxRewrite){.old = module, .old_bound = bound, .next_id = bound};
    rewrite->functions = fx_spirv_find(&module, SpvOpFunction);
    const size_t decorations = fx_spirv_find(&module, SpvOpDecorate);
    if (bound > module.count || !decorations || rewrite->functions < decorations)
        return FX_FAIL(error, FX_BAD_INPUT, "a kernel's SPIR-V is damaged: fxc did not make it");
    rewrite->definitions = calloc(module.count, sizeof *rewrite->definitions);
    if (!rewrite->definitions)
        return FX_FAIL(error, FX_MACHINE, "out of memory for a kernel");
    for (size_t at = FX_SPIRV_HEADER_WORDS; at < module.count; at = fx_spirv_after(&module, at))
        note(rewrite, at);
    append_words(rewrite, &rewrite->head, module.words, decorations);
    append_words(rewrite, &rewrite->globals, module.words + decorations,
                 rewrite->functions - decorations);
    rewrite->report = fx_spirv_operand(
        &module, fx_spirv_decorated(&module, SpvDecorationBinding, FX_SPIRV_REPORT), 0);
    rewrite->to_stored = rewrite->next_id++;
    fx_rewrite_append(rewrite, &rewrite->globals, SpvOpTypePointer,
                      (uint32_t[]){rewrite->to_stored, SpvStorageClassStorageBuffer, rewrite->word},
                      3);
    return FX_OK;
}

FxStatus fx_rewrite_end(FxRewrite *rewrite, FxSpirv *module, FxError *error) {
    append_words(rewrite, &rewrite->head, rewrite->globals.words, rewrite->globals.count);
    append_words(rewrite, &rewrite->head, rewrite->code.words, rewrite->code.count);
    free(rewrite->globals.words);
    free(rewrite->code.words);
    free(rewrite->definitions);
    if (rewrite->has_failed) {
        free(rewrite->head.words);
        return FX_FAIL(error, FX_MACHINE, "out of memory for a kernel");
    }
    free(module->words);
    *module = rewrite->head;
    module->words[BOUND] = rewrite->next_id;
    return FX_OK;
}
