/* The scene tree: what a host may change while a pack plays. Under its root are the pack's layers
 * that have a `name:`, nested as the scene nests them, and then what the host adds, which is drawn
 * over the finished picture in the order of the tree.
 *
 * Nodes and animations come from pools that never grow. A call that fails changes nothing. A tree
 * and its lists belong to the thread that has their player. */
#ifndef FX_API_TREE_H
#define FX_API_TREE_H

#include "api/flat.h"
#include "api/player.h"

typedef struct FxTree FxTree;

/* A node. Once that is gone, or in another tree, the handle is FX_BAD_USAGE. Zeros are no node. */
typedef struct {
    uint32_t index, generation;
} FxHandle;

/* The most that the host may add, and that may run at once. */
typedef struct {
    uint32_t nodes, animations;
} FxTreeRoom;

/* The player must outlive the tree, and needs no device until a list is drawn. A tree has the
 * layers and params of the pack of the moment, so after a reload that adds some, make another. */
FxStatus fx_tree_new(FxPlayer *player, FxTreeRoom room, FxTree **tree, FxError *error);
/* Free its lists first. Animations that are left end with FX_ENDING_REMOVED. Null is allowed. */
void fx_tree_free(FxTree *tree);
/* What is free in the pools now. */
FxTreeRoom fx_tree_room(const FxTree *tree);

/* It holds nodes, and cannot itself be changed or removed. */
FxHandle fx_tree_root(const FxTree *tree);
/* One of the pack's layers, by its `name:`. After `fxc --live`, also by the name of its node. */
FxStatus fx_tree_find(const FxTree *tree, const char *name, FxHandle *node, FxError *error);

/* Adds a last child: a copy of an item, or with a null one a group. The item's place and colour
 * become the node's position, colour and opacity. Its lengths are screen pixels, of a frame 1080
 * high. An empty pool is FX_MACHINE. `node` may be null. */
FxStatus fx_tree_add(FxTree *tree, FxHandle parent, const FxFlatItem *item, FxHandle *node,
                     FxError *error);
/* Changes what an added node shows, such as its text or size, but not its place or colour. */
FxStatus fx_tree_replace(FxTree *tree, FxHandle node, const FxFlatItem *item, FxError *error);
/* The node goes at the next sequence, with all that is then under it and their animations. Until
 * then it can be used as before. */
FxStatus fx_tree_remove(FxTree *tree, FxHandle node, FxError *error);

/* Each is on top of the parent's: positions add, and the others multiply. */
typedef enum {
    /* 3 numbers. A layer of the pack is moved this far from where the scene has it, in the space
     * that holds it. A flat one, and an added node, have x and y in screen pixels. An added node
     * does not move with the pack's layers. */
    FX_PROPERTY_POSITION,
    FX_PROPERTY_COLOR,   /* 3 numbers: linear red, green and blue, none negative */
    FX_PROPERTY_OPACITY, /* 1 number, from 0 to 1 */
} FxProperty;

/* This stops an animation of the property, in place. */
FxStatus fx_tree_set(FxTree *tree, FxHandle node, FxProperty property, const double *values,
                     FxError *error);
/* Hides or shows a node with all that is under it. Their animations go on. */
FxStatus fx_tree_show(FxTree *tree, FxHandle node, bool is_shown, FxError *error);

typedef struct {
    const char *name; /* of one of the pack's layers, else null */
    FxHandle parent, first_child, next_sibling;
    double position[3], color[3], opacity;
    bool is_shown;
} FxTreeNode;

FxStatus fx_tree_get(const FxTree *tree, FxHandle node, FxTreeNode *state, FxError *error);

/* The eases of the language's `keys`. */
typedef enum {
    FX_CURVE_LINEAR,
    FX_CURVE_EASE_IN,
    FX_CURVE_EASE_OUT,
    FX_CURVE_EASE_IN_OUT,
} FxCurve;

typedef enum {
    FX_ENDING_FINISHED,
    FX_ENDING_IN_PLACE, /* stopped, keeping the value that it had reached */
    FX_ENDING_AT_END,   /* stopped, with its end value */
    FX_ENDING_REMOVED,  /* its node or the tree is gone */
} FxEnding;

/* Called just once for each animation, by the sequence in which it ends or that follows its stop,
 * in the order in which they were started. It may change the tree, but not sequence or free it. */
typedef void FxAnimationDone(void *context, FxEnding ending);

/* From the value of the moment. It counts from the clock of the latest sequence. */
typedef struct {
    double to[4];
    double duration, delay; /* seconds */
    FxCurve curve;
    FxAnimationDone *done; /* or null */
    void *context;
} FxAnimation;

/* These stop, in place, one that is running on the same thing. An empty pool is FX_MACHINE. A param
 * changes as by fx_player_steer_param, and is rounded if it is whole. */
FxStatus fx_tree_animate(FxTree *tree, FxHandle node, FxProperty property,
                         const FxAnimation *animation, FxError *error);
FxStatus fx_tree_animate_param(FxTree *tree, const char *name, const FxAnimation *animation,
                               FxError *error);

/* These stop all that run on a node or a param, FX_ENDING_IN_PLACE or FX_ENDING_AT_END. The value
 * is settled at once, so an animation started afterwards goes on from it, and runs its course. */
FxStatus fx_tree_stop(FxTree *tree, FxHandle node, FxEnding how, FxError *error);
FxStatus fx_tree_stop_param(FxTree *tree, const char *name, FxEnding how, FxError *error);

#endif
