/* The inside of the scene tree and its render lists. */
#ifndef FX_RUNTIME_TREE_PARTS_H
#define FX_RUNTIME_TREE_PARTS_H

#include "api/list.h"
#include "runtime/player_parts.h"

#include <sys/queue.h>

/* A node's properties lie in one row. */
enum {
    FX_POSITION_AT = 0,
    FX_COLOR_AT = 3,
    FX_OPACITY_AT = 6,
    FX_TRAIT_COUNT = 7,
    FX_PROPERTY_COUNT = FX_PROPERTY_OPACITY + 1,
};

typedef struct {
    double values[FX_TRAIT_COUNT];
} FxTraits;

/* No trait is larger, so that each fits a float. */
#define FX_MAX_TRAIT 1e30

/* Those that change nothing. */
extern const FxTraits fx_plain_traits;

typedef struct FxBranch FxBranch;
typedef struct FxTween FxTween;
typedef TAILQ_HEAD(FxBranches, FxBranch) FxBranches;
typedef TAILQ_HEAD(FxTweens, FxTween) FxTweens;

/* The tree keeps its own copies of the pack's names, so that it outlasts a reload. */
typedef struct {
    const char *name;
    const char *inputs[FX_TRAIT_COUNT]; /* see stdlib/layers/named.fx */
    FxBranch *node;                     /* null once it is removed */
} FxTreeLayer;

typedef struct {
    const char *name;
    FxTween *running;
} FxTreeParam;

/* A node, or a place for one in the pool. */
struct FxBranch {
    TAILQ_ENTRY(FxBranch) link; /* among its siblings, or in the free list */
    FxBranches children;
    FxBranch *parent;    /* null in the root and in the free list */
    uint32_t generation; /* odd, and so never 0 */
    bool is_hidden, is_removed, has_item;
    FxTraits own, world;
    FxTween *running[FX_PROPERTY_COUNT];
    FxTreeLayer *layer; /* null in one that the host added */
    FxFlatItem item;
    char *text; /* the place keeps this for its next node */
    size_t text_room;
};

/* An animation, or a place for one. One that has ended keeps its place until it has been told. */
struct FxTween {
    TAILQ_ENTRY(FxTween) link;
    FxAnimation asked;
    double from[4], start;
    uint32_t width;
    double *values;     /* in a node, or null */
    FxTreeParam *param; /* if not */
    FxTween **owner;    /* where it is listed as running; null once it has ended */
    FxEnding ending;
};

struct FxTree {
    FxArena arena;
    FxPlayer *player;
    FxBranch *nodes; /* the root is the first */
    uint32_t node_count;
    FxTreeLayer *layers;
    uint32_t layer_count;
    FxTreeParam *params; /* those that can be set */
    uint32_t param_count;

    FxBranches free_nodes;
    FxTweens tweens, free_tweens; /* the first in the order in which they were started */
    FxTreeRoom room;
    double clock;
    bool is_calling; /* a completion callback is running */
    bool is_drawing, is_closing;

    FxFlatList *trial;  /* an item that goes into this can go into any list */
    FxCanvas *canvas;   /* null until an added node is drawn */
    double lights[256]; /* of sRGB bytes, once there is a canvas */
};

typedef struct {
    uint32_t width;
    double values[4];
    double displaced[4]; /* the player's, while the list is drawn */
    bool has_displaced;
} FxListParam;

struct FxRenderList {
    FxArena arena;
    FxTree *tree;
    bool is_filled;
    FxMoment moment;
    FxFilm film; /* the moment's, with the size of the frame being drawn */
    FxRenderEntry *entries;
    uint32_t entry_count;
    FxTraits *layers;    /* for each of the tree's */
    FxListParam *params; /* likewise */
    FxFlatList *flats;
    bool has_flats;
    uint32_t *scratch; /* pixels on their way to another format */
    size_t scratch_length;
};

/* nodes.c */
/* Takes a place from the pool, which must have one, for a last child. */
FxBranch *fx_branch_take(FxTree *tree, FxBranch *parent);
FxHandle fx_branch_handle(const FxTree *tree, const FxBranch *node);
/* Any node but the root. */
FxStatus fx_branch_to_change(const FxTree *tree, FxHandle handle, FxBranch **node, FxError *error);
/* The node after this one, parents first, or null. */
FxBranch *fx_branch_next(FxBranch *node, bool enters);
/* Gives back to the pool the nodes that were removed. */
void fx_branches_reap(FxTree *tree);
/* Checks values for a property, and gives where they go in a row of traits and how many they are.
 */
FxStatus fx_property_check(FxProperty property, const double *values, uint32_t *at, uint32_t *width,
                           FxError *error);

/* animations.c */
/* Null is allowed. */
void fx_tween_end(FxTree *tree, FxTween *tween, FxEnding ending);
/* Moves each to the tree's clock. */
void fx_tweens_advance(FxTree *tree);
/* Calls those that have ended so far, and frees their places. */
void fx_tweens_notify(FxTree *tree);

/* overlay.c */
/* Gives the image that the player should draw into, for a rectangle of up to this size. */
FxStatus fx_overlay_prepare(FxRenderList *list, const FxImage *image, uint32_t width,
                            uint32_t height, FxImage *ground, FxError *error);
/* Once it has, puts that and the added nodes in `image`. */
FxStatus fx_overlay_finish(FxRenderList *list, FxRectangle area, const FxImage *image,
                           FxError *error);

#endif
