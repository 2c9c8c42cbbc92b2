/* Walks a kernel's instructions, turning its blocks into SPIR-V's structured control flow. */
#include "compiler/backend_spirv/arithmetic.h"
#include "compiler/backend_spirv/calls.h"
#include "compiler/backend_spirv/interface.h"
#include "compiler/backend_spirv/loop_construct.h"
#include "compiler/backend_spirv/spirv.h"
#include "compiler/backend_spirv/unroll.h"
#include "compiler/ir/kernel/sieve.h"

typedef struct {
    const FxKernel *kernel;
    FxLanes lanes;
    FxModule *module;
    FxSpirvInterface interface;
    FxSpirvArithmetic arithmetic;
    FxSpirvValue *values;
    FxSpirvFunctions functions;
    uint32_t loop_depth;
    bool has_inner_loop;
    bool is_flat; /* ifs run both arms, and select */
} Emitter;

typedef struct {
    uint32_t start; /* its instruction, which the carries follow */
    uint32_t body;  /* the first instruction after those */
    uint32_t end;
    FxId to, step; /* no step is 1 */
} Loop;

/* Up to 32 iterations of a loop, tested but not yet run. */
typedef struct {
    FxId passed; /* one bit per iteration */
    FxId after;  /* the counter of the iteration after them */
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

/* Emits an arm between its brackets, and gives the label of its last block. */
static FxId emit_arm(Emitter *emitter, uint32_t open, uint32_t close, FxId label, FxId after) {
    fx_module_label(emitter->module, label);
    emit_range(emitter, open + 1, close);
    FX_PUT(emitter->module, CODE, SpvOpBranch, after);
    return emitter->module->block;
}

static uint32_t emit_flat_if(Emitter *emitter, uint32_t at) {
    const FxFact *fact = &emitter->lanes.facts[at];
    const FxId condition = operand(emitter, at, 0).id;
    emit_range(emitter, at + 1, fact->middle);
    emit_range(emitter, fact->middle + 1, fact->end);
    for (at = fact->end + 1; is_kind(emitter, at, FX_INST_MERGE); at++) {
        const FxSpirvValue a = operand(emitter, at, 0);
        const FxSpirvValue b = operand(emitter, at, 1);
        const FxId type = fx_module_type(inst_at(emitter, at)->type);
        emitter->values[at] =
            (FxSpirvValue){fx_module_select(emitter->module, type, condition, a.id, b.id),
                           a.is_opaque && b.is_opaque};
    }
    return at;
}

/* This, the one above and emit_loop give the first instruction that they did not emit. */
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

/* `stopped` if the iteration just emitted ends the loop, and otherwise `going`. */
static FxId unless_stopped(Emitter *emitter, const Loop *loop, FxId going, FxId stopped) {
    if (fx_inst_is_constant(inst_at(emitter, inst_at(emitter, loop->end)->operands[0]), 0))
        return going;
    return fx_module_select(emitter->module, FX_ID_WORD, operand(emitter, loop->end, 0).id, stopped,
                            going);
}

static FxId is_running(FxModule *module, const Loop *loop, FxId counter) {
    return fx_module_binary(module, SpvOpSLessThan, counter, loop->to);
}

/* Not by the loop's own comparison, which a driver would take to be false after it. */
static void check_whole(Emitter *emitter, const Loop *loop, FxId counter) {
    FxModule *module = emitter->module;
    const FxId reached = fx_module_extended(module, GLSLstd450SMin, counter, loop->to);
    fx_spirv_check_loop(&emitter->interface,
                        fx_module_binary(module, SpvOpBitwiseXor, reached, loop->to));
}

/* A loop's state is its counter and then its carries, in the order of their instructions. A bool is
 * a word there: NVIDIA's compiler crashes on a phi of bools whose operands come to one value. */
static FxId state_type(const Emitter *emitter, uint32_t at) {
    return inst_at(emitter, at)->type == FX_FLOAT ? FX_ID_FLOAT : FX_ID_WORD;
}

static FxId operand_as_state(Emitter *emitter, uint32_t at, uint32_t which) {
    FxModule *module = emitter->module;
    const FxId value = operand(emitter, at, which).id;
    if (inst_at(emitter, at)->type != FX_BOOL)
        return value;
    const FxId one = fx_module_word(module, 1);
    return fx_module_select(module, FX_ID_WORD, value, one, fx_module_word(module, 0));
}

/* Gives the construct a phi for each. */
static void carry_state(Emitter *emitter, const Loop *loop, FxLoopConstruct *construct,
                        FxId *state) {
    for (uint32_t at = loop->start; at < loop->body; at++, state++)
        *state = fx_loop_construct_phi(construct, state_type(emitter, at), *state);
}

/* Makes it the value of the counter and the carries. */
static void take_state(Emitter *emitter, const Loop *loop, const FxId *state) {
    for (uint32_t at = loop->start; at < loop->body; at++, state++)
        emitter->values[at].id =
            inst_at(emitter, at)->type == FX_BOOL
                ? fx_module_immediate(emitter->module, SpvOpINotEqual, *state, 0)
                : *state;
}

/* Emits the body, and makes `state` the next. Unless the loop stops, it goes on from `resumed`. */
static void emit_iteration(Emitter *emitter, const Loop *loop, FxId counter, FxId resumed,
                           FxId *state) {
    emitter->values[loop->start].id = counter;
    emit_range(emitter, loop->body, loop->end);
    state[0] = unless_stopped(emitter, loop, resumed, loop->to);
    for (uint32_t at = loop->start + 1; at < loop->body; at++)
        state[at - loop->start] = operand_as_state(emitter, at, 1);
}

/* The iterations after the first of such a run, of which those past the end change nothing. */
static void emit_unrolled(Emitter *emitter, const Loop *loop, uint32_t copies, FxId *state) {
    FxModule *module = emitter->module;
    const uint32_t count = loop->body - loop->start;
    FxId *next = FX_NEW(module->arena, FxId, count);
    for (uint32_t copy = 1; copy < copies; copy++) {
        const FxId is_due = is_running(module, loop, state[0]);
        take_state(emitter, loop, state);
        emit_iteration(emitter, loop, state[0], counter_after(module, loop, state[0]), next);
        for (uint32_t i = 0; i < count; i++)
            state[i] = fx_module_select(module, state_type(emitter, loop->start + i), is_due,
                                        next[i], state[i]);
    }
}

static Stretch test_stretch(Emitter *emitter, const Loop *loop, const FxSieve *sieve, FxId first) {
    FxModule *module = emitter->module;
    const FxId none = fx_module_word(module, 0);
    FxLoopConstruct construct = fx_loop_construct_begin(module);
    const FxId counter = fx_loop_construct_phi(&construct, FX_ID_WORD, first);
    const FxId bit = fx_loop_construct_phi(&construct, FX_ID_WORD, fx_module_word(module, 1));
    const FxId passed = fx_loop_construct_phi(&construct, FX_ID_WORD, none);
    fx_loop_construct_while(&construct, is_running(module, loop, counter));
    emitter->values[loop->start].id = counter;
    emit_range(emitter, loop->body, sieve->gate);
    FxId mark = bit;
    for (uint32_t i = 0; i < sieve->tests.count; i++)
        mark = fx_module_select(module, FX_ID_WORD, emitter->values[sieve->tests.items[i]].id, mark,
                                none);
    FxId nexts[3];
    nexts[0] = counter_after(module, loop, counter);
    nexts[1] = fx_module_binary(module, SpvOpIAdd, bit, bit);
    nexts[2] = fx_module_binary(module, SpvOpBitwiseOr, passed, mark);
    const FxId has_room = fx_module_binary(module, SpvOpINotEqual, nexts[1], none);
    const FxId has_more = is_running(module, loop, nexts[0]);
    fx_loop_construct_end(&construct, fx_module_binary(module, SpvOpLogicalAnd, has_room, has_more),
                          nexts);
    return (Stretch){.passed = nexts[2], .after = nexts[0]};
}

/* Invocations that run in step all pay for an if that any of them takes. So each first tests a
 * stretch of iterations, and then they run together, each at the next iteration that it passed.
 * `state` has room for one more value. */
static void emit_sifted(Emitter *emitter, const Loop *loop, const FxSieve *sieve, FxId *state) {
    FxModule *module = emitter->module;
    const FxId zero = emitter->interface.zero;
    const FxId first = state[0];
    const Stretch stretch = test_stretch(emitter, loop, sieve, first);
    FxLoopConstruct construct = fx_loop_construct_begin(module);
    state[0] = stretch.after;
    carry_state(emitter, loop, &construct, state);
    const FxId left = fx_loop_construct_phi(&construct, FX_ID_WORD, stretch.passed);
    fx_loop_construct_while(&construct, fx_module_binary(module, SpvOpINotEqual, left, zero));
    take_state(emitter, loop, state);
    FxId offset =
        FX_DEFINE(module, CODE, SpvOpExtInst, FX_ID_WORD, FX_ID_GLSL, GLSLstd450FindILsb, left);
    if (loop->step)
        offset = fx_module_binary(module, SpvOpIMul, offset, loop->step);
    emit_iteration(emitter, loop, fx_module_binary(module, SpvOpIAdd, first, offset), state[0],
                   state);
    const FxId later = fx_module_binary(module, SpvOpBitwiseAnd, left,
                                        fx_module_immediate(module, SpvOpISub, left, 1));
    FxId *rest = &state[loop->body - loop->start];
    *rest = unless_stopped(emitter, loop, later, fx_module_word(module, 0));
    fx_loop_construct_end(&construct, fx_module_binary(module, SpvOpINotEqual, *rest, zero), state);
}

static uint32_t emit_loop(Emitter *emitter, uint32_t at) {
    FxModule *module = emitter->module;
    const FxFact *fact = &emitter->lanes.facts[at];
    Loop loop = {at, fact->middle, fact->end, .to = operand(emitter, at, 1).id};
    /* The 1 is hidden, since SwiftShader may never leave a loop whose range and step it knows. */
    if (!fx_inst_is_constant(inst_at(emitter, inst_at(emitter, at)->operands[2]), 1))
        loop.step =
            fx_module_extended(module, GLSLstd450SMax, operand(emitter, at, 2).id,
                               fx_module_immediate(module, SpvOpIAdd, emitter->interface.zero, 1));
    const FxSieve sieve = fx_lanes_is_walk(&emitter->lanes, at)
                              ? fx_sieve_find(module->arena, &emitter->lanes, at)
                              : (FxSieve){0};
    const uint32_t count = loop.body - at;
    FxId *state = FX_NEW(module->arena, FxId, count + 1);
    for (uint32_t i = 0; i < count; i++)
        state[i] = operand_as_state(emitter, at + i, 0);

    FxLoopConstruct construct = fx_loop_construct_begin(module);
    carry_state(emitter, &loop, &construct, state);
    fx_loop_construct_while(&construct, is_running(module, &loop, state[0]));
    take_state(emitter, &loop, state);
    emitter->has_inner_loop |= emitter->loop_depth > 0 || sieve.tests.count > 0;
    emitter->loop_depth++;
    const uint32_t copies = fx_spirv_unrolling(module->arena, &emitter->lanes, at);
    emitter->is_flat = copies > 1;
    if (sieve.tests.count > 0)
        emit_sifted(emitter, &loop, &sieve, state);
    else
        emit_iteration(emitter, &loop, state[0], counter_after(module, &loop, state[0]), state);
    emit_unrolled(emitter, &loop, copies, state);
    emitter->is_flat = false;
    emitter->loop_depth--;
    fx_loop_construct_end(&construct, is_running(module, &loop, state[0]), state);
    take_state(emitter, &loop, state);
    check_whole(emitter, &loop, state[0]);
    return loop.end + 1;
}

/* An inner loop that is cut short may leave the counter of its run before, which was whole. A
 * driver that has run out of iterations cuts all later loops too, so one more of two iterations
 * shows it. */
static void emit_loop_limit_check(Emitter *emitter) {
    FxModule *module = emitter->module;
    const FxId zero = emitter->interface.zero;
    const Loop loop = {.to = fx_module_immediate(module, SpvOpIAdd, zero, 2)};
    FxLoopConstruct construct = fx_loop_construct_begin(module);
    FxId counter = fx_loop_construct_phi(&construct, FX_ID_WORD, fx_module_word(module, 0));
    fx_loop_construct_while(&construct, is_running(module, &loop, counter));
    counter = counter_after(module, &loop, counter);
    fx_loop_construct_end(&construct, is_running(module, &loop, counter), &counter);
    check_whole(emitter, &loop, counter);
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
        from_word(emitter, inst->type,
                  fx_spirv_load(&emitter->interface, inst, index, emitter->loop_depth > 0));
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
    if (inst->kind == FX_INST_COUNT && inst_at(emitter, inst->operands[0])->type == FX_WORD) {
        fx_spirv_add_count(&emitter->interface, inst->number, first);
    } else if (inst->kind == FX_INST_COUNT) {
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
    case FX_INST_RESULT: /* after its loop, a carry stands for its last value */
        return operands[0];
    default:
        emit_effect(emitter, inst, operands);
        return (FxSpirvValue){0};
    }
}

static void emit_body(void *emitter, uint32_t first, uint32_t end) {
    emit_range(emitter, first, end);
}

static void emit_range(Emitter *emitter, uint32_t at, uint32_t end) {
    while (at < end) {
        const FxInstKind kind = inst_at(emitter, at)->kind;
        if (kind == FX_INST_IF) {
            at = (emitter->is_flat ? emit_flat_if : emit_if)(emitter, at);
        } else if (kind == FX_INST_LOOP) {
            at = emit_loop(emitter, at);
        } else if (kind == FX_INST_CALL) {
            at = fx_spirv_emit_call(&emitter->functions, at);
        } else {
            emitter->values[at] = emit_plain(emitter, at);
            at++;
        }
    }
}

FxBytes fx_spirv_emit(FxArena *arena, const FxKernel *whole) {
    const FxKernel inlined = fx_spirv_inline(arena, whole);
    const FxKernel *kernel = &inlined;
    FxModule module = fx_module_begin(arena);
    Emitter emitter = {kernel, fx_lanes_analyse(arena, kernel), .module = &module};
    emitter.values = FX_NEW(arena, FxSpirvValue, kernel->code.count);
    emitter.interface = fx_spirv_begin_main(&module, kernel);
    emitter.arithmetic = (FxSpirvArithmetic){.module = &module, .zero = emitter.interface.zero};
    emitter.functions = (FxSpirvFunctions){&emitter.lanes, &emitter.arithmetic, emitter.values,
                                           emit_body, .emitter = &emitter};
    emit_range(&emitter, fx_kernel_main(kernel), kernel->code.count);
    if (emitter.has_inner_loop)
        emit_loop_limit_check(&emitter);
    fx_spirv_end_main(&emitter.interface);
    fx_spirv_define_routines(&module, &emitter.arithmetic.routines);
    return fx_module_end(&module);
}
