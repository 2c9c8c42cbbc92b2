/* Render lists, and filling one from a tree. */
#include "runtime/tree/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

FxStatus fx_render_list_new(FxTree *tree, FxRenderList **list, FxError *error) {
    *list = NULL;
    FxRenderList *made = calloc(1, sizeof *made);
    const bool has_tables = made && FX_TABLE(&made->arena, made->entries, tree->node_count) &&
                            FX_TABLE(&made->arena, made->layers, tree->layer_count) &&
                            FX_TABLE(&made->arena, made->params, tree->param_count);
    const FxStatus status = has_tables
                                ? fx_flat_list_new(tree->node_count, &made->flats, error)
                                : FX_FAIL(error, FX_MACHINE, "out of memory for a render list");
    if (status != FX_OK) {
        fx_render_list_free(made);
        return status;
    }
    made->tree = tree;
    *list = made;
    return FX_OK;
}

void fx_render_list_free(FxRenderList *list) {
    if (!list)
        return;
    fx_flat_list_free(list->flats);
    free(list->scratch);
    fx_arena_free(&list->arena);
    free(list);
}

const FxRenderEntry *fx_render_list_entries(const FxRenderList *list, uint32_t *count) {
    *count = list->is_filled ? list->entry_count : 0;
    return list->entries;
}

/* A layer's position is in the scene's units, which mean nothing to a node that was added. */
static void place_in_world(FxBranch *node) {
    const double *outer = node->parent->world.values;
    const bool shares_space = !node->layer == !node->parent->layer;
    for (uint32_t i = 0; i < FX_TRAIT_COUNT; i++) {
        const double own = node->own.values[i];
        const double world = i < FX_COLOR_AT ? own + (shares_space ? outer[i] : 0) : own * outer[i];
        node->world.values[i] = fmin(fmax(world, -FX_MAX_TRAIT), FX_MAX_TRAIT);
    }
}

static FxStatus add_node(FxRenderList *list, const FxBranch *node, FxError *error) {
    const double *world = node->world.values;
    FxRenderEntry *entry = &list->entries[list->entry_count++];
    entry->node = fx_branch_handle(list->tree, node);
    memcpy(entry->position, &world[FX_POSITION_AT], sizeof entry->position);
    memcpy(entry->color, &world[FX_COLOR_AT], sizeof entry->color);
    entry->opacity = world[FX_OPACITY_AT];
    /* The scene's own code applies those of the layers that hold one. */
    if (node->layer)
        list->layers[node->layer - list->tree->layers] = node->own;
    if (!node->has_item)
        return FX_OK;
    FxFlatItem item = node->item;
    item.x = (float)entry->position[0];
    item.y = (float)entry->position[1];
    item.color = (FxColor){(float)entry->color[0], (float)entry->color[1], (float)entry->color[2],
                           (float)entry->opacity};
    list->has_flats = true;
    return fx_flat_list_add(list->flats, &item, error);
}

static FxStatus fill(FxRenderList *list, FxMoment moment, FxError *error) {
    FxTree *tree = list->tree;
    list->is_filled = list->has_flats = false;
    list->entry_count = 0;
    fx_flat_list_clear(list->flats);
    list->moment = moment;
    if (moment.film) {
        list->film = *moment.film;
        list->moment.film = &list->film;
    }
    for (uint32_t i = 0; i < tree->param_count; i++)
        list->params[i].width =
            fx_player_param(tree->player, tree->params[i].name, list->params[i].values);
    for (uint32_t i = 0; i < tree->layer_count; i++) {
        list->layers[i] = fx_plain_traits;
        list->layers[i].values[FX_OPACITY_AT] = 0;
    }
    for (FxBranch *node = fx_branch_next(tree->nodes, true); node;
         node = fx_branch_next(node, !node->is_hidden)) {
        if (node->is_hidden)
            continue;
        place_in_world(node);
        FX_TRY(add_node(list, node, error));
    }
    list->is_filled = true;
    return FX_OK;
}

FxStatus fx_tree_sequence(FxTree *tree, double clock, FxMoment moment, FxRenderList *list,
                          FxError *error) {
    if (tree->is_calling)
        return FX_FAIL(error, FX_BAD_USAGE, "a completion callback cannot sequence its tree");
    if (list && list->tree != tree)
        return FX_FAIL(error, FX_BAD_USAGE, "the render list was made for another tree");
    if (tree->is_drawing)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "a tree cannot be sequenced while a list is being drawn");
    if (!(clock >= tree->clock && isfinite(clock)))
        return FX_FAIL(error, FX_BAD_USAGE,
                       "the tree's clock is at %.15g s, and cannot go to %.15g", tree->clock,
                       clock);
    tree->clock = clock;
    fx_branches_reap(tree);
    fx_tweens_advance(tree);
    fx_tweens_notify(tree);
    return list ? fill(list, moment, error) : FX_OK;
}
