/* A text during layout: its characters, and the bidi level, script, font and breaks of each. */
#ifndef FX_COMPILER_ASSETS_TEXT_TEXT_ANALYSIS_H
#define FX_COMPILER_ASSETS_TEXT_TEXT_ANALYSIS_H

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
} FxTextAnalysis;

/* boundaries.c */

FxStatus fx_find_boundaries(FxTextAnalysis *analysis, FxError *error);
/* As UTF-8. */
const char *fx_text_analysis_text(const FxTextAnalysis *analysis, FxRange range);
uint32_t fx_cluster_end(const FxTextAnalysis *analysis, uint32_t first);

/* fallback.c */

/* Whether the first font is to draw it all, which is known without its boundaries. */
bool fx_needs_one_font(const FxTextAnalysis *analysis);
FxStatus fx_choose_fonts(FxTextAnalysis *analysis, FxError *error);
FxStatus fx_refuse_missing(FxTextAnalysis *analysis, FxRange range, FxError *error);

/* shaping.c */

/* Finds each character's level and script. */
FxStatus fx_itemize(FxTextAnalysis *analysis, FxError *error);
/* Leaves the glyphs of some characters of one level and script in a font's buffer. */
FxStatus fx_shape_run(const FxTextAnalysis *analysis, FxFont *font, FxRange run, FxError *error);
/* Finds each character's advance. */
FxStatus fx_measure_paragraph(FxTextAnalysis *analysis, FxRange paragraph, FxError *error);
/* Appends a line's glyphs, from the left and with their baseline at 0. */
FxStatus fx_shape_line(FxTextAnalysis *analysis, FxRange line, FxPlacedGlyphs *glyphs,
                       int64_t *width, FxError *error);

#endif
