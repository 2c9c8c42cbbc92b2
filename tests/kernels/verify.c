/* The kernel verifier and printer, on sound kernels and on those with one fault at a time. */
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

typedef struct {
    uint32_t at;
    FxInst inst;
    const char *complaint;
} Fault;

static const Fault faults[] = {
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

static const FxInst calling[] = {
    [0] = {.kind = FX_INST_FUNCTION},
    [1] = {FX_INST_PARAMETER, FX_WORD, .number = FX_PARAMETER_CONSECUTIVE | FX_PARAMETER_ALIGNED},
    [2] = {FX_INST_PARAMETER, FX_FLOAT, .number = FX_PARAMETER_UNIFORM},
    [3] = {FX_INST_LOAD, FX_FLOAT, .operands = {1}},
    [4] = {FX_INST_OP, FX_BOOL, FX_OP_FLT, .operands = {3, 2}},
    [5] = {FX_INST_RETURN, .operands = {3}},
    [6] = {FX_INST_RETURN, .operands = {4}},
    [7] = {.kind = FX_INST_END_FUNCTION},
    [8] = {FX_INST_INDEX, .type = FX_WORD},
    [9] = {FX_INST_UNIFORM, .type = FX_FLOAT},
    [10] = {FX_INST_CALL, .number = 0},
    [11] = {FX_INST_ARGUMENT, .operands = {8}},
    [12] = {FX_INST_ARGUMENT, .operands = {9}},
    [13] = {FX_INST_RETURNED, FX_FLOAT, .number = 5},
    [14] = {FX_INST_RETURNED, FX_BOOL, .number = 6},
    [15] = {FX_INST_SCATTER, .op = FX_OP_ADD, .operands = {8, 8}, .number = 1},
};

static const Fault calling_faults[] = {
    {1, {FX_INST_PARAMETER, FX_WORD, .number = 3}, "number out"},
    {1,
     {FX_INST_PARAMETER, FX_WORD, .number = FX_PARAMETER_UNIFORM},
     "%11 (argument) is not known"},
    {2, {FX_INST_PARAMETER, FX_FLOAT, .number = FX_PARAMETER_CONSECUTIVE}, "number out"},
    {3, {FX_INST_CALL, .number = 0}, "%3 (call) does not name an earlier"},
    {4, {FX_INST_PARAMETER, .type = FX_BOOL}, "not straight after a function"},
    {4, {FX_INST_OP, FX_BOOL, FX_OP_FLT, .operands = {3, 9}}, "cannot see"},
    {4, {FX_INST_SCATTER, .op = FX_OP_ADD, .operands = {1, 1}, .number = 1}, "inside a function"},
    {6, {FX_INST_COUNT, .operands = {4}}, "%5 (return) is not at the end"},
    {6, {FX_INST_RETURN, .operands = {5}}, "operand of the wrong"},
    {9, {.kind = FX_INST_FUNCTION}, "comes after other code"},
    {9, {FX_INST_LOAD, FX_FLOAT, .operands = {8}}, "%12 (argument) is not known"},
    {10, {FX_INST_CALL, .number = 1}, "does not name an earlier"},
    {10, {FX_INST_CALL, .number = 16}, "number out"},
    {10, {FX_INST_INDEX, .type = FX_WORD}, "%11 (argument) is not straight after"},
    {11, {FX_INST_ARGUMENT, .operands = {1}}, "cannot see"},
    {12, {FX_INST_ARGUMENT, .operands = {8}}, "operand of the wrong"},
    {12, {FX_INST_RETURNED, FX_FLOAT, .number = 5}, "lacks an argument"},
    {13, {FX_INST_RETURNED, FX_WORD, .number = 5}, "does not take what"},
    {14, {FX_INST_RETURNED, FX_FLOAT, .number = 5}, "does not take what"},
    {14, {FX_INST_INDEX, .type = FX_WORD}, "does not take what"},
    {15, {FX_INST_RETURNED, FX_BOOL, .number = 6}, "has more than"},
    {15, {.kind = FX_INST_END_FUNCTION}, "does not match"},
};

static FxKernel kernel_of(FxArena *arena, const FxInst *code, size_t count) {
    FxKernel kernel = {.dimensions = 1};
    for (size_t i = 0; i < count; i++)
        fx_kernel_add(arena, &kernel, code[i]);
    return kernel;
}

static void plant_each(FxKernel *kernel, const Fault *planted, size_t count) {
    FxError error;
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(fx_kernel_verify(kernel, &error), FX_OK);
        FxInst *inst = &kernel->code.items[planted[i].at];
        const FxInst before = *inst;
        *inst = planted[i].inst;
        if (fx_kernel_verify(kernel, &error) == FX_OK)
            fail_msg("fault %zu passes", i);
        if (!strstr(error.message, planted[i].complaint))
            fail_msg("fault %zu gives: %s", i, error.message);
        *inst = before;
    }
}

static void each_fault_is_named(void **state) {
    (void)state;
    FxArena arena = {0};
    FxKernel kernel = kernel_of(&arena, sound, FX_COUNT_OF(sound));
    plant_each(&kernel, faults, FX_COUNT_OF(faults));
    kernel.dimensions = 4;
    FxError error;
    assert_int_not_equal(fx_kernel_verify(&kernel, &error), FX_OK);
    kernel = kernel_of(&arena, calling, FX_COUNT_OF(calling));
    plant_each(&kernel, calling_faults, FX_COUNT_OF(calling_faults));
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
    const FxKernel kernel = kernel_of(&arena, sound, FX_COUNT_OF(sound));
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

static void a_function_prints_before_its_calls(void **state) {
    (void)state;
    FxArena arena = {0};
    const FxKernel kernel = kernel_of(&arena, calling, FX_COUNT_OF(calling));
    FxText text = fx_text(&arena);
    fx_kernel_print(&kernel, &text);
    assert_non_null(strstr(text.data, "    %0: function\n"
                                      "        %1: word = parameter consecutive aligned\n"
                                      "        %2: float = parameter uniform\n"));
    assert_non_null(strstr(text.data, "        %6: return %4\n"
                                      "    end_function\n"));
    assert_non_null(strstr(text.data, "    call %0\n"
                                      "    argument %8\n"
                                      "    argument %9\n"
                                      "    %13: float = returned %5\n"));
    fx_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(random_kernels_are_sound),
        cmocka_unit_test(a_kernel_prints_in_blocks),
        cmocka_unit_test(a_function_prints_before_its_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
