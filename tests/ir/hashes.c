/* Which edits change which hash classes. */
#include "tests/ir/sketch.h"

typedef enum {
    NOTHING,
    COUNT,
    STEP_CODE,
    RISE,
    KEYED_RISE,
    SHARED,
    FADE,
    RADIUS,
    TILE,
    TINT,
    SPEED,
    NO_TRAIL,
    NOISE, /* new numbers, a param, a dead column and an output that is only inspected */
} Edit;

enum {
    TOPOLOGY = 1 << FX_TOPOLOGY,
    BEHAVIOUR = 1 << FX_BEHAVIOUR,
    DERIVED = 1 << FX_DERIVED,
    APPEARANCE = 1 << FX_APPEARANCE,
};

static FxRef value(Edit edit, Edit own) {
    return fx_graph_slot(graph, FX_WORD, fx_word(edit == own ? 4 : 3), edit == NOISE);
}

static FxRef sorted_by(FxRef column, FxRef divisor) {
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef keys = map(i, 8, REFS(OP2(SDIV, load(column, member(i, 0)), divisor)));
    return node_of(FX_NODE_SORT, 32, REFS(pick(keys, 0)));
}

static FxRef make_state(Edit edit, FxRef shared) {
    const int32_t count = edit == COUNT ? 9 : 8;
    FxRef rise = value(edit, RISE);
    if (edit == KEYED_RISE)
        rise = OP2(MUL, rise, rise);
    return rising_state(ramp(count, shared, edit == STEP_CODE ? 5 : 3), count, rise);
}

static FxRef make_history(Edit edit, FxRef state) {
    const FxVariable kept = variable_of(FX_VARIABLE_STATE);
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    const FxRef next =
        map(i, 8, REFS(OP2(MUL, load(member(kept, 1), member(i, 0)), value(edit, FADE))));
    return binder(FX_NODE_HISTORY, 0, kept, 1,
                  REFS(node_of(FX_NODE_FOLLOW, 0, REFS(state)), pick(next, 0), state));
}

static void hash_scene(Edit edit, FxHash hashes[FX_HASH_CLASS_COUNT]) {
    new_graph();
    if (edit == NOISE) {
        input("height", FX_RATE_FIXED);
        output("inspected", 8,
               REFS(pick(node_of(FX_NODE_TAP, 0, REFS(make_state(COUNT, word(1)), word(0))), 0)));
        graph->outputs.items[0].is_hashed = false;
    }
    const FxRef shared = value(edit, SHARED);
    const FxRef state = make_state(edit, shared);
    const FxRef step = OP2(MUL, seconds(), value(edit, SPEED));
    const FxRef now = pick(node_of(FX_NODE_TAP, 0, REFS(state, step)), 0);
    const FxRef trail = pick(node_of(FX_NODE_TAP, 0, REFS(make_history(edit, state), step)), 0);
    const FxRef tile = OP2(ADD, OP1(FTOS, input("width", FX_RATE_FIXED)), value(edit, TILE));
    const FxRef layers[] = {sorted_by(now, value(edit, RADIUS)), sorted_by(now, tile),
                            edit == NO_TRAIL ? now : trail};
    const FxVariable i = variable_of(FX_VARIABLE_ELEMENT);
    FxRef pixel = OP2(XOR, value(edit, TINT), shared);
    for (size_t k = 0; k < FX_COUNT_OF(layers); k++)
        pixel = OP2(ADD, pixel, load(layers[k], member(i, 0)));
    output("image", 8,
           REFS(edit == NOISE ? pick(map(i, 8, REFS(word_slot(1), pixel)), 1)
                              : pick(map(i, 8, REFS(pixel)), 0)));
    FxError error;
    assert_ok(fx_graph_verify(graph, &error), &error);
    fx_graph_hashes(graph, hashes);
}

static int classes_changed_by(Edit edit) {
    FxHash before[FX_HASH_CLASS_COUNT];
    FxHash after[FX_HASH_CLASS_COUNT];
    hash_scene(NOTHING, before);
    hash_scene(edit, after);
    int changed = 0;
    for (int k = 0; k < FX_HASH_CLASS_COUNT; k++)
        changed |= !fx_hash_equal(before[k], after[k]) << k;
    return changed;
}

static void follows_what_each_edit_reaches(void **state) {
    (void)state;
    assert_int_equal(classes_changed_by(COUNT), TOPOLOGY);
    assert_int_equal(classes_changed_by(STEP_CODE), TOPOLOGY);
    assert_int_equal(classes_changed_by(RISE), BEHAVIOUR);
    assert_int_equal(classes_changed_by(KEYED_RISE), BEHAVIOUR);
    assert_int_equal(classes_changed_by(SHARED), BEHAVIOUR | APPEARANCE);
    assert_int_equal(classes_changed_by(FADE), DERIVED);
    assert_int_equal(classes_changed_by(RADIUS), DERIVED | APPEARANCE);
    assert_int_equal(classes_changed_by(NO_TRAIL), DERIVED | APPEARANCE);
    assert_int_equal(classes_changed_by(TILE), APPEARANCE);
    assert_int_equal(classes_changed_by(TINT), APPEARANCE);
    assert_int_equal(classes_changed_by(SPEED), APPEARANCE);
}

static void ignores_what_reaches_nothing(void **state) {
    (void)state;
    assert_int_equal(classes_changed_by(NOISE), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SKETCH_TEST(follows_what_each_edit_reaches),
        SKETCH_TEST(ignores_what_reaches_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
