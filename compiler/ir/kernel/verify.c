/* The rules of kernel.h, checked in three sweeps: each instruction alone, the brackets, and then
 * the operands, which may look forward. */
#include "compiler/ir/kernel/lanes.h"

/* A block is named by the if, else, loop or function that opens it, and the outermost by FX_NONE.
 */
typedef struct {
    uint32_t block; /* that holds the instruction; a loop's counter is inside the loop */
    uint32_t end;   /* of an opener: the instruction that closes its block */
    uint32_t outer; /* of an opener: the block around its own */
    uint32_t owner; /* the if, loop, function or call that it is a part of */
} Place;

typedef struct {
    const FxKernel *kernel;
    const FxInst *code;
    Place *places;
    FxArena *arena;
    FxError *error;
    uint32_t main; /* the first instruction of the main code */
    uint32_t at;
} Verifier;

static FxStatus require(const Verifier *verifier, bool holds, const char *complaint) {
    if (holds)
        return FX_OK;
    return FX_FAIL(verifier->error, FX_BAD_INPUT, "invalid kernel: %%%u (%s) %s", verifier->at,
                   fx_inst_name(&verifier->code[verifier->at]), complaint);
}

/* Whether a block is the first arm of an outermost if on a uniform. */
static bool is_uniform_arm(const Verifier *verifier, uint32_t block) {
    const FxInst *opener = &verifier->code[block];
    return opener->kind == FX_INST_IF && verifier->places[block].outer == FX_NONE &&
           opener->operands[0] < block &&
           verifier->code[opener->operands[0]].kind == FX_INST_UNIFORM;
}

static bool has_fitting_type(const FxInst *inst) {
    const bool is_value = inst->type == FX_BOOL || inst->type == FX_WORD || inst->type == FX_FLOAT;
    switch (inst->kind) {
    case FX_INST_OP:
        return is_value &&
               (fx_ops[inst->op].result == FX_ANY || fx_ops[inst->op].result == inst->type);
    case FX_INST_CONSTANT:
    case FX_INST_UNIFORM:
    case FX_INST_MERGE:
    case FX_INST_CARRY:
    case FX_INST_RESULT:
    case FX_INST_PARAMETER:
    case FX_INST_RETURNED:
        return is_value;
    case FX_INST_INDEX:
    case FX_INST_LOOP:
        return inst->type == FX_WORD;
    case FX_INST_LOAD:
        return inst->type == FX_WORD || inst->type == FX_FLOAT;
    case FX_INST_CANONICAL:
        return inst->type == FX_FLOAT;
    default:
        return inst->type == FX_VOID;
    }
}

static bool has_fitting_op(const FxInst *inst) {
    if (inst->kind == FX_INST_OP)
        return !(fx_ops[inst->op].flags & FX_HOST_ONLY);
    if (inst->kind == FX_INST_SCATTER)
        return inst->op == FX_OP_ADD || inst->op == FX_OP_SMIN || inst->op == FX_OP_SMAX ||
               inst->op == FX_OP_UMIN || inst->op == FX_OP_UMAX;
    return inst->op == 0;
}

static bool has_fitting_number(const FxKernel *kernel, const FxInst *inst) {
    switch (inst->kind) {
    case FX_INST_CONSTANT:
        if (inst->type == FX_FLOAT)
            return fx_canonical(inst->number) == inst->number;
        return inst->type == FX_WORD || inst->number <= 1;
    case FX_INST_UNIFORM:
        return inst->number < kernel->uniform_count;
    case FX_INST_INDEX:
        return inst->number < kernel->dimensions;
    case FX_INST_COUNT:
        return inst->number < FX_MAX_COUNTERS;
    case FX_INST_LOOP:
        return inst->number == 0 || inst->number == FX_LOOP_SHARED;
    case FX_INST_PARAMETER: {
        const uint32_t shape = inst->number & ~(uint32_t)FX_PARAMETER_ALIGNED;
        return shape <= FX_PARAMETER_UNIFORM ||
               (shape == FX_PARAMETER_CONSECUTIVE && inst->type == FX_WORD);
    }
    case FX_INST_CALL:
    case FX_INST_RETURNED:
        return inst->number < kernel->code.count;
    default:
        return fx_inst_touches_buffer(inst) ? inst->number < kernel->bindings.count
                                            : inst->number == 0;
    }
}

static bool has_fitting_column(const FxKernel *kernel, const FxInst *inst) {
    static const uint32_t needs[FX_INST_KIND_COUNT] = {
        [FX_INST_LOAD] = FX_READS, [FX_INST_STORE] = FX_WRITES, [FX_INST_SCATTER] = FX_SCATTERS};
    if (!fx_inst_touches_buffer(inst))
        return inst->column == 0;
    const FxBinding *binding = &kernel->bindings.items[inst->number];
    return inst->column < binding->columns && (binding->access & needs[inst->kind]);
}

static FxStatus check_fields(const Verifier *verifier) {
    const FxKernel *kernel = verifier->kernel;
    const FxInst *inst = &verifier->code[verifier->at];
    if ((uint32_t)inst->kind >= FX_INST_KIND_COUNT || (uint32_t)inst->op >= FX_OP_COUNT)
        return FX_FAIL(verifier->error, FX_BAD_INPUT, "invalid kernel: %%%u is unknown",
                       verifier->at);
    FX_TRY(require(verifier, has_fitting_op(inst), "has an op that it may not use"));
    FX_TRY(require(verifier, has_fitting_type(inst), "has the wrong type"));
    FX_TRY(require(verifier, has_fitting_number(kernel, inst), "has a number out of range"));
    FX_TRY(require(verifier, has_fitting_column(kernel, inst), "uses an undeclared column"));
    for (uint32_t i = 0; i < FX_COUNT_OF(inst->operands); i++) {
        if (i < fx_inst_arity(inst))
            FX_TRY(require(verifier, inst->operands[i] < kernel->code.count,
                           "has an operand that does not exist"));
        else
            FX_TRY(require(verifier, inst->operands[i] == 0, "has too many operands"));
    }
    return FX_OK;
}

/* Ends the open block, which `opener` must have begun. */
static FxStatus close_block(Verifier *verifier, uint32_t *open, FxInstKind opener) {
    Place *places = verifier->places;
    FX_TRY(require(verifier, *open != FX_NONE && verifier->code[*open].kind == opener,
                   "does not match the open block"));
    places[*open].end = verifier->at;
    places[verifier->at].owner = places[*open].owner;
    *open = places[*open].outer;
    return FX_OK;
}

static void open_block(Verifier *verifier, uint32_t *open) {
    verifier->places[verifier->at].outer = *open;
    *open = verifier->at;
}

/* Merges, carries, results, parameters and arguments come in a run straight after their `leader`.
 */
static FxStatus join_run(Verifier *verifier, FxInstKind leader, const char *complaint) {
    const uint32_t at = verifier->at;
    const FxInst *code = verifier->code;
    FX_TRY(require(verifier,
                   at > 0 && (code[at - 1].kind == leader || code[at - 1].kind == code[at].kind),
                   complaint));
    verifier->places[at].owner = verifier->places[at - 1].owner;
    return FX_OK;
}

static FxInstKind kind_at(const Verifier *verifier, uint32_t at) {
    return at < verifier->kernel->code.count ? verifier->code[at].kind : FX_INST_KIND_COUNT;
}

static FxStatus place_instruction(Verifier *verifier, uint32_t *open) {
    const uint32_t at = verifier->at;
    Place *place = &verifier->places[at];
    *place = (Place){.block = *open, .owner = at};
    switch (verifier->code[at].kind) {
    case FX_INST_IF:
    case FX_INST_LOOP:
        place->block = at;
        open_block(verifier, open);
        return FX_OK;
    case FX_INST_ELSE:
        FX_TRY(close_block(verifier, open, FX_INST_IF));
        open_block(verifier, open);
        return FX_OK;
    case FX_INST_END_IF:
        return close_block(verifier, open, FX_INST_ELSE);
    case FX_INST_END_LOOP:
        return close_block(verifier, open, FX_INST_LOOP);
    case FX_INST_MERGE:
        return join_run(verifier, FX_INST_END_IF, "is not straight after an end_if");
    case FX_INST_CARRY:
        return join_run(verifier, FX_INST_LOOP, "is not straight after a loop");
    case FX_INST_RESULT:
        return join_run(verifier, FX_INST_END_LOOP, "is not straight after an end_loop");
    case FX_INST_STORE:
        return require(verifier, *open == FX_NONE || is_uniform_arm(verifier, *open),
                       "is inside a block");
    case FX_INST_SCATTER:
        return require(verifier, at >= verifier->main, "is inside a function");
    case FX_INST_FUNCTION:
        open_block(verifier, open);
        return require(verifier, at == 0 || kind_at(verifier, at - 1) == FX_INST_END_FUNCTION,
                       "comes after other code");
    case FX_INST_PARAMETER:
        return join_run(verifier, FX_INST_FUNCTION, "is not straight after a function");
    case FX_INST_RETURN:
        return require(verifier,
                       kind_at(verifier, at + 1) == FX_INST_RETURN ||
                           kind_at(verifier, at + 1) == FX_INST_END_FUNCTION,
                       "is not at the end of a function");
    case FX_INST_END_FUNCTION:
        return close_block(verifier, open, FX_INST_FUNCTION);
    case FX_INST_ARGUMENT:
        return join_run(verifier, FX_INST_CALL, "is not straight after a call");
    case FX_INST_RETURNED:
        return join_run(verifier,
                        kind_at(verifier, at - 1) == FX_INST_CALL ? FX_INST_CALL : FX_INST_ARGUMENT,
                        "is not straight after a call");
    default:
        return FX_OK;
    }
}

/* Checks that an operand has `type` and is visible just before instruction `from`. */
static FxStatus check_use(const Verifier *verifier, uint32_t operand, FxType type, uint32_t from) {
    const uint32_t value = verifier->code[verifier->at].operands[operand];
    const uint32_t block = verifier->places[value].block;
    const bool is_visible =
        value < from && (block == FX_NONE || from <= verifier->places[block].end);
    FX_TRY(require(verifier, is_visible, "uses a value that it cannot see"));
    return require(verifier, verifier->code[value].type == type,
                   "has an operand of the wrong type");
}

static FxStatus check_result(const Verifier *verifier) {
    const FxInst *inst = &verifier->code[verifier->at];
    const uint32_t carry = inst->operands[0];
    const uint32_t loop = verifier->places[verifier->at].owner;
    FX_TRY(require(verifier,
                   verifier->code[carry].kind == FX_INST_CARRY &&
                       verifier->places[carry].owner == loop,
                   "does not name a carry of its loop"));
    return check_use(verifier, 0, inst->type, verifier->places[loop].end);
}

static FxStatus check_call(const Verifier *verifier) {
    const FxInst *code = verifier->code;
    const uint32_t function = code[verifier->at].number;
    const uint32_t end = verifier->places[function].end;
    FX_TRY(require(verifier, code[function].kind == FX_INST_FUNCTION && end < verifier->at,
                   "does not name an earlier function"));
    uint32_t at = verifier->at + 1;
    for (uint32_t parameter = function + 1; code[parameter].kind == FX_INST_PARAMETER; parameter++)
        FX_TRY(require(verifier, kind_at(verifier, at++) == FX_INST_ARGUMENT, "lacks an argument"));
    uint32_t given = end;
    while (code[given - 1].kind == FX_INST_RETURN)
        given--;
    for (; given < end; given++, at++)
        FX_TRY(require(verifier,
                       kind_at(verifier, at) == FX_INST_RETURNED && code[at].number == given &&
                           code[at].type == code[code[given].operands[0]].type,
                       "does not take what its function returns"));
    return require(verifier,
                   kind_at(verifier, at) != FX_INST_ARGUMENT &&
                       kind_at(verifier, at) != FX_INST_RETURNED,
                   "has more than its function takes or returns");
}

static const FxInst *parameter_of(const Verifier *verifier, uint32_t argument) {
    const uint32_t call = verifier->places[argument].owner;
    return &verifier->code[verifier->code[call].number + argument - call];
}

/* The type of an operand of an instruction that sees what comes before it. */
static FxType operand_type(const Verifier *verifier, const FxInst *inst, uint32_t operand) {
    switch (inst->kind) {
    case FX_INST_OP: {
        const FxType type = fx_ops[inst->op].operands[operand];
        return type == FX_ANY ? inst->type : type;
    }
    case FX_INST_CANONICAL:
        return FX_FLOAT;
    case FX_INST_STORE:
        return verifier->code[inst->operands[0]].type == FX_FLOAT ? FX_FLOAT : FX_WORD;
    case FX_INST_ARGUMENT:
        return parameter_of(verifier, verifier->at)->type;
    case FX_INST_RETURN: {
        const FxType type = verifier->code[inst->operands[0]].type;
        return type == FX_VOID ? FX_WORD : type;
    }
    case FX_INST_COUNT:
        return verifier->code[inst->operands[0]].type == FX_BOOL ? FX_BOOL : FX_WORD;
    case FX_INST_IF:
    case FX_INST_END_LOOP:
        return FX_BOOL;
    default:
        return FX_WORD;
    }
}

static FxStatus check_operands(const Verifier *verifier) {
    const FxInst *inst = &verifier->code[verifier->at];
    const Place *places = verifier->places;
    const uint32_t owner = places[verifier->at].owner;
    switch (inst->kind) {
    case FX_INST_MERGE:
        FX_TRY(check_use(verifier, 0, inst->type, places[owner].end));
        return check_use(verifier, 1, inst->type, places[places[owner].end].end);
    case FX_INST_CARRY:
        FX_TRY(check_use(verifier, 0, inst->type, owner));
        return check_use(verifier, 1, inst->type, places[owner].end);
    case FX_INST_RESULT:
        return check_result(verifier);
    case FX_INST_CALL:
        return check_call(verifier);
    default:
        for (uint32_t i = 0; i < fx_inst_arity(inst); i++)
            FX_TRY(check_use(verifier, i, operand_type(verifier, inst, i), verifier->at));
        return FX_OK;
    }
}

/* Elements run in any order, so all uses of a column are loads, or stores, or scatters of one op.
 */
static FxStatus check_columns(Verifier *verifier) {
    const FxKernel *kernel = verifier->kernel;
    const FxInst **first_uses[FX_MAX_BINDINGS];
    for (uint32_t i = 0; i < kernel->bindings.count; i++)
        first_uses[i] = FX_NEW(verifier->arena, const FxInst *, kernel->bindings.items[i].columns);
    for (verifier->at = 0; verifier->at < kernel->code.count; verifier->at++) {
        const FxInst *inst = &verifier->code[verifier->at];
        if (!fx_inst_touches_buffer(inst))
            continue;
        const FxInst **first = &first_uses[inst->number][inst->column];
        if (!*first)
            *first = inst;
        FX_TRY(require(verifier, (*first)->kind == inst->kind && (*first)->op == inst->op,
                       "races with another use of its column"));
    }
    return FX_OK;
}

static FxStatus check_shapes(Verifier *verifier) {
    const FxLanes lanes = fx_lanes_analyse(verifier->arena, verifier->kernel);
    for (verifier->at = 0; verifier->at < lanes.count; verifier->at++) {
        const FxInst *inst = &lanes.code[verifier->at];
        if (inst->kind == FX_INST_ARGUMENT)
            FX_TRY(require(verifier,
                           !(parameter_of(verifier, verifier->at)->number &
                             ~fx_lanes_as_parameter(&lanes, inst->operands[0])),
                           "is not known to be what its parameter asks"));
    }
    return FX_OK;
}

static FxStatus check_code(Verifier *verifier) {
    const uint32_t count = verifier->kernel->code.count;
    for (verifier->at = 0; verifier->at < count; verifier->at++)
        FX_TRY(check_fields(verifier));
    uint32_t open = FX_NONE;
    for (verifier->at = 0; verifier->at < count; verifier->at++)
        FX_TRY(place_instruction(verifier, &open));
    verifier->at = open;
    FX_TRY(require(verifier, open == FX_NONE, "is never closed"));
    for (verifier->at = 0; verifier->at < count; verifier->at++)
        FX_TRY(check_operands(verifier));
    if (verifier->main > 0)
        FX_TRY(check_shapes(verifier));
    return check_columns(verifier);
}

FxStatus fx_kernel_verify(const FxKernel *kernel, FxError *error) {
    if (kernel->dimensions < 1 || kernel->dimensions > 3)
        return FX_FAIL(error, FX_BAD_INPUT, "invalid kernel: %u dimensions", kernel->dimensions);
    if (kernel->bindings.count > FX_MAX_BINDINGS || kernel->uniform_count > FX_MAX_UNIFORMS)
        return FX_FAIL(error, FX_BAD_INPUT, "invalid kernel: too many bindings or uniforms");
    FxArena arena = {0};
    Verifier verifier = {.kernel = kernel,
                         .code = kernel->code.items,
                         .places = FX_NEW(&arena, Place, kernel->code.count),
                         .arena = &arena,
                         .error = error,
                         .main = fx_kernel_main(kernel)};
    const FxStatus status = check_code(&verifier);
    fx_arena_free(&arena);
    return status;
}
