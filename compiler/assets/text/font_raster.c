/* Drawing glyphs into pixels, for those with colours and for masks. */
#include "compiler/assets/text/font_parts.h"
#include "compiler/limits.h"

#include <math.h>

enum {
    UNITS_PER_PIXEL = FX_EM / FX_PICTURE_EM
};

FxStatus fx_picture_begin(FxArena *arena, uint32_t glyph, FxGlyphPicture *picture, FxError *error) {
    FxInkBox *box = &picture->box;
    uint32_t size[2];
    for (int axis = 0; axis < 2; axis++) {
        const double span = (double)box->high[axis] - box->low[axis];
        if (span > FX_MAX_COLOR_GLYPH_EMS * FX_EM)
            return FX_FAIL(error, FX_BAD_INPUT, "the font's glyph %u is over %d ems across", glyph,
                           FX_MAX_COLOR_GLYPH_EMS);
        size[axis] = (uint32_t)ceil(fmax(span, 0) / UNITS_PER_PIXEL);
        box->high[axis] = box->low[axis] + (int32_t)size[axis] * UNITS_PER_PIXEL;
    }
    picture->raster =
        (FxRaster){size[0], size[1], fx_arena_alloc(arena, (size_t)size[0] * size[1], 4)};
    return FX_OK;
}

void fx_raster_blend(uint8_t pixel[4], const uint8_t color[4], uint32_t coverage) {
    const uint32_t whole = UINT8_MAX * UINT8_MAX;
    const uint32_t alpha = color[3] * coverage;
    for (int i = 0; i < 4; i++)
        pixel[i] = (uint8_t)(((i < 3 ? color[i] : UINT8_MAX) * alpha + pixel[i] * (whole - alpha) +
                              whole / 2) /
                             whole);
}

static uint8_t held_byte(uint32_t value) {
    return value < UINT8_MAX ? (uint8_t)value : UINT8_MAX;
}

void fx_raster_unpremultiply(FxRaster *raster) {
    for (size_t at = 0; at < (size_t)raster->width * raster->height; at++) {
        uint8_t *pixel = raster->pixels[at];
        for (int i = 0; i < 3; i++)
            pixel[i] = pixel[3] ? held_byte((pixel[i] * 255U + pixel[3] / 2U) / pixel[3]) : 0;
    }
}

typedef struct {
    FxRaster *raster;
    const uint8_t *color;
} Brush;

static void paint_spans(int y, int count, const FT_Span *spans, void *context) {
    const Brush *brush = context;
    for (const FT_Span *span = spans; span < spans + count; span++)
        for (int x = span->x; x < span->x + span->len; x++) {
            uint8_t *pixel = brush->raster->pixels[(size_t)x + (size_t)y * brush->raster->width];
            if (brush->color)
                fx_raster_blend(pixel, brush->color, span->coverage);
            for (int i = 0; !brush->color && i < 4; i++)
                pixel[i] = held_byte((uint32_t)pixel[i] + span->coverage);
        }
}

/* FreeType counts in 64ths of a pixel. */
FxStatus fx_raster_fill(FxFont *font, uint32_t glyph, const int32_t at[2], double scale,
                        const uint8_t *color, FxRaster *raster, FxError *error) {
    FX_TRY(fx_font_load_glyph(font, glyph, error));
    FT_Outline *outline = &font->face->glyph->outline;
    const double units = (double)FX_EM / font->face->units_per_EM;
    for (int i = 0; i < outline->n_points; i++) {
        FT_Vector *point = &outline->points[i];
        point->x = lround((at[0] + (double)point->x * units) * scale * 64);
        point->y = lround((at[1] - (double)point->y * units) * scale * 64);
    }
    FT_Raster_Params request = {.flags =
                                    FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
                                .gray_spans = paint_spans,
                                .user = &(Brush){raster, color},
                                .clip_box = {0, 0, raster->width, raster->height}};
    const FT_Error code = font->calls.FT_Outline_Render(font->library, outline, &request);
    return code ? fx_glyph_fault(code, glyph, error) : FX_OK;
}
