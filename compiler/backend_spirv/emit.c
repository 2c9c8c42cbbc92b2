/* Walks a kernel's instructions, turning its blocks into SPIR-V's structured control flow. */
#include "compiler/backend_c/sieve.h"
#include "compiler/backend_spirv/arithmetic.h"
#include "compiler/backend_spirv/cycle.h"
#include "compiler/backend_spirv/interface.h"
#include "compiler/backend_spirv/spirv.h"

typedef struct {
    const FxKernel *kernel;
    FxLanes lanes;
    FxModule *module;
    FxSpirvInterface interface;
    FxSpirvArithmetic arithmetic;
    FxSpirvValue *values;
} Emitter;

typedef struct {
    uint32_t start; /* its instruction, which the carries follow */
    uint32_t body;  /* the first instruction after those */
    uint32_t end;
    FxId to, step; /* no step is 1 */
} Loop;

/* Up to 32 turns of a loop, tested but not yet run. */
typedef struct {
    FxId passed; /* a bit a turn */
    FxId after;  /* the counter of the turn after them */
} Stretch;

static void emit_range(Emitter *emitter, uint32_t at, uint32_t end);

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

/* Emits an arm between its brackets, and gives the label of its last block. */
static FxId emit_arm(Emitter *emitter, uint32_t open, uint32_t close, FxId label, FxId after) {
    fx_module_label(emitter->module, label);
    emit_range(emitter, open + 1, close);
    FX_PUT(emitter->module, CODE, SpvOpBranch, after);
    return emitter->module->block;
}

/* This and emit_loop give the first instruction that they did not emit. */
static uint32_t emit_if(Emitter *emitter, uint32_t at) {
    FxModule *module = emitter->module;
    const FxFact *fact = &emitter->lanes.facts[at];
    const FxId yes = fx_module_id(module);
    const FxId no = fx_module_id(module);
    const FxId after = fx_module_id(module);
    FX_PUT(module, CODE, SpvOpSelectionMerge, after, SpvSelectionControlMaskNone);
    FX_PUT(module, CODE, SpvOpBranchConditional, operand(emitter, at, 0).id, yes, no);
    const FxId yes_end = emit_arm(emitter, at, fact->middle, yes, after);
    const FxId no_end = emit_arm(emitter, fact->middle, fact->end, no, after);
    fx_module_label(module, after);
    for (at = fact->end + 1; is_kind(emitter, at, FX_INST_MERGE); at++) {
        const FxSpirvValue a = operand(emitter, at, 0);
        const FxSpirvValue b = operand(emitter, at, 1);
        const FxId type = fx_module_type(inst_at(emitter, at)->type);
        emitter->values[at] =
            (FxSpirvValue){FX_DEFINE(module, CODE, SpvOpPhi, type, a.id, yes_end, b.id, no_end),
                           a.is_opaque && b.is_opaque};
    }
    return at;
}

/* A loop that is over has its counter at the bound, so there is one way out and nothing wraps. */
static FxId counter_after(FxModule *module, const Loop *loop, FxId counter) {
    const FxId step =
        loop->step ? fx_module_extended(module, GLSLstd450UMin, loop->step,
                                        fx_module_binary(module, SpvOpISub, loop->to, counter))
                   : fx_module_word(module, 1);
    return fx_module_binary(module, SpvOpIAdd, counter, step);
}

/* `stopped` if the turn just emitted ends the loop, and otherwise `going`. */
static FxId unless_stopped(Emitter *emitter, const Loop *loop, FxId going, FxId stopped) {
    if (is_constant(emitter, inst_at(emitter, loop->end)->operands[0], 0))
        return going;
    return fx_module_select(emitter->module, FX_ID_WORD, operand(emitter, loop->end, 0).id, stopped,
                            going);
}

/* Gives each carry a phi of the cycle, which starts as `carried` has it, and is then put there. */
static void carry(Emitter *emitter, const Loop *loop, FxCycle *cycle, FxId *carried) {
    for (uint32_t at = loop->start + 1; at < loop->body; at++, carried++)
        emitter->values[at].id = *carried =
            fx_cycle_phi(cycle, fx_module_type(inst_at(emitter, at)->type), *carried);
}

/* Emits the body, and leaves what the carries become in `nexts`. */
static void emit_turn(Emitter *emitter, const Loop *loop, FxId counter, FxId *nexts) {
    emitter->values[loop->start].id = counter;
    emit_range(emitter, loop->body, loop->end);
    for (uint32_t at = loop->start + 1; at < loop->body; at++)
        *nexts++ = operand(emitter, at, 1).id;
}

static uint32_t carry_count(const Loop *loop) {
    return loop->body - loop->start - 1;
}

static void end_cycle(const Loop *loop, FxCycle *cycle, const FxId *nexts) {
    for (uint32_t i = 0; i < carry_count(loop); i++)
        fx_cycle_next(cycle, nexts[i]);
    fx_cycle_end(cycle);
}

static Stretch test_stretch(Emitter *emitter, const Loop *loop, const FxSieve *sieve, FxId first) {
    FxModule *module = emitter->module;
    const FxId none = fx_module_word(module, 0);
    FxCycle cycle = fx_cycle_begin(module);
    const FxId counter = fx_cycle_phi(&cycle, FX_ID_WORD, first);
    const FxId bit = fx_cycle_phi(&cycle, FX_ID_WORD, fx_module_word(module, 1));
    const FxId passed = fx_cycle_phi(&cycle, FX_ID_WORD, none);
    const FxId has_room = fx_module_binary(module, SpvOpINotEqual, bit, none);
    const FxId has_more = fx_module_binary(module, SpvOpSLessThan, counter, loop->to);
    fx_cycle_while(&cycle, fx_module_binary(module, SpvOpLogicalAnd, has_room, has_more));
    emitter->values[loop->start].id = counter;
    emit_range(emitter, loop->body, sieve->gate);
    FxId mark = bit;
    for (uint32_t i = 0; i < sieve->tests.count; i++)
        mark = fx_module_select(module, FX_ID_WORD, emitter->values[sieve->tests.items[i]].id, mark,
                                none);
    fx_cycle_next(&cycle, counter_after(module, loop, counter));
    fx_cycle_next(&cycle, fx_module_binary(module, SpvOpIAdd, bit, bit));
    fx_cycle_next(&cycle, fx_module_binary(module, SpvOpBitwiseOr, passed, mark));
    fx_cycle_end(&cycle);
    return (Stretch){passed, counter};
}

/* Invocations that run in step all pay for an if that any of them takes. So each first tests a
 * stretch of turns, and then they run together, each at the next turn that it passed. This updates
 * `carried`, and gives the counter that the loop goes on from. */
static FxId emit_sifted(Emitter *emitter, const Loop *loop, const FxSieve *sieve, FxId first,
                        FxId *carried) {
    FxModule *module = emitter->module;
    const Stretch stretch = test_stretch(emitter, loop, sieve, first);
    FxCycle cycle = fx_cycle_begin(module);
    const FxId left = fx_cycle_phi(&cycle, FX_ID_WORD, stretch.passed);
    const FxId after = fx_cycle_phi(&cycle, FX_ID_WORD, stretch.after);
    carry(emitter, loop, &cycle, carried);
    fx_cycle_while(&cycle, fx_module_binary(module, SpvOpINotEqual, left, emitter->interface.zero));
    FxId offset =
        FX_DEFINE(module, CODE, SpvOpExtInst, FX_ID_WORD, FX_ID_GLSL, GLSLstd450FindILsb, left);
    if (loop->step)
        offset = fx_module_binary(module, SpvOpIMul, offset, loop->step);
    FxId *nexts = FX_NEW(module->arena, FxId, carry_count(loop));
    emit_turn(emitter, loop, fx_module_binary(module, SpvOpIAdd, first, offset), nexts);
    const FxId later = fx_module_binary(module, SpvOpBitwiseAnd, left,
                                        fx_module_immediate(module, SpvOpISub, left, 1));
    fx_cycle_next(&cycle, unless_stopped(emitter, loop, later, fx_module_word(module, 0)));
    fx_cycle_next(&cycle, unless_stopped(emitter, loop, after, loop->to));
    end_cycle(loop, &cycle, nexts);
    fx_spirv_check_loop(&emitter->interface, left);
    return after;
}

/* Emits what one turn of the cycle does. `carried` and the result are as for emit_sifted. */
static FxId emit_progress(Emitter *emitter, const Loop *loop, FxId counter, FxId *carried) {
    if (fx_lanes_is_walk(&emitter->lanes, loop->start)) {
        const FxSieve sieve = fx_sieve_find(emitter->module->arena, &emitter->lanes, loop->start);
        if (sieve.tests.count > 0)
            return emit_sifted(emitter, loop, &sieve, counter, carried);
    }
    emit_turn(emitter, loop, counter, carried);
    return unless_stopped(emitter, loop, counter_after(emitter->module, loop, counter), loop->to);
}

static uint32_t emit_loop(Emitter *emitter, uint32_t at) {
    FxModule *module = emitter->module;
    const FxFact *fact = &emitter->lanes.facts[at];
    Loop loop = {at, fact->middle, fact->end, .to = operand(emitter, at, 1).id};
    if (!is_constant(emitter, inst_at(emitter, at)->operands[2], 1))
        loop.step = fx_module_extended(module, GLSLstd450SMax, operand(emitter, at, 2).id,
                                       fx_module_word(module, 1));
    const uint32_t count = carry_count(&loop);
    FxId *phis = FX_NEW(module->arena, FxId, count);
    FxId *carried = FX_NEW(module->arena, FxId, count);
    for (uint32_t i = 0; i < count; i++)
        phis[i] = operand(emitter, at + 1 + i, 0).id;

    FxCycle cycle = fx_cycle_begin(module);
    const FxId counter = fx_cycle_phi(&cycle, FX_ID_WORD, operand(emitter, at, 0).id);
    carry(emitter, &loop, &cycle, phis);
    fx_cycle_while(&cycle, fx_module_binary(module, SpvOpSLessThan, counter, loop.to));
    for (uint32_t i = 0; i < count; i++)
        carried[i] = phis[i];
    fx_cycle_next(&cycle, emit_progress(emitter, &loop, counter, carried));
    end_cycle(&loop, &cycle, carried);
    for (uint32_t i = 0; i < count; i++)
        emitter->values[at + 1 + i].id = phis[i];

    /* Not the header's comparison, which a driver would take to be false here. */
    const FxId reached = fx_module_extended(module, GLSLstd450SMin, counter, loop.to);
    fx_spirv_check_loop(&emitter->interface,
                        fx_module_binary(module, SpvOpBitwiseXor, reached, loop.to));
    return loop.end + 1;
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

static void emit_range(Emitter *emitter, uint32_t at, uint32_t end) {
    while (at < end) {
        const FxInstKind kind = inst_at(emitter, at)->kind;
        if (kind == FX_INST_IF) {
            at = emit_if(emitter, at);
        } else if (kind == FX_INST_LOOP) {
            at = emit_loop(emitter, at);
        } else {
            emitter->values[at] = emit_plain(emitter, at);
            at++;
        }
    }
}

FxBytes fx_spirv_emit(FxArena *arena, const FxKernel *kernel) {
    FxModule module = fx_module_begin(arena);
    Emitter emitter = {kernel, fx_lanes_analyse(arena, kernel), .module = &module};
    emitter.values = FX_NEW(arena, FxSpirvValue, kernel->code.count);
    emitter.interface = fx_spirv_begin_main(&module, kernel);
    emitter.arithmetic = (FxSpirvArithmetic){.module = &module, .zero = emitter.interface.zero};
    emit_range(&emitter, 0, kernel->code.count);
    fx_spirv_end_main(&emitter.interface);
    fx_spirv_define_routines(&module, &emitter.arithmetic.routines);
    return fx_module_end(&module);
}
