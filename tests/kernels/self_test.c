/* The device self-test notices each way in which drivers are known to bend arithmetic. */
#include "compiler/ir/lower/lower.h"
#include "tests/kernels/reference.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The operands of an op, and those of the op that made its first operand. */
typedef struct {
    float a, b;
    uint32_t i, j;
    FxOp inner;
    float inner_a, inner_b;
} Operands;

static float toward_zero(double exact) {
    const float nearest = (float)exact;
    return fabs((double)nearest) > fabs(exact) ? nextafterf(nearest, 0) : nearest;
}

/* X(op, its faulty result, a check that must fail). `right` is the true result. */
#define FAULTS(X)                                                                                  \
    X(FADD, o.inner == FX_OP_FMUL ? bits_of(fmaf(o.inner_a, o.inner_b, o.b)) : right, "fusion")    \
    X(FSUB, o.inner == FX_OP_FADD ? bits_of(o.inner_a + (o.inner_b - o.b)) : right, "of sums")     \
    X(FMUL, o.inner == FX_OP_FMUL ? bits_of(o.inner_a * (o.inner_b * o.b)) : right, "of products") \
    X(FADD, bits_of(toward_zero((double)o.a + o.b)), "addition")                                   \
    X(FMUL, bits_of(toward_zero((double)o.a *o.b)), "multiplication")                              \
    X(STOF, bits_of(toward_zero((int32_t)o.i)), "from signed")                                     \
    X(UTOF, bits_of((float)(o.i >> 1) * 2 + (float)(o.i & 1)), "from unsigned")                    \
    X(FDIV, bits_of(o.a *(1 / o.b)), "division by a constant")                                     \
    X(FSQRT, o.a > 0 ? bits_of(o.a * (1 / sqrtf(o.a))) : right, "roots")                           \
    X(FMUL, bits_of(o.a *o.b), "subnormal products")                                               \
    X(FSUB, bits_of(o.a - o.b), "subnormal differences")                                           \
    X(FNEG, bits_of(0 - o.a), "signed zeros")                                                      \
    X(FADD, o.j == 0 ? o.i : right, "signed zeros")                                                \
    X(FMUL, o.j == 0 ? 0 : right, "signed zeros")                                                  \
    X(FMUL, o.b == 0 ? (o.i ^ o.j) & 0x80000000U : right, "with NaN")                              \
    X(FNE, islessgreater(o.a, o.b) != 0, "with NaN")                                               \
    X(FLE, !(o.a > o.b), "with NaN")                                                               \
    X(FMAX, bits_of(fmaxf(o.a, o.b)), "with NaN")                                                  \
    X(FTOS, o.a >= 0x1p31F ? 0x80000000U : right, "to integers")                                   \
    X(FTOU, isnan(o.a) ? UINT32_MAX : right, "of NaN and infinity")                                \
    X(UDIV, o.j == 0 ? UINT32_MAX : right, "integer division")                                     \
    X(SREM, (int32_t)right < 0 ? right + o.j : right, "integer division")                          \
    X(SHL, o.j > 31 ? 0 : right, "shifts")

static const struct {
    FxOp op;
    const char *text, *check;
} faults[] = {
#define X(OP, result, check) {FX_OP_##OP, #result, check},
    FAULTS(X)
#undef X
};

static uint32_t faulty_result(uint32_t fault, Operands o, uint32_t right) {
#define X(OP, result, check) (result),
    const uint32_t results[] = {FAULTS(X)};
#undef X
    return results[fault];
}

static uint32_t run_op(const FxKernel *kernel, const FxInst *inst, const uint32_t *values,
                       uint32_t fault) {
    const FxInst *inner = &kernel->code.items[inst->operands[0]];
    const uint32_t a = values[inst->operands[0]];
    const uint32_t b = values[inst->operands[1]];
    bool is_unsure = false;
    const uint32_t right = reference_op(inst->op, a, b, values[inst->operands[2]], &is_unsure);
    if (fault == FX_NONE || inst->op != faults[fault].op)
        return right;
    const Operands operands = {float_of(a),
                               float_of(b),
                               a,
                               b,
                               inner->kind == FX_INST_OP ? inner->op : FX_OP_COUNT,
                               float_of(values[inner->operands[0]]),
                               float_of(values[inner->operands[1]])};
    return faulty_result(fault, operands, right);
}

/* Whether a check whose name contains `check` fails on a device with a fault. */
static bool is_noticed(FxArena *arena, const FxProgram *program, uint32_t fault,
                       const char *check) {
    const FxSelfTest *test = &program->plan.self_test;
    const FxKernel *kernel = &program->kernels.items[test->kernel];
    const uint32_t *operands = test->operands.data;
    const uint32_t *answers = test->answers.data;
    uint32_t *values = FX_NEW(arena, uint32_t, kernel->code.count);
    for (uint32_t row = 0; row < test->length; row++) {
        /* Arithmetic comes before the first block. tests/vulkan/refusal.sh has the rest. */
        for (uint32_t at = 0; kernel->code.items[at].kind != FX_INST_IF; at++) {
            const FxInst *inst = &kernel->code.items[at];
            const uint32_t place = inst->column * test->length + row;
            if (inst->kind == FX_INST_OP)
                values[at] = run_op(kernel, inst, values, fault);
            else if (inst->kind == FX_INST_LOAD)
                values[at] = operands[place];
            else if (inst->kind != FX_INST_STORE)
                values[at] = inst->kind == FX_INST_INDEX ? row : inst->number;
            else if (values[inst->operands[0]] != answers[place] &&
                     strstr(test->names.items[inst->column], check))
                return true;
        }
    }
    return false;
}

static void each_fault_fails_its_check(void **state) {
    (void)state;
    FxArena arena = {0};
    FxProgram program = {0};
    fx_program_add_self_test(&arena, &program);
    assert_false(is_noticed(&arena, &program, FX_NONE, ""));
    for (uint32_t fault = 0; fault < FX_COUNT_OF(faults); fault++)
        if (!is_noticed(&arena, &program, fault, faults[fault].check))
            fail_msg("%s as %s passes", fx_ops[faults[fault].op].name, faults[fault].text);
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_fault_fails_its_check)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
