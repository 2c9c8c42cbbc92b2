/* A text on its way to being set: its characters, and what has been found out about each. */
#ifndef FX_COMPILER_ASSETS_TEXT_PASSAGE_H
#define FX_COMPILER_ASSETS_TEXT_PASSAGE_H

#include "compiler/assets/text/font_parts.h"

typedef struct {
    FriBidiLevel level; /* odd if it runs from right to left */
    hb_script_t script;
    uint32_t font;
    int64_t advance; /* with its tracking, in an unbroken paragraph */
    /* From fx_find_boundaries. */
    bool starts_cluster; /* of those that a reader takes for one character */
    bool may_start_line;
    bool is_white;
    bool is_emoji; /* unless a selector says otherwise */
} FxTraits;

typedef struct {
    uint32_t first, end;
} FxRange;

typedef struct {
    FxFonts *fonts;
    FxTextStyle style;
    FxWords characters; /* with a line feed between paragraphs */
    FxTraits *traits;   /* one more than those */
    FX_LIST(FxRange) paragraphs;
    bool starts_on_right;
    bool lacks_glyph;
} FxPassage;

/* boundaries.c */

FxStatus fx_find_boundaries(FxPassage *passage, FxError *error);
/* As UTF-8. */
const char *fx_passage_text(const FxPassage *passage, FxRange range);
uint32_t fx_cluster_end(const FxPassage *passage, uint32_t first);

/* fallback.c */

/* Whether the first font is to draw it all, which is known without its boundaries. */
bool fx_needs_one_font(const FxPassage *passage);
FxStatus fx_choose_fonts(FxPassage *passage, FxError *error);
FxStatus fx_refuse_missing(FxPassage *passage, FxRange range, FxError *error);

/* shaping.c */

/* Finds each character's level and script. */
FxStatus fx_itemize(FxPassage *passage, FxError *error);
/* Leaves the glyphs of some characters of one level and script in a font's buffer. */
FxStatus fx_shape_run(const FxPassage *passage, FxFont *font, FxRange run, FxError *error);
/* Finds each character's advance. */
FxStatus fx_measure_paragraph(FxPassage *passage, FxRange paragraph, FxError *error);
/* Appends a line's glyphs, from the left and with their baseline at 0. */
FxStatus fx_shape_line(FxPassage *passage, FxRange line, FxPlacedGlyphs *glyphs, int64_t *width,
                       FxError *error);

#endif
