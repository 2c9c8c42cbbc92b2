/* Opening a font. */
#include "base/file.h"
#include "compiler/assets/text/font_parts.h"

#include <freetype/ftparams.h>

enum {
    GRINNING_FACE = 0x1f600
};

extern const FxEmbedded fx_font_files[];

FxBytes fx_default_font(void) {
    return fx_font_files[0].content;
}

static FxStatus load_libraries(FxFont *font, FxError *error) {
    static const char *const files[] = {"libfreetype.so.6", "libharfbuzz.so.0", "libfribidi.so.0"};
#define X(name) {#name, offsetof(FxFont, calls.name)},
    static const FxLibrarySymbol symbols[] = {FX_FONT_CALLS(X)};
#undef X
    return fx_library_load("text needs FreeType, HarfBuzz and FriBidi", files, FX_COUNT_OF(files),
                           symbols, FX_COUNT_OF(symbols), font, error);
}

FT_Error fx_font_open_face(FxFont *font, uint32_t number, bool for_bitmaps, FT_Face *face) {
    const FxFontRequest *request = &font->request;
    FT_Parameter outlines = {FT_PARAM_TAG_IGNORE_SBIX, NULL};
    const FT_Open_Args source = {.flags = FT_OPEN_PARAMS |
                                          (request->path ? FT_OPEN_PATHNAME : FT_OPEN_MEMORY),
                                 .memory_base = request->content.data,
                                 .memory_size = (FT_Long)request->content.size,
                                 .pathname = (char *)request->path,
                                 .num_params = !for_bitmaps,
                                 .params = &outlines};
    return font->calls.FT_Open_Face(font->library, &source, (FT_Long)number, face);
}

static FxStatus open_face(FxFont *font, FxError *error) {
    const FxBytes content = font->request.content;
    FX_TRY(fx_font_check_header(content, error));
    FT_Error code = fx_font_open_face(font, 0, false, &font->face);
    if (code)
        return fx_font_refuse(content, code, error);
    if (!FT_IS_SFNT(font->face))
        return FX_FAIL(error, FX_BAD_INPUT,
                       "it is a %s font, a form that is not read; save it as TrueType or OpenType",
                       font->calls.FT_Get_Font_Format(font->face));
    FX_TRY(fx_font_find_face(font, error));
    code = font->request.face ? fx_font_open_face(font, font->request.face, false, &font->face) : 0;
    return code ? fx_font_refuse(content, code, error) : FX_OK;
}

/* HarfBuzz takes its tables from FreeType, which has unpacked them if the file is WOFF. */
static FxStatus open_shaper(FxFont *font, FxError *error) {
    font->tables = font->calls.hb_ft_face_create(font->face, NULL);
    font->shaper = font->calls.hb_font_create(font->tables);
    font->calls.hb_font_set_scale(font->shaper, FX_EM, FX_EM);
    font->buffer = font->calls.hb_buffer_create();
    /* So that a missing accent is reported by its own name, not its letter's. */
    font->calls.hb_buffer_set_cluster_level(font->buffer,
                                            HB_BUFFER_CLUSTER_LEVEL_MONOTONE_CHARACTERS);
    if (!font->calls.hb_face_get_glyph_count(font->tables) ||
        (!font->face->num_charmaps && !fx_font_has(font, ' ')))
        return FX_FAIL(error, FX_BAD_INPUT, "it is damaged: it lists no characters");
    return FX_OK;
}

static void close_font(FxCleanup *cleanup) {
    FxFont *font = (FxFont *)cleanup;
    fx_svg_close(font->svg);
    if (font->shaper) {
        font->calls.hb_buffer_destroy(font->buffer);
        font->calls.hb_font_destroy(font->shaper);
        font->calls.hb_face_destroy(font->tables);
    }
    font->calls.FT_Done_FreeType(font->library);
}

FxStatus fx_font_open(FxArena *arena, const FxFontRequest *request, FxFont **font, FxError *error) {
    FxFont *made = *font = FX_NEW(arena, FxFont, 1);
    made->arena = arena;
    made->request = *request;
    FX_TRY(load_libraries(made, error));
    if (made->calls.FT_Init_FreeType(&made->library))
        return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
    fx_arena_defer(arena, &made->cleanup, close_font);
    FX_TRY(open_face(made, error));
    FX_TRY(open_shaper(made, error));
    const bool has_bitmaps = made->calls.hb_ot_color_has_png(made->tables);
    made->has_colors =
        has_bitmaps || FT_HAS_COLOR(made->face) || made->calls.hb_ot_color_has_svg(made->tables);
    made->is_emoji =
        made->has_colors && fx_font_has(made, GRINNING_FACE) && !fx_font_has(made, 'A');
    if (FT_IS_SCALABLE(made->face) ? made->face->units_per_EM : has_bitmaps)
        return fx_font_vary(made, error);
    if (!FT_HAS_FIXED_SIZES(made->face))
        return FX_FAIL(error, FX_BAD_INPUT, "it is damaged: it has no glyphs");
    return FX_FAIL(error, FX_BAD_INPUT,
                   "its glyphs are bitmaps of one colour, a form that is not read; use a font "
                   "with outlines");
}

bool fx_font_has(const FxFont *font, uint32_t character) {
    hb_codepoint_t glyph;
    return font->calls.hb_font_get_nominal_glyph(font->shaper, character, &glyph);
}

int32_t fx_font_baseline(const FxFont *font) {
    const FT_FaceRec *face = font->face;
    if (FT_IS_SCALABLE(face))
        return (face->ascender + face->descender) * (FX_EM / 2) / face->units_per_EM;
    hb_font_extents_t extents;
    font->calls.hb_font_get_h_extents(font->shaper, &extents);
    return (extents.ascender + extents.descender) / 2;
}

static FxStatus read_glyph(FxFont *font, uint32_t number, FxGlyph *glyph, FxError *error) {
    *glyph = (FxGlyph){0};
    if (fx_glyph_form(font, number) == FX_GLYPH_OUTLINE)
        return fx_font_outline(font, number, &glyph->outline, &glyph->box, error);
    FxGlyphPicture *picture = FX_NEW(font->arena, FxGlyphPicture, 1);
    FX_TRY(fx_glyph_picture(font, number, picture, error));
    glyph->picture = picture;
    if (picture->raster.width && picture->raster.height)
        glyph->box = picture->box;
    return FX_OK;
}

FxStatus fx_font_glyph(FxFont *font, uint32_t number, FxGlyph *glyph, FxError *error) {
    const uint32_t known = fx_map_get(&font->glyph_by_number, number);
    if (known != FX_NONE) {
        *glyph = font->glyphs.items[known];
        return FX_OK;
    }
    FX_TRY(read_glyph(font, number, glyph, error));
    fx_map_set(font->arena, &font->glyph_by_number, number, font->glyphs.count);
    FX_PUSH(font->arena, font->glyphs, *glyph);
    return FX_OK;
}

FxStatus fx_glyph_fault(FT_Error code, uint32_t glyph, FxError *error) {
    if (code == FT_Err_Out_Of_Memory)
        return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
    return FX_FAIL(error, FX_BAD_INPUT, "the font's glyph %u is damaged", glyph);
}

FxStatus fx_font_load_glyph(FxFont *font, uint32_t glyph, FxError *error) {
    const FT_Error code = font->calls.FT_Load_Glyph(font->face, glyph, FT_LOAD_NO_SCALE);
    if (code || font->face->glyph->format != FT_GLYPH_FORMAT_OUTLINE)
        return fx_glyph_fault(code, glyph, error);
    return FX_OK;
}
