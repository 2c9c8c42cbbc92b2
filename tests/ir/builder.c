/* The builder: sharing, folding, rates, known values, substitution, and the verifier. */
#include "tests/ir/sketch.h"

#include <string.h>

static FxRef element(FxType type) {
    return signal_of(variable_of(FX_VARIABLE_SIGNAL), type, FX_RATE_ELEMENT);
}

static FxRef replaced(FxRef ref, FxVariable variable, FxRef replacement) {
    FxSubstitution *substitution = fx_substitution_new(graph, graph->arena);
    fx_substitution_set(substitution, variable, 0, replacement);
    return fx_substitute(substitution, ref);
}

static void shares_equal_nodes_but_never_slots(void **state) {
    (void)state;
    const FxRef x = element(FX_FLOAT);
    assert_int_equal(OP2(FADD, x, real(2)), OP2(FADD, real(2), x));
    assert_int_not_equal(OP2(FSUB, x, real(2)), OP2(FSUB, real(2), x));
    assert_int_not_equal(slot(1), slot(1));
    assert_int_not_equal(real(0.0), real(-0.0));
    assert_int_not_equal(real(0), word(0));
    FxNode elsewhere = *look(x);
    elsewhere.site = 7;
    assert_int_not_equal(fx_graph_add(graph, elsewhere), x);
}

static void folds_only_what_keeps_the_bits(void **state) {
    (void)state;
    const FxRef x = element(FX_FLOAT);
    assert_int_equal(OP2(FADD, real(0.1), real(0.2)), real(0.1 + 0.2));
    assert_int_equal(OP2(FMUL, real(1), x), x);
    assert_int_equal(OP2(FDIV, x, real(-8)), OP2(FMUL, x, real(-0.125)));
    assert_int_equal(look(OP2(FDIV, x, real(3)))->number, FX_OP_FDIV);
    assert_int_equal(look(OP2(FDIV, x, real(0x1p110)))->number, FX_OP_FDIV);
    assert_int_not_equal(OP2(FADD, x, real(0)), x);
    assert_int_not_equal(OP2(FMUL, x, real(0)), real(0));
    assert_int_not_equal(OP2(FMUL, x, slot(1)), x);
    assert_int_equal(look(OP1(NOT, OP2(FLT, x, real(1))))->number, FX_OP_NOT);

    const FxRef n = element(FX_WORD);
    assert_int_equal(OP2(MUL, n, word(8)), OP2(SHL, n, word(3)));
    assert_int_equal(OP2(UREM, n, word(8)), OP2(AND, n, word(7)));
    assert_int_equal(OP2(SUB, OP2(ADD, n, word(5)), word(5)), n);
}

static void folds_branches_and_loops(void **state) {
    (void)state;
    const FxRef c = element(FX_BOOL);
    const FxRef n = element(FX_WORD);
    const FxRef yes = fx_graph_bool(graph, true);
    const FxRef no = fx_graph_bool(graph, false);
    assert_int_equal(fx_graph_if(graph, no, word(1), n), n);
    assert_int_equal(fx_graph_if(graph, c, n, n), n);
    assert_int_equal(fx_graph_if(graph, c, yes, no), c);
    assert_int_equal(OP2(NE, fx_graph_op(graph, FX_OP_SELECT, c, word(1), word(0)), word(0)), c);

    const FxVariable i = variable_of(FX_VARIABLE_LOOP);
    assert_int_equal(pick(loop(i, word(-1), REFS(n, member(i, 0))), 0), n);
    const FxVariable j = variable_of(FX_VARIABLE_LOOP);
    assert_int_equal(pick(loop(j, n, REFS(word(3), member(j, 1))), 0), word(3));
}

static void gives_each_result_of_a_branch_its_own_rate(void **state) {
    (void)state;
    const FxRef c = OP2(FLT, slot(1), slot(2));
    const FxRef both = branch(REFS(c, slot(3), element(FX_FLOAT), slot(4), real(0)));
    assert_int_equal(look(pick(both, 0))->rate, FX_RATE_CONSTANT);
    assert_true(look(pick(both, 0))->is_known && look(pick(both, 0))->value.real == 3);
    assert_int_equal(look(pick(both, 1))->rate, FX_RATE_ELEMENT);
}

static void knows_values_and_whether_a_param_reaches_them(void **state) {
    (void)state;
    const FxRef param = fx_graph_slot(graph, FX_WORD, fx_word(1), true);
    const FxRef table = node_of(FX_NODE_TABLE, 0, REFS(slot(10), slot(20)));
    const FxNode *entry = look(load(table, param));
    assert_true(entry->is_known && entry->has_param && entry->value.real == 20);
    assert_false(look(load(table, word_slot(1)))->has_param);
    assert_true(look(load(table, word_slot(2)))->value.real == 0);
    assert_false(look(load(table, seconds()))->is_known);
    assert_true(fx_graph_on_host(graph, load(table, seconds())));
}

static void evaluates_loops_and_assets(void **state) {
    (void)state;
    static const float samples[] = {0.5F, 1.25F, 4};
    FX_PUSH(graph->arena, graph->assets, (FxGraphAsset){"samples", {samples, sizeof samples}});
    const FxRef asset = fx_graph_add(graph, (FxNode){.kind = FX_NODE_ASSET, .type = FX_FLOAT});
    assert_true(look(load(asset, word(1)))->value.real == 1.25);

    const FxVariable i = variable_of(FX_VARIABLE_LOOP);
    const FxRef sum = fx_graph_member(graph, i, 1, FX_FLOAT);
    const FxRef next = OP2(FADD, sum, load(asset, member(i, 0)));
    const FxRef total = pick(loop(i, word(5), REFS(real(0), next)), 0);
    assert_false(look(total)->is_known);
    FxScalar value;
    FxError error;
    assert_ok(fx_graph_evaluate(graph, total, &value, &error), &error);
    assert_true(value.real == 5.75);
    assert_int_equal(fx_graph_evaluate(graph, seconds(), &value, &error), FX_BAD_INPUT);
}

static void chooses_by_rate_once_signals_are_bound(void **state) {
    (void)state;
    const FxVariable time = variable_of(FX_VARIABLE_SIGNAL);
    const FxRef t = signal_of(time, FX_FLOAT, FX_RATE_TIME);
    const FxRef sine = node_of(FX_NODE_BY_RATE, 0, REFS(OP1(SIN, t), OP1(FABS, t)));
    assert_int_equal(look(sine)->kind, FX_NODE_BY_RATE);
    assert_int_equal(look(replaced(sine, time, slot(1)))->number, FX_OP_SIN);
    const FxRef x = OP1(STOF, member(variable_of(FX_VARIABLE_ELEMENT), 0));
    assert_int_equal(replaced(sine, time, x), OP1(FABS, x));
}

static void substitutes_with_new_binders_and_answers_asks(void **state) {
    (void)state;
    const FxVariable signal = variable_of(FX_VARIABLE_SIGNAL);
    const FxRef s = signal_of(signal, FX_WORD, FX_RATE_TIME);
    const FxVariable i = variable_of(FX_VARIABLE_LOOP);
    const FxRef sum = pick(loop(i, word(4), REFS(word(0), OP2(ADD, member(i, 1), s))), 0);
    const FxRef copy = replaced(sum, signal, word_slot(5));
    assert_int_not_equal(fx_operand(graph, look(copy), 0)->variable, i);
    assert_int_equal(look(copy)->free, 0);
    FxScalar value;
    FxError error;
    assert_ok(fx_graph_evaluate(graph, copy, &value, &error), &error);
    assert_int_equal(value.word, 20);
    assert_int_equal(replaced(copy, signal, word(1)), copy);

    const FxRef ask = binder(FX_NODE_ASK, 0, signal, 0, REFS(word(9)));
    assert_true(fx_graph_uses(graph, ask, signal));
    assert_int_equal(replaced(OP2(ADD, ask, s), signal, word(1)), word(10));
}

static void reads_a_table_that_varies_by_element(void **state) {
    (void)state;
    const FxVariable signal = variable_of(FX_VARIABLE_SIGNAL);
    const FxRef s = signal_of(signal, FX_WORD, FX_RATE_ELEMENT);
    const FxRef entry = load(node_of(FX_NODE_TABLE, 0, REFS(word(7), word(8), s)), s);
    assert_int_equal(replaced(entry, signal, word(1)), word(8));
    assert_int_equal(replaced(entry, signal, word(2)), word(2));
    assert_int_equal(replaced(entry, signal, word(3)), word(0));
}

static void takes_long_chains_without_recursion(void **state) {
    (void)state;
    const FxVariable signal = variable_of(FX_VARIABLE_SIGNAL);
    FxRef chain = signal_of(signal, FX_FLOAT, FX_RATE_TIME);
    for (int i = 0; i < 100000; i++)
        chain = OP1(FSQRT, chain);
    output("value", 0, REFS(replaced(chain, signal, input("time", FX_RATE_TIME))));
    FxHash hashes[FX_HASH_CLASS_COUNT];
    fx_graph_hashes(graph, hashes);
    assert_int_equal(lower(true).plan.routines.items[0].code.count, 100000);
}

static void assert_invalid(FxRef ref, const char *fault) {
    FxError error;
    graph->outputs.count = 0;
    output("bad", 1, REFS(ref));
    assert_int_equal(fx_graph_verify(graph, &error), FX_BAD_INPUT);
    assert_non_null(strstr(error.message, fault));
}

static void refuses_unsound_graphs(void **state) {
    (void)state;
    const FxVariable i = variable_of(FX_VARIABLE_LOOP);
    const FxRef n = seconds();
    assert_invalid(OP2(FADD, slot(1), n), "do not fit");
    assert_invalid(fx_graph_if(graph, n, slot(1), slot(2)), "do not fit");
    assert_invalid(pick(loop(i, n, REFS(slot(1), n)), 0), "do not fit");
    assert_invalid(element(FX_WORD), "nothing binds");
    assert_invalid(pick(loop(i, n, REFS(n, member(i, 2))), 0), "what binds it");
    const FxRef a = pick(loop(i, n, REFS(word(1), member(i, 0))), 0);
    const FxRef b = pick(loop(i, n, REFS(word(2), member(i, 0))), 0);
    assert_invalid(OP2(ADD, a, b), "another node binds");
    assert_invalid(OP2(ADD, member(i, 0), a), "free variable");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SKETCH_TEST(shares_equal_nodes_but_never_slots),
        SKETCH_TEST(folds_only_what_keeps_the_bits),
        SKETCH_TEST(folds_branches_and_loops),
        SKETCH_TEST(gives_each_result_of_a_branch_its_own_rate),
        SKETCH_TEST(knows_values_and_whether_a_param_reaches_them),
        SKETCH_TEST(evaluates_loops_and_assets),
        SKETCH_TEST(chooses_by_rate_once_signals_are_bound),
        SKETCH_TEST(substitutes_with_new_binders_and_answers_asks),
        SKETCH_TEST(reads_a_table_that_varies_by_element),
        SKETCH_TEST(takes_long_chains_without_recursion),
        SKETCH_TEST(refuses_unsound_graphs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
