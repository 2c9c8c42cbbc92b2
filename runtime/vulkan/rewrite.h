/* Makes a new SPIR-V module of a kernel's, for a driver that cannot run it as it is. So a pack
 * holds one module a kernel, and only a driver with a cap pays for it.
 *
 * An instruction is named by the place of its first word, and 0 is none. The old module must be a
 * whole sequence of instructions. If it is otherwise invalid, so is the new one, but nothing is
 * read out of bounds. */
#ifndef FX_RUNTIME_VULKAN_REWRITE_H
#define FX_RUNTIME_VULKAN_REWRITE_H

#include "base/error.h"

#include <spirv/unified1/spirv.h>

/* From malloc. */
typedef struct {
    uint32_t *words;
    size_t count, capacity;
} FxSpirv;

typedef struct {
    FxSpirv old;
    FxSpirv head;    /* all that comes before the decorations, then new ones */
    FxSpirv globals; /* from there to the functions, then new declarations */
    FxSpirv code;
    uint32_t *definitions; /* by id, of the old types, variables, pointers and functions */
    uint32_t old_bound, next_id;
    size_t functions;           /* the first */
    uint32_t word, truth;       /* the types */
    uint32_t report, to_stored; /* the report's variable, and the type of a pointer into it */
    bool has_failed;
} FxRewrite;

/* Copies all but the functions. */
FxStatus fx_rewrite_begin(FxRewrite *rewrite, FxSpirv module, FxError *error);
/* Replaces the old module, or leaves it if it fails. */
FxStatus fx_rewrite_end(FxRewrite *rewrite, FxSpirv *module, FxError *error);

/* Of the old module. Past its end, or that of an instruction, these give 0, which is SpvOpNop. */
uint32_t fx_spirv_op_at(const FxSpirv *module, size_t at);
uint32_t fx_spirv_operand(const FxSpirv *module, size_t at, uint32_t which);
size_t fx_spirv_after(const FxSpirv *module, size_t at);
size_t fx_rewrite_definition(const FxRewrite *rewrite, uint32_t id);
/* The first instruction with an op, and the first that decorates something so. */
size_t fx_spirv_find(const FxSpirv *module, SpvOp op);
size_t fx_spirv_decorated(const FxSpirv *module, SpvDecoration decoration, uint32_t value);

/* These append to the code. A copy may have one operand replaced, unless `id` is 0. */
void fx_rewrite_copy(FxRewrite *rewrite, size_t at, uint32_t which, uint32_t id);
/* An instruction that makes no id, of up to three operands. Pass 0 for those that it lacks. */
void fx_rewrite_put(FxRewrite *rewrite, SpvOp op, uint32_t a, uint32_t b, uint32_t c);
/* One that makes a value of a type, or a label if that is 0. */
uint32_t fx_rewrite_value(FxRewrite *rewrite, SpvOp op, uint32_t type, uint32_t a, uint32_t b,
                          uint32_t c);
/* Any instruction, to any section. */
void fx_rewrite_append(FxRewrite *rewrite, FxSpirv *section, SpvOp op, const uint32_t *operands,
                       uint32_t count);
uint32_t fx_rewrite_constant(FxRewrite *rewrite, uint32_t word);
uint32_t fx_rewrite_load(FxRewrite *rewrite, uint32_t pointer);
/* A pointer to a word of a storage buffer. */
uint32_t fx_rewrite_pointer(FxRewrite *rewrite, uint32_t variable, uint32_t word);

#endif
