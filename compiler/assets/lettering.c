/* Text that has been set, in the forms that the library draws it and gives birth on it. */
#include "compiler/assets/font_parts.h"
#include "compiler/limits.h"

#include <math.h>

enum {
    HEAD_WORDS = 4,
    ENTRY_WORDS = 3,
    /* A cell also lists the glyphs this near it, for the pixels that reach out of it. */
    CELL_MARGIN = FX_EM / 4,
    IMAGE_SIDE = 1024,
};

typedef struct {
    uint32_t first; /* among the outlines' words */
    FxInkBox box;
    bool is_read;
} Outline;

/* A glyph that has ink, where it is placed. */
typedef struct {
    FxPlacedGlyph placed;
    uint32_t outline;
    FxInkBox box;
} Letter;

typedef struct {
    FxWords outlines;
    FX_LIST(Letter) letters;
    FxInkBox box;
} Ink;

static void add_letter(FxArena *arena, Ink *ink, FxPlacedGlyph placed, const Outline *outline) {
    Letter letter = {placed, outline->first, outline->box};
    for (int axis = 0; axis < 2; axis++) {
        letter.box.low[axis] += placed.at[axis];
        letter.box.high[axis] += placed.at[axis];
        if (!ink->letters.count || letter.box.low[axis] < ink->box.low[axis])
            ink->box.low[axis] = letter.box.low[axis];
        if (!ink->letters.count || letter.box.high[axis] > ink->box.high[axis])
            ink->box.high[axis] = letter.box.high[axis];
    }
    FX_PUSH(arena, ink->letters, letter);
}

static FxStatus read_ink(FxFont *font, const FxSetText *set, Ink *ink, FxError *error) {
    *ink = (Ink){0};
    Outline *outlines = FX_NEW(font->arena, Outline, (size_t)font->face->num_glyphs);
    for (uint32_t i = 0; i < set->glyphs.count; i++) {
        const FxPlacedGlyph placed = set->glyphs.items[i];
        if (placed.glyph >= font->face->num_glyphs)
            return FX_FAIL(error, FX_BAD_INPUT, "the font is damaged");
        Outline *outline = &outlines[placed.glyph];
        if (!outline->is_read) {
            *outline = (Outline){ink->outlines.count, .is_read = true};
            FX_TRY(fx_font_outline(font, placed.glyph, &ink->outlines, &outline->box, error));
        }
        if (outline->box.high[1] > outline->box.low[1])
            add_letter(font->arena, ink, placed, outline);
    }
    return FX_OK;
}

/* Cells an em wide, over all the ink and its margin. */
typedef struct {
    int32_t corner[2], size[2];
    FxWords *cells; /* each lists letters */
} Grid;

static int32_t cell_along(const Grid *grid, int axis, int32_t at) {
    return (at - grid->corner[axis]) / FX_EM;
}

static FxStatus fill_grid(FxArena *arena, const Ink *ink, Grid *grid, FxError *error) {
    for (int axis = 0; axis < 2; axis++) {
        grid->corner[axis] = ink->box.low[axis] - CELL_MARGIN;
        grid->size[axis] = cell_along(grid, axis, ink->box.high[axis] + CELL_MARGIN) + 1;
    }
    const size_t count = (size_t)grid->size[0] * (size_t)grid->size[1];
    if (count > FX_MAX_TEXT_AREA)
        return FX_FAIL(error, FX_BAD_INPUT, "it covers over %d square ems", FX_MAX_TEXT_AREA);
    grid->cells = FX_NEW(arena, FxWords, count);
    for (uint32_t i = 0; i < ink->letters.count; i++) {
        const FxInkBox box = ink->letters.items[i].box;
        for (int32_t y = cell_along(grid, 1, box.low[1] - CELL_MARGIN);
             y <= cell_along(grid, 1, box.high[1] + CELL_MARGIN); y++)
            for (int32_t x = cell_along(grid, 0, box.low[0] - CELL_MARGIN);
                 x <= cell_along(grid, 0, box.high[0] + CELL_MARGIN); x++)
                FX_PUSH(arena, grid->cells[x + y * grid->size[0]], i);
    }
    return FX_OK;
}

FxStatus fx_text_lettering(FxFont *font, const FxSetText *set, FxWords *words, FxInkBox *box,
                           FxError *error) {
    FxArena *arena = font->arena;
    Ink ink;
    Grid grid;
    FX_TRY(read_ink(font, set, &ink, error));
    FX_TRY(fill_grid(arena, &ink, &grid, error));
    *box = ink.box;
    *words = (FxWords){0};
    const int32_t head[HEAD_WORDS] = {grid.corner[0], grid.corner[1], grid.size[0], grid.size[1]};
    for (int i = 0; i < HEAD_WORDS; i++)
        FX_PUSH(arena, *words, (uint32_t)head[i]);
    const uint32_t cells = (uint32_t)(grid.size[0] * grid.size[1]);
    uint32_t entries = 0;
    for (uint32_t cell = 0; cell <= cells; cell++) {
        FX_PUSH(arena, *words, entries);
        entries += cell < cells ? grid.cells[cell].count : 0;
    }
    const uint32_t first_outline = words->count + ENTRY_WORDS * entries;
    for (uint32_t cell = 0; cell < cells; cell++)
        for (uint32_t i = 0; i < grid.cells[cell].count; i++) {
            const Letter *letter = &ink.letters.items[grid.cells[cell].items[i]];
            FX_PUSH(arena, *words, (uint32_t)letter->placed.at[0]);
            FX_PUSH(arena, *words, (uint32_t)letter->placed.at[1]);
            FX_PUSH(arena, *words, first_outline + letter->outline);
        }
    for (uint32_t i = 0; i < ink.outlines.count; i++)
        FX_PUSH(arena, *words, ink.outlines.items[i]);
    return FX_OK;
}

static void add_spans(int y, int count, const FT_Span *spans, void *context) {
    const FxTexture *image = context;
    for (const FT_Span *span = spans; span < spans + count; span++)
        for (int x = span->x; x < span->x + span->len; x++) {
            uint32_t *word = &image->texels.words[0][(uint32_t)x + (uint32_t)y * image->size.width];
            const uint32_t alpha = (*word >> 24) + span->coverage;
            *word = 0xffffffU | (alpha < UINT8_MAX ? alpha : UINT8_MAX) << 24;
        }
}

/* `scale` is pixels to a unit. FreeType counts in 64ths of a pixel. */
static FxStatus draw_letter(FxFont *font, const Ink *ink, FxPlacedGlyph placed, double scale,
                            FxTexture *image, FxError *error) {
    FX_TRY(fx_font_load_glyph(font, placed.glyph, error));
    FT_Outline *outline = &font->face->glyph->outline;
    const double units = (double)FX_EM / font->face->units_per_EM;
    for (FT_Vector *point = outline->points; point < outline->points + outline->n_points; point++) {
        point->x = lround((placed.at[0] - ink->box.low[0] + (double)point->x * units) * scale * 64);
        point->y = lround((placed.at[1] - ink->box.low[1] - (double)point->y * units) * scale * 64);
    }
    FT_Raster_Params request = {.flags =
                                    FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
                                .gray_spans = add_spans,
                                .user = image,
                                .clip_box = {0, 0, image->size.width, image->size.height}};
    if (font->calls.FT_Outline_Render(font->library, outline, &request))
        return FX_FAIL(error, FX_BAD_INPUT, "the font's glyph %u is damaged", placed.glyph);
    return FX_OK;
}

FxStatus fx_text_image(FxFont *font, const FxSetText *set, FxTexture *image, FxError *error) {
    Ink ink;
    FX_TRY(read_ink(font, set, &ink, error));
    const double width = fmax(ink.box.high[0] - ink.box.low[0], 1);
    const double height = fmax(ink.box.high[1] - ink.box.low[1], 1);
    const double scale =
        fmin(IMAGE_SIDE / sqrt(2 * width * height), 2 * IMAGE_SIDE / fmax(width, height));
    const FxSize size = {(uint32_t)fmax(round(width * scale), 1),
                         (uint32_t)fmax(round(height * scale), 1)};
    *image = fx_texture_new(font->arena, size, FX_TEXELS_BYTES);
    for (uint32_t i = 0; i < ink.letters.count; i++)
        FX_TRY(draw_letter(font, &ink, ink.letters.items[i].placed, scale, image, error));
    fx_texture_build_mipmaps(font->arena, image);
    return FX_OK;
}
