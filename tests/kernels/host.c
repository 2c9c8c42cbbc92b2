/* The host's ops against the reference, and its transcendentals against libm in long double. */
#include "format/host_math.h"
#include "tests/kernels/edges.h"
#include "tests/kernels/reference.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    SAMPLES = 100000
};

static FxScalar evaluate(FxOp op, FxScalar a, FxScalar b) {
    return fx_op_evaluate(op, a, b, b);
}

static bool is_same(double a, double b) {
    return (isnan(a) && isnan(b)) || (a == b && !signbit(a) == !signbit(b));
}

static uint32_t edge(FxType type, uint32_t index) {
    const float *factors = edge_factors[index];
    if (type == FX_FLOAT)
        return bits_of(factors[0] * factors[1] * factors[2]);
    return type == FX_WORD ? edge_words[index] : index % 2;
}

static FxScalar widened(FxType type, uint32_t bits) {
    return type == FX_FLOAT ? fx_float(float_of(bits)) : fx_word(bits);
}

static void check_op(FxOp op, uint32_t a, uint32_t b) {
    const FxType type = fx_ops[op].operands[0];
    bool is_unsure = false;
    const uint32_t want = reference_op(op, a, b, 0, &is_unsure);
    const FxScalar got = evaluate(op, widened(type, a), widened(type, b));
    bool is_right = got.raw == fx_word(want).raw;
    if (fx_ops[op].result == FX_FLOAT)
        is_right =
            is_same(fabs(got.real) < FLT_MIN ? got.real * 0 : (float)got.real, float_of(want));
    if (!is_right)
        fail_msg("%s of 0x%08x and 0x%08x is not 0x%08x", fx_ops[op].name, a, b, want);
}

static void ops_round_to_a_kernels_results(void **state) {
    (void)state;
    for (FxOp op = 0; op < FX_OP_SELECT; op++) {
        const FxType type = fx_ops[op].operands[0];
        for (uint32_t i = 0; i < EDGE_COUNT * EDGE_COUNT; i++) {
            const uint32_t a = edge(type, i / EDGE_COUNT);
            const uint32_t b = edge(type, i % EDGE_COUNT);
            if (type != FX_FLOAT || (fpclassify(float_of(a)) != FP_SUBNORMAL &&
                                     fpclassify(float_of(b)) != FP_SUBNORMAL))
                check_op(op, a, b);
        }
    }
}

static void ops_keep_double_precision(void **state) {
    (void)state;
    const FxScalar none = {0};
    assert_true(evaluate(FX_OP_FADD, fx_float(1), fx_float(0x1p-52)).real == 1 + 0x1p-52);
    assert_true(evaluate(FX_OP_FMUL, fx_float(0x1p500), fx_float(0x1p500)).real == 0x1p1000);
    assert_true(evaluate(FX_OP_UTOF, fx_word(UINT32_MAX), none).real == 4294967295.0);
    assert_int_equal(evaluate(FX_OP_FTOS, fx_float(2147483646.9), none).word, 2147483646);
    assert_int_equal(evaluate(FX_OP_BITS, fx_float(0.1), none).word, 0x3dcccccd);
    assert_int_equal(evaluate(FX_OP_BITS, fx_float(1e300), none).word, 0);
    assert_true(fx_op_evaluate(FX_OP_SELECT, fx_word(1), fx_float(0.1), none).real == 0.1);
    assert_true(fx_op_evaluate(FX_OP_SELECT, fx_word(0), none, fx_float(0.2)).real == 0.2);
    assert_int_equal(evaluate(FX_OP_FDIV, none, none).raw, 0x7ff8000000000000);
    assert_int_equal(evaluate(FX_OP_FNEG, fx_float(NAN), none).raw, 0x7ff8000000000000);
}

static void values_enter_kernels_finite_and_canonical(void **state) {
    (void)state;
    static const struct {
        double real;
        uint32_t word;
    } cases[] = {
        {0.1, 0x3dcccccd},      {1e300, 0x7f7fffff}, {-INFINITY, 0xff7fffff},   {NAN, 0}, {-0.0, 0},
        {0x1p-100, 0x0d800000}, {-0x1p-101, 0},      {1 + 0x1p-24, 0x3f800000},
    };
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++)
        assert_int_equal(fx_scalar_to_device(FX_FLOAT, fx_float(cases[i].real)), cases[i].word);
    assert_int_equal(fx_scalar_to_device(FX_WORD, fx_word(0xff800001)), 0xff800001);
    assert_int_equal(fx_scalar_to_device(FX_BOOL, fx_word(1)), 1);
}

static long double libm(FxOp op, long double a, long double b) {
    switch (op) {
    case FX_OP_SIN:
        return sinl(a);
    case FX_OP_COS:
        return cosl(a);
    case FX_OP_EXP:
        return expl(a);
    case FX_OP_LOG:
        return logl(a);
    case FX_OP_ATAN2:
        return atan2l(a, b);
    default:
        return powl(a, b);
    }
}

static void check_function(FxOp op, double a, double b) {
    const long double exact = libm(op, a, b);
    const double want = (double)exact;
    const double got = evaluate(op, fx_float(a), fx_float(b)).real;
    if (is_same(got, want))
        return;
    /* Where long double is no wider than double, libm's own rounding is in the difference. */
    const double bound = fabs(want) < DBL_MIN || LDBL_MANT_DIG == DBL_MANT_DIG ? 1 : 0.51;
    const double ulp = nextafter(fabs(want), INFINITY) - fabs(want);
    if (exact == want && LDBL_MANT_DIG > DBL_MANT_DIG)
        fail_msg("%s(%a, %a) is %a, not exactly %a", fx_ops[op].name, a, b, got, want);
    if (!(fabsl(got - exact) / ulp <= bound))
        fail_msg("%s(%a, %a) is %a, not %a", fx_ops[op].name, a, b, got, want);
}

/* Of either sign, with an exponent from `low` up to `high`. */
static double random_double(uint64_t *random, int low, int high) {
    const double coarse = random_word(random) * 0x1p-32;
    const double mantissa = 1 + coarse + random_word(random) * 0x1p-64;
    const int exponent = low + (int)random_below(random, (size_t)(high - low));
    return ldexp(random_below(random, 2) ? mantissa : -mantissa, exponent);
}

static void functions_are_within_their_bounds(void **state) {
    (void)state;
    uint64_t random = 1;
    for (int i = 0; i < SAMPLES; i++) {
        const bool is_wide = i % 4 == 0;
        const double a = random_double(&random, is_wide ? -1074 : -6, is_wide ? 1023 : 10);
        const double b = random_double(&random, is_wide ? -1074 : -6, is_wide ? 1023 : 6);
        const double near_one = 1 + random_double(&random, -52, -1);
        for (FxOp op = FX_OP_SIN; op <= FX_OP_POW; op++)
            check_function(op, a, b);
        check_function(FX_OP_LOG, near_one, 0);
        check_function(FX_OP_SIN, i * M_PI, 0);
        check_function(FX_OP_ATAN2, a, a * near_one);
        check_function(FX_OP_POW, fabs(a), random_double(&random, -3, 10) / log(fabs(a)));
        check_function(FX_OP_POW, near_one, random_double(&random, 0, 10) / log(near_one));
    }
    /* No double is nearer than this to a multiple of pi/2. */
    check_function(FX_OP_COS, 0x1.6ac5b262ca1ffp849, 0);
}

static void special_values_behave_as_in_c(void **state) {
    (void)state;
    static const double sizes[] = {0,      0x1p-1074, DBL_MIN, 0.5,      1,   1.5,  2,
                                   3,      709.78,    710,     745,      746, 1074, 0x1p53 - 1,
                                   0x1p53, 0x1p80,    DBL_MAX, INFINITY, NAN};
    const size_t count = 2 * FX_COUNT_OF(sizes);
    for (FxOp op = FX_OP_SIN; op <= FX_OP_POW; op++)
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < count; j++)
                check_function(op, i % 2 ? -sizes[i / 2] : sizes[i / 2],
                               j % 2 ? -sizes[j / 2] : sizes[j / 2]);
}

static void whole_powers_are_exact(void **state) {
    (void)state;
    for (int base = -1000; base <= 1000; base++) {
        double power = base;
        for (int exponent = 1; exponent < 54 && fabs(power) < 0x1p53; exponent++) {
            assert_true(fx_host_pow(base, exponent) == power);
            assert_true(base == 0 || fx_host_pow(base, -exponent) == 1 / power);
            power *= base;
        }
    }
    assert_true(fx_host_pow(16, 0.25) == 2);
    assert_true(fx_host_pow(2, -1074) == 0x1p-1074);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ops_round_to_a_kernels_results),
        cmocka_unit_test(ops_keep_double_precision),
        cmocka_unit_test(values_enter_kernels_finite_and_canonical),
        cmocka_unit_test(functions_are_within_their_bounds),
        cmocka_unit_test(special_values_behave_as_in_c),
        cmocka_unit_test(whole_powers_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
