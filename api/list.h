/* Sequence, then render. A render list is a tree at one moment, flattened to world positions, with
 * its own copy of the texts and params. It draws the same picture whatever changes afterwards. */
#ifndef FX_API_LIST_H
#define FX_API_LIST_H

#include "api/picture.h"
#include "api/tree.h"

typedef struct FxRenderList FxRenderList;

/* It is empty until it is sequenced. A tree may have any number. */
FxStatus fx_render_list_new(FxTree *tree, FxRenderList **list, FxError *error);
/* Null is allowed. */
void fx_render_list_free(FxRenderList *list);

/* Takes out the nodes that were removed, brings animations to `clock`, calls those that have ended,
 * and fills `list`, if it is not null, to show the pack at `moment`. The clock is in seconds from 0
 * and never goes back, while the pack may pause or loop. */
FxStatus fx_tree_sequence(FxTree *tree, double clock, FxMoment moment, FxRenderList *list,
                          FxError *error);

/* A node that is shown, with its parents' properties applied. */
typedef struct {
    FxHandle node;
    double position[3], color[3], opacity;
} FxRenderEntry;

/* In the order of the tree, without the root. They last until the list is filled again. */
const FxRenderEntry *fx_render_list_entries(const FxRenderList *list, uint32_t *count);

/* Its size holds for one call, and leaves the player's as it was. Memory is allocated again
 * whenever the player is used at another size than the last, so give it the one that is drawn
 * most. */
typedef struct {
    uint32_t width, height; /* of the frame; zeros: the player's */
    FxRectangle area;       /* the part of it to draw; four zeros: all of it */
} FxViewport;

/* Like fx_player_draw and fx_player_draw_fragments. A null viewport is all of the player's frame.
 * The nodes that the host added are in the colour alone, and not in the passes. In any format they
 * have the 8 bits and the range of RGBA8. The taker of a band must leave the player and its params
 * alone. */
FxStatus fx_render_list_draw(FxRenderList *list, const FxViewport *viewport, const FxImage *image,
                             FxError *error);
FxStatus fx_render_list_draw_fragments(FxRenderList *list, const FxViewport *viewport,
                                       const FxFragments *fragments, FxError *error);

#endif
