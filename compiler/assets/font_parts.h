/* The inside of a font, for the files that implement font.h. */
#ifndef FX_COMPILER_ASSETS_FONT_PARTS_H
#define FX_COMPILER_ASSETS_FONT_PARTS_H

#include "base/library.h"
#include "compiler/assets/font.h"

#include <freetype/freetype.h>
#include <freetype/ftoutln.h>
#include <fribidi.h>
#include <hb.h>

#define FX_FONT_CALLS(X)                   \
    X(FT_Done_FreeType)                    \
    X(FT_Init_FreeType)                    \
    X(FT_Load_Glyph)                       \
    X(FT_New_Memory_Face)                  \
    X(FT_Outline_Decompose)                \
    X(FT_Outline_Render)                   \
    X(fribidi_get_bidi_types)              \
    X(fribidi_get_bracket_types)           \
    X(fribidi_get_par_embedding_levels_ex) \
    X(hb_blob_create)                      \
    X(hb_blob_destroy)                     \
    X(hb_buffer_add_utf32)                 \
    X(hb_buffer_allocation_successful)     \
    X(hb_buffer_clear_contents)            \
    X(hb_buffer_create)                    \
    X(hb_buffer_destroy)                   \
    X(hb_buffer_get_glyph_infos)           \
    X(hb_buffer_get_glyph_positions)       \
    X(hb_buffer_set_cluster_level)         \
    X(hb_buffer_set_direction)             \
    X(hb_buffer_set_script)                \
    X(hb_face_create)                      \
    X(hb_face_destroy)                     \
    X(hb_face_get_glyph_count)             \
    X(hb_font_create)                      \
    X(hb_font_destroy)                     \
    X(hb_font_get_nominal_glyph)           \
    X(hb_font_set_scale)                   \
    X(hb_shape)                            \
    X(hb_unicode_funcs_get_default)        \
    X(hb_unicode_script)

struct FxFont {
    struct {
        FX_FONT_CALLS(FX_SYMBOL_POINTER)
    } calls;
    FxArena *arena;
    FT_Library library;
    FT_Face face;
    hb_font_t *shaper;
    hb_buffer_t *buffer;
};

/* Leaves a glyph's outline in the face's slot, in the font's own units and with y up. */
FxStatus fx_font_load_glyph(FxFont *font, uint32_t glyph, FxError *error);

#endif
