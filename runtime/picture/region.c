/* What the device is asked to draw: the planes, and a region that holds an area. */
#include "runtime/picture/picture.h"

enum {
    COLUMN_ALIGNMENT = 8, /* of a region's left edge */
    MARGIN_STEP = 8,      /* a margin that changes with time seldom passes one of these */
    MIN_PREPASS_ROWS = 16,
    /* So many fill the largest buffer that every Vulkan device can bind, at four columns. */
    MAX_BAND_PIXELS = 1 << 23,
};

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint32_t most(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

FxStatus fx_drawing_begin(FxDrawing *drawing, FxPlayer *player, FxMoment moment,
                          const FxPlaneSet *planes, FxError *error) {
    *drawing = (FxDrawing){player, fx_plan_output(player->plan, "image"), planes, moment,
                           .samples = moment.film ? moment.film->shutter.samples : 1};
    if (!player->plan->picture.planes.count)
        return FX_FAIL(error, FX_BAD_INPUT, "the scene has no image");
    if (!drawing->samples)
        return FX_FAIL(error, FX_BAD_USAGE, "a frame needs at least one sample");
    FX_TRY(fx_planes_check(player, planes, 0, error));
    fx_planes_set_inputs(player, planes);
    fx_player_set_input(player, "samples", drawing->samples);
    return fx_player_size(player, drawing->frame, error);
}

FxInstant fx_drawing_sample(const FxDrawing *drawing, uint32_t sample) {
    const FxMoment *moment = &drawing->moment;
    FxInstant instant = moment->film ? fx_instant_of(moment->film, moment->frame, sample)
                                     : fx_instant_at(moment->time);
    instant.ends_frame = false;
    return instant;
}

static FxStatus run_margin(const FxDrawing *drawing, uint32_t sample, FxError *error) {
    const FxPlan *plan = drawing->player->plan;
    return fx_player_run_at(drawing->player, fx_plan_output(plan, plan->picture.margin.output),
                            fx_drawing_sample(drawing, sample), NULL, error);
}

/* The margin must be the output that was run last. */
static uint32_t margin_field(const FxPlayer *player, const char *name) {
    return fx_player_count(player, fx_plan_field(player->last, name)->source);
}

FxStatus fx_drawing_needs_prepass(const FxDrawing *drawing, uint32_t number, bool *is_needed,
                                  FxError *error) {
    const FxPlayer *player = drawing->player;
    FX_TRY(run_margin(drawing, drawing->samples - 1, error));
    *is_needed = margin_field(player, player->plan->picture.prepasses.items[number].is_needed);
    return FX_OK;
}

/* The widest of any sample. A plan that declares no margin knows no regions. */
static FxStatus find_margin(FxDrawing *drawing, FxError *error) {
    const FxPicture *picture = &drawing->player->plan->picture;
    if (!picture->margin.output) {
        drawing->margin[0] = drawing->frame[0];
        drawing->margin[1] = drawing->frame[1];
        return FX_OK;
    }
    for (uint32_t sample = 0; sample < drawing->samples; sample++) {
        FX_TRY(run_margin(drawing, sample, error));
        for (uint32_t axis = 0; axis < 2; axis++) {
            uint32_t margin = margin_field(drawing->player, picture->margin.fields[axis]);
            if (margin > 1)
                margin = (margin + MARGIN_STEP - 1) / MARGIN_STEP * MARGIN_STEP;
            drawing->margin[axis] =
                least(most(drawing->margin[axis], margin), drawing->frame[axis]);
        }
    }
    for (uint32_t i = 0; i < picture->prepasses.count; i++)
        drawing->needs_prepass |=
            margin_field(drawing->player, picture->prepasses.items[i].is_needed) != 0;
    return FX_OK;
}

/* Its width leaves a multiple of the alignment, so that it can end at the frame's right edge. */
static FxRectangle smallest_region(const FxDrawing *drawing, FxRectangle area) {
    const uint32_t *frame = drawing->frame;
    const uint64_t width = area.width + 2 * (uint64_t)drawing->margin[0] + COLUMN_ALIGNMENT - 1;
    const uint32_t spare =
        drawing->needs_prepass || width > frame[0] ? 0 : frame[0] - (uint32_t)width;
    const uint64_t height = most(area.height, drawing->needs_prepass ? MIN_PREPASS_ROWS : 0) +
                            2 * (uint64_t)drawing->margin[1];
    return (FxRectangle){0, 0, frame[0] - spare / COLUMN_ALIGNMENT * COLUMN_ALIGNMENT,
                         height < frame[1] ? (uint32_t)height : frame[1]};
}

/* Keeping the last size keeps the arrays. It may be up to twice too large, and any larger for what
 * looks like the short last band of a frame. */
static bool may_keep(const FxDrawing *drawing, FxRectangle area, FxRectangle needed) {
    const uint32_t *kept = drawing->player->region_size;
    const uint32_t *frame = drawing->frame;
    if (kept[0] < needed.width || kept[1] < needed.height || kept[0] > frame[0] ||
        kept[1] > frame[1] || (frame[0] - kept[0]) % COLUMN_ALIGNMENT)
        return false;
    const bool is_last_band = area.y + area.height == frame[1] && kept[0] == needed.width;
    return (is_last_band && kept[1] < frame[1]) ||
           (uint64_t)kept[0] * kept[1] <= 2 * (uint64_t)needed.width * needed.height;
}

static FxStatus set_size(FxDrawing *drawing, FxRectangle region, FxError *error) {
    FxPlayer *player = drawing->player;
    const bool is_whole = region.width == drawing->frame[0] && region.height == drawing->frame[1];
    drawing->region = region;
    player->region_size[0] = region.width;
    player->region_size[1] = region.height;
    fx_player_set_input(player, "region_width", is_whole ? 0 : region.width);
    fx_player_set_input(player, "region_height", is_whole ? 0 : region.height);
    fx_region_place(drawing, 0, 0);
    /* Motion blur changes the time between any two runs, so it would keep them for nothing. */
    static const char *const by_run[] = {"region_x",   "region_y", "prepass", "prepass_from",
                                         "prepass_to", "own_run",  NULL};
    const bool is_invariant = !is_whole && drawing->samples == 1;
    FX_TRY(fx_reuse_invariants(player, is_invariant ? drawing->output->routine : FX_NONE, by_run,
                               error));
    return fx_player_run_setup(player, error);
}

FxStatus fx_region_fit(FxDrawing *drawing, FxRectangle area, FxError *error) {
    if (area.width == drawing->frame[0] && area.height == drawing->frame[1])
        return set_size(drawing, area, error);
    FX_TRY(find_margin(drawing, error));
    FxRectangle region = smallest_region(drawing, area);
    if (may_keep(drawing, area, region)) {
        region.width = drawing->player->region_size[0];
        region.height = drawing->player->region_size[1];
    }
    return set_size(drawing, region, error);
}

void fx_region_place(FxDrawing *drawing, uint32_t x, uint32_t y) {
    FxRectangle *region = &drawing->region;
    const uint32_t left = (x - least(x, drawing->margin[0])) / COLUMN_ALIGNMENT * COLUMN_ALIGNMENT;
    region->x = least(left, drawing->frame[0] - region->width);
    region->y = least(y - least(y, drawing->margin[1]), drawing->frame[1] - region->height);
    fx_player_set_input(drawing->player, "region_x", region->x);
    fx_player_set_input(drawing->player, "region_y", region->y);
}

/* With the column that is read at a time. */
static FxStatus measure_band(FxDrawing *drawing, uint32_t rows, uint64_t *bytes, FxError *error) {
    const FxRectangle band = {0, 0, drawing->frame[0], rows};
    FX_TRY(set_size(drawing, smallest_region(drawing, band), error));
    FX_TRY(fx_player_memory(drawing->player, bytes, error));
    *bytes += (uint64_t)drawing->region.width * drawing->region.height * sizeof(uint32_t);
    return FX_OK;
}

FxStatus fx_player_plane_rows(FxPlayer *player, FxMoment moment, const FxPlaneSet *like,
                              uint64_t bytes, uint32_t *rows, FxError *error) {
    FxDrawing drawing;
    uint64_t for_one;
    FX_TRY(fx_drawing_begin(&drawing, player, moment, like, error));
    FX_TRY(find_margin(&drawing, error));
    FX_TRY(measure_band(&drawing, 1, &for_one, error));
    *rows = 1;
    /* The whole frame is tried first: it keeps no prepass, so it may fit where a tall band does
     * not. */
    uint32_t too_many = least(drawing.frame[1], most(MAX_BAND_PIXELS / drawing.frame[0], 1)) + 1;
    for (uint32_t tried = too_many - 1; tried > *rows; tried = *rows + (too_many - *rows) / 2) {
        uint64_t needed;
        FX_TRY(measure_band(&drawing, tried, &needed, error));
        *(needed <= for_one || needed - for_one <= bytes ? rows : &too_many) = tried;
    }
    /* The last size that was tried is not one to keep. */
    return set_size(&drawing, (FxRectangle){0, 0, drawing.frame[0], drawing.frame[1]}, error);
}

FxStatus fx_player_fragment_rows(FxPlayer *player, FxMoment moment, const FxImage *like,
                                 uint64_t bytes, uint32_t *rows, FxError *error) {
    return fx_player_plane_rows(player, moment, &(FxPlaneSet){.image = *like}, bytes, rows, error);
}
