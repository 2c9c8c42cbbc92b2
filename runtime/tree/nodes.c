/* Nodes: their handles, their places in the pool and in the tree, and their properties. A tree may
 * be as deep as its pool is large, so nothing here recurses. */
#include "runtime/tree/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const FxTraits fx_plain_traits = {{0, 0, 0, 1, 1, 1, 1}};

FxBranch *fx_branch_take(FxTree *tree, FxBranch *parent) {
    FxBranch *node = TAILQ_FIRST(&tree->free_nodes);
    TAILQ_REMOVE(&tree->free_nodes, node, link);
    tree->room.nodes--;
    node->parent = parent;
    node->is_hidden = node->is_removed = node->has_item = false;
    node->own = fx_plain_traits;
    TAILQ_INSERT_TAIL(&parent->children, node, link);
    return node;
}

static void give_back(FxTree *tree, FxBranch *node) {
    for (uint32_t i = 0; i < FX_PROPERTY_COUNT; i++)
        fx_tween_end(tree, node->running[i], FX_ENDING_REMOVED);
    if (node->layer)
        node->layer->node = NULL;
    node->layer = NULL;
    TAILQ_REMOVE(&node->parent->children, node, link);
    node->parent = NULL;
    node->generation += 2;
    /* The latest is used first, since its room for text is the likeliest to be enough. */
    TAILQ_INSERT_HEAD(&tree->free_nodes, node, link);
    tree->room.nodes++;
}

FxBranch *fx_branch_next(FxBranch *node, bool enters) {
    if (enters && !TAILQ_EMPTY(&node->children))
        return TAILQ_FIRST(&node->children);
    while (node->parent && !TAILQ_NEXT(node, link))
        node = node->parent;
    return node->parent ? TAILQ_NEXT(node, link) : NULL;
}

static void give_back_all(FxTree *tree, FxBranch *top) {
    const FxBranch *above = top->parent;
    for (FxBranch *node = top; node != above;) {
        FxBranch *child = TAILQ_FIRST(&node->children);
        FxBranch *next = child ? child : node->parent;
        if (!child)
            give_back(tree, node);
        node = next;
    }
}

void fx_branches_reap(FxTree *tree) {
    for (FxBranch *node = tree->nodes; node;) {
        FxBranch *next = fx_branch_next(node, !node->is_removed);
        if (node->is_removed)
            give_back_all(tree, node);
        node = next;
    }
}

FxHandle fx_branch_handle(const FxTree *tree, const FxBranch *node) {
    return node ? (FxHandle){(uint32_t)(node - tree->nodes), node->generation} : (FxHandle){0};
}

static FxStatus resolve(const FxTree *tree, FxHandle handle, FxBranch **node, FxError *error) {
    *node = &tree->nodes[handle.index < tree->node_count ? handle.index : 0];
    if (handle.index < tree->node_count && (*node)->generation == handle.generation &&
        ((*node)->parent || !handle.index))
        return FX_OK;
    return FX_FAIL(error, FX_BAD_USAGE, "the node has been removed, or was never in this tree");
}

FxStatus fx_branch_to_change(const FxTree *tree, FxHandle handle, FxBranch **node, FxError *error) {
    FX_TRY(resolve(tree, handle, node, error));
    return handle.index ? FX_OK : FX_FAIL(error, FX_BAD_USAGE, "the root cannot be changed");
}

FxStatus fx_property_check(FxProperty property, const double *values, uint32_t *at, uint32_t *width,
                           FxError *error) {
    static const struct {
        const char *name;
        uint32_t at, width;
        double low, high;
    } properties[FX_PROPERTY_COUNT] = {
        [FX_PROPERTY_POSITION] = {"a position", FX_POSITION_AT, 3, -FX_MAX_TRAIT, FX_MAX_TRAIT},
        [FX_PROPERTY_COLOR] = {"a colour", FX_COLOR_AT, 3, 0, FX_MAX_TRAIT},
        [FX_PROPERTY_OPACITY] = {"an opacity", FX_OPACITY_AT, 1, 0, 1},
    };
    if ((uint32_t)property >= FX_PROPERTY_COUNT)
        return FX_FAIL(error, FX_BAD_USAGE, "there is no property %d", (int)property);
    *at = properties[property].at;
    *width = properties[property].width;
    const double low = properties[property].low;
    const double high = properties[property].high;
    for (uint32_t i = 0; i < *width; i++)
        if (!(values[i] >= low && values[i] <= high))
            return FX_FAIL(error, FX_BAD_USAGE, "%s takes numbers from %g to %g, not %g",
                           properties[property].name, low, high, values[i]);
    return FX_OK;
}

/* With room to spare, so that a text which changes each frame soon stops allocating. */
static FxStatus keep_text(FxBranch *node, const char *text, FxError *error) {
    const size_t size = strlen(text) + 1;
    if (size > node->text_room) {
        const size_t room = 2 * size + 32;
        char *larger = malloc(room);
        if (!larger)
            return FX_FAIL(error, FX_MACHINE, "out of memory for a label");
        free(node->text);
        node->text = larger;
        node->text_room = room;
    }
    memcpy(node->text, text, size);
    return FX_OK;
}

static FxStatus keep_item(FxTree *tree, FxBranch *node, const FxFlatItem *item, FxError *error) {
    fx_flat_list_clear(tree->trial);
    FX_TRY(fx_flat_list_add(tree->trial, item, error));
    const bool has_text = item->kind == FX_FLAT_LABEL && item->text;
    if (has_text)
        FX_TRY(keep_text(node, item->text, error));
    node->item = *item;
    node->item.text = has_text ? node->text : NULL;
    return FX_OK;
}

static FxStatus traits_of(const FxFlatItem *item, FxTraits *traits, FxError *error) {
    const FxColor color = item->color;
    *traits = (FxTraits){{item->x, item->y, 0, color.red, color.green, color.blue, color.alpha}};
    uint32_t at = 0;
    uint32_t width = 0;
    for (FxProperty property = 0; property < (FxProperty)FX_PROPERTY_COUNT; property++)
        FX_TRY(fx_property_check(property, &traits->values[at + width], &at, &width, error));
    return FX_OK;
}

FxStatus fx_tree_add(FxTree *tree, FxHandle parent, const FxFlatItem *item, FxHandle *node,
                     FxError *error) {
    FxBranch *holder;
    FxTraits traits = fx_plain_traits;
    FX_TRY(resolve(tree, parent, &holder, error));
    if (!tree->room.nodes)
        return FX_FAIL(error, FX_MACHINE,
                       "the tree's pool of nodes is empty: remove some and sequence, or make the "
                       "tree with more room");
    if (item) {
        FX_TRY(traits_of(item, &traits, error));
        FX_TRY(keep_item(tree, TAILQ_FIRST(&tree->free_nodes), item, error));
    }
    FxBranch *made = fx_branch_take(tree, holder);
    made->has_item = item != NULL;
    made->own = traits;
    if (node)
        *node = fx_branch_handle(tree, made);
    return FX_OK;
}

FxStatus fx_tree_replace(FxTree *tree, FxHandle node, const FxFlatItem *item, FxError *error) {
    FxBranch *found;
    FX_TRY(fx_branch_to_change(tree, node, &found, error));
    if (found->layer)
        return FX_FAIL(error, FX_BAD_USAGE, "what the layer '%s' shows is the scene's to say",
                       found->layer->name);
    if (item)
        FX_TRY(keep_item(tree, found, item, error));
    found->has_item = item != NULL;
    return FX_OK;
}

FxStatus fx_tree_remove(FxTree *tree, FxHandle node, FxError *error) {
    FxBranch *found;
    FX_TRY(fx_branch_to_change(tree, node, &found, error));
    found->is_removed = true;
    return FX_OK;
}

FxStatus fx_tree_set(FxTree *tree, FxHandle node, FxProperty property, const double *values,
                     FxError *error) {
    FxBranch *found;
    uint32_t at;
    uint32_t width;
    FX_TRY(fx_branch_to_change(tree, node, &found, error));
    FX_TRY(fx_property_check(property, values, &at, &width, error));
    fx_tween_end(tree, found->running[property], FX_ENDING_IN_PLACE);
    memcpy(&found->own.values[at], values, width * sizeof *values);
    return FX_OK;
}

FxStatus fx_tree_show(FxTree *tree, FxHandle node, bool is_shown, FxError *error) {
    FxBranch *found;
    FX_TRY(fx_branch_to_change(tree, node, &found, error));
    found->is_hidden = !is_shown;
    return FX_OK;
}

FxStatus fx_tree_get(const FxTree *tree, FxHandle node, FxTreeNode *state, FxError *error) {
    FxBranch *found;
    FX_TRY(resolve(tree, node, &found, error));
    *state = (FxTreeNode){
        .name = found->layer ? found->layer->name : NULL,
        .parent = fx_branch_handle(tree, found->parent),
        .first_child = fx_branch_handle(tree, TAILQ_FIRST(&found->children)),
        .next_sibling = fx_branch_handle(tree, TAILQ_NEXT(found, link)),
        .opacity = found->own.values[FX_OPACITY_AT],
        .is_shown = !found->is_hidden,
    };
    memcpy(state->position, &found->own.values[FX_POSITION_AT], sizeof state->position);
    memcpy(state->color, &found->own.values[FX_COLOR_AT], sizeof state->color);
    return FX_OK;
}
