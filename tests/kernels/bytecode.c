/* The host bytecode against plain C, and its checker against bad code. */
#include "format/bytecode.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

enum {
    REGISTERS = 8
};

#define CODE(array) ((FxBytecode){(array), FX_COUNT_OF(array), FX_COUNT_OF(array)})

static FxStatus run(FxBytecode code, FxScalar *registers, FxError *error) {
    static const uint32_t words[] = {7, 0x3fc00000, 0x7fc00000};
    const FxBytes asset = {words, sizeof words};
    assert_int_equal(fx_bytecode_check(&code, REGISTERS, 1, error), FX_OK);
    return fx_bytecode_run(&code, registers, &asset, error);
}

static FxHostInstruction summing_loop[] = {
    {FX_OP_SLT, 4, 0, 1, 0},
    {FX_HOST_JUMP_UNLESS, 4, 4, 0, 0},
    {FX_OP_ADD, 3, 3, 0, 0},
    {FX_HOST_NEXT, 2, 0, 1, 2},
};

static void loops_count_without_wrapping(void **state) {
    (void)state;
    static const int32_t cases[][3] = {
        {0, 10, 1},
        {-5, 6, 3},
        {4, 4, 1},
        {9, 2, 1},
        {0, 5, 0},
        {0, 5, -7},
        {INT32_MAX - 5, INT32_MAX, 4},
        {INT32_MIN, INT32_MAX, INT32_MAX},
    };
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        FxScalar registers[REGISTERS] = {0};
        for (int j = 0; j < 3; j++)
            registers[j] = fx_word((uint32_t)cases[i][j]);
        uint32_t sum = 0;
        for (int64_t at = cases[i][0]; at < cases[i][1]; at += cases[i][2] < 1 ? 1 : cases[i][2])
            sum += (uint32_t)at;
        FxError error;
        assert_int_equal(run(CODE(summing_loop), registers, &error), FX_OK);
        assert_int_equal(registers[3].word, sum);
    }
}

static void an_endless_loop_is_an_error(void **state) {
    (void)state;
    FxHostInstruction code[] = {{FX_HOST_MOVE, 0, 2, 0, 0}, {FX_HOST_NEXT, 0, 0, 1, 2}};
    FxScalar registers[REGISTERS] = {fx_word(0), fx_word(2)};
    FxError error;
    assert_int_equal(run(CODE(code), registers, &error), FX_BAD_INPUT);
    assert_non_null(strstr(error.message, "50000000 iterations"));
}

static void branches_take_one_arm(void **state) {
    (void)state;
    FxHostInstruction code[] = {
        {FX_HOST_JUMP_UNLESS, 3, 0, 0, 0},
        {FX_OP_FDIV, 3, 1, 2, 0},
        {FX_HOST_JUMP, 4, 0, 0, 0},
        {FX_HOST_MOVE, 3, 2, 0, 0},
    };
    for (uint32_t condition = 0; condition < 2; condition++) {
        FxScalar registers[REGISTERS] = {fx_word(condition), fx_float(1), fx_float(3)};
        FxError error;
        assert_int_equal(run(CODE(code), registers, &error), FX_OK);
        assert_true(registers[3].real == (condition ? 1.0 / 3 : 3));
    }
}

static void tables_and_assets_give_zero_outside(void **state) {
    (void)state;
    static const struct {
        uint32_t index;
        double entry;
        uint32_t word;
        double real;
    } cases[] = {
        {0, 0.25, 7, 0}, {1, 0.75, 0x3fc00000, 1.5}, {2, 0, 0x7fc00000, 0},
        {3, 0, 0, 0},    {UINT32_MAX, 0, 0, 0},
    };
    FxHostInstruction code[] = {
        {FX_HOST_TABLE, 1, 0, 5, 2},
        {FX_HOST_ASSET, 2, 0, 0, 0},
        {FX_HOST_ASSET, 3, 0, 0, 1},
    };
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        FxScalar registers[REGISTERS] = {fx_word(cases[i].index), [4] = fx_float(9), fx_float(0.25),
                                         fx_float(0.75), fx_float(9)};
        FxError error;
        assert_int_equal(run(CODE(code), registers, &error), FX_OK);
        assert_true(registers[1].real == cases[i].entry);
        assert_int_equal(registers[2].word, cases[i].word);
        assert_true(registers[3].real == cases[i].real);
    }
}

static void bad_code_is_refused(void **state) {
    (void)state;
    static const struct {
        FxHostInstruction inst;
        const char *reason;
    } cases[] = {
        {{FX_OP_COUNT, 0, 0, 0, 0}, "unknown code"},
        {{FX_HOST_ASSET + 1, 0, 0, 0, 0}, "unknown code"},
        {{FX_OP_ADD, REGISTERS, 0, 0, 0}, "register"},
        {{FX_OP_ADD, 0, REGISTERS, 0, 0}, "register"},
        {{FX_OP_ADD, 0, 0, REGISTERS, 0}, "register"},
        {{FX_OP_NOT, 0, 0, 0, REGISTERS}, "register"},
        {{FX_OP_SELECT, 0, 0, 0, REGISTERS}, "register"},
        {{FX_HOST_MOVE, 0, REGISTERS, 0, 0}, "register"},
        {{FX_HOST_JUMP, 1, 0, 0, 0}, "jumps"},
        {{FX_HOST_JUMP, 3, 0, 0, 0}, "jumps"},
        {{FX_HOST_JUMP_UNLESS, 0, 0, 0, 0}, "jumps"},
        {{FX_HOST_JUMP_UNLESS, 2, REGISTERS, 0, 0}, "register"},
        {{FX_HOST_NEXT, 2, 0, 0, 0}, "jumps"},
        {{FX_HOST_NEXT, 0, 0, 0, REGISTERS}, "register"},
        {{FX_HOST_TABLE, 0, 0, 4, 5}, "register"},
        {{FX_HOST_TABLE, 0, 0, 2, UINT32_MAX}, "register"},
        {{FX_HOST_ASSET, 0, 0, 1, 0}, "asset"},
        {{FX_HOST_ASSET, REGISTERS, 0, 0, 0}, "register"},
    };
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        FxHostInstruction code[] = {{.code = FX_HOST_MOVE}, cases[i].inst};
        FxError error;
        assert_int_equal(fx_bytecode_check(&CODE(code), REGISTERS, 1, &error), FX_BAD_INPUT);
        assert_non_null(strstr(error.message, "instruction 1"));
        assert_non_null(strstr(error.message, cases[i].reason));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_count_without_wrapping),
        cmocka_unit_test(an_endless_loop_is_an_error),
        cmocka_unit_test(branches_take_one_arm),
        cmocka_unit_test(tables_and_assets_give_zero_outside),
        cmocka_unit_test(bad_code_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
