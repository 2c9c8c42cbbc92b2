/* Opening a font. */
#include "base/file.h"
#include "compiler/assets/font_parts.h"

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

/* False for the kinds of font that only FreeType reads, such as WOFF and Type 1. */
static bool open_shaper(FxFont *font, FxBytes content) {
    hb_blob_t *blob = font->calls.hb_blob_create(content.data, (unsigned)content.size,
                                                 HB_MEMORY_MODE_READONLY, NULL, NULL);
    hb_face_t *face = font->calls.hb_face_create(blob, 0);
    const bool is_read = font->calls.hb_face_get_glyph_count(face) > 0;
    font->shaper = font->calls.hb_font_create(face);
    font->calls.hb_font_set_scale(font->shaper, FX_EM, FX_EM);
    font->buffer = font->calls.hb_buffer_create();
    /* So that a missing accent is reported by its own name, not its letter's. */
    font->calls.hb_buffer_set_cluster_level(font->buffer,
                                            HB_BUFFER_CLUSTER_LEVEL_MONOTONE_CHARACTERS);
    font->calls.hb_face_destroy(face);
    font->calls.hb_blob_destroy(blob);
    return is_read;
}

FxStatus fx_font_open(FxArena *arena, FxBytes content, FxFont **font, FxError *error) {
    FxFont *made = *font = FX_NEW(arena, FxFont, 1);
    made->arena = arena;
    FX_TRY(load_libraries(made, error));
    if (made->calls.FT_Init_FreeType(&made->library))
        return FX_FAIL(error, FX_MACHINE, "there is not enough memory");
    if (made->calls.FT_New_Memory_Face(made->library, content.data, (FT_Long)content.size, 0,
                                       &made->face) ||
        !open_shaper(made, content))
        return FX_FAIL(error, FX_BAD_INPUT, "it is damaged, or not a TrueType or OpenType font");
    if (!FT_IS_SCALABLE(made->face) || !made->face->units_per_EM)
        return FX_FAIL(error, FX_BAD_INPUT, "its glyphs are bitmaps, and a label needs outlines");
    return FX_OK;
}

void fx_font_close(FxFont *font) {
    if (font->shaper) {
        font->calls.hb_buffer_destroy(font->buffer);
        font->calls.hb_font_destroy(font->shaper);
    }
    if (font->library)
        font->calls.FT_Done_FreeType(font->library);
}

bool fx_font_has(const FxFont *font, uint32_t character) {
    hb_codepoint_t glyph;
    return font->calls.hb_font_get_nominal_glyph(font->shaper, character, &glyph);
}

int32_t fx_font_baseline(const FxFont *font) {
    return (font->face->ascender + font->face->descender) * (FX_EM / 2) / font->face->units_per_EM;
}

FxStatus fx_font_load_glyph(FxFont *font, uint32_t glyph, FxError *error) {
    if (font->calls.FT_Load_Glyph(font->face, glyph, FT_LOAD_NO_SCALE) ||
        font->face->glyph->format != FT_GLYPH_FORMAT_OUTLINE)
        return FX_FAIL(error, FX_BAD_INPUT, "the font's glyph %u is damaged", glyph);
    return FX_OK;
}
