/* The runs of "image" that make a picture: any prepasses, then each region's samples. */
#include "runtime/picture/picture.h"

static FxStatus run(const FxDrawing *drawing, FxInstant instant, FxHash *state, FxError *error) {
    uint32_t extent[3];
    FX_TRY(fx_player_run_at(drawing->player, drawing->output, instant, state, error));
    fx_player_extent(drawing->player, drawing->output, extent);
    const FxRectangle region = drawing->region;
    if (extent[0] != region.width || extent[1] != region.height || extent[2] != 1)
        return FX_FAIL(error, FX_BAD_INPUT, "the image is %u x %u x %u, but the frame is %u x %u",
                       extent[0], extent[1], extent[2], region.width, region.height);
    return FX_OK;
}

/* Only the last sample of all gives `state`. */
static FxStatus run_samples(const FxDrawing *drawing, uint32_t from, uint32_t to, FxHash *state,
                            FxError *error) {
    for (uint32_t sample = from; sample < to; sample++)
        FX_TRY(run(drawing, fx_drawing_sample(drawing, sample),
                   sample + 1 == drawing->samples ? state : NULL, error));
    return FX_OK;
}

static FxStatus run_own(const FxDrawing *drawing, uint32_t number, FxHash *state, FxError *error) {
    const FxFilm *film = drawing->moment.film;
    FxInstant instant = fx_drawing_sample(drawing, drawing->samples / 2);
    if (film)
        instant.time = fx_frame_time(film, drawing->moment.frame + film->shutter.open * 0.5);
    fx_player_set_input(drawing->player, "own_run", number);
    const FxStatus status = run(drawing, instant, state, error);
    fx_player_set_input(drawing->player, "own_run", 0);
    return status;
}

/* Of all that a host can change. The inputs must be those of the moment's last sample. */
static FxHash hash_settings(const FxPlayer *player) {
    const FxPlan *plan = player->plan;
    FxHash hash = fx_hash("", 0);
    for (uint32_t i = 0; i < plan->inputs.count; i++)
        hash = fx_hash_chain(hash, &player->registers[plan->inputs.items[i].target].raw,
                             sizeof player->registers->raw);
    return hash;
}

static void ask_for_prepass(FxPlayer *player, uint32_t number, uint32_t from, uint32_t to) {
    fx_player_set_input(player, "prepass", number);
    fx_player_set_input(player, "prepass_from", from);
    fx_player_set_input(player, "prepass_to", to);
}

static FxStatus run_prepass(FxDrawing *drawing, uint32_t number, FxError *error) {
    bool is_needed;
    FX_TRY(fx_drawing_needs_prepass(drawing, number, &is_needed, error));
    for (uint32_t from = 0, to; is_needed && from < drawing->frame[1]; from = to) {
        fx_region_place(drawing, 0, from);
        to = drawing->region.y + drawing->region.height;
        to -= to < drawing->frame[1] ? drawing->margin[1] : 0;
        ask_for_prepass(drawing->player, number, from, to);
        const FxStatus status = run_samples(drawing, 0, drawing->samples, NULL, error);
        ask_for_prepass(drawing->player, 0, 0, 0);
        FX_TRY(status);
    }
    return FX_OK;
}

/* What reaches across bands is gathered from the whole frame first. The device keeps it until the
 * setup is invalidated, as it is by any param. */
static FxStatus run_prepasses(FxDrawing *drawing, FxError *error) {
    FxPlayer *player = drawing->player;
    if (!drawing->needs_prepass || drawing->region.height == drawing->frame[1])
        return FX_OK;
    const FxHash settings = hash_settings(player);
    if (fx_hash_equal(settings, player->prepass_key))
        return FX_OK;
    player->prepass_key = (FxHash){0};
    for (uint32_t i = 0; i < player->plan->picture.prepasses.count; i++)
        FX_TRY(run_prepass(drawing, i, error));
    player->prepass_key = settings;
    return FX_OK;
}

/* The planes' own runs go among the samples by their time, so that no simulation must go back for
 * them. */
static FxStatus draw(FxDrawing *drawing, FxRectangle area, FxHash *state, FxError *error) {
    const bool has_samples = fx_planes_need_samples(drawing);
    const uint32_t middle = has_samples ? drawing->samples / 2 : 0;
    if (has_samples)
        FX_TRY(run_prepasses(drawing, error));
    fx_region_place(drawing, area.x, area.y);
    FX_TRY(run_samples(drawing, 0, middle, NULL, error));
    for (uint32_t own = 0; (own = fx_planes_next_run(drawing, own));) {
        FX_TRY(run_own(drawing, own, has_samples ? NULL : state, error));
        FX_TRY(fx_planes_read(drawing, own, area, error));
    }
    if (has_samples)
        FX_TRY(run_samples(drawing, middle, drawing->samples, state, error));
    return fx_planes_read(drawing, 0, area, error);
}

FxStatus fx_area_find(const uint32_t frame[2], const FxRectangle *asked, FxRectangle *area,
                      FxError *error) {
    *area = asked ? *asked : (FxRectangle){0, 0, frame[0], frame[1]};
    if (!area->width || !area->height)
        return FX_FAIL(error, FX_BAD_USAGE, "a rectangle of %u x %u has no pixels", area->width,
                       area->height);
    if ((uint64_t)area->x + area->width > frame[0] || (uint64_t)area->y + area->height > frame[1])
        return FX_FAIL(error, FX_BAD_USAGE,
                       "a rectangle of %u x %u at (%u, %u) is not within the frame of %u x %u",
                       area->width, area->height, area->x, area->y, frame[0], frame[1]);
    return FX_OK;
}

static bool are_alike(const FxImage *a, const FxImage *b) {
    return a->format == b->format && a->is_transparent == b->is_transparent &&
           a->blends_levels == b->blends_levels && !a->color.pixels == !b->color.pixels &&
           !a->depth.pixels == !b->depth.pixels && !a->normal.pixels == !b->normal.pixels &&
           !a->id.pixels == !b->id.pixels;
}

/* A taker may use the player, and so change its inputs: each band sets them again. */
static FxStatus start_band(FxPlayer *player, FxMoment moment, FxRectangle usual, FxRectangle band,
                           const FxPlaneSet *planes, FxHash *state, FxError *error) {
    FxDrawing drawing;
    FX_TRY(fx_drawing_begin(&drawing, player, moment, planes, error));
    FX_TRY(fx_area_find(drawing.frame, &band, &band, error));
    FX_TRY(fx_region_fit(&drawing, usual, error));
    const FxStatus status = draw(&drawing, band, state, error);
    if (status == FX_OK)
        player->stats.frames += band.y + band.height == drawing.frame[1];
    else
        fx_readback_land(player, &(FxError){""});
    return status;
}

/* Checks all that was asked for, and gives the area. */
static FxStatus find_area(FxPlayer *player, FxMoment moment, const FxRectangle *asked,
                          const FxPlaneSet *planes, FxRectangle *area, FxError *error) {
    FxDrawing drawing;
    FX_TRY(fx_drawing_begin(&drawing, player, moment, planes, error));
    /* A caller who gives no area has sized its memory by the film. */
    const FxFilm *film = moment.film;
    if (!asked && film && (film->width != drawing.frame[0] || film->height != drawing.frame[1]))
        return FX_FAIL(error, FX_BAD_USAGE,
                       "the film is %u x %u, but the player's frame is %u x %u: call "
                       "fx_player_set_size, and then fx_player_film",
                       film->width, film->height, drawing.frame[0], drawing.frame[1]);
    FX_TRY(fx_area_find(drawing.frame, asked, area, error));
    return fx_planes_check(player, planes, area->width, error);
}

FxStatus fx_player_draw_fragments(FxPlayer *player, FxMoment moment, const FxRectangle *area,
                                  const FxFragments *fragments, FxHash *state, FxError *error) {
    const FxImage *images = fragments->images;
    FxRectangle left;
    FX_TRY(find_area(player, moment, area, &(FxPlaneSet){.image = images[0]}, &left, error));
    if (!fragments->rows)
        return FX_FAIL(error, FX_BAD_USAGE, "a band needs at least one row");
    if (!are_alike(&images[0], &images[1]))
        return FX_FAIL(error, FX_BAD_USAGE, "the two images for bands are not of one kind");
    FX_TRY(fx_image_check(&images[1], left.width, error));
    FxRectangle usual = left;
    usual.height = fragments->rows < left.height ? fragments->rows : left.height;
    for (uint32_t current = 0; left.height; current ^= 1) {
        FxRectangle band = left;
        band.height = usual.height < left.height ? usual.height : left.height;
        left.y += band.height;
        left.height -= band.height;
        FX_TRY(start_band(player, moment, usual, band, &(FxPlaneSet){.image = images[current]},
                          left.height ? NULL : state, error));
        FX_TRY(fx_readback_land(player, error));
        if (fragments->take)
            FX_TRY(fragments->take(fragments->context, band, &images[current], error));
    }
    return FX_OK;
}

FxStatus fx_player_start_draw(FxPlayer *player, FxMoment moment, const FxRectangle *area,
                              const FxPlaneSet *planes, FxHash *state, FxError *error) {
    FxRectangle all;
    FX_TRY(find_area(player, moment, area, planes, &all, error));
    FX_TRY(start_band(player, moment, all, all, planes, state, error));
    player->readback.has_dropped = false;
    if (fx_player_is_drawing(player))
        player->device->calls->submit(player->device);
    return FX_OK;
}

bool fx_player_is_drawing(const FxPlayer *player) {
    return player->readback.count > 0;
}

FxStatus fx_player_end_draw(FxPlayer *player, FxError *error) {
    FX_TRY(fx_readback_land(player, error));
    if (player->readback.has_dropped)
        return FX_FAIL(error, FX_MACHINE, "the device failed before it had sent the picture");
    return FX_OK;
}

FxStatus fx_player_draw_planes(FxPlayer *player, FxMoment moment, const FxRectangle *area,
                               const FxPlaneSet *planes, FxHash *state, FxError *error) {
    FX_TRY(fx_player_start_draw(player, moment, area, planes, state, error));
    return fx_player_end_draw(player, error);
}

FxStatus fx_player_draw(FxPlayer *player, FxMoment moment, const FxRectangle *area,
                        const FxImage *image, FxHash *state, FxError *error) {
    const FxPlaneSet planes = {.image = image ? *image : (FxImage){0}};
    return fx_player_draw_planes(player, moment, area, &planes, state, error);
}

FxStatus fx_player_render(FxPlayer *player, double time, uint32_t *pixels, FxHash *state,
                          FxError *error) {
    const FxImage image = {.color = {.pixels = pixels}};
    return fx_player_draw(player, (FxMoment){.time = time}, NULL, &image, state, error);
}

FxStatus fx_player_render_frame(FxPlayer *player, const FxFilm *film, uint32_t frame,
                                uint32_t *pixels, FxHash *state, FxError *error) {
    const FxImage image = {.color = {.pixels = pixels}};
    return fx_player_draw(player, (FxMoment){film, frame, 0}, NULL, &image, state, error);
}
