/* Glyphs that have colours of their own, such as emoji, as pictures. */
#include "compiler/assets/text/font_parts.h"

#include <math.h>

enum {
    PAINT_LIST = 14, /* where the COLR table says where that is */
    PAINT_ENTRY = 6,
};

static bool takes_bytes(const FxFont *font, hb_blob_t *blob) {
    unsigned size;
    font->calls.hb_blob_get_data(blob, &size);
    font->calls.hb_blob_destroy(blob);
    return size > 0;
}

static bool has_png(const FxFont *font, uint32_t glyph) {
    return takes_bytes(font, font->calls.hb_ot_color_glyph_reference_png(font->shaper, glyph));
}

/* HarfBuzz 6 cannot tell, and FreeType 2.12 misses some. The table lists such glyphs in order. */
static bool is_painted(const FxFont *font, uint32_t glyph) {
    hb_blob_t *blob = font->calls.hb_face_reference_table(font->tables, HB_TAG('C', 'O', 'L', 'R'));
    unsigned size;
    const char *data = font->calls.hb_blob_get_data(blob, &size);
    const FxBytes table = {data, size};
    const uint64_t list = fx_font_word(table, 0) >> 16 == 1 ? fx_font_word(table, PAINT_LIST) : 0;
    uint64_t low = 0;
    uint64_t high = list ? fx_font_word(table, list) : 0;
    bool is_listed = false;
    while (low < high && !is_listed) {
        const uint64_t middle = (low + high) / 2;
        const uint64_t listed = fx_font_word(table, list + 4 + PAINT_ENTRY * middle) >> 16;
        is_listed = listed == glyph;
        if (listed < glyph)
            low = middle + 1;
        else
            high = middle;
    }
    font->calls.hb_blob_destroy(blob);
    return is_listed;
}

FxGlyphForm fx_glyph_form(const FxFont *font, uint32_t glyph) {
    if (!font->has_colors)
        return FX_GLYPH_OUTLINE;
    if (!FT_IS_SCALABLE(font->face))
        return FX_GLYPH_BITMAP;
    if (font->calls.hb_ot_color_glyph_get_layers(font->tables, glyph, 0, NULL, NULL))
        return FX_GLYPH_LAYERS;
    if (has_png(font, glyph))
        return FX_GLYPH_BITMAP;
    if (takes_bytes(font, font->calls.hb_ot_color_glyph_reference_svg(font->tables, glyph)))
        return FX_GLYPH_SVG;
    return is_painted(font, glyph) ? FX_GLYPH_PAINTED : FX_GLYPH_OUTLINE;
}

/* A layer that has no colour in the palette is meant to have the text's, and is white. */
static FxStatus draw_layers(FxFont *font, uint32_t glyph, FxGlyphPicture *picture, FxError *error) {
    unsigned count = font->calls.hb_ot_color_glyph_get_layers(font->tables, glyph, 0, NULL, NULL);
    hb_ot_color_layer_t *layers = FX_NEW(font->arena, hb_ot_color_layer_t, count);
    font->calls.hb_ot_color_glyph_get_layers(font->tables, glyph, 0, &count, layers);
    FxWords curves = {0};
    for (unsigned i = 0; i < count; i++, curves.count = 0) {
        FxInkBox box;
        FX_TRY(fx_font_outline(font, layers[i].glyph, &curves, &box, error));
        fx_ink_box_join(&picture->box, box, (const int32_t[]){0, 0});
    }
    FX_TRY(fx_picture_begin(font->arena, glyph, picture, error));
    const int32_t origin[] = {-picture->box.low[0], -picture->box.low[1]};
    for (unsigned i = 0; i < count; i++) {
        hb_color_t bgra = UINT32_MAX;
        font->calls.hb_ot_color_palette_get_colors(font->tables, 0, layers[i].color_index,
                                                   &(unsigned){1}, &bgra);
        const uint8_t color[] = {(uint8_t)(bgra >> 8), (uint8_t)(bgra >> 16), (uint8_t)(bgra >> 24),
                                 (uint8_t)bgra};
        FX_TRY(fx_raster_fill(font, layers[i].glyph, origin, (double)FX_PICTURE_EM / FX_EM, color,
                              &picture->raster, error));
    }
    return FX_OK;
}

static FT_Error open_bitmaps(FxFont *font) {
    const FT_Error code = fx_font_open_face(font, font->request.face, true, &font->bitmaps);
    if (code)
        return code;
    const FT_Bitmap_Size *sizes = font->bitmaps->available_sizes;
    int largest = 0;
    for (int i = 1; i < font->bitmaps->num_fixed_sizes; i++)
        if (sizes[i].y_ppem > sizes[largest].y_ppem)
            largest = i;
    return font->calls.FT_Select_Size(font->bitmaps, largest);
}

/* A font of bitmaps has none for its spaces. */
static FxStatus read_bitmap(FxFont *font, uint32_t glyph, FxGlyphPicture *picture, FxError *error) {
    FT_Error code = font->bitmaps ? 0 : open_bitmaps(font);
    if (code || !font->bitmaps->size->metrics.y_ppem)
        return fx_glyph_fault(code, glyph, error);
    code = font->calls.FT_Load_Glyph(font->bitmaps, glyph, FT_LOAD_COLOR);
    const FT_GlyphSlotRec *slot = font->bitmaps->glyph;
    const FT_Bitmap *bitmap = &slot->bitmap;
    if (code || bitmap->pixel_mode != FT_PIXEL_MODE_BGRA)
        return has_png(font, glyph) ? fx_glyph_fault(code, glyph, error) : FX_OK;
    const double scale = (double)FX_EM / font->bitmaps->size->metrics.y_ppem;
    const double corner[] = {slot->bitmap_left, -slot->bitmap_top};
    const uint32_t size[] = {bitmap->width, bitmap->rows};
    for (int axis = 0; axis < 2; axis++) {
        picture->box.low[axis] = (int32_t)lround(corner[axis] * scale);
        picture->box.high[axis] = (int32_t)lround((corner[axis] + size[axis]) * scale);
    }
    picture->raster =
        (FxRaster){size[0], size[1], fx_arena_alloc(font->arena, (size_t)size[0] * size[1], 4)};
    for (size_t y = 0; y < size[1]; y++)
        for (size_t x = 0; x < size[0]; x++) {
            const uint8_t *bgra = bitmap->buffer + (ptrdiff_t)y * bitmap->pitch + 4 * x;
            for (int i = 0; i < 4; i++)
                picture->raster.pixels[x + y * size[0]][i] = bgra[i < 3 ? 2 - i : i];
        }
    return FX_OK;
}

static FxStatus draw_picture(FxFont *font, uint32_t glyph, FxGlyphPicture *picture,
                             FxError *error) {
    switch (fx_glyph_form(font, glyph)) {
    case FX_GLYPH_LAYERS:
        return draw_layers(font, glyph, picture, error);
    case FX_GLYPH_BITMAP:
        return read_bitmap(font, glyph, picture, error);
    case FX_GLYPH_SVG:
        return fx_svg_glyph(font, glyph, picture, error);
    default:
        return FX_FAIL(error, FX_BAD_INPUT,
                       "the colours of \"%s\" are in COLR version 1, a form that is not read; use "
                       "its edition in CBDT, sbix, SVG or COLR version 0",
                       fx_font_name(font, font->tables, HB_OT_NAME_ID_FULL_NAME));
    }
}

FxStatus fx_glyph_picture(FxFont *font, uint32_t glyph, FxGlyphPicture *picture, FxError *error) {
    *picture = (FxGlyphPicture){0};
    FX_TRY(draw_picture(font, glyph, picture, error));
    fx_raster_unpremultiply(&picture->raster);
    return FX_OK;
}
