/* The kernel verifier and printer, on one sound kernel and on that kernel with one fault at a time.
 */
#include "tests/kernels/generate.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const FxInst sound[] = {
    [0] = {FX_INST_INDEX, .type = FX_WORD},
    [1] = {FX_INST_UNIFORM, .type = FX_BOOL},
    [2] = {FX_INST_CONSTANT, FX_FLOAT, .number = 0x3fc00000},
    [3] = {FX_INST_IF, .operands = {1}},
    [4] = {FX_INST_LOAD, FX_FLOAT, .operands = {0}},
    [5] = {.kind = FX_INST_ELSE},
    [6] = {FX_INST_OP, FX_FLOAT, FX_OP_FNEG, .operands = {2}},
    [7] = {.kind = FX_INST_END_IF},
    [8] = {FX_INST_MERGE, FX_FLOAT, .operands = {4, 6}},
    [9] = {FX_INST_LOOP, FX_WORD, .operands = {0, 0, 0}, .number = FX_LOOP_SHARED},
    [10] = {FX_INST_CARRY, FX_FLOAT, .operands = {8, 11}},
    [11] = {FX_INST_OP, FX_FLOAT, FX_OP_FADD, .operands = {10, 2}},
    [12] = {FX_INST_SCATTER, .op = FX_OP_UMAX, .operands = {9, 0}, .number = 1, .column = 1},
    [13] = {FX_INST_END_LOOP, .operands = {1}},
    [14] = {FX_INST_RESULT, FX_FLOAT, .operands = {10}},
    [15] = {FX_INST_CANONICAL, FX_FLOAT, .operands = {14}},
    [16] = {FX_INST_STORE, .operands = {15}, .number = 1},
    [17] = {FX_INST_COUNT, .operands = {1}, .number = 3},
};

static const struct {
    uint32_t at;
    FxInst inst;
    const char *complaint;
} faults[] = {
    {0, {.kind = FX_INST_KIND_COUNT}, "%0 is unknown"},
    {0, {FX_INST_INDEX, FX_WORD, .number = 1}, "%0 (index) has a number out"},
    {0, {FX_INST_INDEX, FX_WORD, .column = 1}, "undeclared column"},
    {1, {FX_INST_UNIFORM, FX_BOOL, .number = 1}, "number out"},
    {1, {FX_INST_CONSTANT, FX_BOOL, .number = 2}, "number out"},
    {2, {FX_INST_CONSTANT, FX_FLOAT, .number = 0x80000000}, "number out"},
    {3, {FX_INST_IF, .operands = {0}}, "%3 (if) has an operand of the wrong type"},
    {4, {FX_INST_LOAD, .type = FX_BOOL}, "has the wrong type"},
    {4, {FX_INST_LOAD, FX_FLOAT, .column = 1}, "undeclared column"},
    {4, {FX_INST_LOAD, FX_FLOAT, .number = 1}, "undeclared column"},
    {4, {FX_INST_LOAD, FX_FLOAT, .number = 2}, "number out"},
    {5, {FX_INST_COUNT, .operands = {1}}, "%7 (end_if) does not match"},
    {6, {FX_INST_OP, FX_FLOAT, FX_OP_FNEG, .operands = {4}}, "%6 (fneg) uses a value that"},
    {6, {FX_INST_OP, FX_FLOAT, FX_OP_FNEG, .operands = {6}}, "cannot see"},
    {6, {FX_INST_OP, FX_FLOAT, FX_OP_FNEG, .operands = {2, 2}}, "too many operands"},
    {6, {FX_INST_OP, FX_FLOAT, FX_OP_FNEG, .operands = {18}}, "does not exist"},
    {6, {FX_INST_STORE, .number = 1}, "inside a block"},
    {6, {FX_INST_OP, FX_FLOAT, FX_OP_SIN, .operands = {2}}, "may not use"},
    {6, {FX_INST_OP, FX_WORD, FX_OP_FNEG, .operands = {2}}, "has the wrong type"},
    {6, {FX_INST_OP, FX_FLOAT, FX_OP_SELECT, .operands = {1, 2, 0}}, "operand of the wrong"},
    {8, {FX_INST_MERGE, FX_FLOAT, .operands = {6, 6}}, "cannot see"},
    {8, {FX_INST_MERGE, FX_FLOAT, .operands = {4, 4}}, "cannot see"},
    {8, {FX_INST_MERGE, FX_FLOAT, .operands = {4, 0}}, "operand of the wrong"},
    {9, {FX_INST_LOOP, FX_WORD, .operands = {0, 9, 0}}, "cannot see"},
    {9, {FX_INST_LOOP, FX_WORD, .number = 2}, "number out"},
    {10, {FX_INST_CARRY, FX_FLOAT, .operands = {10, 11}}, "cannot see"},
    {10, {FX_INST_CARRY, FX_FLOAT, .operands = {8, 14}}, "cannot see"},
    {10, {FX_INST_CARRY, FX_FLOAT, .operands = {8, 9}}, "operand of the wrong"},
    {11, {FX_INST_MERGE, FX_FLOAT, .operands = {2, 2}}, "not straight after an end_if"},
    {12, {FX_INST_CARRY, FX_FLOAT, .operands = {2, 2}}, "not straight after a loop"},
    {12, {FX_INST_STORE, .number = 1}, "inside a block"},
    {12, {FX_INST_SCATTER, .op = FX_OP_MUL, .number = 1, .column = 1}, "may not use"},
    {12, {FX_INST_SCATTER, .op = FX_OP_ADD, .number = 1}, "%16 (store) races"},
    {14, {FX_INST_RESULT, FX_FLOAT, .operands = {11}}, "does not name a carry"},
    {15, {FX_INST_CANONICAL, FX_FLOAT, .operands = {10}}, "cannot see"},
    {16, {FX_INST_STORE, .operands = {9}, .number = 1}, "cannot see"},
    {16, {FX_INST_STORE, .operands = {1}, .number = 1}, "operand of the wrong"},
    {17, {FX_INST_RESULT, FX_FLOAT, .operands = {10}}, "not straight after an end_loop"},
    {17, {FX_INST_SCATTER, .op = FX_OP_ADD, .number = 1, .column = 1}, "races"},
    {17, {FX_INST_COUNT, .operands = {1}, .number = FX_MAX_COUNTERS}, "number out"},
    {17, {FX_INST_IF, .operands = {1}}, "%17 (if) is never closed"},
    {17, {FX_INST_END_LOOP, .operands = {1}}, "does not match"},
};

static FxKernel sound_kernel(FxArena *arena) {
    FxKernel kernel = {.dimensions = 1};
    for (size_t i = 0; i < FX_COUNT_OF(sound); i++)
        fx_kernel_add(arena, &kernel, sound[i]);
    return kernel;
}

static void each_fault_is_named(void **state) {
    (void)state;
    FxArena arena = {0};
    FxKernel kernel = sound_kernel(&arena);
    FxError error;
    for (size_t i = 0; i < FX_COUNT_OF(faults); i++) {
        assert_int_equal(fx_kernel_verify(&kernel, &error), FX_OK);
        kernel.code.items[faults[i].at] = faults[i].inst;
        if (fx_kernel_verify(&kernel, &error) == FX_OK)
            fail_msg("fault %zu passes", i);
        if (!strstr(error.message, faults[i].complaint))
            fail_msg("fault %zu gives: %s", i, error.message);
        kernel.code.items[faults[i].at] = sound[faults[i].at];
    }
    kernel.dimensions = 4;
    assert_int_not_equal(fx_kernel_verify(&kernel, &error), FX_OK);
    fx_arena_free(&arena);
}

static void random_kernels_are_sound(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= 200; seed++) {
        FxArena arena = {0};
        const Trial trial = generate_trial(&arena, seed);
        FxError error;
        if (fx_kernel_verify(&trial.kernel, &error) != FX_OK)
            fail_msg("seed %u: %s", seed, error.message);
        fx_arena_free(&arena);
    }
}

static void a_kernel_prints_in_blocks(void **state) {
    (void)state;
    FxArena arena = {0};
    const FxKernel kernel = sound_kernel(&arena);
    FxText text = fx_text(&arena);
    fx_kernel_print(&kernel, &text);
    assert_string_equal(text.data, "dimensions 1, uniforms 1\n"
                                   "binding b0: reads, columns 1\n"
                                   "binding b1: writes, scatters, columns 2\n"
                                   "    %0: word = index 0\n"
                                   "    %1: bool = uniform 0\n"
                                   "    %2: float = constant 1.5\n"
                                   "    if %1\n"
                                   "        %4: float = load b0.0 %0\n"
                                   "    else\n"
                                   "        %6: float = fneg %2\n"
                                   "    end_if\n"
                                   "    %8: float = merge %4 %6\n"
                                   "    %9: word = loop shared %0 %0 %0\n"
                                   "        %10: float = carry %8 %11\n"
                                   "        %11: float = fadd %10 %2\n"
                                   "        scatter umax b1.1 %9 %0\n"
                                   "    end_loop %1\n"
                                   "    %14: float = result %10\n"
                                   "    %15: float = canonical %14\n"
                                   "    store b1.0 %15\n"
                                   "    count 3 %1\n");
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(random_kernels_are_sound),
        cmocka_unit_test(a_kernel_prints_in_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
