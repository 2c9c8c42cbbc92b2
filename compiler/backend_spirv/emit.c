/* Walks a kernel's instructions, turning its blocks into SPIR-V's structured control flow. */
#include "compiler/backend_spirv/arithmetic.h"
#include "compiler/backend_spirv/interface.h"
#include "compiler/backend_spirv/spirv.h"

enum {
    PHI_WORDS = 7,
    PHI_SECOND_VALUE = 5,
};

typedef struct {
    const FxKernel *kernel;
    FxModule *module;
    FxSpirvInterface interface;
    FxSpirvArithmetic arithmetic;
    FxSpirvValue *values;
} Emitter;

typedef struct {
    uint32_t start;     /* its instruction, which the carries follow */
    uint32_t body;      /* the first instruction after those */
    uint32_t first_phi; /* where the counter's is in the code; the carries' follow */
    FxId header, latch, after;
    FxId to, step; /* no step is 1 */
} Loop;

static uint32_t emit_block(Emitter *emitter, uint32_t at);

static const FxInst *inst_at(const Emitter *emitter, uint32_t at) {
    return &emitter->kernel->code.items[at];
}

static bool is_kind(const Emitter *emitter, uint32_t at, FxInstKind kind) {
    return at < emitter->kernel->code.count && inst_at(emitter, at)->kind == kind;
}

static FxSpirvValue operand(const Emitter *emitter, uint32_t at, uint32_t which) {
    return emitter->values[inst_at(emitter, at)->operands[which]];
}

static bool is_constant(const Emitter *emitter, uint32_t at, uint32_t number) {
    return is_kind(emitter, at, FX_INST_CONSTANT) && inst_at(emitter, at)->number == number;
}

/* Emits an arm up to its bracket, and gives the label of its last block. */
static FxId emit_arm(Emitter *emitter, uint32_t *at, FxId label, FxId after) {
    fx_module_label(emitter->module, label);
    *at = emit_block(emitter, *at + 1);
    FX_PUT(emitter->module, CODE, SpvOpBranch, after);
    return emitter->module->block;
}

/* This and emit_loop give the first instruction that they did not emit. */
static uint32_t emit_if(Emitter *emitter, uint32_t at) {
    FxModule *module = emitter->module;
    const FxId yes = fx_module_id(module);
    const FxId no = fx_module_id(module);
    const FxId after = fx_module_id(module);
    FX_PUT(module, CODE, SpvOpSelectionMerge, after, SpvSelectionControlMaskNone);
    FX_PUT(module, CODE, SpvOpBranchConditional, operand(emitter, at, 0).id, yes, no);
    const FxId yes_end = emit_arm(emitter, &at, yes, after);
    const FxId no_end = emit_arm(emitter, &at, no, after);
    fx_module_label(module, after);
    for (at++; is_kind(emitter, at, FX_INST_MERGE); at++) {
        const FxSpirvValue a = operand(emitter, at, 0);
        const FxSpirvValue b = operand(emitter, at, 1);
        const FxId type = fx_module_type(inst_at(emitter, at)->type);
        emitter->values[at] =
            (FxSpirvValue){FX_DEFINE(module, CODE, SpvOpPhi, type, a.id, yes_end, b.id, no_end),
                           a.is_opaque && b.is_opaque};
    }
    return at;
}

static Loop begin_loop(Emitter *emitter, uint32_t at) {
    FxModule *module = emitter->module;
    Loop loop = {.start = at, .to = operand(emitter, at, 1).id};
    loop.header = fx_module_id(module);
    loop.latch = fx_module_id(module);
    loop.after = fx_module_id(module);
    if (!is_constant(emitter, inst_at(emitter, at)->operands[2], 1))
        loop.step = fx_module_extended(module, GLSLstd450SMax, operand(emitter, at, 2).id,
                                       fx_module_word(module, 1));
    const FxId before = module->block;
    FX_PUT(module, CODE, SpvOpBranch, loop.header);
    fx_module_label(module, loop.header);
    loop.first_phi = module->sections[FX_SECTION_CODE].count;
    do {
        const FxId type = fx_module_type(inst_at(emitter, at)->type);
        emitter->values[at].id = FX_DEFINE(module, CODE, SpvOpPhi, type, operand(emitter, at, 0).id,
                                           before, 0, loop.latch);
    } while (is_kind(emitter, ++at, FX_INST_CARRY));
    loop.body = at;

    const FxId body = fx_module_id(module);
    const FxId runs =
        fx_module_binary(module, SpvOpSLessThan, emitter->values[loop.start].id, loop.to);
    FX_PUT(module, CODE, SpvOpLoopMerge, loop.after, loop.latch, SpvLoopControlMaskNone);
    FX_PUT(module, CODE, SpvOpBranchConditional, runs, body, loop.after);
    fx_module_label(module, body);
    return loop;
}

/* A loop that is over has its counter at the bound, so there is one way out and nothing wraps. */
static FxId next_counter(Emitter *emitter, const Loop *loop, uint32_t end) {
    FxModule *module = emitter->module;
    const FxId counter = emitter->values[loop->start].id;
    const FxId step =
        loop->step ? fx_module_extended(module, GLSLstd450UMin, loop->step,
                                        fx_module_binary(module, SpvOpISub, loop->to, counter))
                   : fx_module_word(module, 1);
    const FxId next = fx_module_binary(module, SpvOpIAdd, counter, step);
    if (is_constant(emitter, inst_at(emitter, end)->operands[0], 0))
        return next;
    return fx_module_select(module, FX_ID_WORD, operand(emitter, end, 0).id, loop->to, next);
}

static void end_loop(Emitter *emitter, const Loop *loop, uint32_t end) {
    FxModule *module = emitter->module;
    const FxId next = next_counter(emitter, loop, end);
    for (uint32_t at = loop->start; at < loop->body; at++) {
        const uint32_t phi = loop->first_phi + (at - loop->start) * PHI_WORDS;
        module->sections[FX_SECTION_CODE].items[phi + PHI_SECOND_VALUE] =
            at == loop->start ? next : operand(emitter, at, 1).id;
    }
    FX_PUT(module, CODE, SpvOpBranch, loop->latch);
    fx_module_label(module, loop->latch);
    FX_PUT(module, CODE, SpvOpBranch, loop->header);
    fx_module_label(module, loop->after);

    /* Not the header's comparison, which a driver would take to be false here. */
    const FxId reached =
        fx_module_extended(module, GLSLstd450SMin, emitter->values[loop->start].id, loop->to);
    fx_spirv_check_loop(&emitter->interface,
                        fx_module_binary(module, SpvOpBitwiseXor, reached, loop->to));
}

static uint32_t emit_loop(Emitter *emitter, uint32_t at) {
    const Loop loop = begin_loop(emitter, at);
    const uint32_t end = emit_block(emitter, loop.body);
    end_loop(emitter, &loop, end);
    return end + 1;
}

/* The value that a word from memory stands for. */
static FxSpirvValue from_word(Emitter *emitter, FxType type, FxId word) {
    if (type == FX_FLOAT)
        return (FxSpirvValue){fx_module_real(emitter->module, word), true};
    if (type == FX_BOOL)
        word = fx_module_immediate(emitter->module, SpvOpINotEqual, word, 0);
    return (FxSpirvValue){word, false};
}

/* Kernels store canonical floats, but an asset may hold a subnormal. */
static FxSpirvValue emit_load(Emitter *emitter, const FxInst *inst, FxId index) {
    FxSpirvValue value =
        from_word(emitter, inst->type, fx_spirv_load(&emitter->interface, inst, index));
    if (inst->type == FX_FLOAT)
        value.id = fx_spirv_flush(&emitter->arithmetic, value.id);
    return value;
}

static FxSpirvValue emit_canonical(Emitter *emitter, FxSpirvValue value) {
    FxModule *module = emitter->module;
    const FxId bits = fx_module_bits(module, value.id);
    const FxId size = fx_module_immediate(module, SpvOpBitwiseAnd, bits, FX_FLOAT_MAGNITUDE);
    fx_spirv_count(&emitter->interface, FX_COUNTER_NON_FINITE,
                   fx_module_immediate(module, SpvOpSGreaterThanEqual, size, FX_FLOAT_EXPONENT));
    value.id = fx_module_real(module, fx_spirv_canonical(&emitter->arithmetic, bits));
    return value;
}

static void emit_effect(Emitter *emitter, const FxInst *inst, const FxSpirvValue operands[3]) {
    FxId first = operands[0].id;
    if (inst->kind == FX_INST_COUNT) {
        fx_spirv_count(&emitter->interface, inst->number, first);
    } else if (inst->kind == FX_INST_SCATTER) {
        fx_spirv_scatter(&emitter->interface, inst, first, operands[1].id);
    } else {
        if (inst_at(emitter, inst->operands[0])->type == FX_FLOAT)
            first = fx_module_bits(emitter->module, first);
        fx_spirv_store(&emitter->interface, inst, first);
    }
}

static FxSpirvValue emit_plain(Emitter *emitter, uint32_t at) {
    const FxInst *inst = inst_at(emitter, at);
    FxSpirvValue operands[3] = {{0}};
    for (uint32_t i = 0; i < fx_inst_arity(inst); i++)
        operands[i] = operand(emitter, at, i);
    switch (inst->kind) {
    case FX_INST_OP:
        return fx_spirv_op(&emitter->arithmetic, inst->op, inst->type, operands);
    case FX_INST_CONSTANT:
        return fx_spirv_constant(&emitter->arithmetic, inst->type, inst->number);
    case FX_INST_UNIFORM:
        return from_word(emitter, inst->type, fx_spirv_uniform(&emitter->interface, inst->number));
    case FX_INST_INDEX:
        return (FxSpirvValue){emitter->interface.index[inst->number], false};
    case FX_INST_LOAD:
        return emit_load(emitter, inst, operands[0].id);
    case FX_INST_CANONICAL:
        return emit_canonical(emitter, operands[0]);
    case FX_INST_RESULT: /* the loop leaves from its header, where the carries are current */
        return operands[0];
    default:
        emit_effect(emitter, inst, operands);
        return (FxSpirvValue){0};
    }
}

/* Gives the instruction that closes the block. */
static uint32_t emit_block(Emitter *emitter, uint32_t at) {
    while (at < emitter->kernel->code.count) {
        const FxInstKind kind = inst_at(emitter, at)->kind;
        if (kind == FX_INST_ELSE || kind == FX_INST_END_IF || kind == FX_INST_END_LOOP)
            break;
        if (kind == FX_INST_IF) {
            at = emit_if(emitter, at);
        } else if (kind == FX_INST_LOOP) {
            at = emit_loop(emitter, at);
        } else {
            emitter->values[at] = emit_plain(emitter, at);
            at++;
        }
    }
    return at;
}

FxBytes fx_spirv_emit(FxArena *arena, const FxKernel *kernel) {
    FxModule module = fx_module_begin(arena);
    Emitter emitter = {.kernel = kernel, .module = &module};
    emitter.values = FX_NEW(arena, FxSpirvValue, kernel->code.count);
    emitter.interface = fx_spirv_begin_main(&module, kernel);
    emitter.arithmetic = (FxSpirvArithmetic){.module = &module, .zero = emitter.interface.zero};
    emit_block(&emitter, 0);
    fx_spirv_end_main(&emitter.interface);
    fx_spirv_define_routines(&module, &emitter.arithmetic.routines);
    return fx_module_end(&module);
}
