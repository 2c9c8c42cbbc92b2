/* The runs of "image" that make a picture: a prepass if it needs one, then each region's samples.
 */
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

static FxStatus run_aov_pass(const FxDrawing *drawing, FxHash *state, FxError *error) {
    const FxFilm *film = drawing->moment.film;
    FxInstant instant = fx_drawing_sample(drawing, drawing->samples / 2);
    if (film)
        instant.time = fx_frame_time(film, drawing->moment.frame + film->shutter.open * 0.5);
    fx_player_set_input(drawing->player, "probing", 1);
    const FxStatus status = run(drawing, instant, state, error);
    fx_player_set_input(drawing->player, "probing", 0);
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

static FxStatus prepass_band(FxDrawing *drawing, uint32_t from, uint32_t *to, FxError *error) {
    FxPlayer *player = drawing->player;
    fx_region_place(drawing, 0, from);
    *to = drawing->region.y + drawing->region.height;
    *to -= *to < drawing->frame[1] ? drawing->margin[1] : 0;
    fx_player_set_input(player, "survey_from", from);
    fx_player_set_input(player, "survey_to", *to);
    const FxStatus status = run_samples(drawing, 0, drawing->samples, NULL, error);
    fx_player_set_input(player, "survey_from", 0);
    fx_player_set_input(player, "survey_to", 0);
    return status;
}

/* What reaches across bands is gathered from the whole frame first. The device keeps it until the
 * setup is invalidated, as it is by any param. */
static FxStatus run_prepass(FxDrawing *drawing, FxError *error) {
    FxPlayer *player = drawing->player;
    if (!drawing->needs_prepass || drawing->region.height == drawing->frame[1])
        return FX_OK;
    const FxHash settings = hash_settings(player);
    if (fx_hash_equal(settings, player->prepass_key))
        return FX_OK;
    player->prepass_key = (FxHash){0};
    for (uint32_t row = 0; row < drawing->frame[1];)
        FX_TRY(prepass_band(drawing, row, &row, error));
    player->prepass_key = settings;
    return FX_OK;
}

/* The AOV pass (depth, normals and ids) goes among the samples by its time, so that no simulation
 * must go back for it. */
static FxStatus draw(FxDrawing *drawing, FxRectangle area, const FxImage *image, FxHash *state,
                     FxError *error) {
    const bool has_passes = fx_image_has_passes(image);
    const bool has_color = image->color.pixels || !has_passes;
    const uint32_t middle = drawing->samples / 2;
    fx_region_place(drawing, area.x, area.y);
    if (has_color)
        FX_TRY(run_samples(drawing, 0, middle, NULL, error));
    if (has_passes) {
        FX_TRY(run_aov_pass(drawing, has_color ? NULL : state, error));
        FX_TRY(fx_read_passes(drawing, area, image, error));
    }
    if (has_color)
        FX_TRY(run_samples(drawing, middle, drawing->samples, state, error));
    return fx_read_color(drawing, area, image, error);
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

static FxStatus check_fragments(const FxFragments *fragments, uint32_t width, FxError *error) {
    if (!fragments->rows)
        return FX_FAIL(error, FX_BAD_USAGE, "a band needs at least one row");
    if (!are_alike(&fragments->images[0], &fragments->images[1]))
        return FX_FAIL(error, FX_BAD_USAGE, "the two images for bands are not of one kind");
    FX_TRY(fx_image_check(&fragments->images[0], width, error));
    return fx_image_check(&fragments->images[1], width, error);
}

/* A taker may use the player, and so change its inputs: each band sets them again. */
static FxStatus draw_band(FxPlayer *player, FxMoment moment, FxRectangle usual, FxRectangle band,
                          const FxImage *image, FxHash *state, FxError *error) {
    FxDrawing drawing;
    FX_TRY(fx_drawing_begin(&drawing, player, moment, image, error));
    FX_TRY(fx_area_find(drawing.frame, &band, &band, error));
    FX_TRY(fx_region_fit(&drawing, usual, error));
    if (image->color.pixels || !fx_image_has_passes(image))
        FX_TRY(run_prepass(&drawing, error));
    return draw(&drawing, band, image, state, error);
}

FxStatus fx_player_draw_fragments(FxPlayer *player, FxMoment moment, const FxRectangle *area,
                                  const FxFragments *fragments, FxHash *state, FxError *error) {
    FxDrawing drawing;
    FxRectangle left;
    FX_TRY(fx_drawing_begin(&drawing, player, moment, &fragments->images[0], error));
    /* A caller who gives no area has sized its memory by the film. */
    const FxFilm *film = moment.film;
    if (!area && film && (film->width != drawing.frame[0] || film->height != drawing.frame[1]))
        return FX_FAIL(error, FX_BAD_USAGE,
                       "the film is %u x %u, but the player's frame is %u x %u: call "
                       "fx_player_set_size, and then fx_player_film",
                       film->width, film->height, drawing.frame[0], drawing.frame[1]);
    FX_TRY(fx_area_find(drawing.frame, area, &left, error));
    FX_TRY(check_fragments(fragments, left.width, error));
    FxRectangle usual = left;
    usual.height = fragments->rows < left.height ? fragments->rows : left.height;
    for (uint32_t current = 0; left.height; current ^= 1) {
        FxRectangle band = left;
        band.height = usual.height < left.height ? usual.height : left.height;
        left.y += band.height;
        left.height -= band.height;
        const FxImage *image = &fragments->images[current];
        FX_TRY(draw_band(player, moment, usual, band, image, left.height ? NULL : state, error));
        if (fragments->take)
            FX_TRY(fragments->take(fragments->context, band, image, error));
    }
    player->stats.frames += left.y == drawing.frame[1];
    return FX_OK;
}

FxStatus fx_player_draw(FxPlayer *player, FxMoment moment, const FxRectangle *area,
                        const FxImage *image, FxHash *state, FxError *error) {
    const FxImage given = image ? *image : (FxImage){0};
    const FxFragments one = {.rows = UINT32_MAX, .images = {given, given}};
    return fx_player_draw_fragments(player, moment, area, &one, state, error);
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
