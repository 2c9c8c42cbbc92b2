/* Converts laid-out text to what the library needs to draw it and to emit particles from it. */
#include "compiler/assets/text/font_parts.h"
#include "compiler/limits.h"

#include <math.h>

enum {
    HEAD_WORDS = 4,
    /* A cell also lists the glyphs this near it, for the pixels that reach out of it. */
    CELL_MARGIN = FX_EM / 4,
    /* A draw item says in a float where its lettering starts, which stays exact in these steps. */
    START_STEP = 32,
    IMAGE_SIDE = 1024,
    LONGEST_IMAGE_SIDE = 2048,
};

/* A glyph that has ink, where it is placed. */
typedef struct {
    FxPlacedGlyph placed;
    FxGlyph glyph;
    FxInkBox box;
} Letter;

typedef struct {
    FX_LIST(Letter) list;
    FxInkBox box;
} Letters;

typedef struct {
    Letters outlined, pictured;
} Ink;

static FxStatus read_ink(const FxFonts *fonts, const FxTextLayout *layout, Ink *ink,
                         FxError *error) {
    *ink = (Ink){0};
    for (uint32_t i = 0; i < layout->glyphs.count; i++) {
        const FxPlacedGlyph placed = layout->glyphs.items[i];
        Letter letter = {.placed = placed};
        FX_TRY(fx_font_glyph(fonts->list.items[placed.font], placed.glyph, &letter.glyph, error));
        if (!fx_has_ink(letter.glyph.box))
            continue;
        Letters *letters = letter.glyph.picture ? &ink->pictured : &ink->outlined;
        fx_ink_box_join(&letter.box, letter.glyph.box, placed.at);
        fx_ink_box_join(&letters->box, letter.glyph.box, placed.at);
        FX_PUSH(fonts->arena, letters->list, letter);
    }
    return FX_OK;
}

/* Cells an em wide, over all the ink and its margin. */
typedef struct {
    int32_t corner[2], size[2];
    uint32_t count;
    FxWords *cells; /* each lists letters */
} Grid;

static int32_t cell_along(const Grid *grid, int axis, int32_t at) {
    return (at - grid->corner[axis]) / FX_EM;
}

static FxStatus fill_grid(FxArena *arena, const Letters *letters, Grid *grid, FxError *error) {
    for (int axis = 0; axis < 2; axis++) {
        grid->corner[axis] = letters->box.low[axis] - CELL_MARGIN;
        grid->size[axis] = cell_along(grid, axis, letters->box.high[axis] + CELL_MARGIN) + 1;
    }
    if ((int64_t)grid->size[0] * grid->size[1] > FX_MAX_TEXT_AREA)
        return FX_FAIL(error, FX_BAD_INPUT, "it covers over %d square ems", FX_MAX_TEXT_AREA);
    grid->count = (uint32_t)(grid->size[0] * grid->size[1]);
    grid->cells = FX_NEW(arena, FxWords, grid->count);
    for (uint32_t i = 0; i < letters->list.count; i++) {
        const FxInkBox box = letters->list.items[i].box;
        for (int32_t y = cell_along(grid, 1, box.low[1] - CELL_MARGIN);
             y <= cell_along(grid, 1, box.high[1] + CELL_MARGIN); y++)
            for (int32_t x = cell_along(grid, 0, box.low[0] - CELL_MARGIN);
                 x <= cell_along(grid, 0, box.high[0] + CELL_MARGIN); x++)
                FX_PUSH(arena, grid->cells[x + y * grid->size[0]], i);
    }
    return FX_OK;
}

static void pad(FxArena *arena, FxWords *words) {
    while (words->count % START_STEP)
        FX_PUSH(arena, *words, 0);
}

/* The outlines of all the letterings, which follow them. */
typedef struct {
    FxArena *arena;
    FxWords words;
    FxMap start_by_glyph;
    FxWords links; /* the letterings' words that point here, and lack those letterings' length */
} Outlines;

static uint32_t outline_start(Outlines *outlines, const Letter *letter) {
    const uint64_t key = fx_pair(letter->placed.font, letter->placed.glyph);
    if (fx_map_get(&outlines->start_by_glyph, key) == FX_NONE) {
        fx_map_set(outlines->arena, &outlines->start_by_glyph, key, outlines->words.count);
        for (uint32_t i = 0; i < letter->glyph.outline.count; i++)
            FX_PUSH(outlines->arena, outlines->words, letter->glyph.outline.items[i]);
    }
    return fx_map_get(&outlines->start_by_glyph, key);
}

static FxStatus add_lettering(const Letters *letters, Outlines *outlines, FxWords *words,
                              FxError *error) {
    FxArena *arena = outlines->arena;
    Grid grid;
    FX_TRY(fill_grid(arena, letters, &grid, error));
    const uint32_t first = words->count;
    const int32_t head[HEAD_WORDS] = {grid.corner[0], grid.corner[1], grid.size[0], grid.size[1]};
    for (int i = 0; i < HEAD_WORDS; i++)
        FX_PUSH(arena, *words, (uint32_t)head[i]);
    uint32_t entries = 0;
    for (uint32_t cell = 0; cell <= grid.count; cell++) {
        FX_PUSH(arena, *words, entries);
        entries += cell < grid.count ? grid.cells[cell].count : 0;
    }
    for (uint32_t cell = 0; cell < grid.count; cell++)
        for (uint32_t i = 0; i < grid.cells[cell].count; i++) {
            const Letter *letter = &letters->list.items[grid.cells[cell].items[i]];
            FX_PUSH(arena, *words, (uint32_t)letter->placed.at[0]);
            FX_PUSH(arena, *words, (uint32_t)letter->placed.at[1]);
            FX_PUSH(arena, outlines->links, words->count);
            FX_PUSH(arena, *words, outline_start(outlines, letter) - first);
        }
    pad(arena, words);
    return FX_OK;
}

/* Layouts may have other glyphs, or the same in another order. Each takes the first of the text's
 * pictures that is its own and still free. */
static FxStatus place_pictures(FxArena *arena, const Letters *letters, FxTextInk *ink,
                               FxPicturePlace *places, FxError *error) {
    for (uint32_t i = 0; i < letters->list.count; i++) {
        const Letter *letter = &letters->list.items[i];
        uint32_t slot = 0;
        while (slot < ink->pictures.count &&
               (places[slot].is_shown || ink->pictures.items[slot] != letter->glyph.picture))
            slot++;
        if (slot == FX_MAX_TEXT_PICTURES)
            return FX_FAIL(error, FX_BAD_INPUT, "it has over %d glyphs in colour",
                           FX_MAX_TEXT_PICTURES);
        if (slot == ink->pictures.count)
            FX_PUSH(arena, ink->pictures, letter->glyph.picture);
        places[slot] = (FxPicturePlace){{letter->placed.at[0], letter->placed.at[1]}, true};
    }
    return FX_OK;
}

static FxStatus add_layout(const FxFonts *fonts, const FxTextLayout *layout, Outlines *outlines,
                           FxTextInk *ink, FxLayoutInk *drawn, FxError *error) {
    Ink read;
    FX_TRY(read_ink(fonts, layout, &read, error));
    *drawn = (FxLayoutInk){ink->words.count, read.outlined.box,
                           FX_NEW(fonts->arena, FxPicturePlace, FX_MAX_TEXT_PICTURES)};
    FX_TRY(add_lettering(&read.outlined, outlines, &ink->words, error));
    return place_pictures(fonts->arena, &read.pictured, ink, drawn->places, error);
}

FxStatus fx_text_ink(const FxFonts *fonts, const FxSetText *set, FxTextInk *ink, FxError *error) {
    FxArena *arena = fonts->arena;
    Outlines outlines = {.arena = arena};
    *ink = (FxTextInk){.layouts = FX_NEW(arena, FxLayoutInk, set->layouts.count)};
    for (uint32_t i = 0; i < set->layouts.count; i++)
        FX_TRY(add_layout(fonts, &set->layouts.items[i], &outlines, ink, &ink->layouts[i], error));
    for (uint32_t i = 0; i < outlines.links.count; i++)
        ink->words.items[outlines.links.items[i]] += ink->words.count;
    for (uint32_t i = 0; i < outlines.words.count; i++)
        FX_PUSH(arena, ink->words, outlines.words.items[i]);
    pad(arena, &ink->words);
    return FX_OK;
}

/* Each pixel of the image takes the picture's nearest. `corner` is the image's. */
static void draw_picture(const Letter *letter, const int32_t corner[2], double scale,
                         FxRaster *image) {
    const FxRaster *picture = &letter->glyph.picture->raster;
    double low[2], high[2];
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = (letter->box.low[axis] - corner[axis]) * scale;
        high[axis] = (letter->box.high[axis] - corner[axis]) * scale;
    }
    for (size_t y = (size_t)low[1]; y < image->height && (double)y < high[1]; y++)
        for (size_t x = (size_t)low[0]; x < image->width && (double)x < high[0]; x++) {
            const double u = ((double)x + 0.5 - low[0]) / (high[0] - low[0]) * picture->width;
            const double v = ((double)y + 0.5 - low[1]) / (high[1] - low[1]) * picture->height;
            if (u >= 0 && u < picture->width && v >= 0 && v < picture->height)
                fx_raster_blend(image->pixels[x + y * image->width],
                                picture->pixels[(size_t)u + (size_t)v * picture->width], UINT8_MAX);
        }
}

FxStatus fx_text_image(const FxFonts *fonts, const FxSetText *set, FxRaster *image,
                       FxError *error) {
    Ink ink;
    FX_TRY(read_ink(fonts, &set->layouts.items[0], &ink, error));
    FxInkBox box = ink.outlined.box;
    fx_ink_box_join(&box, ink.pictured.box, (const int32_t[]){0, 0});
    const double width = fmax(box.high[0] - box.low[0], 1);
    const double height = fmax(box.high[1] - box.low[1], 1);
    const double scale =
        fmin(IMAGE_SIDE / sqrt(2 * width * height), LONGEST_IMAGE_SIDE / fmax(width, height));
    image->width = (uint32_t)fmax(round(width * scale), 1);
    image->height = (uint32_t)fmax(round(height * scale), 1);
    image->pixels = fx_arena_alloc(fonts->arena, (size_t)image->width * image->height, 4);
    for (uint32_t i = 0; i < ink.outlined.list.count; i++) {
        const FxPlacedGlyph placed = ink.outlined.list.items[i].placed;
        const int32_t at[] = {placed.at[0] - box.low[0], placed.at[1] - box.low[1]};
        FX_TRY(fx_raster_fill(fonts->list.items[placed.font], placed.glyph, at, scale, NULL, image,
                              error));
    }
    for (uint32_t i = 0; i < ink.pictured.list.count; i++)
        draw_picture(&ink.pictured.list.items[i], box.low, scale, image);
    fx_raster_unpremultiply(image);
    return FX_OK;
}
