/* Drawing a render list: the player is given the list's values for a while, and the nodes that the
 * host added go over each rectangle that it draws. */
#include "runtime/picture/picture.h"
#include "runtime/tree/parts.h"

static void set_layers(const FxRenderList *list, bool is_listed) {
    const FxTree *tree = list->tree;
    for (uint32_t i = 0; i < tree->layer_count; i++)
        for (uint32_t k = 0; k < FX_TRAIT_COUNT; k++)
            if (list->layers[i].values[k] != fx_plain_traits.values[k])
                fx_player_set_input(tree->player, tree->layers[i].inputs[k],
                                    (is_listed ? &list->layers[i] : &fx_plain_traits)->values[k]);
}

/* Params that are the player's already, as they are in its latest list, cost nothing. */
static FxStatus set_params(FxRenderList *list, FxError *error) {
    const FxTree *tree = list->tree;
    for (uint32_t i = 0; i < tree->param_count; i++) {
        FxListParam *param = &list->params[i];
        const char *name = tree->params[i].name;
        bool differs = false;
        if (fx_player_param(tree->player, name, param->displaced) == param->width)
            for (uint32_t k = 0; k < param->width; k++)
                differs |= param->displaced[k] != param->values[k];
        if (differs)
            FX_TRY(fx_player_steer_param(tree->player, name, param->values, param->width, error));
        param->has_displaced = differs;
    }
    return FX_OK;
}

static FxStatus begin(FxRenderList *list, FxViewport viewport, FxRectangle *area, FxError *error) {
    FxPlayer *player = list->tree->player;
    if (viewport.width || viewport.height)
        FX_TRY(fx_size_check(viewport.width, viewport.height, FX_BAD_USAGE, error));
    player->lent_size[0] = viewport.width;
    player->lent_size[1] = viewport.height;
    set_layers(list, true);
    FX_TRY(set_params(list, error));
    uint32_t size[2];
    FX_TRY(fx_player_size(player, size, error));
    list->film.width = size[0];
    list->film.height = size[1];
    const FxRectangle asked = viewport.area;
    const bool is_given = asked.x || asked.y || asked.width || asked.height;
    return fx_area_find(size, is_given ? &asked : NULL, area, error);
}

static void end(FxRenderList *list) {
    FxTree *tree = list->tree;
    set_layers(list, false);
    for (uint32_t i = 0; i < tree->param_count; i++) {
        FxListParam *param = &list->params[i];
        FxError unused; /* the player had these values, so it takes them */
        if (param->has_displaced)
            fx_player_steer_param(tree->player, tree->params[i].name, param->displaced,
                                  param->width, &unused);
        param->has_displaced = false;
    }
    tree->player->lent_size[0] = tree->player->lent_size[1] = 0;
    tree->is_drawing = false;
}

static FxStatus draw_whole(FxRenderList *list, FxRectangle area, const FxImage *image,
                           FxError *error) {
    FxImage ground;
    FX_TRY(fx_overlay_prepare(list, image, area.width, area.height, &ground, error));
    FX_TRY(fx_player_draw(list->tree->player, list->moment, &area, &ground, NULL, error));
    return fx_overlay_finish(list, area, image, error);
}

typedef struct {
    FxRenderList *list;
    const FxFragments *fragments;
    uint32_t bands;
} Relay;

static FxStatus relay_band(void *context, FxRectangle band, const FxImage *ground, FxError *error) {
    (void)ground;
    Relay *relay = context;
    const FxImage *image = &relay->fragments->images[relay->bands++ % 2];
    FX_TRY(fx_overlay_finish(relay->list, band, image, error));
    if (!relay->fragments->take)
        return FX_OK;
    return relay->fragments->take(relay->fragments->context, band, image, error);
}

static FxStatus draw_bands(FxRenderList *list, FxRectangle area, const FxFragments *fragments,
                           FxError *error) {
    Relay relay = {list, fragments, 0};
    FxFragments grounds = {fragments->rows, .take = relay_band, &relay};
    const uint32_t rows = fragments->rows < area.height ? fragments->rows : area.height;
    for (uint32_t i = 0; i < 2; i++)
        FX_TRY(fx_overlay_prepare(list, &fragments->images[i], area.width, rows, &grounds.images[i],
                                  error));
    return fx_player_draw_fragments(list->tree->player, list->moment, &area, &grounds, NULL, error);
}

/* Into an image, or else in fragments. */
static FxStatus draw(FxRenderList *list, const FxViewport *viewport, const FxImage *image,
                     const FxFragments *fragments, FxError *error) {
    if (!list->is_filled)
        return FX_FAIL(error, FX_BAD_USAGE, "the render list is empty: sequence into it first");
    if (list->tree->is_drawing)
        return FX_FAIL(error, FX_BAD_USAGE, "a list of the tree is being drawn already");
    list->tree->is_drawing = true;
    FxRectangle area;
    FxStatus status = begin(list, viewport ? *viewport : (FxViewport){0}, &area, error);
    if (status == FX_OK)
        status =
            image ? draw_whole(list, area, image, error) : draw_bands(list, area, fragments, error);
    end(list);
    return status;
}

FxStatus fx_render_list_draw(FxRenderList *list, const FxViewport *viewport, const FxImage *image,
                             FxError *error) {
    return draw(list, viewport, image ? image : &(FxImage){0}, NULL, error);
}

FxStatus fx_render_list_draw_fragments(FxRenderList *list, const FxViewport *viewport,
                                       const FxFragments *fragments, FxError *error) {
    return draw(list, viewport, NULL, fragments, error);
}
