#include "tests/kernels/reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Rounding the double result of an op on floats gives the correctly rounded float. */
static uint32_t rounded(double exact, bool *is_unsure) {
    if (!(fabs(exact) < FLT_MIN))
        return bits_of((float)exact);
    *is_unsure |= fabs(exact) >= FLT_MIN * (1 - 0x1p-24);
    return bits_of(signbit(exact) ? -0.0F : 0.0F);
}

static uint32_t stored(uint32_t bits) {
    const float real = float_of(bits);
    return isfinite(real) && fabsf(real) >= 0x1p-100F ? bits : 0;
}

static uint32_t truncated(double real, double low, double high) {
    return isnan(real) ? 0 : (uint32_t)(int64_t)fmin(fmax(trunc(real), low), high);
}

static uint32_t float_op(FxOp op, double a, double b, bool *is_unsure) {
    switch (op) {
    case FX_OP_FADD:
        return rounded(a + b, is_unsure);
    case FX_OP_FSUB:
        return rounded(a - b, is_unsure);
    case FX_OP_FMUL:
        return rounded(a * b, is_unsure);
    case FX_OP_FDIV:
        return rounded(a / b, is_unsure);
    case FX_OP_FSQRT:
        return rounded(sqrt(a), is_unsure);
    case FX_OP_FNEG:
        return rounded(-a, is_unsure);
    case FX_OP_FABS:
        return rounded(fabs(a), is_unsure);
    case FX_OP_FFLOOR:
        return rounded(floor(a), is_unsure);
    case FX_OP_FMIN:
        return rounded(isless(a, b) ? a : b, is_unsure);
    case FX_OP_FMAX:
        return rounded(isgreater(a, b) ? a : b, is_unsure);
    case FX_OP_FEQ:
        return a == b;
    case FX_OP_FNE:
        return !(a == b);
    case FX_OP_FLT:
        return a < b;
    case FX_OP_FLE:
        return a <= b;
    case FX_OP_FTOS:
        return truncated(a, -0x1p31, 0x1p31 - 1);
    case FX_OP_FTOU:
        return truncated(a, 0, 0x1p32 - 1);
    case FX_OP_BITS:
        return stored(bits_of((float)a));
    default:
        abort();
    }
}

static uint32_t division(FxOp op, uint32_t a, uint32_t b) {
    if (b == 0)
        return 0;
    if (op == FX_OP_UDIV || op == FX_OP_UREM)
        return op == FX_OP_UDIV ? a / b : a % b;
    if (b == UINT32_MAX)
        return op == FX_OP_SDIV ? -a : 0;
    const div_t both = div((int32_t)a, (int32_t)b);
    return (uint32_t)(op == FX_OP_SDIV ? both.quot : both.rem);
}

uint32_t reference_op(FxOp op, uint32_t a, uint32_t b, uint32_t c, bool *is_unsure) {
    const int32_t i = (int32_t)a;
    const int32_t j = (int32_t)b;
    switch (op) {
    case FX_OP_STOF:
        return bits_of((float)i);
    case FX_OP_UTOF:
        return bits_of((float)a);
    case FX_OP_FROM_BITS:
        return stored(a);
    case FX_OP_ADD:
        return a + b;
    case FX_OP_SUB:
        return a - b;
    case FX_OP_MUL:
        return a * b;
    case FX_OP_SDIV:
    case FX_OP_UDIV:
    case FX_OP_SREM:
    case FX_OP_UREM:
        return division(op, a, b);
    case FX_OP_AND:
        return a & b;
    case FX_OP_OR:
        return a | b;
    case FX_OP_XOR:
        return a ^ b;
    case FX_OP_SHL:
        return a << (b & 31);
    case FX_OP_SHR:
        return a >> (b & 31);
    case FX_OP_SAR:
        return i < 0 ? ~(~a >> (b & 31)) : a >> (b & 31);
    case FX_OP_SMIN:
        return i <= j ? a : b;
    case FX_OP_SMAX:
        return i <= j ? b : a;
    case FX_OP_UMIN:
        return a <= b ? a : b;
    case FX_OP_UMAX:
        return a <= b ? b : a;
    case FX_OP_EQ:
        return a == b;
    case FX_OP_NE:
        return a != b;
    case FX_OP_SLT:
        return i < j;
    case FX_OP_SLE:
        return i <= j;
    case FX_OP_ULT:
        return a < b;
    case FX_OP_ULE:
        return a <= b;
    case FX_OP_BOTH:
        return a && b;
    case FX_OP_EITHER:
        return a || b;
    case FX_OP_DIFFER:
        return !a != !b;
    case FX_OP_NOT:
        return !a;
    case FX_OP_SELECT:
        return a ? b : c;
    default:
        return float_op(op, float_of(a), float_of(b), is_unsure);
    }
}

typedef struct {
    const FxInst *code;
    uint32_t count;
    Job *job;
    uint32_t *values;
    uint32_t *pending; /* what each carry is about to take */
    uint32_t index[3], place;
    bool is_unsure;
} Element;

static uint32_t operand(const Element *element, uint32_t at, uint32_t which) {
    return element->values[element->code[at].operands[which]];
}

static bool is_kind(const Element *element, uint32_t at, FxInstKind kind) {
    return at < element->count && element->code[at].kind == kind;
}

/* The else, end_if or end_loop that closes the block opened at `at`. */
static uint32_t block_end(const Element *element, uint32_t at) {
    for (int depth = 0;;) {
        const FxInstKind kind = element->code[++at].kind;
        if (kind == FX_INST_IF || kind == FX_INST_LOOP)
            depth++;
        else if (depth == 0 &&
                 (kind == FX_INST_ELSE || kind == FX_INST_END_IF || kind == FX_INST_END_LOOP))
            return at;
        else if (kind == FX_INST_END_IF || kind == FX_INST_END_LOOP)
            depth--;
    }
}

static void run_range(Element *element, uint32_t at, uint32_t end);

/* These three give the last instruction that they have dealt with. */
static uint32_t run_if(Element *element, uint32_t at) {
    const uint32_t middle = block_end(element, at);
    uint32_t end = block_end(element, middle);
    const bool is_taken = operand(element, at, 0);
    run_range(element, (is_taken ? at : middle) + 1, is_taken ? middle : end);
    while (is_kind(element, end + 1, FX_INST_MERGE)) {
        end++;
        element->values[end] = operand(element, end, is_taken ? 0 : 1);
    }
    return end;
}

static uint32_t run_loop(Element *element, uint32_t at) {
    const uint32_t end = block_end(element, at);
    const int64_t to = (int32_t)operand(element, at, 1);
    const int64_t step = (int32_t)operand(element, at, 2);
    uint32_t body = at + 1;
    for (; is_kind(element, body, FX_INST_CARRY); body++)
        element->values[body] = operand(element, body, 0);
    for (int64_t i = (int32_t)operand(element, at, 0); i < to; i += step < 1 ? 1 : step) {
        element->values[at] = (uint32_t)i;
        run_range(element, body, end);
        const bool stops = operand(element, end, 0);
        for (uint32_t carry = at + 1; carry < body; carry++)
            element->pending[carry] = operand(element, carry, 1);
        for (uint32_t carry = at + 1; carry < body; carry++)
            element->values[carry] = element->pending[carry];
        if (stops)
            break;
    }
    return end;
}

static uint32_t run_call(Element *element, uint32_t at) {
    uint32_t body = element->code[at].number + 1;
    while (is_kind(element, at + 1, FX_INST_ARGUMENT))
        element->values[body++] = operand(element, ++at, 0);
    uint32_t end = body;
    while (!is_kind(element, end, FX_INST_RETURN) && !is_kind(element, end, FX_INST_END_FUNCTION))
        end++;
    run_range(element, body, end);
    while (is_kind(element, at + 1, FX_INST_RETURNED))
        element->values[++at] = operand(element, end++, 0);
    return at;
}

/* Null if the index is outside. */
static uint32_t *cell(const Element *element, const FxInst *inst, uint32_t index) {
    const Table *table = &element->job->tables[inst->number];
    return index < table->length ? table_column(table, inst->column) + index : NULL;
}

static uint32_t run_simple(Element *element, uint32_t at) {
    const FxInst *inst = &element->code[at];
    const uint32_t a = operand(element, at, 0);
    const uint32_t b = operand(element, at, 1);
    uint32_t *word = NULL;
    switch (inst->kind) {
    case FX_INST_OP:
        return reference_op(inst->op, a, b, operand(element, at, 2), &element->is_unsure);
    case FX_INST_CONSTANT:
        return inst->number;
    case FX_INST_UNIFORM:
        return element->job->uniforms[inst->number];
    case FX_INST_INDEX:
        return element->index[inst->number];
    case FX_INST_LOAD:
        word = cell(element, inst, a);
        return word ? *word : 0;
    case FX_INST_CANONICAL:
        element->job->counters[FX_COUNTER_NON_FINITE] += isfinite(float_of(a)) ? 0 : 1;
        return stored(a);
    case FX_INST_STORE:
        table_column(&element->job->tables[inst->number], inst->column)[element->place] = a;
        return 0;
    case FX_INST_SCATTER:
        word = cell(element, inst, a);
        if (word)
            *word = reference_op(inst->op, *word, b, 0, &element->is_unsure);
        return 0;
    case FX_INST_COUNT:
        element->job->counters[inst->number] += a;
        return 0;
    case FX_INST_RESULT:
        return a;
    default:
        abort();
    }
}

static void run_range(Element *element, uint32_t at, uint32_t end) {
    for (; at < end; at++) {
        if (element->code[at].kind == FX_INST_IF)
            at = run_if(element, at);
        else if (element->code[at].kind == FX_INST_LOOP)
            at = run_loop(element, at);
        else if (element->code[at].kind == FX_INST_CALL)
            at = run_call(element, at);
        else
            element->values[at] = run_simple(element, at);
    }
}

bool reference_run(const FxKernel *kernel, Job *job) {
    FxArena arena = {0};
    Element element = {.code = kernel->code.items,
                       .count = kernel->code.count,
                       .job = job,
                       .values = FX_NEW(&arena, uint32_t, kernel->code.count),
                       .pending = FX_NEW(&arena, uint32_t, kernel->code.count)};
    const uint32_t *extent = job->extent;
    const uint32_t main_code = fx_kernel_main(kernel);
    for (; element.place < extent[0] * extent[1] * extent[2]; element.place++) {
        element.index[0] = element.place % extent[0];
        element.index[1] = element.place / extent[0] % extent[1];
        element.index[2] = element.place / extent[0] / extent[1];
        run_range(&element, main_code, element.count);
    }
    fx_arena_free(&arena);
    return !element.is_unsure;
}
