/* The inside of a font, for the files that implement font.h and typesetting.h. */
#ifndef FX_COMPILER_ASSETS_TEXT_FONT_PARTS_H
#define FX_COMPILER_ASSETS_TEXT_FONT_PARTS_H

#include "base/library.h"
#include "compiler/assets/text/typesetting.h"
#include "compiler/ir/map.h"

#include <freetype/freetype.h>
#include <freetype/ftfntfmt.h>
#include <freetype/ftmm.h>
#include <freetype/ftoutln.h>
#include <fribidi.h>
#include <hb-ft.h>
#include <hb-ot.h>

#define FX_FONT_CALLS(X)                              \
    X(FT_Done_Face)                                   \
    X(FT_Done_FreeType)                               \
    X(FT_Get_Font_Format)                             \
    X(FT_Init_FreeType)                               \
    X(FT_Load_Glyph)                                  \
    X(FT_Open_Face)                                   \
    X(FT_Outline_Decompose)                           \
    X(FT_Outline_Render)                              \
    X(FT_Select_Size)                                 \
    X(FT_Set_Var_Design_Coordinates)                  \
    X(fribidi_get_bidi_types)                         \
    X(fribidi_get_bracket_types)                      \
    X(fribidi_get_par_embedding_levels_ex)            \
    X(hb_blob_destroy)                                \
    X(hb_blob_get_data)                               \
    X(hb_buffer_add_utf32)                            \
    X(hb_buffer_allocation_successful)                \
    X(hb_buffer_clear_contents)                       \
    X(hb_buffer_create)                               \
    X(hb_buffer_destroy)                              \
    X(hb_buffer_get_glyph_infos)                      \
    X(hb_buffer_get_glyph_positions)                  \
    X(hb_buffer_set_cluster_level)                    \
    X(hb_buffer_set_direction)                        \
    X(hb_buffer_set_script)                           \
    X(hb_face_destroy)                                \
    X(hb_face_get_glyph_count)                        \
    X(hb_face_reference_table)                        \
    X(hb_font_create)                                 \
    X(hb_font_destroy)                                \
    X(hb_font_get_h_extents)                          \
    X(hb_font_get_nominal_glyph)                      \
    X(hb_font_get_variation_glyph)                    \
    X(hb_font_set_scale)                              \
    X(hb_font_set_var_coords_design)                  \
    X(hb_ft_face_create)                              \
    X(hb_ot_color_glyph_get_layers)                   \
    X(hb_ot_color_glyph_reference_png)                \
    X(hb_ot_color_glyph_reference_svg)                \
    X(hb_ot_color_has_png)                            \
    X(hb_ot_color_has_svg)                            \
    X(hb_ot_color_palette_get_colors)                 \
    X(hb_ot_name_get_utf8)                            \
    X(hb_ot_var_get_axis_count)                       \
    X(hb_ot_var_get_axis_infos)                       \
    X(hb_ot_var_get_named_instance_count)             \
    X(hb_ot_var_named_instance_get_design_coords)     \
    X(hb_ot_var_named_instance_get_subfamily_name_id) \
    X(hb_shape)                                       \
    X(hb_style_get_value)                             \
    X(hb_unicode_funcs_get_default)                   \
    X(hb_unicode_script)

typedef struct FxSvgReader FxSvgReader;

/* A glyph that has been read. */
typedef struct {
    FxWords outline;
    FxInkBox box;
    const FxGlyphPicture *picture; /* in place of the outline, or null */
} FxGlyph;

struct FxFont {
    FxCleanup cleanup;
    struct {
        FX_FONT_CALLS(FX_SYMBOL_POINTER)
    } calls;
    FxArena *arena;
    FxFontRequest request;
    FT_Library library;
    FT_Face face;
    FT_Face bitmaps; /* the same, at its largest bitmaps; null until one is read */
    hb_face_t *tables;
    hb_font_t *shaper;
    hb_buffer_t *buffer;
    FxSvgReader *svg;
    bool has_colors;
    bool is_emoji; /* its digits and spaces are not for text */
    FxMap glyph_by_number;
    FX_LIST(FxGlyph) glyphs;
};

/* font.c */

/* FreeType reads an sbix font's outlines or its bitmaps, but not both through one face. */
FT_Error fx_font_open_face(FxFont *font, uint32_t number, bool for_bitmaps, FT_Face *face);
FxStatus fx_font_glyph(FxFont *font, uint32_t number, FxGlyph *glyph, FxError *error);
/* For an error of FreeType's in reading a glyph. */
FxStatus fx_glyph_fault(FT_Error code, uint32_t glyph, FxError *error);
/* Leaves a glyph's outline in the face's slot, in the font's own units and with y up. */
FxStatus fx_font_load_glyph(FxFont *font, uint32_t glyph, FxError *error);

/* font_form.c */

/* Four big-endian bytes. Past the end it is UINT32_MAX, which is larger than any font. */
uint64_t fx_font_word(FxBytes content, uint64_t at);
/* Refuses what its first bytes show to be cut short or too large. */
FxStatus fx_font_check_header(FxBytes content, FxError *error);
/* Says why FreeType could not open it. */
FxStatus fx_font_refuse(FxBytes content, FT_Error code, FxError *error);

/* font_style.c */

/* Turns the request's face name into its number, and refuses a face that there is not. The font has
 * its first face open. */
FxStatus fx_font_find_face(FxFont *font, FxError *error);
/* Applies the request's style and axes. */
FxStatus fx_font_vary(FxFont *font, FxError *error);
/* In English, or empty. */
const char *fx_font_name(const FxFont *font, hb_face_t *tables, hb_ot_name_id_t id);
const char *fx_font_style_name(const FxFont *font, uint32_t instance);

/* outline.c */

static inline bool fx_has_ink(FxInkBox box) {
    return box.high[1] > box.low[1];
}

/* Widens a box to hold another that is placed `at`. */
void fx_ink_box_join(FxInkBox *box, FxInkBox more, const int32_t at[2]);

/* font_color.c */

typedef enum {
    FX_GLYPH_OUTLINE,
    FX_GLYPH_LAYERS, /* COLR version 0 */
    FX_GLYPH_BITMAP, /* CBDT or sbix */
    FX_GLYPH_SVG,
    FX_GLYPH_PAINTED, /* COLR version 1, which is not read */
} FxGlyphForm;

FxGlyphForm fx_glyph_form(const FxFont *font, uint32_t glyph);
/* Of a glyph that is no outline. It may have no pixels. */
FxStatus fx_glyph_picture(FxFont *font, uint32_t glyph, FxGlyphPicture *picture, FxError *error);

/* font_svg.c */

/* Its alpha is premultiplied. */
FxStatus fx_svg_glyph(FxFont *font, uint32_t glyph, FxGlyphPicture *picture, FxError *error);
void fx_svg_close(FxSvgReader *reader);

/* font_raster.c. While a raster is being drawn its alpha is premultiplied. */

enum {
    FX_PICTURE_EM = 512 /* in pixels, for coloured glyphs that are made of curves */
};

/* Gives a picture whole, clear pixels that cover its box, which may grow to fit them. */
FxStatus fx_picture_begin(FxArena *arena, uint32_t glyph, FxGlyphPicture *picture, FxError *error);
/* Fills a glyph's outline, with its origin `at` and `scale` pixels to a unit. Without a colour it
 * adds white, so that no seam shows between letters that join. */
FxStatus fx_raster_fill(FxFont *font, uint32_t glyph, const int32_t at[2], double scale,
                        const uint8_t *color, FxRaster *raster, FxError *error);
/* Lays a colour with straight alpha over a pixel. All are from 0 to 255. */
void fx_raster_blend(uint8_t pixel[4], const uint8_t color[4], uint32_t coverage);
void fx_raster_unpremultiply(FxRaster *raster);

/* font_system.c */

/* Lists the machine's fonts if they are not yet, with those most like a text's first font first. */
FxStatus fx_installed_sort(FxFonts *fonts, FxError *error);
/* The next of them, from `*next` on, that has a character. False if there is none. */
bool fx_installed_next(FxInstalledFonts *installed, uint32_t character, uint32_t *next,
                       FxFallback *found);

#endif
