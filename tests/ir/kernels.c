/* Where the scheduler and the optimiser put work, by counting ops. */
#include "tests/ir/sketch.h"

#include <string.h>

static FxKernel only_kernel(FxVariable i, FxWords values, bool optimises) {
    const FxRef array = map(i, 8, values);
    FxWords fields = {0};
    for (uint32_t k = 0; k < values.count; k++)
        FX_PUSH(graph->arena, fields, pick(array, k));
    output("array", 8, fields);
    const FxProgram program = lower(optimises);
    assert_int_equal(program.kernels.count, 1);
    return program.kernels.items[0];
}

static void leaves_slow_rates_to_the_host(void **state) {
    (void)state;
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef fixed = OP1(FSQRT, input("width", FX_RATE_FIXED));
    const FxRef timed = OP2(FDIV, input("time", FX_RATE_TIME), fixed);
    const FxRef x = OP2(FADD, OP1(STOF, member(i, 0)), OP2(FDIV, real(1), real(3)));
    output("array", 8, REFS(pick(map(i, 8, REFS(OP2(FMUL, x, timed))), 0)));
    const FxProgram program = lower(true);
    assert_int_equal(program.plan.setup.count, 1);
    assert_int_equal(program.plan.setup.items[0].code, FX_OP_FSQRT);
    assert_int_equal(program.plan.routines.items[0].code.count, 1);
    assert_int_equal(program.kernels.items[0].uniform_count, 1);
    assert_int_equal(count_insts(&program.kernels.items[0], FX_INST_OP), 3);
}

static void sinks_into_arms_and_hoists_out_of_loops(void **state) {
    (void)state;
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxVariable j = variable_of(FX_VARIABLE_LOOP);
    const FxVariable k = variable_of(FX_VARIABLE_LOOP);
    const FxRef x = member(i, 0);
    const FxRef in_both_arms = OP2(SREM, x, word(7));
    const FxRef by_outer = OP2(UDIV, OP2(SDIV, x, word(3)), member(j, 0));
    const FxRef by_inner = OP2(XOR, member(k, 1), OP2(UREM, by_outer, member(k, 0)));
    const FxRef inner = pick(loop(k, x, REFS(member(j, 1), by_inner)), 0);
    const FxRef outer = pick(loop(j, x, REFS(in_both_arms, inner)), 0);
    const FxRef value = fx_graph_if(graph, OP2(SLT, x, word(4)), outer, in_both_arms);
    const FxKernel kernel = only_kernel(i, REFS(value), false);
    assert_int_equal(depth_of(&kernel, FX_OP_SREM, FX_INST_IF), 0);
    assert_int_equal(depth_of(&kernel, FX_OP_SDIV, FX_INST_IF), 1);
    assert_int_equal(depth_of(&kernel, FX_OP_SDIV, FX_INST_LOOP), 0);
    assert_int_equal(depth_of(&kernel, FX_OP_UDIV, FX_INST_LOOP), 1);
    assert_int_equal(depth_of(&kernel, FX_OP_UREM, FX_INST_LOOP), 2);
}

static void drops_dead_results_and_idle_carries(void **state) {
    (void)state;
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxVariable j = variable_of(FX_VARIABLE_LOOP);
    const FxRef x = member(i, 0);
    const FxRef arms = branch(REFS(OP2(SLT, x, member(j, 0)), OP2(UDIV, member(j, 2), x),
                                   OP2(SREM, member(j, 3), x), member(j, 1), x));
    const FxRef carries =
        loop(j, x,
             REFS(x, x, x, word(9), pick(arms, 0),
                  OP2(ADD, member(j, 2), OP2(UREM, x, member(j, 4))), pick(arms, 1), member(j, 4)));
    const FxKernel kernel = only_kernel(i, REFS(pick(carries, 0)), false);
    assert_int_equal(count_insts(&kernel, FX_INST_CARRY), 2);
    assert_int_equal(count_insts(&kernel, FX_INST_RESULT), 1);
    assert_int_equal(count_insts(&kernel, FX_INST_MERGE), 1);
    assert_int_equal(count_ops(&kernel, FX_OP_SREM), 0);
    assert_int_equal(depth_of(&kernel, FX_OP_UREM, FX_INST_LOOP), 0);
}

static void selects_between_cheap_arms_only(void **state) {
    (void)state;
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef x = member(i, 0);
    const FxRef c = OP2(SLT, x, word(4));
    FxRef long_arm = x;
    for (int k = 0; k < 20; k++)
        long_arm = OP2(MUL, long_arm, x);
    const FxRef gather = load(node_of(FX_NODE_TABLE, 0, REFS(word(1), word(2))), x);
    const FxRef counted = node_of(FX_NODE_COUNT, 0, REFS(x, c));
    const FxKernel kernel = only_kernel(
        i,
        REFS(fx_graph_if(graph, c, OP2(XOR, x, word(5)), x), fx_graph_if(graph, c, long_arm, x),
             fx_graph_if(graph, c, gather, x), fx_graph_if(graph, c, counted, x)),
        false);
    assert_int_equal(count_ops(&kernel, FX_OP_SELECT), 1);
    assert_int_equal(count_insts(&kernel, FX_INST_IF), 3);
}

static void stores_each_value_before_starting_the_next(void **state) {
    (void)state;
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef x = member(i, 0);
    const FxRef second = OP2(XOR, x, x);
    const FxKernel kernel = only_kernel(i, REFS(OP2(MUL, x, x), second), false);
    assert_int_equal(kernel.code.items[1].op, FX_OP_MUL);
    assert_int_equal(kernel.code.items[2].kind, FX_INST_STORE);
}

static FxRef scaled_sum(bool is_reversed, double scale) {
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef x = OP1(STOF, member(i, 0));
    FxRef terms[2];
    for (int k = 0; k < 2; k++) {
        const int at = is_reversed ? 1 - k : k;
        terms[at] = at ? OP2(FDIV, x, slot(3)) : OP2(FMUL, x, slot(scale));
    }
    return pick(map(i, 8, REFS(OP2(FADD, terms[0], terms[1]))), 0);
}

static void makes_one_kernel_whatever_the_order_and_the_values(void **state) {
    (void)state;
    output("a", 8, REFS(scaled_sum(false, 3)));
    output("b", 8, REFS(scaled_sum(true, 1)));
    const FxProgram program = lower(true);
    assert_int_equal(program.kernels.count, 1);
    assert_int_equal(program.kernels.items[0].uniform_count, 2);
}

static void fuses_a_chain_and_keeps_its_floats_canonical(void **state) {
    (void)state;
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxVariable j = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef root = OP1(FSQRT, OP1(STOF, load(ramp(8, word(1), 3), member(i, 0))));
    const FxRef roots = pick(map(i, 8, REFS(root)), 0);
    const FxKernel kernel = only_kernel(j, REFS(OP1(FNEG, load(roots, member(j, 0)))), true);
    assert_int_equal(count_insts(&kernel, FX_INST_LOAD), 0);
    assert_int_equal(count_insts(&kernel, FX_INST_CANONICAL), 2);
}

static void keeps_fused_host_values_on_the_device(void **state) {
    (void)state;
    const FxVariable j = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef same = map(variable_of(FX_VARIABLE_ELEMENT), 8, REFS(word_slot(3), slot(0.1)));
    const FxRef third = OP2(FDIV, real(1), OP1(STOF, load(pick(same, 0), member(j, 0))));
    const FxRef root = OP1(FSQRT, load(pick(same, 1), member(j, 0)));
    const FxKernel kernel = only_kernel(j, REFS(third, root), true);
    assert_int_equal(count_ops(&kernel, FX_OP_FDIV) + count_ops(&kernel, FX_OP_FSQRT), 2);
    assert_int_equal(count_insts(&kernel, FX_INST_COUNT), 0);
}

static void fuses_grids_by_place(void **state) {
    (void)state;
    const FxRef extent[3] = {OP1(FTOS, input("width", FX_RATE_FIXED)), word(3), word(1)};
    FxRef column = 0;
    for (int k = 0; k < 2; k++) {
        const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
        const FxRef at[3] = {member(i, 0), member(i, 1), word(0)};
        const FxRef before = column ? load(column, fx_graph_place(graph, at, extent)) : at[0];
        column = pick(binder(FX_NODE_MAP, 2, i, 1,
                             REFS(extent[0], extent[1], extent[2], OP2(XOR, before, at[1]))),
                      0);
    }
    output("grid", 8, REFS(column));
    assert_int_equal(lower(true).plan.routines.items[0].passes.count, 1);
}

static uint32_t passes_of_reader(int32_t length, int32_t offset, bool is_also_output) {
    new_graph();
    const FxVariable j = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef source = ramp(length, word(1), 3);
    const FxRef reader =
        pick(map(j, 8, REFS(load(source, OP2(ADD, member(j, 0), word(offset))))), 0);
    output("array", 8, REFS(reader, is_also_output ? source : reader));
    return lower(true).plan.routines.items[0].passes.count;
}

static void does_not_fuse_gathers_shared_maps_or_other_lengths(void **state) {
    (void)state;
    assert_int_equal(passes_of_reader(8, 0, false), 1);
    assert_int_equal(passes_of_reader(8, 1, false), 2);
    assert_int_equal(passes_of_reader(7, 0, false), 2);
    assert_int_equal(passes_of_reader(8, 0, true), 2);
}

/* Tables of different lengths are different buffers. */
static FxRef table_of_length(int32_t length) {
    FxWords values = {0};
    for (int32_t k = 0; k < length; k++)
        FX_PUSH(graph->arena, values, word(length));
    return node_of(FX_NODE_TABLE, 0, values);
}

static FxRef sum_of_tables(int32_t count, bool has_map_between) {
    FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    FxRef sum = word(0);
    for (int32_t k = 0; k < count; k++) {
        sum = OP2(ADD, sum, load(table_of_length(k + 1), member(i, 0)));
        if (has_map_between) {
            const FxRef column = pick(map(i, 8, REFS(sum)), 0);
            i = variable_of(FX_VARIABLE_ELEMENT);
            sum = load(column, member(i, 0));
        }
    }
    return pick(map(i, 8, REFS(sum)), 0);
}

static void only_fusion_keeps_bindings_few(void **state) {
    (void)state;
    output("array", 8, REFS(sum_of_tables(100, true)));
    assert_in_range(count_passes(&lower(true).plan.routines.items[0], FX_PASS_KERNEL), 4, 10);
    new_graph();
    output("wide", 8, REFS(sum_of_tables(100, false)));
    const FxProgram wide = lower(true);
    assert_int_equal(wide.kernels.count, 1); /* nothing is copied for a driver's sake */
    assert_int_equal(wide.kernels.items[0].bindings.count, 101);
}

static void merges_maps_that_differ_only_in_their_variables(void **state) {
    (void)state;
    const FxRef start = word_slot(1);
    output("array", 8, REFS(ramp(8, start, 3), ramp(8, start, 3), ramp(8, word_slot(1), 3)));
    assert_int_equal(lower(false).plan.routines.items[0].passes.count, 3);
    assert_int_equal(lower(true).plan.routines.items[0].passes.count, 2);
}

static void fuses_twin_maps_into_each_output(void **state) {
    (void)state;
    for (int32_t k = 0; k < 2; k++) {
        const FxVariable j = variable_of(FX_VARIABLE_ELEMENT);
        const FxRef value = OP2(XOR, load(ramp(8, word(1), 3), member(j, 0)), word(5 + k));
        output(k ? "b" : "a", 8, REFS(pick(map(j, 8, REFS(value)), 0)));
    }
    assert_int_equal(lower(true).plan.buffers.count, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SKETCH_TEST(leaves_slow_rates_to_the_host),
        SKETCH_TEST(sinks_into_arms_and_hoists_out_of_loops),
        SKETCH_TEST(drops_dead_results_and_idle_carries),
        SKETCH_TEST(selects_between_cheap_arms_only),
        SKETCH_TEST(stores_each_value_before_starting_the_next),
        SKETCH_TEST(makes_one_kernel_whatever_the_order_and_the_values),
        SKETCH_TEST(fuses_a_chain_and_keeps_its_floats_canonical),
        SKETCH_TEST(keeps_fused_host_values_on_the_device),
        SKETCH_TEST(fuses_grids_by_place),
        SKETCH_TEST(does_not_fuse_gathers_shared_maps_or_other_lengths),
        SKETCH_TEST(only_fusion_keeps_bindings_few),
        SKETCH_TEST(merges_maps_that_differ_only_in_their_variables),
        SKETCH_TEST(fuses_twin_maps_into_each_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
