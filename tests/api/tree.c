/* The scene tree against a model, under random edits that also come from inside its callbacks. */
#include "tests/api/model.h"
#include "tests/common/random.h"
#include "tests/stdlib/stage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The pools are small enough to run dry often. */
enum {
    LAYERS = 4,
    NODES = 12,
    ANIMATIONS = 6,
    SEEDS = 150,
    EDITS = 600,
};

typedef struct {
    Model model;
    FxTree *tree;
    FxRenderList *list;
    uint64_t random;
    bool is_due[MODEL_MOST]; /* the calls that the sequence under way must make */
    bool is_closing;
    FxError error;
} Game;

static Game game;
static uint32_t endings_seen[FX_ENDING_REMOVED + 1], refusals_seen[FX_MACHINE + 1];

static void edit(void);

static uint32_t below(uint32_t limit) {
    return random_below(&game.random, limit);
}

/* Eighths, so that sums of times are exact. */
static double eighths(uint32_t most) {
    return below(most + 1) / 8.0;
}

static void expect(FxStatus got, FxStatus expected) {
    assert_int_equal(got, expected);
    refusals_seen[got]++;
}

static void on_done(void *context, FxEnding ending) {
    ModelAnimation *animation = context;
    const size_t number = (size_t)(animation - game.model.animations);
    assert_true(game.is_due[number]);
    for (size_t earlier = 0; earlier < number; earlier++)
        assert_false(game.is_due[earlier]);
    assert_int_equal(ending, animation->ending);
    endings_seen[ending]++;
    game.is_due[number] = animation->is_owed = false;
    for (uint32_t i = game.is_closing ? 0 : below(3); i > 0; i--)
        edit();
}

/* Mostly one that is alive. */
static uint32_t pick_node(void) {
    uint32_t node = below(game.model.node_count);
    for (int tries = 0; tries < 12 && !game.model.nodes[node].is_alive; tries++)
        node = below(game.model.node_count);
    return node;
}

static void add(uint32_t parent) {
    const FxFlatItem item = {FX_FLAT_LABEL,      (float)eighths(80),
                             (float)eighths(80), .color = {0.5F, 1, 2, 0.25F},
                             .text = "node",     .size = 10};
    const bool is_group = below(2);
    const bool is_full = model_used(&game.model).nodes == LAYERS + NODES;
    FxHandle handle;
    const FxStatus status = fx_tree_add(game.tree, game.model.nodes[parent].handle,
                                        is_group ? NULL : &item, &handle, &game.error);
    expect(status, !game.model.nodes[parent].is_alive ? FX_BAD_USAGE
                   : is_full                          ? FX_MACHINE
                                                      : FX_OK);
    if (status != FX_OK)
        return;
    ModelNode *node = &game.model.nodes[model_add(&game.model, parent, handle)];
    if (!is_group)
        memcpy(node->values, (double[3][3]){{item.x, item.y, 0}, {0.5, 1, 2}, {0.25}},
               sizeof node->values);
}

static void animate(uint32_t node, FxProperty property, FxStatus expected) {
    Model *model = &game.model;
    const FxAnimation animation = {.to = {eighths(8), eighths(8), eighths(8)},
                                   .duration = eighths(16),
                                   .delay = below(3) ? 0 : eighths(4),
                                   .curve = (FxCurve)below(4),
                                   .done = below(4) ? on_done : NULL,
                                   .context = &model->animations[model->animation_count]};
    uint32_t used = model_used(model).animations;
    for (const ModelAnimation *old = model->animations; old != animation.context; old++)
        used -=
            old->is_running && old->node == node && old->property == property && !old->asked.done;
    if (expected == FX_OK && used == ANIMATIONS)
        expected = FX_MACHINE;
    expect(fx_tree_animate(game.tree, model->nodes[node].handle, property, &animation, &game.error),
           expected);
    if (expected == FX_OK)
        model_animate(model, node, property, &animation);
}

static void edit(void) {
    const uint32_t number = pick_node();
    ModelNode *node = &game.model.nodes[number];
    const FxProperty property = (FxProperty)below(3);
    const bool is_valid = number && node->is_alive;
    const FxStatus expected = is_valid ? FX_OK : FX_BAD_USAGE;
    const uint32_t choice = below(20);
    if (choice < 5) {
        add(number);
    } else if (choice < 13) {
        animate(number, property, expected);
    } else if (choice < 15) {
        const double values[3] = {eighths(8), eighths(8), eighths(8)};
        expect(fx_tree_set(game.tree, node->handle, property, values, &game.error), expected);
        if (is_valid) {
            model_end(&game.model, number, property, FX_ENDING_IN_PLACE);
            memcpy(node->values[property], values, sizeof values);
        }
    } else if (choice < 18) {
        const FxEnding how = below(2) ? FX_ENDING_IN_PLACE : FX_ENDING_AT_END;
        expect(fx_tree_stop(game.tree, node->handle, how, &game.error), expected);
        for (int each = 0; is_valid && each < 3; each++)
            model_end(&game.model, number, (FxProperty)each, how);
    } else if (choice < 19) {
        const bool is_shown = below(3);
        expect(fx_tree_show(game.tree, node->handle, is_shown, &game.error), expected);
        node->is_hidden = is_valid && !is_shown;
    } else {
        expect(fx_tree_remove(game.tree, node->handle, &game.error), expected);
        node->is_removed = is_valid;
    }
}

static void note_calls_due(void) {
    for (uint32_t i = 0; i < game.model.animation_count; i++)
        game.is_due[i] = game.model.animations[i].is_owed;
}

static void check_calls_made(void) {
    for (uint32_t i = 0; i < game.model.animation_count; i++)
        assert_false(game.is_due[i]);
}

static void check_entries(const FxRenderEntry *expected, uint32_t expected_count) {
    uint32_t count;
    const FxRenderEntry *entries = fx_render_list_entries(game.list, &count);
    assert_int_equal(count, expected_count);
    for (uint32_t i = 0; i < count; i++) {
        assert_memory_equal(&entries[i].node, &expected[i].node, sizeof(FxHandle));
        assert_near(entries[i].opacity, expected[i].opacity, 1e-9);
        for (int k = 0; k < 3; k++) {
            assert_near(entries[i].position[k], expected[i].position[k], 1e-9);
            assert_near(entries[i].color[k], expected[i].color[k], 1e-9);
        }
    }
}

/* Every place in a pool is either free or in use. */
static void check_room(void) {
    const FxTreeRoom used = model_used(&game.model);
    assert_int_equal(fx_tree_room(game.tree).nodes, LAYERS + NODES - used.nodes);
    assert_int_equal(fx_tree_room(game.tree).animations, ANIMATIONS - used.animations);
}

static uint32_t count_reachable(FxHandle node) {
    FxTreeNode state;
    if (!node.generation)
        return 0;
    assert_int_equal(fx_tree_get(game.tree, node, &state, &game.error), FX_OK);
    return 1 + count_reachable(state.first_child) + count_reachable(state.next_sibling);
}

static uint32_t sequence(FxRenderEntry *expected) {
    model_advance(&game.model, game.model.clock + eighths(5));
    note_calls_due();
    expect(fx_tree_sequence(game.tree, game.model.clock, (FxMoment){0}, game.list, &game.error),
           FX_OK);
    check_calls_made();
    assert_int_equal(count_reachable(fx_tree_root(game.tree)), 1 + model_used(&game.model).nodes);
    return model_flatten(&game.model, 0, (FxRenderEntry){.color = {1, 1, 1}, .opacity = 1},
                         expected, 0);
}

static void begin(FxPlayer *player, uint64_t seed) {
    static const struct {
        const char *name;
        uint32_t parent;
    } layers[LAYERS] = {{"dots", 0}, {"holder", 0}, {"block", 2}, {"badge", 0}};
    memset(&game, 0, sizeof game);
    game.random = seed;
    expect(fx_tree_new(player, (FxTreeRoom){NODES, ANIMATIONS}, &game.tree, &game.error), FX_OK);
    expect(fx_render_list_new(game.tree, &game.list, &game.error), FX_OK);
    model_add(&game.model, 0, fx_tree_root(game.tree));
    for (uint32_t i = 0; i < LAYERS; i++) {
        FxHandle handle;
        expect(fx_tree_find(game.tree, layers[i].name, &handle, &game.error), FX_OK);
        game.model.nodes[model_add(&game.model, layers[i].parent, handle)].is_layer = true;
    }
}

static void finish(void) {
    for (uint32_t i = 0; i < game.model.animation_count; i++)
        model_end(&game.model, game.model.animations[i].node, game.model.animations[i].property,
                  FX_ENDING_REMOVED);
    note_calls_due();
    game.is_closing = true;
    fx_render_list_free(game.list);
    fx_tree_free(game.tree);
    check_calls_made();
}

static void random_edits_match_the_model(void **state) {
    const Stage *stage = *state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        FxRenderEntry expected[LAYERS + NODES] = {0};
        uint32_t count = 0;
        begin(stage->player, seed);
        for (uint32_t iteration = 0; iteration < EDITS; iteration++) {
            if (below(5))
                edit();
            else
                count = sequence(expected);
            check_entries(expected, count); /* which no edit touches */
            check_room();
        }
        finish();
    }
    for (size_t i = 0; i < FX_COUNT_OF(endings_seen); i++)
        assert_true(endings_seen[i] > 100);
    assert_true(refusals_seen[FX_BAD_USAGE] > 100 && refusals_seen[FX_MACHINE] > 100);
}

static void a_deep_tree_needs_no_stack(void **state) {
    const Stage *stage = *state;
    const uint32_t depth = 300 * 1000;
    FxTree *tree;
    FxRenderList *list;
    FxError error;
    assert_int_equal(fx_tree_new(stage->player, (FxTreeRoom){depth, 0}, &tree, &error), FX_OK);
    assert_int_equal(fx_render_list_new(tree, &list, &error), FX_OK);
    FxHandle node = fx_tree_root(tree);
    FxHandle top = node;
    for (uint32_t i = 0; i < depth; i++) {
        assert_int_equal(fx_tree_add(tree, node, NULL, &node, &error), FX_OK);
        assert_int_equal(fx_tree_set(tree, node, FX_PROPERTY_POSITION, (double[]){1, 2, 0}, &error),
                         FX_OK);
        top = i ? top : node;
    }
    uint32_t count;
    assert_int_equal(fx_tree_sequence(tree, 0, (FxMoment){0}, list, &error), FX_OK);
    const FxRenderEntry *entries = fx_render_list_entries(list, &count);
    assert_near(entries[count - 1].position[1], 2.0 * depth, 0);
    assert_int_equal(fx_tree_remove(tree, top, &error), FX_OK);
    assert_int_equal(fx_tree_sequence(tree, 0, (FxMoment){0}, list, &error), FX_OK);
    assert_int_equal(fx_tree_room(tree).nodes, depth);
    fx_render_list_free(list);
    fx_tree_free(tree);
}

static void refused(FxStatus status, const char *phrase) {
    assert_int_equal(status, FX_BAD_USAGE);
    if (!strstr(game.error.message, phrase))
        fail_msg("'%s' lacks '%s'", game.error.message, phrase);
}

static void sequence_again(void *context, FxEnding ending) {
    (void)ending;
    refused(fx_tree_sequence(game.tree, 9, (FxMoment){0}, NULL, &game.error), "callback");
    *(bool *)context = true;
}

static void wrong_requests_are_explained(void **state) {
    const Stage *stage = *state;
    FxError *error = &game.error;
    FxTree *other;
    FxHandle node;
    begin(stage->player, 0);
    FxTree *tree = game.tree;
    const FxHandle dots = game.model.nodes[1].handle;
    assert_int_equal(fx_tree_new(stage->player, (FxTreeRoom){0}, &other, error), FX_OK);
    refused(fx_tree_remove(other, dots, error), "never in this tree");
    refused(fx_tree_sequence(other, 0, (FxMoment){0}, game.list, error), "another tree");
    fx_tree_free(other);
    refused(fx_tree_remove(tree, (FxHandle){0}, error), "never in this tree");
    refused(fx_tree_remove(tree, (FxHandle){FX_NONE, dots.generation}, error), "never");
    refused(fx_tree_remove(tree, (FxHandle){LAYERS + 1, dots.generation}, error), "never");
    refused(fx_tree_find(tree, "dot", &node, error), "fxc --live");
    refused(fx_tree_find(tree, "dot", &node, error), "it has dots, holder, block");
    refused(fx_tree_set(tree, dots, FX_PROPERTY_OPACITY, (double[]){1.5}, error),
            "0 to 1, not 1.5");
    refused(fx_tree_set(tree, dots, FX_PROPERTY_POSITION, (double[]){0, NAN, 0}, error),
            "position");
    refused(fx_tree_replace(tree, dots, NULL, error), "'dots'");
    refused(fx_tree_add(tree, dots, &(FxFlatItem){.kind = FX_FLAT_LABEL}, NULL, error), "text");
    refused(fx_tree_stop(tree, dots, FX_ENDING_FINISHED, error), "IN_PLACE");
    refused(fx_tree_animate(tree, dots, FX_PROPERTY_COLOR, &(FxAnimation){.duration = -1}, error),
            "cannot last -1 s");
    refused(fx_tree_animate_param(tree, "wind", &(FxAnimation){.to = {101}}, error), "-100 to 100");
    refused(fx_tree_animate_param(tree, "named", &(FxAnimation){0}, error), "compiled in");
    refused(fx_tree_stop_param(tree, "gale", FX_ENDING_AT_END, error), "no param 'gale'");
    refused(fx_render_list_draw(game.list, NULL, NULL, error), "sequence");
    check_room();
    bool was_called = false;
    const FxAnimation instant = {.done = sequence_again, .context = &was_called};
    assert_int_equal(fx_tree_animate(tree, dots, FX_PROPERTY_OPACITY, &instant, error), FX_OK);
    assert_int_equal(fx_tree_sequence(tree, 2, (FxMoment){0}, NULL, error), FX_OK);
    assert_true(was_called);
    refused(fx_tree_sequence(tree, 1, (FxMoment){0}, NULL, error), "cannot go to 1");
    finish();
}

static double param_at(const Stage *stage, const char *name, double clock) {
    double values[4];
    assert_int_equal(fx_tree_sequence(game.tree, clock, (FxMoment){0}, NULL, &game.error), FX_OK);
    assert_int_equal(fx_player_param(stage->player, name, values), 1);
    return values[0];
}

static void animate_param(const char *name, double to, FxCurve curve) {
    const FxAnimation animation = {{to}, .duration = 2, .curve = curve};
    assert_int_equal(fx_tree_animate_param(game.tree, name, &animation, &game.error), FX_OK);
}

static void params_are_animated_and_stopped(void **state) {
    const Stage *stage = *state;
    begin(stage->player, 0);
    animate_param("wind", 40, FX_CURVE_EASE_IN);
    animate_param("steps", 9, FX_CURVE_LINEAR);
    assert_near(param_at(stage, "steps", 0.5), 4, 0); /* 3.75 */
    assert_near(param_at(stage, "wind", 1), 10, 0);
    expect(fx_tree_stop_param(game.tree, "wind", FX_ENDING_IN_PLACE, &game.error), FX_OK);
    assert_near(param_at(stage, "wind", 5), 10, 0);
    assert_near(param_at(stage, "steps", 5), 9, 0);
    animate_param("wind", 80, FX_CURVE_LINEAR);
    expect(fx_tree_stop_param(game.tree, "wind", FX_ENDING_AT_END, &game.error), FX_OK);
    animate_param("wind", 0, FX_CURVE_LINEAR);
    assert_near(param_at(stage, "wind", 5.5), 60, 0);
    assert_near(param_at(stage, "wind", 7), 0, 0);
    finish();
}

static int open_layers(void **state) {
    *state = stage_open_file("tests/api/layers.fx", NULL);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(random_edits_match_the_model),
        STAGE_TEST(a_deep_tree_needs_no_stack),
        STAGE_TEST(wrong_requests_are_explained),
        STAGE_TEST(params_are_animated_and_stopped),
    };
    return RUN_STAGE_TESTS(tests, open_layers);
}
