#include "runtime/vulkan/link.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    FxRewrite out; /* whose `old` is the kernel that is being taken in */
    uint32_t *ids; /* the new id of each of that kernel's, or 0 for one that is dropped */
    uint32_t glsl, nothing, triple, to_parameter, signature;
    uint32_t parameters, first_buffer, lanes;
    uint32_t element; /* the variable that a kernel reads in place of its invocation */
} Linker;

#define PUT(linker, section, op, ...)                                                        \
    fx_rewrite_append(&(linker)->out, &(linker)->out.section, op, (uint32_t[]){__VA_ARGS__}, \
                      FX_COUNT_OF(((uint32_t[]){__VA_ARGS__})))

static uint32_t new_id(Linker *linker) {
    return linker->out.next_id++;
}

static uint32_t constant(Linker *linker, uint32_t word) {
    return fx_rewrite_constant(&linker->out, word);
}

static uint32_t pointer_to(Linker *linker, SpvStorageClass storage, uint32_t type) {
    const uint32_t id = new_id(linker);
    PUT(linker, globals, SpvOpTypePointer, id, storage, type);
    return id;
}

static uint32_t variable(Linker *linker, SpvStorageClass storage, uint32_t pointer) {
    const uint32_t id = new_id(linker);
    PUT(linker, globals, SpvOpVariable, pointer, id, storage);
    return id;
}

/* Variables for a run of bindings, each a block that holds such an array. Gives the first. */
static uint32_t declare_blocks(Linker *linker, SpvStorageClass storage, uint32_t array,
                               uint32_t count) {
    const bool is_stored = storage == SpvStorageClassStorageBuffer;
    const uint32_t block = new_id(linker);
    PUT(linker, globals, SpvOpTypeStruct, block, array);
    PUT(linker, head, SpvOpDecorate, array, SpvDecorationArrayStride, is_stored ? 4 : 16);
    PUT(linker, head, SpvOpDecorate, block, SpvDecorationBlock);
    PUT(linker, head, SpvOpMemberDecorate, block, 0, SpvDecorationOffset, 0);
    const uint32_t pointer = pointer_to(linker, storage, block);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = variable(linker, storage, pointer);
        PUT(linker, head, SpvOpDecorate, id, SpvDecorationDescriptorSet, 0);
        PUT(linker, head, SpvOpDecorate, id, SpvDecorationBinding, is_stored + i);
        if (is_stored)
            PUT(linker, head, SpvOpDecorate, id, SpvDecorationCoherent);
    }
    return pointer + 1;
}

/* Gives the id of main. */
static uint32_t begin_module(Linker *linker, const FxLinking *linking) {
    FxRewrite *out = &linker->out;
    enum {
        GLSL = 1,
        MAIN,
        LANES,
        VOID,
        TRUTH,
        WORD,
        TRIPLE,
        ROW,
        SIGNATURE,
        ROWS,
        WORDS,
        FREE
    };
    *linker = (Linker){.out = {.next_id = FREE, .word = WORD, .truth = TRUTH},
                       .glsl = GLSL,
                       .nothing = VOID,
                       .triple = TRIPLE,
                       .signature = SIGNATURE,
                       .lanes = LANES};
    /* The header has the shape of an instruction, but for its first word. */
    PUT(linker, head, SpvOpNop, 0x00010300, 0, 0, 0);
    if (!out->has_failed)
        out->head.words[0] = SpvMagicNumber;
    uint32_t import[5] = {GLSL};
    uint32_t entry[5] = {SpvExecutionModelGLCompute, MAIN, 0, 0, LANES};
    memcpy(import + 1, "GLSL.std.450", sizeof "GLSL.std.450");
    memcpy(entry + 2, "main", sizeof "main");
    PUT(linker, head, SpvOpCapability, SpvCapabilityShader);
    fx_rewrite_append(out, &out->head, SpvOpExtInstImport, import, FX_COUNT_OF(import));
    PUT(linker, head, SpvOpMemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450);
    fx_rewrite_append(out, &out->head, SpvOpEntryPoint, entry, FX_COUNT_OF(entry));
    PUT(linker, head, SpvOpExecutionMode, MAIN, SpvExecutionModeLocalSize, linking->group, 1, 1);
    PUT(linker, head, SpvOpDecorate, LANES, SpvDecorationBuiltIn, SpvBuiltInLocalInvocationIndex);

    PUT(linker, globals, SpvOpTypeVoid, VOID);
    PUT(linker, globals, SpvOpTypeBool, TRUTH);
    PUT(linker, globals, SpvOpTypeInt, WORD, 32, 0);
    PUT(linker, globals, SpvOpTypeVector, TRIPLE, WORD, 3);
    PUT(linker, globals, SpvOpTypeVector, ROW, WORD, 4);
    PUT(linker, globals, SpvOpTypeFunction, SIGNATURE, VOID);
    const uint32_t rows = constant(linker, linking->rows);
    PUT(linker, globals, SpvOpTypeArray, ROWS, ROW, rows);
    PUT(linker, globals, SpvOpTypeRuntimeArray, WORDS, WORD);
    const uint32_t input = pointer_to(linker, SpvStorageClassInput, WORD);
    PUT(linker, globals, SpvOpVariable, input, LANES, SpvStorageClassInput);
    linker->element = variable(linker, SpvStorageClassPrivate,
                               pointer_to(linker, SpvStorageClassPrivate, TRIPLE));
    linker->to_parameter = pointer_to(linker, SpvStorageClassUniform, WORD);
    out->to_stored = pointer_to(linker, SpvStorageClassStorageBuffer, WORD);
    linker->parameters = declare_blocks(linker, SpvStorageClassUniform, ROWS, 1);
    linker->first_buffer =
        declare_blocks(linker, SpvStorageClassStorageBuffer, WORDS, linking->buffer_count);
    return MAIN;
}

/* A bit for each operand of an op that is a number, and not an id. */
static uint32_t literals_of(uint32_t op) {
    switch (op) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpSelectionMerge:
    case SpvOpDecorate:
        return ~1U;
    case SpvOpTypeVector:
    case SpvOpConstant:
    case SpvOpLoopMerge:
        return ~3U;
    case SpvOpCompositeExtract:
        return ~7U;
    case SpvOpTypePointer:
        return 1U << 1;
    case SpvOpVariable:
    case SpvOpFunction:
        return 1U << 2;
    case SpvOpExtInst:
        return 1U << 3;
    default:
        return 0;
    }
}

/* Where the kernel's id that is an operand has its new one. */
static uint32_t *id_at(const Linker *linker, size_t at, uint32_t which) {
    const uint32_t id = fx_spirv_operand(&linker->out.old, at, which);
    return &linker->ids[id < linker->out.old_bound ? id : 0];
}

/* Copies an instruction as `op`, with the new ids. Gives its operands, or null. */
static uint32_t *translate(Linker *linker, FxSpirv *section, size_t at, uint32_t op) {
    FxRewrite *out = &linker->out;
    const uint32_t count = (uint32_t)(fx_spirv_after(&out->old, at) - at - 1);
    fx_rewrite_append(out, section, op, out->old.words + at + 1, count);
    if (out->has_failed)
        return NULL;
    uint32_t *operands = section->words + section->count - count;
    for (uint32_t i = 0; i < count; i++)
        if (i >= 32 || !(literals_of(op) >> i & 1))
            operands[i] = *id_at(linker, at, i);
    return operands;
}

/* A module may declare only aggregates twice. */
static void take_type(Linker *linker, size_t at, uint32_t op) {
    FxSpirv *globals = &linker->out.globals;
    const size_t end = globals->count;
    if (!translate(linker, globals, at, op) || op == SpvOpTypeStruct || globals->count < end + 2)
        return;
    const uint32_t *type = globals->words + end;
    for (const uint32_t *other = globals->words; other < type; other += *other >> SpvWordCountShift)
        if (*other == *type && !memcmp(other + 2, type + 2, (globals->count - end - 2) * 4)) {
            *id_at(linker, at, 0) = other[1];
            globals->count = end;
            return;
        }
}

/* The kernel's interface gives way to the module's. */
static void take_decoration(Linker *linker, size_t at, const FxLinkedPass *pass) {
    const uint32_t decoration = fx_spirv_operand(&linker->out.old, at, 1);
    const uint32_t value = fx_spirv_operand(&linker->out.old, at, 2);
    uint32_t *id = id_at(linker, at, 0);
    if (decoration == SpvDecorationNoContraction)
        translate(linker, &linker->out.head, at, SpvOpDecorate);
    else if (decoration == SpvDecorationBlock || decoration == SpvDecorationArrayStride)
        *id = 0;
    else if (decoration == SpvDecorationBuiltIn)
        *id = value == SpvBuiltInGlobalInvocationId ? linker->element : 0;
    else if (decoration == SpvDecorationBinding && value == FX_SPIRV_PARAMETERS)
        *id = linker->parameters;
    else if (decoration == SpvDecorationBinding && value <= pass->buffer_count)
        *id = linker->first_buffer + pass->buffers[value - 1];
}

static void take_global(Linker *linker, size_t at, const FxLinkedPass *pass) {
    FxSpirv *globals = &linker->out.globals;
    const uint32_t op = fx_spirv_op_at(&linker->out.old, at);
    if (op == SpvOpDecorate)
        take_decoration(linker, at, pass);
    else if (op == SpvOpExtInstImport)
        *id_at(linker, at, 0) = linker->glsl;
    else if (op == SpvOpTypeImage || (op == SpvOpTypePointer && !*id_at(linker, at, 2)))
        *id_at(linker, at, 0) = 0;
    else if (op >= SpvOpTypeVoid && op <= SpvOpTypeFunction && *id_at(linker, at, 0))
        take_type(linker, at, op);
    else if (op >= SpvOpConstantTrue && op <= SpvOpConstant)
        translate(linker, globals, at, op);
    else if (op == SpvOpSpecConstantTrue || op == SpvOpSpecConstantFalse) /* flush; texels */
        translate(linker, globals, at,
                  op == SpvOpSpecConstantTrue && pass->flush ? SpvOpConstantTrue
                                                             : SpvOpConstantFalse);
}

static void take_instruction(Linker *linker, size_t at, const FxLinkedPass *pass) {
    FxRewrite *out = &linker->out;
    const uint32_t op = fx_spirv_op_at(&out->old, at);
    if (op == SpvOpImageRead) {
        PUT(linker, code, SpvOpUndef, *id_at(linker, at, 0), *id_at(linker, at, 1));
    } else if (op == SpvOpAccessChain && *id_at(linker, at, 2) == linker->parameters) {
        const uint32_t row = fx_rewrite_value(out, SpvOpIAdd, out->word, *id_at(linker, at, 4),
                                              constant(linker, pass->row), 0);
        PUT(linker, code, op, linker->to_parameter, *id_at(linker, at, 1), linker->parameters,
            *id_at(linker, at, 3), row, *id_at(linker, at, 5));
    } else if (op != SpvOpLoad || *id_at(linker, at, 0)) {
        translate(linker, &out->code, at, op);
    }
}

/* Makes a kernel's main a function of the module, and gives that. */
static FxStatus take_kernel(Linker *linker, const FxLinkedPass *pass, uint32_t *function,
                            FxError *error) {
    FxRewrite *out = &linker->out;
    FxSpirv *old = &out->old;
    FX_TRY(fx_vulkan_add_float_controls(pass->kernel->code->spirv, (FxFloatControls){0},
                                        &old->words, &old->count, error));
    out->old_bound = old->words[3] < old->count ? old->words[3] : 0;
    linker->ids = calloc(out->old_bound + 1, sizeof *linker->ids);
    out->has_failed |= !linker->ids || !out->old_bound;
    for (uint32_t id = 1; id < out->old_bound && !out->has_failed; id++)
        linker->ids[id] = new_id(linker);
    const size_t functions = fx_spirv_find(old, SpvOpFunction);
    for (size_t at = FX_SPIRV_HEADER_WORDS; at < old->count && !out->has_failed;
         at = fx_spirv_after(old, at))
        (at < functions ? take_global : take_instruction)(linker, at, pass);
    if (!out->has_failed)
        *function = *id_at(linker, fx_spirv_find(old, SpvOpEntryPoint), 1);
    free(linker->ids);
    free(old->words);
    return FX_OK;
}

static uint32_t parameter(Linker *linker, const FxLinkedPass *pass, uint32_t word) {
    const uint32_t pointer = new_id(linker);
    const uint32_t member = constant(linker, 0);
    const uint32_t row = constant(linker, pass->row + word / 4);
    const uint32_t part = constant(linker, word % 4);
    PUT(linker, code, SpvOpAccessChain, linker->to_parameter, pointer, linker->parameters, member,
        row, part);
    return fx_rewrite_load(&linker->out, pointer);
}

/* A pointer to an element of a transfer's target, or of its source. */
static uint32_t transferred(Linker *linker, const FxLinkedPass *pass, uint32_t side, uint32_t at) {
    FxRewrite *out = &linker->out;
    const uint32_t first = parameter(linker, pass, FX_LINK_TARGET + side);
    return fx_rewrite_pointer(out, linker->first_buffer + pass->buffers[side],
                              fx_rewrite_value(out, SpvOpIAdd, out->word, first, at, 0));
}

static void emit_element(Linker *linker, const FxLinkedPass *pass, uint32_t function, uint32_t at) {
    FxRewrite *out = &linker->out;
    if (pass->kernel) {
        const uint32_t zero = constant(linker, 0);
        fx_rewrite_put(
            out, SpvOpStore, linker->element,
            fx_rewrite_value(out, SpvOpCompositeConstruct, linker->triple, at, zero, zero), 0);
        fx_rewrite_value(out, SpvOpFunctionCall, linker->nothing, function, 0, 0);
        return;
    }
    const uint32_t word = pass->buffer_count == 1
                              ? parameter(linker, pass, FX_LINK_SOURCE)
                              : fx_rewrite_load(out, transferred(linker, pass, 1, at));
    fx_rewrite_put(out, SpvOpStore, transferred(linker, pass, 0, at), word, 0);
}

/* Each invocation takes every `group`th element. */
static void emit_pass(Linker *linker, const FxLinkedPass *pass, uint32_t function, uint32_t group) {
    FxRewrite *out = &linker->out;
    const uint32_t before = out->next_id;
    const uint32_t header = before + 1;
    const uint32_t body = before + 2;
    const uint32_t latch = before + 3;
    const uint32_t after = before + 4;
    const uint32_t at = before + 5;
    const uint32_t next = before + 6;
    out->next_id = next + 1;
    fx_rewrite_put(out, SpvOpBranch, before, 0, 0);
    fx_rewrite_put(out, SpvOpLabel, before, 0, 0);
    const uint32_t lane = fx_rewrite_load(out, linker->lanes);
    const uint32_t count = parameter(linker, pass, FX_SPIRV_EXTENT);
    fx_rewrite_put(out, SpvOpBranch, header, 0, 0);
    fx_rewrite_put(out, SpvOpLabel, header, 0, 0);
    PUT(linker, code, SpvOpPhi, out->word, at, lane, before, next, latch);
    const uint32_t is_left = fx_rewrite_value(out, SpvOpULessThan, out->truth, at, count, 0);
    PUT(linker, code, SpvOpLoopMerge, after, latch, SpvLoopControlMaskNone);
    fx_rewrite_put(out, SpvOpBranchConditional, is_left, body, after);
    fx_rewrite_put(out, SpvOpLabel, body, 0, 0);
    emit_element(linker, pass, function, at);
    fx_rewrite_put(out, SpvOpBranch, latch, 0, 0);
    fx_rewrite_put(out, SpvOpLabel, latch, 0, 0);
    const uint32_t step = constant(linker, group);
    PUT(linker, code, SpvOpIAdd, out->word, next, at, step);
    fx_rewrite_put(out, SpvOpBranch, header, 0, 0);
    fx_rewrite_put(out, SpvOpLabel, after, 0, 0);
}

static void emit_main(Linker *linker, const FxLinking *linking, const uint32_t *functions,
                      uint32_t id) {
    FxRewrite *out = &linker->out;
    const uint32_t scope = constant(linker, SpvScopeWorkgroup);
    const uint32_t semantics = constant(linker, SpvMemorySemanticsAcquireReleaseMask |
                                                    SpvMemorySemanticsUniformMemoryMask);
    PUT(linker, code, SpvOpFunction, linker->nothing, id, SpvFunctionControlMaskNone,
        linker->signature);
    fx_rewrite_value(out, SpvOpLabel, 0, 0, 0, 0);
    for (uint32_t i = 0; i < linking->count; i++) {
        if (i > 0)
            fx_rewrite_put(out, SpvOpControlBarrier, scope, scope, semantics);
        emit_pass(linker, &linking->passes[i], functions[i], linking->group);
    }
    fx_rewrite_put(out, SpvOpReturn, 0, 0, 0);
    fx_rewrite_put(out, SpvOpFunctionEnd, 0, 0, 0);
}

FxStatus fx_vulkan_link(const FxLinking *linking, FxSpirv *module, FxError *error) {
    Linker linker;
    uint32_t functions[FX_LINK_MAX_PASSES] = {0};
    const uint32_t id = begin_module(&linker, linking);
    for (uint32_t i = 0; i < linking->count && !linker.out.has_failed; i++)
        if (linking->passes[i].kernel &&
            take_kernel(&linker, &linking->passes[i], &functions[i], error) != FX_OK)
            linker.out.has_failed = true;
    emit_main(&linker, linking, functions, id);
    *module = (FxSpirv){0};
    return fx_rewrite_end(&linker.out, module, error);
}
