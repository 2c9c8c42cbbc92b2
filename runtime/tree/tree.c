/* Making and freeing a tree: its pools, and the pack's layers and params in it. */
#include "runtime/tree/parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ROOM = 1 << 20
};

static const char *concatenate(FxTree *tree, const char *first, const char *second) {
    const size_t size = strlen(first) + strlen(second) + 1;
    char *text = fx_arena_try(&tree->arena, size, 1);
    if (text)
        snprintf(text, size, "%s%s", first, second);
    return text;
}

static bool make_pools(FxTree *tree, FxTreeRoom room) {
    FxTween *tweens;
    tree->node_count = 1 + tree->layer_count + room.nodes;
    if (!FX_TABLE(&tree->arena, tree->nodes, tree->node_count) ||
        !FX_TABLE(&tree->arena, tweens, room.animations))
        return false;
    /* Trees start at unlike generations, so that each refuses the others' handles. */
    const uintptr_t address = (uintptr_t)tree;
    const uint32_t generation = (uint32_t)fx_hash(&address, sizeof address).low | 1;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        tree->nodes[i].generation = generation;
        TAILQ_INIT(&tree->nodes[i].children);
        if (i)
            TAILQ_INSERT_TAIL(&tree->free_nodes, &tree->nodes[i], link);
    }
    for (uint32_t i = 0; i < room.animations; i++)
        TAILQ_INSERT_TAIL(&tree->free_tweens, &tweens[i], link);
    tree->room = (FxTreeRoom){tree->node_count - 1, room.animations};
    tree->nodes->own = tree->nodes->world = fx_plain_traits;
    return true;
}

/* Each field is a layer, and its value is the number of an earlier one that holds it, or -1. */
static bool list_layers(FxTree *tree, const FxOutput *output) {
    static const char *const endings[FX_TRAIT_COUNT] = {"/x",     "/y",    "/z",      "/red",
                                                        "/green", "/blue", "/opacity"};
    if (!FX_TABLE(&tree->arena, tree->layers, tree->layer_count))
        return false;
    for (uint32_t i = 0; i < tree->layer_count; i++) {
        const FxField *field = &output->fields.items[i];
        const uint32_t parent = fx_player_value(tree->player, field).word;
        FxTreeLayer *layer = &tree->layers[i];
        layer->node = fx_branch_take(tree, parent < i ? tree->layers[parent].node : tree->nodes);
        layer->node->layer = layer;
        layer->name = concatenate(tree, field->name, "");
        bool is_named = layer->name != NULL;
        for (uint32_t k = 0; k < FX_TRAIT_COUNT; k++) {
            layer->inputs[k] = concatenate(tree, field->name, endings[k]);
            is_named &= layer->inputs[k] != NULL;
        }
        if (!is_named)
            return false;
    }
    return true;
}

static bool list_params(FxTree *tree) {
    const FxPlan *plan = tree->player->plan;
    if (!FX_TABLE(&tree->arena, tree->params, plan->params.count))
        return false;
    for (uint32_t i = 0; i < plan->params.count; i++) {
        const FxParam *param = &plan->params.items[i];
        if (param->is_const || !param->width)
            continue;
        const char *name = concatenate(tree, param->name, "");
        if (!name)
            return false;
        tree->params[tree->param_count++].name = name;
    }
    return true;
}

static FxStatus fill(FxTree *tree, FxTreeRoom room, FxError *error) {
    const FxOutput *layers = fx_plan_output(tree->player->plan, "layers");
    if (layers) {
        FX_TRY(fx_player_run(tree->player, layers, 0, NULL, error));
        tree->layer_count = layers->fields.count;
    }
    if (!make_pools(tree, room) || (layers && !list_layers(tree, layers)) || !list_params(tree))
        return FX_FAIL(error, FX_MACHINE, "out of memory for a tree");
    return fx_flat_list_new(1, &tree->trial, error);
}

FxStatus fx_tree_new(FxPlayer *player, FxTreeRoom room, FxTree **tree, FxError *error) {
    *tree = NULL;
    if (room.nodes > MAX_ROOM || room.animations > MAX_ROOM)
        return FX_FAIL(error, FX_BAD_USAGE, "a tree holds at most %d nodes, and as many animations",
                       MAX_ROOM);
    FxTree *made = calloc(1, sizeof *made);
    if (!made)
        return FX_FAIL(error, FX_MACHINE, "out of memory for a tree");
    made->player = player;
    TAILQ_INIT(&made->free_nodes);
    TAILQ_INIT(&made->tweens);
    TAILQ_INIT(&made->free_tweens);
    const FxStatus status = fill(made, room, error);
    if (status == FX_OK)
        *tree = made;
    else
        fx_tree_free(made);
    return status;
}

void fx_tree_free(FxTree *tree) {
    if (!tree)
        return;
    FxTween *tween;
    TAILQ_FOREACH(tween, &tree->tweens, link) {
        if (!tween->owner)
            continue;
        *tween->owner = NULL;
        tween->owner = NULL;
        tween->ending = FX_ENDING_REMOVED;
    }
    /* A callback that starts another would never hear of it, so it is refused. */
    tree->is_closing = true;
    fx_tweens_notify(tree);
    for (uint32_t i = 0; tree->nodes && i < tree->node_count; i++)
        free(tree->nodes[i].text);
    fx_flat_list_free(tree->trial);
    fx_canvas_free(tree->canvas);
    fx_arena_free(&tree->arena);
    free(tree);
}

FxTreeRoom fx_tree_room(const FxTree *tree) {
    return tree->room;
}

FxHandle fx_tree_root(const FxTree *tree) {
    return fx_branch_handle(tree, tree->nodes);
}

FxStatus fx_tree_find(const FxTree *tree, const char *name, FxHandle *node, FxError *error) {
    for (uint32_t i = 0; i < tree->layer_count; i++) {
        if (strcmp(tree->layers[i].name, name) != 0)
            continue;
        if (!tree->layers[i].node)
            return FX_FAIL(error, FX_BAD_USAGE, "the layer '%s' has been removed", name);
        *node = fx_branch_handle(tree, tree->layers[i].node);
        return FX_OK;
    }
    /* The way out goes first, since a long list is cut short. */
    fx_error_set(error,
                 "the scene shows no layer '%s': give a layer `name: \"%s\"`, or compile with fxc "
                 "--live to name each after its node; it has %s",
                 name, name, tree->layer_count ? tree->layers[0].name : "no named layers");
    for (uint32_t i = 1; i < tree->layer_count; i++)
        fx_error_set(error, "%s, %s", error->message, tree->layers[i].name);
    return FX_BAD_USAGE;
}
