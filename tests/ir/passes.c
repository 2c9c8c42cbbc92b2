/* Buffers, passes, guards and seeks: counted in the plan, and then played on the CPU. */
#include "tests/ir/sketch.h"

#include "compiler/compile.h"
#include "runtime/player.h"

#include <string.h>

enum {
    LENGTH = 4
};

typedef struct {
    FxProgram program;
    FxPlayer *player;
} Run;

static void begin_run(Run *run) {
    FxError error;
    const FxDeviceChoice cpu = {.kind = FX_DEVICE_CPU, .target = FX_TARGET_SCALAR, .threads = 1};
    assert_ok(fx_compile(graph, FX_STAGE_NATIVE, 1U << FX_TARGET_SCALAR, &run->program, &error),
              &error);
    assert_ok(fx_player_new(&run->program.plan, &run->player, &error), &error);
    assert_ok(fx_player_attach(run->player, &cpu, &error), &error);
}

static const FxRoutine *first_routine(const Run *run) {
    return &run->program.plan.routines.items[0];
}

/* Checks a field of the first output against the words that follow. */
#define ASSERT_FIELD(run, time, field, ...) assert_field(run, time, field, REFS(__VA_ARGS__))

static void assert_field(Run *run, double time, uint32_t field, FxWords expected) {
    FxError error;
    const FxOutput *first = &run->program.plan.outputs.items[0];
    uint32_t words[LENGTH];
    assert_int_equal(expected.count, LENGTH);
    assert_ok(fx_player_run(run->player, first, time, NULL, &error), &error);
    assert_ok(fx_player_read(run->player, &first->fields.items[field], words, &error), &error);
    for (uint32_t i = 0; i < LENGTH; i++)
        assert_int_equal(words[i], expected.items[i]);
}

static uint64_t steps_taken(Run *run) {
    FxError error;
    FxStats stats;
    assert_ok(fx_player_stats(run->player, &stats, &error), &error);
    return stats.steps;
}

static FxRef tap(FxRef state, FxRef step) {
    return node_of(FX_NODE_TAP, 0, REFS(state, step));
}

static FxRef zipped(FxOp op, FxRef a, FxRef b) {
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef value = fx_graph_op(graph, op, load(a, member(i, 0)), load(b, member(i, 0)), 0);
    return pick(map(i, LENGTH, REFS(value)), 0);
}

static FxRef filled(FxRef value) {
    return pick(map(variable_of(FX_VARIABLE_ELEMENT), LENGTH, REFS(value)), 0);
}

static void sorts_scans_and_scatters_tables_and_assets(void **state) {
    (void)state;
    static const uint32_t words[LENGTH] = {9, 5, 7, 1};
    FX_PUSH(graph->arena, graph->assets, (FxGraphAsset){"ties", {words, sizeof words}});
    const FxRef ties = fx_graph_add(graph, (FxNode){.kind = FX_NODE_ASSET, .type = FX_WORD});
    const FxRef keys = node_of(FX_NODE_TABLE, 0, REFS(word(2), word_slot(0), seconds(), word(2)));
    const FxRef bins = node_of(FX_NODE_BINS, 32, REFS(keys, word(3), ties));
    const FxRef three = node_of(FX_NODE_TABLE, 0, REFS(word(3), word(4), word(5)));
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef item = member(i, 0);
    const FxRef sums = binder(FX_NODE_SCATTER, FX_OP_ADD, i, 2,
                              REFS(word(LENGTH), word(100), word(LENGTH), load(keys, item), item,
                                   load(ties, item), word(3), item, word(1)));
    output("array", LENGTH,
           REFS(pick(bins, 0), pick(bins, 1), node_of(FX_NODE_SORT, 2, REFS(ties)),
                node_of(FX_NODE_SCAN, 0, REFS(three)), pick(sums, 1)));
    Run run;
    begin_run(&run);
    assert_int_equal(count_passes(first_routine(&run), FX_PASS_FILL), 1);
    ASSERT_FIELD(&run, 0, 0, 1, 2, 3, 0);
    ASSERT_FIELD(&run, 2, 0, 1, 3, 2, 0);
    ASSERT_FIELD(&run, 1, 1, 0, 1, 2, 4);
    ASSERT_FIELD(&run, 1, 2, 0, 1, 3, 2);
    ASSERT_FIELD(&run, 1, 3, 0, 3, 7, 12);
    ASSERT_FIELD(&run, 1, 4, 105, 107, 110, 104);
    fx_player_free(run.player);
}

/* (a, b) becomes (a + b + rise, a), until a[0] passes 20. Column 3 is never read. */
static void repeats_with_carries_that_trade_places(void **state) {
    (void)state;
    const FxVariable iteration = variable_of(FX_VARIABLE_REPEAT);
    const FxRef rise = ramp(LENGTH, word(0), 1);
    const FxRef sum =
        zipped(FX_OP_ADD, zipped(FX_OP_ADD, member(iteration, 0), member(iteration, 1)), rise);
    const FxRef is_done = OP2(SLT, word(20), load(sum, word(0)));
    const FxRef stop = filled(fx_graph_op(graph, FX_OP_SELECT, is_done, word(1), word(0)));
    const FxRef repeat = binder(FX_NODE_REPEAT, 2, iteration, 4,
                                REFS(seconds(), filled(word(1)), filled(word(0)), filled(word(0)),
                                     rise, sum, member(iteration, 0), stop,
                                     node_of(FX_NODE_SORT, 32, REFS(member(iteration, 3)))));
    output("array", LENGTH, REFS(pick(repeat, 0), pick(repeat, 1)));
    Run run;
    begin_run(&run);
    const FxRoutine *routine = first_routine(&run);
    assert_int_equal(count_passes(routine, FX_PASS_SORT), 0);
    uint32_t kernels_before = 0;
    for (const FxPass *pass = routine->passes.items; pass->kind != FX_PASS_REPEAT; pass++)
        kernels_before += pass->kind == FX_PASS_KERNEL;
    assert_int_equal(kernels_before, 1);
    ASSERT_FIELD(&run, 0, 0, 1, 1, 1, 1);
    ASSERT_FIELD(&run, 3, 0, 3, 7, 11, 15);
    ASSERT_FIELD(&run, 3, 1, 2, 4, 6, 8);
    ASSERT_FIELD(&run, 50, 0, 21, 54, 87, 120);
    fx_player_free(run.player);
}

static void steps_a_state_and_its_history_without_copies(void **state) {
    (void)state;
    const FxRef rising = rising_state(ramp(LENGTH, word(0), 1), LENGTH, word_slot(10));
    const FxRef follow = node_of(FX_NODE_FOLLOW, 0, REFS(rising));
    const FxVariable kept = variable_of(FX_VARIABLE_STATE);
    const FxRef total =
        zipped(FX_OP_ADD, zipped(FX_OP_ADD, member(kept, 1), follow), filled(member(kept, 0)));
    const FxRef history = binder(FX_NODE_HISTORY, 0, kept, 1, REFS(follow, total, rising));
    const FxRef now = tap(rising, seconds());
    output("array", LENGTH, REFS(pick(now, 0), pick(now, 1), pick(tap(history, seconds()), 0)));
    Run run;
    begin_run(&run);
    const FxPlan *plan = &run.program.plan;
    const FxSystem *system = &plan->systems.items[0];
    assert_int_equal(plan->systems.count, 1);
    assert_true(!system->state.items[0].is_derived && system->state.items[1].is_derived);
    assert_int_equal(count_passes(&plan->routines.items[system->advance], FX_PASS_COPY), 0);
    assert_int_equal(count_passes(first_routine(&run), FX_PASS_COPY), 0);
    ASSERT_FIELD(&run, 2, 0, 20, 21, 22, 23);
    ASSERT_FIELD(&run, 2, 1, 10, 11, 12, 13);
    ASSERT_FIELD(&run, 2, 2, 33, 36, 39, 42);
    fx_player_free(run.player);
}

static void reads_one_system_at_two_steps_in_one_pass(void **state) {
    (void)state;
    const FxRef rising = rising_state(ramp(LENGTH, word(1), 1), LENGTH, word_slot(10));
    const FxRef early = pick(tap(rising, word(1)), 0);
    output("array", LENGTH, REFS(zipped(FX_OP_MUL, early, pick(tap(rising, seconds()), 0))));
    Run run;
    begin_run(&run);
    assert_int_equal(count_passes(first_routine(&run), FX_PASS_SEEK), 2);
    assert_int_equal(count_passes(first_routine(&run), FX_PASS_COPY), 1);
    ASSERT_FIELD(&run, 3, 0, 11 * 31, 12 * 32, 13 * 33, 14 * 34);
    fx_player_free(run.player);
}

/* Shot a, then a transition that shows both, then shot b; every shot reads the backdrop. */
static void runs_only_the_current_shots(void **state) {
    (void)state;
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef backdrop = node_of(FX_NODE_SORT, 32, REFS(filled(word(0))));
    FxRef shots[2];
    for (int32_t k = 0; k < 2; k++) {
        const FxRef rising = rising_state(filled(word(0)), LENGTH, word_slot(10 + 90 * k));
        shots[k] = load(zipped(FX_OP_ADD, pick(tap(rising, seconds()), 0), backdrop), member(i, 0));
    }
    const FxRef later =
        fx_graph_if(graph, OP2(SLT, seconds(), word(6)), OP2(ADD, shots[0], shots[1]), shots[1]);
    const FxRef pixel = fx_graph_if(graph, OP2(SLT, seconds(), word(4)), shots[0], later);
    output("array", LENGTH, REFS(pick(map(i, LENGTH, REFS(pixel)), 0)));
    Run run;
    begin_run(&run);
    for (uint32_t k = 0; k < first_routine(&run)->passes.count; k++) {
        const FxPass *pass = &first_routine(&run)->passes.items[k];
        assert_int_equal(pass->guard != FX_NONE, pass->kind == FX_PASS_SEEK);
    }
    ASSERT_FIELD(&run, 3, 0, 30, 31, 32, 33);
    const uint64_t one_shot = steps_taken(&run);
    assert_in_range(one_shot, 3, 4);
    ASSERT_FIELD(&run, 5, 0, 550, 552, 554, 556);
    const uint64_t both_shots = steps_taken(&run);
    ASSERT_FIELD(&run, 9, 0, 900, 901, 902, 903);
    assert_int_equal(steps_taken(&run) - both_shots, 4);
    fx_player_free(run.player);
}

static FxRef shifted(FxRef column, int32_t length, int32_t by) {
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    return pick(map(i, length, REFS(load(column, OP2(ADD, member(i, 0), word(by))))), 0);
}

/* The copy of three elements has to be made, since its source is longer. */
static void reads_past_copies_and_columns_of_one_value(void **state) {
    (void)state;
    const FxRef source = ramp(LENGTH, word(5), 1);
    output("array", LENGTH,
           REFS(shifted(shifted(source, LENGTH, 0), LENGTH, 1),
                shifted(shifted(source, 3, 0), LENGTH, 1), shifted(filled(seconds()), LENGTH, 1),
                shifted(filled(seconds()), LENGTH, -1)));
    Run run;
    begin_run(&run);
    assert_int_equal(first_routine(&run)->passes.count, 6);
    ASSERT_FIELD(&run, 2, 0, 6, 7, 8, 0);
    ASSERT_FIELD(&run, 2, 1, 6, 7, 0, 0);
    ASSERT_FIELD(&run, 2, 2, 2, 2, 2, 0);
    ASSERT_FIELD(&run, 2, 3, 0, 2, 2, 2);
    fx_player_free(run.player);
}

static uint32_t buffers_for_nine_columns(FxRef length) {
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef x = member(i, 0);
    const FxRef wide =
        binder(FX_NODE_MAP, 1, i, 10, REFS(length, word(1), word(1), x, x, x, x, x, x, x, x, x, x));
    FxWords fields = {0};
    for (uint32_t k = 1; k < 10; k++)
        FX_PUSH(graph->arena, fields, pick(wide, k));
    graph->outputs.count = 0;
    output("array", 1, fields);
    const FxProgram program = lower(false);
    assert_int_equal(count_insts(&program.kernels.items[0], FX_INST_STORE), 9);
    return program.plan.buffers.count;
}

static void splits_buffers_that_could_be_too_large(void **state) {
    (void)state;
    assert_int_equal(buffers_for_nine_columns(word(1000)), 1);
    assert_int_equal(buffers_for_nine_columns(word(1 << 22)), 2);
    assert_int_equal(buffers_for_nine_columns(word(1 << 26)), 9);
    assert_int_equal(buffers_for_nine_columns(word_slot(1000)), 3);
}

static void assert_refused(FxRef column, const char *cause) {
    graph->outputs.count = 0;
    output("array", LENGTH, REFS(column));
    assert_non_null(strstr(refusal(), cause));
}

static void refuses_what_no_plan_can_hold(void **state) {
    (void)state;
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef x = member(i, 0);
    const FxRef rising = rising_state(filled(word(0)), LENGTH, word(1));
    assert_refused(pick(binder(FX_NODE_MAP, 1, i, 1, REFS(seconds(), word(1), word(1), x)), 0),
                   "must not vary with time");
    assert_refused(pick(map(i, LENGTH, REFS(load(filled(x), word(0)))), 0), "another array's");
    assert_refused(pick(tap(rising, load(filled(word(1)), word(0))), 0), "varies by element");
}

static void gives_registers_to_params_that_nothing_reads(void **state) {
    (void)state;
    const FxGraphParam unread = {.param = {.name = "unread", .width = 1},
                                 .slots = {fx_graph_slot(graph, FX_FLOAT, fx_float(2.5), true)}};
    FX_PUSH(graph->arena, graph->params, unread);
    const FxPlan plan = lower(true).plan;
    assert_true(plan.values.items[plan.params.items[0].registers[0]].real == 2.5);
}

static void computes_a_chain_of_inspected_values_once(void **state) {
    (void)state;
    FxRef value = input("time", FX_RATE_TIME);
    for (uint32_t i = 0; i < 100; i++) {
        value = OP1(FSQRT, value);
        output("link", 0, REFS(value));
        graph->outputs.items[i].is_hashed = false;
    }
    const FxPlan plan = lower(true).plan;
    assert_int_equal(plan.routines.count, 1);
    assert_int_equal(plan.routines.items[0].code.count, 100);
}

static void prints_names_as_text(void **state) {
    (void)state;
    static const FxLabel label = {.name = "say \"when\""};
    const FxRef rising = rising_state(ramp(LENGTH, word(0), 1), LENGTH, word_slot(1));
    graph->nodes.items[rising].label = &label;
    output("array", LENGTH, REFS(pick(tap(rising, seconds()), 0)));
    const FxProgram program = lower(true);
    FxText listing = fx_text(graph->arena);
    FxText dot = fx_text(graph->arena);
    fx_program_print(&program, &listing);
    fx_program_print_dot(&program, &dot);
    assert_non_null(strstr(listing.data, "seek system 0 to r"));
    assert_non_null(strstr(listing.data, "= ftos r0"));
    assert_non_null(strstr(dot.data, "label=\"seek say \\\"when\\\"\""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SKETCH_TEST(sorts_scans_and_scatters_tables_and_assets),
        SKETCH_TEST(repeats_with_carries_that_trade_places),
        SKETCH_TEST(steps_a_state_and_its_history_without_copies),
        SKETCH_TEST(reads_one_system_at_two_steps_in_one_pass),
        SKETCH_TEST(runs_only_the_current_shots),
        SKETCH_TEST(reads_past_copies_and_columns_of_one_value),
        SKETCH_TEST(splits_buffers_that_could_be_too_large),
        SKETCH_TEST(refuses_what_no_plan_can_hold),
        SKETCH_TEST(gives_registers_to_params_that_nothing_reads),
        SKETCH_TEST(computes_a_chain_of_inspected_values_once),
        SKETCH_TEST(prints_names_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
